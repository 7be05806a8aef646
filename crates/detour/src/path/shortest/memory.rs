//! The shortest-path search's queue, and its record of where it has been.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Root;
use super::cone::Cone;
use super::root::Turn;
use crate::PolyRef;

/// Names a root, so that only the shortest way to it is followed up.
pub(super) type Key = (u64, u64);

#[derive(Clone, Copy)]
pub(super) enum Task {
    Cone(Cone),
    Turn(Turn),
    /// Go on from the far end of a link.
    Land {
        root: Root,
        link: PolyRef,
        trail: u32,
    },
    Arrive {
        trail: u32,
        goal: u32,
        point: Vec3,
    },
}

/// A polygon on some way from the start.
#[derive(Clone, Copy)]
struct Footstep {
    polygon: PolyRef,
    previous: u32,
    depth: u32,
}

#[derive(Clone, Default)]
pub(in crate::path) struct Shortest {
    /// The bits of a length, which sort as it does, and the task's place in `tasks`.
    queue: BinaryHeap<Reverse<u128>>,
    tasks: Vec<Task>,
    /// Places in `tasks` that can be used again.
    free: Vec<u32>,
    trails: Vec<Footstep>,
    distances: FxHashMap<Key, f64>,
    max_length: f64,
    /// Whether a way has been given up for being too long.
    pub(in crate::path) has_met_limit: bool,
    /// The trail that has arrived, with its goal's number and point.
    pub(super) arrival: Option<(u32, u32, Vec3)>,
}

impl Shortest {
    /// Forgets the last search, and returns the trail that holds only `first`.
    pub(super) fn start(&mut self, first: PolyRef, max_length: f64) -> u32 {
        self.max_length = max_length;
        self.has_met_limit = false;
        self.arrival = None;
        self.queue.clear();
        self.tasks.clear();
        self.free.clear();
        self.distances.clear();
        self.trails.clear();
        self.trails.push(Footstep { polygon: first, previous: u32::MAX, depth: 0 });
        0
    }

    /// `bound` is the least that a path to the goal by way of this task can measure.
    #[inline]
    pub(super) fn push(&mut self, bound: f64, task: Task) {
        if bound > self.max_length {
            self.has_met_limit = true;
            return;
        }
        let place = match self.free.pop() {
            Some(place) => {
                self.tasks[place as usize] = task;
                place
            }
            None => {
                self.tasks.push(task);
                self.tasks.len() as u32 - 1
            }
        };
        self.queue.push(Reverse(u128::from(bound.to_bits()) << 64 | u128::from(place)));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Task> {
        let place = self.queue.pop()?.0 as u32;
        self.free.push(place);
        Some(self.tasks[place as usize])
    }

    /// Records the distance if it is the shortest yet, and returns whether it is.
    #[inline]
    pub(super) fn improves(&mut self, key: Key, distance: f64) -> bool {
        let best = self.distances.entry(key).or_insert(f64::INFINITY);
        let improves = distance < *best;
        *best = best.min(distance);
        improves
    }

    #[inline]
    pub(super) fn is_best(&self, key: Key, distance: f64) -> bool {
        self.distances.get(&key).is_none_or(|&best| distance <= best)
    }

    #[inline]
    pub(super) fn extend(&mut self, trail: u32, polygon: PolyRef) -> u32 {
        self.trails.push(Footstep {
            polygon,
            previous: trail,
            depth: self.trails[trail as usize].depth + 1,
        });
        self.trails.len() as u32 - 1
    }

    #[inline]
    pub(super) fn polygon_at(&self, trail: u32) -> PolyRef {
        self.trails[trail as usize].polygon
    }

    /// Where each trail ends.
    pub(super) fn polygons(&self) -> impl Iterator<Item = PolyRef> {
        self.trails.iter().map(|step| step.polygon)
    }

    #[inline]
    pub(super) fn depth(&self, trail: u32) -> usize {
        self.trails[trail as usize].depth as usize
    }

    pub(super) fn write_corridor(&self, trail: u32, corridor: &mut Vec<PolyRef>) {
        let steps = iter::successors(self.trails.get(trail as usize), |step| {
            self.trails.get(step.previous as usize)
        });
        corridor.clear();
        corridor.extend(steps.map(|step| step.polygon));
        corridor.reverse();
    }
}
