//! Whether a complete path exists under a filter, without finding it.
//!
//! The islands answer at once, unless the filter shuts something. Then two searches make for each
//! other, until they meet or one runs out of ground. Once such searches have cost as much as a
//! look at every polygon, the ground is sorted into zones that answer for as long as it stays the same.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result, Search};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// The polygons that a path can go to from one, or come from, across an edge or over a link.
pub(crate) fn steps<'a>(
    polygon: Polygon<'a>,
    direction: Direction,
    filter: &(impl Filter + ?Sized),
) -> impl Iterator<Item = Polygon<'a>> {
    let is_forward = direction == Direction::Forward;
    // Backwards, a polygon that does not pass may be the start, but nothing enters it.
    let is_entered = is_forward || filter.passes(polygon);
    let over_links = polygon.attached_links().filter_map(move |(link, [_, far], is_start)| {
        let is_open = link.is_two_way_link() || is_start == is_forward;
        link.find(far.polygon).filter(|_| is_open && filter.passes(link))
    });
    let beside = polygon.corners().iter().filter_map(move |corner| polygon.follow(corner.across));
    beside.chain(over_links).filter(move |&it| is_entered && (!is_forward || filter.passes(it)))
}

/// A navmesh's revision, and a standard filter's flags and keys: all that decides what can be reached.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Subject(u64, u16, u16, u64);

impl Subject {
    pub(crate) fn of(mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Option<Self> {
        filter.as_standard().map(|it| Self(mesh.revision(), it.include(), it.exclude(), it.keys))
    }
}

/// What a [`Search`] keeps from one question to the next.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    sides: [Side; 2],
    /// What the rest holds for.
    subject: Option<Subject>,
    /// How many polygons have been searched for that.
    spent: usize,
    zones: Option<Zones>,
}

/// A search that always goes on from what is nearest to the other end.
#[derive(Clone, Default)]
struct Side {
    reached: FxHashSet<PolyRef>,
    open: BinaryHeap<Reverse<(u32, PolyRef)>>,
}

/// A zone is as much passable ground as edges join.
#[derive(Clone, Default)]
struct Zones {
    of_polygon: FxHashMap<PolyRef, usize>,
    /// For each zone, those that its links lead to.
    exits: Vec<FxHashSet<usize>>,
}

impl Search {
    /// Whether a complete path exists under a filter. It is far quicker than finding the path, and
    /// takes constant time where a [`StandardFilter`](crate::StandardFilter) shuts nothing.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link.
    pub fn reachable(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
    ) -> Result<bool> {
        let [first, last] = [mesh.resolve(from)?.0, mesh.resolve(to)?.0];
        if first.id == last.id {
            return Ok(true);
        }
        if !(filter.passes(last) && mesh.connects(first, last)) {
            return Ok(false);
        }
        let memory = &mut self.reachable;
        let Some(standard) = filter.as_standard().filter(|_| filter.passes(first)) else {
            return Ok(memory.search([first, last], filter));
        };
        if mesh.census.accesses().all(|access| standard.admits(access)) {
            return Ok(true);
        }
        let subject = Subject::of(mesh, filter);
        if memory.subject != subject {
            memory.subject = subject;
            memory.spent = 0;
            memory.zones = None;
        }
        if memory.spent < mesh.polygon_count() {
            return Ok(memory.search([first, last], filter));
        }
        Ok(memory.zones.get_or_insert_with(|| Zones::new(mesh, filter)).connect(first.id, last.id))
    }
}

impl Memory {
    fn search(&mut self, ends: [Polygon<'_>; 2], filter: &(impl Filter + ?Sized)) -> bool {
        for (side, end) in self.sides.iter_mut().zip(ends) {
            side.reached.clear();
            side.reached.insert(end.id);
            side.open.clear();
            side.open.push(Reverse((0, end.id)));
        }
        let aims = [ends[1], ends[0]].map(|end| Vec3::from(end.center()));
        loop {
            for (own, direction) in [(0, Direction::Forward), (1, Direction::Backward)] {
                let Some(Reverse((_, id))) = self.sides[own].open.pop() else { return false };
                self.spent += 1;
                for next in ends[0].find(id).into_iter().flat_map(|it| steps(it, direction, filter))
                {
                    if self.sides[1 - own].reached.contains(&next.id) {
                        return true;
                    }
                    if self.sides[own].reached.insert(next.id) {
                        // The bits of floats from 0 up are in their order.
                        let distance = next.corner(0).point.distance_squared(aims[own]).to_bits();
                        self.sides[own].open.push(Reverse((distance, next.id)));
                    }
                }
            }
        }
    }
}

impl Zones {
    fn new(mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Self {
        let mut zones = Self::default();
        let mut pending = Vec::new();
        let mut linked = Vec::new();
        for seed in mesh.polygons().filter(|&it| filter.passes(it)) {
            if zones.of_polygon.contains_key(&seed.id) {
                continue;
            }
            let zone = zones.exits.len();
            zones.exits.push(FxHashSet::default());
            zones.of_polygon.insert(seed.id, zone);
            pending.push(seed);
            while let Some(polygon) = pending.pop() {
                let beside =
                    polygon.corners().iter().filter_map(|it| polygon.enter(it.across, filter));
                for next in beside {
                    if let Entry::Vacant(entry) = zones.of_polygon.entry(next.id) {
                        entry.insert(zone);
                        pending.push(next);
                    }
                }
                if polygon.record.has_links {
                    linked.push((zone, polygon));
                }
            }
        }
        for (zone, polygon) in linked {
            let landings = steps(polygon, Direction::Forward, filter);
            zones.exits[zone].extend(landings.filter_map(|it| zones.of_polygon.get(&it.id)));
        }
        zones
    }

    fn connect(&self, from: PolyRef, to: PolyRef) -> bool {
        let Some((&first, last)) = self.of_polygon.get(&from).zip(self.of_polygon.get(&to)) else {
            return false;
        };
        let mut reached = FxHashSet::from_iter([first]);
        let mut pending = vec![first];
        while let Some(zone) = pending.pop().filter(|_| !reached.contains(last)) {
            pending.extend(self.exits[zone].iter().filter(|&&next| reached.insert(next)));
        }
        reached.contains(last)
    }
}
