//! An agent's orders, and the corridor that carries them out.

use crate::store::foreign;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use walkable_detour::{Location, NavMesh, TileCoord};
use walkable_slide::Mover;

use super::progress::BLOCKED_TIME;
use super::{Agent, AgentState, Progress, Task};
use crate::corridor::{Aim, BarredPortals, Shortcuts, TurnKind};
use crate::plane::{flat, rounding};
use crate::{AgentId, AgentSettings, Corridor};

/// A target that has moved by less than this share of its distance is reached the same way.
const SAME_WAY: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    /// As it was given, or where the followed agent was last seen.
    pub(crate) point: [f32; 3],
    /// The nearest ground, which differs once the navmesh has changed there.
    #[serde(with = "foreign")]
    pub(crate) location: Location,
    pub(crate) stop_distance: f32,
    pub(crate) agent: Option<AgentId>,
}

impl Target {
    pub(super) fn at(location: Location) -> Self {
        Self { point: location.point(), location, stop_distance: 0.0, agent: None }
    }
}

/// What a follower needs to know of another agent.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(crate) position: [f32; 3],
    pub(crate) height: f32,
    footing: Location,
    navmesh: usize,
    is_on_link: bool,
}

impl From<&Agent> for Sighting {
    fn from(agent: &Agent) -> Self {
        Self {
            position: agent.position(),
            height: agent.settings.height(),
            footing: agent.corridor.start(),
            navmesh: agent.navmesh,
            is_on_link: agent.transit.is_some(),
        }
    }
}

/// What is known of the way to the target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Outcome {
    Unknown,
    Reaches,
    Short,
}

/// An agent's dealings with the planner.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// It needs a path.
    pub(crate) is_open: bool,
    /// Where the target was when it last asked.
    pub(crate) asked_for: [f32; 3],
    /// The planner has yet to hear of that.
    pub(crate) is_new: bool,
    /// Its corridor may have a shorter way.
    pub(crate) wants_shortcut: bool,
    /// Which of the planner's queues it is in.
    pub(crate) is_queued: [bool; 3],
    /// How often a change has undone its long search, since one last ended.
    pub(crate) setbacks: u8,
}

impl Agent {
    /// Ends what has kept its target up to date, before it gets another order.
    pub(crate) fn end_order(&mut self) {
        self.stance = None;
        self.is_out_of_reach = false;
    }

    /// Gives it a target, or moves the one that it has.
    pub(crate) fn seek(&mut self, mesh: &NavMesh, target: Target) {
        let old = self.seeking();
        if old == Some(target) {
            return;
        }
        let is_same = old.is_some_and(|old| {
            let has_moved_little =
                flat(old.point).distance(flat(target.point)) < self.settings.radius();
            old.agent == target.agent
                && (old.agent.is_some()
                    || has_moved_little
                    || self.is_same_way(old.point, target.point))
        });
        self.task = Task::Seek(target);
        if !is_same {
            self.forget_route();
            self.outcome = Outcome::Unknown;
            return self.ask_for_path();
        }
        if self.barred.is_retreating {
            return;
        }
        // The game is told anew when it arrives at what the game has set anew.
        let is_restated = target.agent.is_none() && target.stop_distance == 0.0;
        if is_restated || old.is_some_and(|old| old.stop_distance != target.stop_distance) {
            self.progress.set_out();
        }
        // The corridor's end follows the target, and only one that has gone far needs a search.
        let is_dragged = self.outcome == Outcome::Reaches && self.drag_end(mesh, target);
        let is_planned = self.is_same_way(self.request.asked_for, target.point);
        let needs_search = match self.outcome {
            Outcome::Reaches => !is_dragged || (!is_planned && self.corridor.polygons().len() > 1),
            Outcome::Short => !is_planned || is_restated,
            Outcome::Unknown => true,
        };
        if needs_search {
            if is_restated && !is_dragged {
                self.outcome = Outcome::Unknown;
            }
            self.ask_for_path();
        }
    }

    fn drag_end(&mut self, mesh: &NavMesh, target: Target) -> bool {
        let old = self.corridor.end().polygon();
        let filter = self.settings.filter();
        let is_dragged =
            self.is_within_reach(target) && self.corridor.drag_end(mesh, target.location, filter);
        let is_far = |aim: &Aim| aim.second.kind != TurnKind::End;
        self.lookout
            .aim
            .take_if(|aim| is_dragged && !(is_far(aim) && old == target.location.polygon()));
        is_dragged
    }

    /// Whether standing on a target's ground is standing near enough to it.
    fn is_within_reach(&self, target: Target) -> bool {
        let offset = flat(target.point).distance(flat(target.location.point()));
        let rise = (target.point[1] - target.location.point()[1]).abs();
        offset <= self.settings.radius().max(target.stop_distance)
            && rise <= self.settings.height().max(target.stop_distance)
    }

