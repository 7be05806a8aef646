//! What the viewer holds, and the ways in which the page changes it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde_json::Value;
use walkable::{Nav, Settings};
use walkable_requests::{Reply, Service};

use super::describe;
use crate::draw::{Source, Subject};
use crate::{Failure, Result, output, query};

pub(super) struct Workbench {
    source: Source,
    state: Mutex<State>,
    /// Answers for the state's navmesh from the first request on. It is locked after the state.
    service: Mutex<Option<Service>>,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) subject: Subject,
    /// Why there is no navmesh, if there is none.
    pub(super) problem: Option<String>,
    /// How long the bake took, unless the navmesh came from a file.
    pub(super) milliseconds: Option<f64>,
}

impl State {
    /// A bake that fails is kept, since the level and its stages show why it did.
    fn baked(mut subject: Subject) -> Self {
        let started = Instant::now();
        let problem = subject.bake().err().map(Failure::into_message);
        Self { subject, problem, milliseconds: Some(started.elapsed().as_secs_f64() * 1e3) }
    }
}

impl Workbench {
    pub(super) fn open(source: Source) -> Result<Self> {
        let subject = source.open()?;
        // Settings that do not fit the level would leave nothing to show.
        subject.bounds()?;
        let state = if subject.nav.is_some() {
            State { subject, problem: None, milliseconds: None }
        } else {
            State::baked(subject)
        };
        output::warn(state.subject.nav.iter().flat_map(Nav::warnings));
        state.problem.iter().for_each(|problem| output::tell("warning", problem));
        Ok(Self { source, state: Mutex::new(state), service: Mutex::new(None) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // Every change is one assignment, so none is ever half made.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn service(&self) -> MutexGuard<'_, Option<Service>> {
        self.service.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A copy to work on at length while other requests go on.
    pub(super) fn subject(&self) -> Subject {
        self.state().subject.clone()
    }

    pub(super) fn describe(&self) -> Result<Value> {
        let state = self.state().clone();
        describe::describe(&self.source, &state)
    }

    /// Reads the level again, as it may have been exported anew, and bakes it with the request's settings.
    pub(super) fn bake(&self, request: &Value) -> Result<()> {
        let named: Vec<(String, String)> = serde_json::from_value(request["settings"].clone())
            .map_err(|_| Failure::bad_request("`settings` must be a list of names and texts"))?;
        let settings = named.iter().try_fold(Settings::default(), |settings, (name, text)| {
            settings.with_named(name, text)
        })?;
        let level = self.source.read_level(&settings)?;
        let level = level.ok_or_else(|| {
            Failure::bad_request(
                "there is no level to bake; start the viewer with the level's file",
            )
        })?;
        let agent = Some(self.subject().agent)
            .filter(|agent| settings.agents().any(|(name, _)| name == agent));
        let subject = Subject::new(Some(level), settings, agent.as_deref())?;
        subject.bounds()?;
        let baked = State::baked(subject);
        let mut state = self.state();
        *state = baked;
        *self.service() = None;
        Ok(())
    }

    pub(super) fn choose_agent(&self, request: &Value) -> Result<()> {
        let subject = &mut self.state().subject;
        let nav = subject.nav()?.for_agent(request["name"].as_str().unwrap_or_default())?;
        subject.agent = nav.agent_name().into();
        subject.nav = Some(nav);
        *self.service() = None;
        Ok(())
    }

    /// Answers a request of `walkable query`, and keeps what it changes.
    pub(super) fn answer(&self, request: &[u8]) -> Result<Reply> {
        let subject = &mut self.state().subject;
        let nav = subject.nav()?.clone();
        let mut service = self.service();
        let service = service.get_or_insert_with(|| query::service(nav));
        let reply = service.answer(request);
        subject.nav = Some(service.nav().clone());
        Ok(reply)
    }
}
