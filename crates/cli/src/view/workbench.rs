//! What the viewer holds, and the ways in which the page changes it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde_json::Value;
use walkable::{Nav, Settings};

use super::describe;
use crate::draw::{Source, Subject};
use crate::query::Session;
use crate::{Failure, Result, output};

pub(super) struct Workbench {
    source: Source,
    state: Mutex<State>,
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
        let problem = subject
            .bake()
            .err()
            .and_then(|failure| failure.to_json()["message"].as_str().map(String::from));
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
        Ok(Self { source, state: Mutex::new(state) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // Every change is one assignment, so none is ever half made.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
        *self.state() = baked;
        Ok(())
    }

    pub(super) fn choose_agent(&self, request: &Value) -> Result<()> {
        let subject = &mut self.state().subject;
        let nav = subject.nav()?.for_agent(request["name"].as_str().unwrap_or_default())?;
        (subject.agent, subject.nav) = (nav.agent_name().into(), Some(nav));
        Ok(())
    }

    /// Answers a request of `walkable query`, and keeps what it changes.
    pub(super) fn answer(&self, request: &Value) -> Result<Value> {
        let subject = &mut self.state().subject;
        let mut session = Session::new(subject.nav()?.clone());
        let answer = session.answer(request)?;
        subject.nav = Some(session.nav().clone());
        Ok(answer)
    }
}
