//! What the viewer holds, and the ways in which the page changes it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use walkable::{Nav, Settings};
use walkable_requests::{Reply, Service};

use super::baking::{self, Job};
use super::describe;
use crate::draw::{Source, Subject};
use crate::input::parse_frame;
use crate::{Failure, Result, output, query};

pub(super) struct Workbench {
    source: Source,
    session: Mutex<Session>,
}

struct Session {
    state: State,
    /// What undo goes back to, the latest last.
    history: Vec<Shown>,
    /// Answers for the navmesh, and holds the crowd, from the first request on.
    service: Option<Service>,
    job: Option<Arc<Job>>,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) shown: Shown,
    /// Why the last bake failed, if it did.
    pub(super) problem: Option<String>,
    /// Counts the changes, so that each open page can tell when it is behind.
    pub(super) revision: u64,
    pub(super) can_undo: bool,
}

#[derive(Clone)]
pub(super) struct Shown {
    pub(super) subject: Subject,
    /// How long the bake took, unless the navmesh came from a file.
    pub(super) milliseconds: Option<f64>,
    /// The revision at which it was baked. Edits keep it.
    pub(super) origin: u64,
}

impl Session {
    fn subject(&self) -> &Subject {
        &self.state.shown.subject
    }

    fn show(&mut self, shown: Shown) {
        let same_crowd =
            shown.origin == self.state.shown.origin && shown.subject.agent == self.subject().agent;
        match (&mut self.service, &shown.subject.nav) {
            (Some(service), Some(nav)) if same_crowd => *service.editor_mut() = nav.edit(),
            _ => self.service = None,
        }
        let can_undo = !self.history.is_empty();
        self.state = State { shown, problem: None, revision: self.state.revision + 1, can_undo };
    }

    /// Shows a navmesh that is not an edit of the one before.
    fn replace(&mut self, subject: Subject, milliseconds: Option<f64>) {
        // Each bake that undo can reach stays in memory, so it reaches only the last.
        let before = self.state.shown.clone();
        self.history.retain(|earlier| earlier.origin == before.origin);
        if before.subject.nav.is_some() {
            self.history.push(before);
        }
        self.show(Shown { subject, milliseconds, origin: self.state.revision + 1 });
    }

    fn answer(&mut self, request: &[u8]) -> Result<Reply> {
        let nav = self.subject().nav()?.clone();
        let service = self.service.get_or_insert_with(|| query::service(nav));
        let reply = service.answer(request);
        self.state.shown.subject.nav = Some(service.nav().clone());
        Ok(reply)
    }

    fn start_job(&mut self) -> Arc<Job> {
        self.job.take().inspect(|earlier| earlier.cancel());
        self.job.insert(Arc::default()).clone()
    }
}