    /// Keeps its target where the agent that it follows stands, or will land.
    pub(crate) fn watch(&mut self, mesh: &NavMesh, prey: Sighting) {
        self.is_out_of_reach = prey.is_on_link;
        let (on, is_same_navmesh) = (prey.footing, prey.navmesh == self.navmesh);
        let Some(old) = self.seeking().filter(|old| old.point != on.point()) else { return };
        let filter = self.settings.filter();
        let is_open = || mesh.polygon(on.polygon()).is_ok_and(|polygon| filter.passes(polygon));
        let ground =
            if is_same_navmesh && is_open() { Ok(on) } else { mesh.snap(on.point(), filter) };
        self.seek(
            mesh,
            Target { point: on.point(), location: ground.unwrap_or(old.location), ..old },
        );
    }

    /// Gives it an order that needs no path.
    pub(crate) fn command(&mut self, task: Task) {
        if self.seeking().is_some() {
            self.forget_route();
        }
        self.task = task;
        self.request.is_open = false;
    }

    pub(crate) fn teleport(&mut self, to: Location) {
        self.mover = Mover::new(to);
        self.velocity = Vec2::ZERO;
        self.transit = None;
        self.knockback = None;
        self.is_off_mesh = false;
        self.outcome = Outcome::Unknown;
        self.corridor.reset(to);
        self.forget_route();
        self.ask_for_path();
    }

    /// Nothing that it knows of its old navmesh holds on the new one.
    pub(crate) fn move_to_navmesh(&mut self, navmesh: usize, before: &NavMesh, mesh: &NavMesh) {
        self.navmesh = navmesh;
        self.keep_ground(before, mesh, &|_| false);
        self.corridor.reset(self.footing().location());
        self.forget_route();
        self.outcome = Outcome::Unknown;
        if let Task::Seek(target) = &mut self.task {
            target.location = Location::new(0.into(), target.point);
        }
        self.catch_up(mesh);
    }

    pub(crate) fn set_settings(&mut self, settings: AgentSettings) {
        self.settings = settings;
    }

    pub(crate) fn ask_for_path(&mut self) {
        self.request.is_open = self.seeking().is_some();
        self.request.is_new = self.request.is_open;
        self.request.asked_for = self.target().unwrap_or_default();
    }

    pub(crate) fn is_same_way(&self, old: [f32; 3], new: [f32; 3]) -> bool {
        let [old, new, own] = [old, new, self.position()].map(Vec3::from);
        old.distance(new) <= SAME_WAY * own.distance(new)
    }

    /// Notes the state that a call of the game's has left, so that coming out of it is an event.
    pub(crate) fn acknowledge(&mut self) {
        if matches!(self.state(), AgentState::Idle | AgentState::Planning | AgentState::Moving)
            && self.reported != AgentState::OnLink
        {
            self.reported = self.state();
        }
    }

    pub(crate) fn barred(&self) -> &BarredPortals {
        &self.barred
    }

    /// Takes the corridor that a search for `sought` ended with.
    pub(crate) fn adopt(
        &mut self,
        mesh: &NavMesh,
        corridor: &mut Corridor,
        sought: Target,
        is_complete: bool,
    ) {
        std::mem::swap(&mut self.corridor, corridor);
        self.lookout.aim = None;
        self.barred.is_retreating = false;
        let end = self.corridor.end().point();
        // Prey behind a railing is reached from this side of it.
        let is_near_enough = Vec3::from(end).distance(sought.point.into()) < sought.stop_distance;
        let reaches = (is_complete && self.is_within_reach(sought)) || is_near_enough;
        let outcome = if reaches { Outcome::Reaches } else { Outcome::Short };
        // An agent that has arrived stays so when its tile is only rebuilt.
        let is_same_end =
            reaches || flat(corridor.end().point()).distance(flat(end)) <= self.settings.radius();
        if outcome != self.outcome || !is_same_end {
            self.progress.set_out();
        }
        self.outcome = outcome;
        let target = self.seeking().unwrap_or(sought);
        self.request.is_open = target != sought && !(is_complete && self.drag_end(mesh, target));
    }

    /// Takes the start of a path, to walk while it waits, unless it has something better.
    pub(crate) fn adopt_for_now(&mut self, corridor: &mut Corridor) {
        if self.corridor.polygons().len() == 1 && self.outcome == Outcome::Unknown {
            std::mem::swap(&mut self.corridor, corridor);
            self.lookout.aim = None;
            self.progress.set_out();
        }
    }

    /// Gives up on a target that has no ground near it, until the navmesh changes.
    pub(crate) fn give_up(&mut self) {
        self.outcome = Outcome::Short;
        self.barred.is_retreating = false;
        self.request.is_open = false;
    }

