//! What the viewer holds, and the ways in which the page changes it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use walkable::{Nav, Settings};
use walkable_requests::{Reply, Service};

use super::baking::{self, Job};
use super::crowd::Actors;
use super::history::{History, Step};
use super::state::{Shown, State};
use super::{as_field, describe};
use crate::draw::{Source, Subject};
use crate::input::parse_frame;
use crate::{Failure, Result, info, output};

pub(super) struct Workbench {
    source: Source,
    session: Mutex<Session>,
    actors: Mutex<Option<Actors>>,
    /// Is held during slow work.
    slow: Mutex<()>,
}

struct Session {
    state: State,
    history: History,
    job: Option<Arc<Job>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    fn subject(&self) -> &Subject {
        &self.state.shown.subject
    }

    fn show(&mut self, shown: Shown) {
        let State { shown: before, radius, revision, .. } = &self.state;
        let is_same_body =
            (shown.origin, &shown.subject.agent) == (before.origin, &before.subject.agent);
        self.state = State {
            radius: radius.filter(|_| is_same_body),
            revision: revision + 1,
            undo: self.history.last_label(),
            problem: None,
            shown,
        };
    }

    /// Shows something that Undo can take back.
    fn step(&mut self, label: &str, gesture: Value, shown: Shown) {
        if self.subject().nav.is_some() {
            let before = self.state.shown.clone();
            self.history.push(Step { label: label.into(), gesture, before });
        }
        self.show(shown);
    }

    /// The same for a navmesh that is not an edit of the one before.
    fn replace(&mut self, label: &str, shown: Shown) {
        self.step(label, Value::Null, Shown { origin: self.state.revision + 1, ..shown });
    }

    fn start_job(&mut self) -> Arc<Job> {
        if let Some(earlier) = self.job.take() {
            earlier.cancel();
        }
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
        let given = info::differences(&subject.settings, subject.level.as_deref())?;
        let shown = Shown::new(subject, given.into_iter().map(|(name, _)| name.into()).collect());
        let state =
            State { shown: shown.clone(), radius: None, problem: None, revision: 0, undo: None };
        let mut session = Session { state, history: History::default(), job: None };
        let job = shown.subject.nav.is_none().then(|| session.start_job());
        let (session, actors, slow) = (Mutex::new(session), Mutex::default(), Mutex::default());
        let workbench = Arc::new(Self { source, session, actors, slow });
        if let Some(job) = job {
            let workbench = workbench.clone();
            std::thread::spawn(move || match workbench.run(&job, shown) {
                Ok(()) => _ = output::warn(workbench.subject().nav.iter().flat_map(Nav::warnings)),
                Err(failure) => output::tell("warning", &failure.spelled(output::as_flag)),
            });
        }
        Ok(workbench)
    }

    /// A copy to work on at length while other requests go on.
    pub(super) fn state(&self) -> State {
        lock(&self.session).state.clone()
    }

    pub(super) fn subject(&self) -> Subject {
        self.state().shown.subject
    }

    pub(super) fn describe(&self) -> Result<Value> {
        describe::describe(&self.source, &self.state())
    }

    /// What a page asks for several times a second.
    pub(super) fn status(&self) -> Value {
        let is_moving =
            self.actors.try_lock().is_ok_and(|it| it.as_ref().is_some_and(Actors::is_moving));
        let Session { state, job, .. } = &*lock(&self.session);
        json!({
            "revision": state.revision, "isCrowdMoving": is_moving,
            "progress": job.as_deref().map(Job::progress), "warnings": job.as_deref().map(Job::warnings),
        })
    }