impl Workbench {
    /// Reads the files. A level is baked meanwhile, so that the page need not wait for that.
    pub(super) fn open(source: Source) -> Result<Arc<Self>> {
        let subject = source.open()?;
        // Settings that do not fit the level would leave nothing to show.
        subject.bounds()?;
        output::warn(subject.nav.iter().flat_map(Nav::warnings));
        let shown = Shown { subject: subject.clone(), milliseconds: None, origin: 0 };
        let state = State { shown, problem: None, revision: 0, can_undo: false };
        let mut session = Session { state, history: Vec::new(), service: None, job: None };
        let job = subject.nav.is_none().then(|| session.start_job());
        let workbench = Arc::new(Self { source, session: Mutex::new(session) });
        if let Some(job) = job {
            let workbench = workbench.clone();
            std::thread::spawn(move || {
                workbench.run(&job, subject);
                let State { shown, problem, .. } = workbench.state();
                output::warn(shown.subject.nav.iter().flat_map(Nav::warnings));
                problem.inspect(|problem| output::tell("warning", problem));
            });
        }
        Ok(workbench)
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A copy to work on at length while other requests go on.
    fn state(&self) -> State {
        self.session().state.clone()
    }

    pub(super) fn subject(&self) -> Subject {
        self.state().shown.subject
    }

    pub(super) fn describe(&self) -> Result<Value> {
        describe::describe(&self.source, &self.state())
    }

    /// What a page asks for several times a second.
    pub(super) fn status(&self) -> Value {
        let session = self.session();
        let progress = session.job.as_ref().map(|job| job.progress());
        json!({ "revision": session.state.revision, "progress": progress })
    }

    /// Reads the level again, as it may have been exported anew, and bakes it with the request's settings.
    pub(super) fn bake(&self, request: &Value) -> Result<()> {
        let named: Vec<(String, String)> = serde_json::from_value(request["settings"].clone())
            .map_err(|_| Failure::bad_request("`settings` must be a list of names and texts"))?;
        let settings = named.iter().try_fold(Settings::default(), |settings, (name, text)| {
            settings.with_named(name, text)
        })?;
        let before = self.subject();
        let level = self.source.read_level(&settings)?.ok_or_else(|| {
            Failure::bad_request("there is no level to bake; start the viewer with its file")
        })?;
        let agent = settings.agents().any(|(name, _)| name == before.agent);
        let subject = Subject::new(Some(level), settings, agent.then_some(&before.agent))?;
        subject.bounds()?;
        if request["anyway"] != true {
            baking::check_size(&subject, &before)?;
        }
        let job = self.session().start_job();
        self.run(&job, subject);
        Ok(())
    }

    fn run(&self, job: &Arc<Job>, mut subject: Subject) {
        let baked = job.run(&subject);
        let mut session = self.session();
        // A job that was cancelled, or overtaken by a later one, changes nothing.
        if session.job.take_if(|current| Arc::ptr_eq(current, job)).is_none() {
            return;
        }
        let furnished = baked.and_then(|(nav, milliseconds)| {
            Ok((baking::with_placed(&nav, session.subject())?, milliseconds))
        });
        match furnished {
            Ok((nav, milliseconds)) => {
                subject.nav = Some(nav);
                session.replace(subject, Some(milliseconds));
            }
            Err(failure) => {
                // With no navmesh to keep, the level and its stages show why the bake failed.
                if session.subject().nav.is_none() {
                    session.replace(subject, None);
                }
                session.state.problem = Some(failure.into_message());
                session.state.revision += 1;
            }
        }
    }

    pub(super) fn cancel(&self) {
        self.session().job.take().inspect(|job| job.cancel());
    }

    pub(super) fn undo(&self) {
        let mut session = self.session();
        if let Some(earlier) = session.history.pop() {
            session.show(earlier);
        }
    }

    pub(super) fn choose_agent(&self, name: &str) -> Result<()> {
        let mut session = self.session();
        let mut shown = session.state.shown.clone();
        shown.subject.nav = Some(shown.subject.nav()?.for_agent(name)?);
        shown.subject.agent = name.into();
        session.show(shown);
        Ok(())
    }

    /// For a navmesh from another program, which does not know its own.
    pub(super) fn choose_frame(&self, name: &str) -> Result<()> {
        let mut session = self.session();
        let mut subject = session.subject().clone();
        let nav = subject.nav()?.clone().in_frame(parse_frame(name)?)?;
        subject.settings = nav.settings().clone();
        subject.nav = Some(nav);
        session.replace(subject, None);
        Ok(())
    }

    /// Answers a request of `walkable query` that leaves the navmesh as it is.
    pub(super) fn answer(&self, request: &[u8]) -> Result<Reply> {
        self.session().answer(request)
    }

    /// Answers one that changes it.
    pub(super) fn edit(&self, request: &[u8]) -> Result<Reply> {
        let mut session = self.session();
        let before = session.state.shown.clone();
        let reply = session.answer(request)?;
        if reply.error().is_none() {
            session.history.push(before);
            let after = session.state.shown.clone();
            session.show(after);
        }
        Ok(reply)
    }
}
