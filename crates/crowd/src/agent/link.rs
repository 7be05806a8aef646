//! Crossing links.

use glam::{Vec2, Vec3};
use walkable_detour::{LinkKind, Location, NavMesh, PolyRef, Polygon};
use walkable_slide::Mover;

use super::Agent;
use super::route::Outcome;
use crate::avoid::{Avoidance, Body, Claim, Rank, Scene, Seniority};
use crate::plane::{at_most, flat};
use crate::{AgentState, LinkMode};

/// How long, in its time scale, an agent hangs on a link for want of room before it goes on regardless.
const MOST_WAIT: f32 = 20.0;

/// A link, in the direction in which it is being taken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "dtCrowdAgentAnimation")]
pub struct LinkCrossing {
    id: u32,
    kind: LinkKind,
    polygon: PolyRef,
    ends: [Location; 2],
    is_forward: bool,
}

impl LinkCrossing {
    /// The crossing of `link` from one polygon to another, if it joins them. Where they are the
    /// same, it starts at the end that is nearer to the walker.
    pub(crate) fn between(
        from: PolyRef,
        link: Polygon<'_>,
        to: PolyRef,
        walker: [f32; 3],
    ) -> Option<Self> {
        let own = link.link()?;
        let [start, end] = link.link_ends()?;
        let ways = [([start, end], true), ([end, start], false)].into_iter();
        let ways = ways.take(1 + usize::from(own.both_ways()));
        let distance = |ends: &[Location; 2]| Vec3::from(ends[0].point()).distance(walker.into());
        let (ends, is_forward) = ways
            .filter(|(ends, _)| ends.map(|end| end.polygon()) == [from, to])
            .min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))?;
        Some(Self { id: own.id(), kind: own.kind(), polygon: link.id(), ends, is_forward })
    }

    pub(crate) fn is_forward(&self) -> bool {
        self.is_forward
    }

    /// The link's [id](walkable_detour::Link::id).
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The link's kind, which gives its [arc](LinkKind::arc).
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// The link's polygon, which has its area and flags.
    pub fn polygon(&self) -> PolyRef {
        self.polygon
    }

    /// Where the walker leaves the ground.
    pub fn from(&self) -> Location {
        self.ends[0]
    }

    /// Where it lands.
    pub fn to(&self) -> Location {
        self.ends[1]
    }
}

/// An agent's way across a link.
#[derive(Clone, Debug)]
pub(super) struct Transit {
    pub(super) crossing: LinkCrossing,
    pub(super) position: Vec3,
    pub(super) is_manual: bool,
    waited: f32,
    /// Where the agent stood, which is near the link's start.
    start: Vec3,
    /// How far along the arc it is.
    covered: f32,
}

impl Transit {
    /// The point at this distance along the arc, or its end.
    fn point_at(&self, mut distance: f32) -> Vec3 {
        let mut last = self.start;
        for point in self.crossing.kind.arc(self.start, self.crossing.to().point()).map(Vec3::from)
        {
            let length = last.distance(point);
            if distance < length {
                return last + (point - last) * (distance / length);
            }
            distance -= length;
            last = point;
        }
        last
    }
}

impl Agent {
    pub(crate) fn enter_link(&mut self, crossing: LinkCrossing) {
        let is_manual = self.settings.link_mode() == LinkMode::Manual;
        let position = self.mover.position().into();
        self.transit = Some(Box::new(Transit {
            crossing,
            position,
            is_manual,
            waited: 0.0,
            start: position,
            covered: 0.0,
        }));
        self.corridor.pass(crossing);
        self.has_changed_links = self.reported.0 == AgentState::OnLink;
        self.lookout.aim = None;
        self.is_queuing = false;
        self.knockback = None;
        if is_manual {
            self.velocity = Vec2::ZERO;
        }
    }

    /// Puts it down at the end of its link.
    pub(crate) fn land(&mut self, mesh: &NavMesh) {
        let Some(transit) = self.transit.take() else { return };
        self.mover = Mover::new(transit.crossing.to());
        // No search could start from a landing place whose tile was rebuilt meanwhile.
        if mesh.polygon(self.mover.polygon()).is_err() {
            self.outcome = Outcome::Unknown;
        }
        self.catch_up(mesh);
    }

    /// Moves it along its link, as far as those in the way allow.
    pub(super) fn cross(&mut self, scene: Scene<'_>, index: u32, avoidance: &mut Avoidance) {
        let Some(transit) = self.transit.as_mut().filter(|transit| !transit.is_manual) else {
            return;
        };
        let own = &scene.bodies[index as usize];
        let settings = &self.settings;
        let end = Vec3::from(transit.crossing.to().point());
        let way = end - transit.position;
        let mut stride = settings.speed() * scene.dt;
        let mut next = transit.point_at(transit.covered + stride);

        // Those just above or below are in the way too, on a ladder.
        let swept = Body { feet: own.feet - stride, head: own.head + stride, ..*own };
        avoidance.look(scene, (&swept, index), 2.0 * stride);
        let is_blocked = avoidance.bodies(scene).any(|other| {
            let center = other.position();
            let room = own.radius + other.radius;
            flat(next.into()).distance_squared(other.place) < room * room
                && next.distance_squared(center) < transit.position.distance_squared(center)
        });
        let rank = Rank::new(settings.priority(), Seniority::DRIVEN);
        self.claim =
            Claim::unconditional(at_most(flat(way.into()) / scene.dt, settings.speed()), rank);
        self.is_walking = false;
        if transit.waited < MOST_WAIT {
            // Those on the ground move in the same step, so only half of each gap is its own.
            let share = avoidance.safe_share(flat(next.into()) - own.place);
            let share = if is_blocked { 0.0 } else { share };
            // Keeping behind a slower one is not waiting.
            transit.waited =
                if share < 0.1 { transit.waited + scene.dt / settings.time_scale() } else { 0.0 };
            if share < 1.0 {
                stride *= share;
                next = transit.point_at(transit.covered + stride);
            }
        }
        self.velocity = flat((next - transit.position).into()) / scene.dt;
        transit.position = next;
        transit.covered += stride;
        if next == end {
            self.land(scene.mesh);
        }
    }
}
