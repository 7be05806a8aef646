//! A crowd's agent in the user's coordinates.

use glam::Vec3;

use crate::crowd::{self, AgentId, AgentSettings, AgentState, Order, Quarry};
use crate::detour::Path;
use crate::{LinkCrossing, Nav, Result};

/// A member of a [`Crowd`](crate::Crowd), to read.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    pub(super) on_mesh: &'a crowd::Agent,
    pub(super) nav: &'a Nav,
}

impl<'a> Agent<'a> {
    /// Its handle.
    pub fn id(&self) -> AgentId {
        self.on_mesh.id()
    }

    /// The latest state that the crowd was given, for the navmesh that it walks on.
    pub fn nav(&self) -> &'a Nav {
        self.nav
    }

    /// Where its feet are: on the ground, unless it is crossing a link.
    pub fn position(&self) -> [f32; 3] {
        let query = self.nav.query();
        let Some(link) = self.on_mesh.link() else {
            return query.underfoot(self.on_mesh.position());
        };
        // The link runs between points of the navmesh, and each has its own way down to the floor.
        let point = Vec3::from(self.on_mesh.position());
        let [(to_start, start), (to_end, end)] = [link.from(), link.to()].map(|it| {
            (point.distance(it.point().into()), query.feet(it.point()).y - it.point()[1])
        });
        let share = to_start / (to_start + to_end).max(f32::MIN_POSITIVE);
        self.nav.frame().to_user(point.with_y(point.y + start + (end - start) * share))
    }

    /// Its level velocity in the last tick.
    pub fn velocity(&self) -> [f32; 3] {
        self.nav.frame().to_user(self.on_mesh.velocity())
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        self.on_mesh.state()
    }

    /// Its target, if it has one.
    pub fn target(&self) -> Option<[f32; 3]> {
        self.on_mesh.target().map(|point| self.nav.query().underfoot(point))
    }

    /// What it has been told to do.
    pub fn order(&self) -> Order {
        let frame = self.nav.frame();
        let mut order = self.on_mesh.order();
        match &mut order {
            Order::Seek { target, .. } => *target = self.nav.query().underfoot(*target),
            Order::Drive { velocity: it } | Order::KeepRange { target: Quarry::Point(it), .. } => {
                *it = frame.to_user(*it)
            }
            _ => {}
        }
        order
    }

    /// The agent that it follows, if any.
    pub fn followed(&self) -> Option<AgentId> {
        self.on_mesh.followed()
    }

    /// Whether it is standing in the queue at a link.
    pub fn is_queuing(&self) -> bool {
        self.on_mesh.is_queuing()
    }

    /// Whether a [push](crate::Crowd::push) is moving it.
    pub fn is_pushed(&self) -> bool {
        self.on_mesh.is_pushed()
    }

    /// The link that it is on, if it is on one.
    pub fn link(&self) -> Option<LinkCrossing> {
        let link = self.on_mesh.link()?;
        let [from, to] =
            [link.from(), link.to()].map(|end| self.nav.query().underfoot(end.point()));
        Some(LinkCrossing { id: link.id(), kind: link.kind(), from, to, frame: self.nav.frame() })
    }

    /// Up to `count` of the corners that lie ahead of it, ending with where its way ends.
    ///
    /// # Errors
    /// Its ground has changed since the last tick.
    pub fn corners(&self, count: usize) -> Result<Vec<[f32; 3]>> {
        let mut path = Path::new();
        self.on_mesh.corridor().corners(self.nav.mesh(), count, &mut path)?;
        Ok(path.points().skip(1).map(|point| self.nav.query().underfoot(point)).collect())
    }

    /// Its settings.
    pub fn settings(&self) -> &'a AgentSettings {
        self.on_mesh.settings()
    }
}