    /// A browser opens only six connections to a server, and Cancel needs one. So slow work
    /// is refused during a bake or other such work, and the page asks again.
    pub(super) fn unless_busy<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        if lock(&self.session).job.is_some() {
            return Err(Failure::new("busy", "Waiting for the bake…"));
        }
        match self.slow.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Failure::new("busy", "Waiting for earlier work…")),
            _turn => baking::apart(walkable::thread_count(), work),
        }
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
        let settings = settings.for_level(&level);
        let agent = settings.agents().any(|(name, _)| name == before.agent);
        let subject = Subject::new(Some(level), settings, agent.then_some(&before.agent))?;
        subject.bounds()?;
        if request["anyway"] != true {
            baking::check_size(&subject, &before)?;
        }
        let job = lock(&self.session).start_job();
        self.run(&job, Shown::new(subject, named.into_iter().map(|(name, _)| name).collect()))
    }

    fn run(&self, job: &Arc<Job>, mut shown: Shown) -> Result<()> {
        let baked = baking::apart(walkable::thread_count(), || job.run(&shown.subject));
        let mut session = lock(&self.session);
        // A job that was cancelled, or overtaken by a later one, changes nothing.
        if session.job.take_if(|current| Arc::ptr_eq(current, job)).is_none() {
            return Ok(());
        }
        match baked {
            Ok((nav, milliseconds)) => {
                shown.subject.nav = Some(baking::with_placed(&nav, session.subject())?);
                session.replace("the bake", Shown { milliseconds: Some(milliseconds), ..shown });
                Ok(())
            }
            Err(failure) => {
                // With no navmesh to keep, the level and its stages show why the bake failed.
                if session.subject().nav.is_none() {
                    session.replace("the bake", shown);
                    session.state.problem = Some(failure.spelled(as_field));
                }
                Err(failure)
            }
        }
    }

    pub(super) fn cancel(&self) {
        if let Some(job) = lock(&self.session).job.take() {
            job.cancel();
        }
    }

    /// Gives the label of the step that it took back.
    pub(super) fn undo(&self) -> Option<String> {
        let mut session = lock(&self.session);
        let Step { label, before, .. } = session.history.pop()?;
        // To choose an agent is no step, so the choice stays.
        let shown = before.for_agent(&session.subject().agent).unwrap_or(before);
        session.show(shown);
        Some(label)
    }

    pub(super) fn choose_agent(&self, name: &str) -> Result<()> {
        let mut session = lock(&self.session);
        let shown = session.state.shown.for_agent(name)?;
        session.show(shown);
        Ok(())
    }

    pub(super) fn choose_radius(&self, radius: f32) -> Result<()> {
        // The cut is made here, where it keeps no other request waiting.
        self.subject().nav()?.for_radius(radius)?;
        let state = &mut lock(&self.session).state;
        state.radius = Some(radius);
        state.revision += 1;
        Ok(())
    }

    /// For a navmesh from another program, which does not know its own.
    pub(super) fn choose_frame(&self, name: &str) -> Result<()> {
        let mut session = lock(&self.session);
        let mut shown = session.state.shown.clone();
        let nav = shown.subject.nav()?.clone().in_frame(parse_frame(name)?)?;
        shown.subject.settings = nav.settings().clone();
        shown.subject.nav = Some(nav);
        session.replace("the change of frame", shown);
        Ok(())
    }

    /// Answers a request of `walkable query` for the body's radius, and tells how long that took.
    /// Any change that it makes is dropped.
    pub(super) fn query(&self, request: &Value) -> Result<(Reply, Duration)> {
        let State { shown, radius, .. } = self.state();
        let mut service = Service::new(shown.subject.nav()?.clone()).with_spelling(as_field);
        let mut request = request.as_object().cloned().unwrap_or_default();
        request.insert("agent_radius".into(), radius.into());
        let (request, started) = (Value::from(request).to_string(), Instant::now());
        Ok((service.answer(request), started.elapsed()))
    }

    /// Answers a request that changes the navmesh. Its `tag` has the `label` and the `gesture` of the step.
    pub(super) fn edit(&self, request: &Value) -> Result<Reply> {
        let mut session = lock(&self.session);
        let mut shown = session.state.shown.clone();
        let mut service = Service::new(shown.subject.nav()?.clone()).with_spelling(as_field);
        let reply = service.answer(request.to_string());
        if reply.error().is_none() {
            shown.subject.nav = Some(service.nav().clone());
            let tag = &request["tag"];
            session.step(
                tag["label"].as_str().unwrap_or("the change"),
                tag["gesture"].clone(),
                shown,
            );
        }
        Ok(reply)
    }

    pub(super) fn crowd(&self, request: &Value) -> Result<Value> {
        let mut actors = lock(&self.actors);
        let state = self.state();
        let (nav, origin) = (state.walked()?, state.shown.origin);
        let actors = actors.get_or_insert_with(|| Actors::new(nav.clone(), origin));
        actors.follow(nav, origin)?;
        actors.answer(request)
    }
}
