//! Crossing links.

use crate::store::{Rename, foreign};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use walkable_detour::{LinkKind, Location, NavMesh, PolyRef, Polygon, Ray, Search};
use walkable_slide::Mover;

use super::Agent;
use super::route::Outcome;
use crate::avoid::{Avoidance, Body, Claim, Rank, Scene, Seniority};
use crate::plane::{at_most, flat, raise, to_segment};
use crate::{AgentState, LinkMode};

/// How long, in its time scale, an agent hangs on a link for want of room before it goes on regardless.
const MOST_WAIT: f32 = 40.0;
/// Within this many radii of a link's start an agent takes it, and within this many if it is held up.
const AT_LINK: f32 = 0.5;
const NEAR_LINK: f32 = 2.5;

/// A link, in the direction in which it is being taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "dtCrowdAgentAnimation")]
pub struct LinkCrossing {
    id: u32,
    #[serde(with = "foreign")]
    kind: LinkKind,
    #[serde(with = "foreign")]
    polygon: PolyRef,
    #[serde(with = "foreign")]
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

    pub(super) fn rename(&mut self, navmesh: usize, rename: &mut Rename<'_>) {
        rename.polygon(navmesh, &mut self.polygon);
        self.ends.iter_mut().for_each(|end| rename.location(navmesh, end));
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
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// Whether one who outranks it is making for a link from the other end, or the ground there is overfull.
    /// Where it is filling up, they go one at a time.
    pub(super) fn lets_others_go_first(
        &self,
        link: LinkCrossing,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        avoidance: &mut Avoidance,
    ) -> bool {
        let [from, to] = link.ends.map(|end| end.point());
        if own.place.distance(flat(from)) > 3.0 * NEAR_LINK * own.radius {
            return false;
        }
        let there =
            Body { place: flat(to), feet: to[1], head: to[1] + self.settings.height(), ..*own };
        avoidance.look(scene, (&there, index), NEAR_LINK * own.radius);
        let rank = Rank::new(self.settings.priority(), self.progress.seniority);
        avoidance.bodies(scene).any(|other| {
            let comes =
                other.claim.rank > rank && other.claim.velocity.dot(flat(to) - flat(from)) < 0.0;
            let has_come_to_stay = other.is_settled && other.goal.stop_distance == 0.0;
            comes || other.is_cramped || (has_come_to_stay && scene.links.is_in_use(self, link))
        })
    }

    /// A link that is at hand for one who is driven back from the way that it `wants`, if it can return from there.
    pub(super) fn link_behind(
        &self,
        mesh: &NavMesh,
        wants: Vec2,
        search: &mut Search,
    ) -> Option<LinkCrossing> {
        let (here, filter) = (self.mover.location(), self.settings.filter());
        let own = mesh.polygon(here.polygon()).ok()?;
        let near = std::iter::once(own)
            .chain(own.neighbors().filter(|&it| !it.is_link() && filter.passes(it)));
        let links = near.flat_map(|ground| {
            let links = ground.neighbors().filter(|&it| it.is_link() && filter.passes(it));
            links.filter_map(move |link| {
                let far = link
                    .link_ends()?
                    .map(|end| end.polygon())
                    .into_iter()
                    .find(|&it| it != ground.id())?;
                LinkCrossing::between(ground.id(), link, far, here.point())
            })
        });
        let distance = |link: &LinkCrossing| flat(link.from().point()).distance(flat(here.point()));
        let mut serves = |link: &LinkCrossing| {
            distance(link) < NEAR_LINK * self.settings.radius()
                && wants.dot(flat(link.to().point()) - flat(link.from().point())) < 0.0
                && mesh.polygon(link.to().polygon()).is_ok_and(|it| filter.passes(it))
                && search.reachable(mesh, link.to(), here, filter) == Ok(true)
        };
        links.filter(|link| serves(link)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The crossing that it would make, if it can take a link from where it is. In a press it need not get right to the start.
    pub(super) fn way_onto(
        &self,
        mut link: LinkCrossing,
        scene: Scene<'_>,
        avoidance: &Avoidance,
    ) -> Option<LinkCrossing> {
        let (radius, place) = (self.settings.radius(), flat(self.mover.position()));
        let [from, to] = link.ends.map(|end| flat(end.point()));
        let is_at_start =
            from.distance(place) <= AT_LINK * radius + self.settings.speed() * scene.dt;
        if !is_at_start {
            let is_pressed =
                self.progress.is_hindered() && from.distance(place) < NEAR_LINK * radius;
            let filter = self.settings.filter();
            let ray = is_pressed
                .then(|| scene.mesh.raycast(self.mover.location(), link.from().point(), filter))?;
            matches!(ray, Ok(Ray::Clear(_))).then_some(())?;
            // It lands as far to one side as it starts, or two who are side by side would each be in the other's way.
            let aside = (place - from).reject_from_normalized((to - from).normalize_or_zero());
            let mut landing = Mover::new(link.to());
            landing.slide(scene.mesh, raise(aside, 0.0), filter).ok()?;
            link.ends[1] = landing.location();
        }
        // One who is not going anywhere has to be pushed aside from the link.
        let way = [place, place + at_most(flat(link.to().point()) - place, 2.0 * radius)];
        let is_in_the_way = |other: &Body| {
            !(other.is_settled && is_at_start)
                && to_segment(other.place, way).length() < 0.995 * (radius + other.radius)
        };
        (!avoidance.bodies(scene).any(is_in_the_way)).then_some(link)
    }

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
        if self.corridor.start() != crossing.to()
            || self.corridor.polygons()[0] != crossing.to().polygon()
        {
            // It has been driven back or aside, and plans anew from where it will land.
            self.corridor.reset(crossing.to());
            self.outcome = Outcome::Unknown;
            self.ask_for_path();
        }
        self.has_changed_links = self.reported == AgentState::OnLink;
        self.progress.leave_ground();
        self.lookout.aim = None;
        self.is_queuing = false;
        self.knockback = None;
        if is_manual {
            self.velocity = Vec2::ZERO;
        }
    }

    /// Whether it is about to clear the start of the link that it takes.
    pub(crate) fn is_setting_off(&self) -> bool {
        self.transit
            .as_ref()
            .is_none_or(|it| it.covered < 2.0 * self.settings.radius() && it.waited == 0.0)
    }

    /// Where it stands, or will land.
    pub(super) fn footing(&self) -> Mover {
        self.link().map_or(self.mover, |link| link.to().into())
    }

    pub(super) fn set_footing(&mut self, footing: Mover) {
        match &mut self.transit {
            Some(transit) => transit.crossing.ends[1] = footing.location(),
            None => self.mover = footing,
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
