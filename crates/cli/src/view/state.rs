//! What every open page shows.

use walkable::Nav;

use crate::Result;
use crate::draw::Subject;

#[derive(Clone)]
pub(super) struct State {
    pub(super) shown: Shown,
    /// That of the body, if the slider has been moved.
    pub(super) radius: Option<f32>,
    /// Why there is no navmesh, if a bake has failed.
    pub(super) problem: Option<String>,
    /// Counts the changes, so that each page can tell when it is behind.
    pub(super) revision: u64,
    /// What Undo would take back.
    pub(super) undo: Option<String>,
}

/// The part that Undo restores.
#[derive(Clone)]
pub(super) struct Shown {
    pub(super) subject: Subject,
    /// The settings that the user has chosen. The others follow from those.
    pub(super) given: Vec<String>,
    /// How long the bake took, unless the navmesh came from a file.
    pub(super) milliseconds: Option<f64>,
    /// The revision at which it was baked. Edits keep it.
    pub(super) origin: u64,
}

impl Shown {
    pub(super) fn new(subject: Subject, given: Vec<String>) -> Self {
        Self { subject, given, milliseconds: None, origin: 0 }
    }

    pub(super) fn for_agent(&self, name: &str) -> Result<Self> {
        let nav = Some(self.subject.nav()?.for_agent(name)?);
        Ok(Self {
            subject: Subject { nav, agent: name.into(), ..self.subject.clone() },
            ..self.clone()
        })
    }
}

impl State {
    /// The navmesh for the body's radius.
    pub(super) fn walked(&self) -> Result<Nav> {
        let nav = self.shown.subject.nav()?;
        Ok(nav.for_radius(self.radius.unwrap_or(nav.agent_size().radius()))?)
    }

    /// The subject as if it had been baked for that radius.
    pub(super) fn as_baked_for_body(&self) -> Result<Subject> {
        let mut subject = self.shown.subject.clone();
        if let Some(radius) = self.radius {
            let size = subject.nav()?.agent_size();
            subject.settings =
                subject.settings.with_agent(&subject.agent, radius, size.height(), size.climb());
        }
        Ok(subject)
    }
}