    pub(crate) fn search_for_shortcut(
        &mut self,
        mesh: &NavMesh,
        budget: usize,
        memory: &mut Shortcuts,
    ) {
        let filter = self.settings.filter();
        if self.barred.is_empty()
            && self.corridor.shortcut_by_search(mesh, filter, budget, memory) == Ok(true)
        {
            self.lookout.aim = None;
        }
    }

    /// If a change has taken its ground, moves it over the ground as it was `before` to the nearest that is left.
    pub(crate) fn keep_ground(
        &mut self,
        before: &NavMesh,
        mesh: &NavMesh,
        is_unloaded: &dyn Fn(TileCoord) -> bool,
    ) {
        let mut footing = self.footing();
        let (was_at, filter) = (footing.position(), self.settings.filter());
        let coord = mesh.grid().coord_at(was_at);
        let is_away = mesh.tiles_at(coord.x(), coord.z()).next().is_none() && is_unloaded(coord);
        if !is_away && footing.place_from(before, mesh, filter) == Ok(true) {
            let (from, to) = (flat(was_at), flat(footing.position()));
            let slack = self.settings.radius() / 100.0 + 8.0 * rounding(from);
            self.was_displaced |= from.distance(to) > slack;
            self.set_footing(footing);
        }
        if let Some(stance) = &mut self.stance {
            stance.failed_at = None;
        }
    }

    /// Makes its place, its target and its corridor fit a navmesh that has changed.
    pub(crate) fn catch_up(&mut self, mesh: &NavMesh) {
        self.lookout.aim = None;
        if self.transit.is_none() {
            self.is_off_mesh = self.mover.place(mesh, self.settings.filter()).is_err();
        }
        let filter = self.settings.filter();
        let start = self.link().map_or(self.mover.location(), |link| link.to());
        let is_kept = start.polygon() == self.corridor.start().polygon() && !self.is_off_mesh;
        let was_cut = if is_kept { self.corridor.trim(mesh, filter).ok() } else { None };
        if was_cut.is_none() {
            self.corridor.reset(start);
        }
        let Task::Seek(target) = &mut self.task else { return };
        let is_displaced = target.location.point() != target.point;
        if is_displaced || mesh.polygon(target.location.polygon()).is_err() {
            target.location = mesh.snap(target.point, filter).unwrap_or(target.location);
        }
        if was_cut == Some(false) && self.outcome == Outcome::Reaches && !is_displaced {
            self.request.wants_shortcut |= !self.progress.has_arrived();
            return;
        }
        if self.outcome == Outcome::Reaches && !self.progress.is_resting() {
            self.outcome = Outcome::Unknown;
        }
        self.ask_for_path();
    }

    /// Brings the corridor along after a move.
    pub(super) fn track(&mut self, mesh: &NavMesh) {
        let here = self.mover.location();
        let before = self.corridor.polygons().len();
        if self.seeking().is_none() {
            return self.corridor.reset(here);
        }
        let has_crossed = here.polygon() != self.corridor.start().polygon();
        let is_on_course = !has_crossed || self.corridor.polygons().contains(&here.polygon());
        if !self.corridor.follow(mesh, here, self.settings.filter()) {
            self.corridor.reset(here);
            self.outcome = Outcome::Unknown;
            self.ask_for_path();
        }
        // The way back to its corridor may be through a portal that it has barred.
        if has_crossed
            && (self.barred.is_retreating || (!is_on_course && self.barred.are_on(&self.corridor)))
        {
            self.ask_for_path();
        }
        if has_crossed {
            let passed = before.saturating_sub(self.corridor.polygons().len());
            self.lookout.aim =
                self.lookout.aim.filter(|_| is_on_course).and_then(|aim| aim.after(passed));
            self.request.wants_shortcut |= !is_on_course;
        }
    }

    /// Has it look for a way that avoids the portal held by one who will not move.
    pub(super) fn go_another_way(&mut self, mesh: &NavMesh, blocker: Vec2) {
        let portal =
            self.barred.may_grow(BLOCKED_TIME).then(|| self.corridor.portal_at(mesh, blocker));
        let Some(portal @ [before, after]) = portal.flatten() else { return };
        self.barred.add(portal);
        // No search sees what is in the polygon that it starts from, so the agent steps back first.
        let start = self.corridor.start();
        let back = mesh.polygon(before).ok().filter(|_| after == start.polygon());
        let Some(back) = back.filter(|&back| self.settings.filter().passes(back)) else {
            return self.ask_for_path();
        };
        self.corridor.reset(start);
        let inside = back.closest_point(back.center());
        self.barred.is_retreating = self.corridor.drag_end(mesh, inside, self.settings.filter());
        self.lookout.aim = None;
    }

    fn forget_route(&mut self) {
        self.corridor.reset(self.corridor.start());
        self.lookout.aim = None;
        self.progress = Progress::default();
        self.barred = BarredPortals::default();
        self.is_queuing = false;
    }
}
