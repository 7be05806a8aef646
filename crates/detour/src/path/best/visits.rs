//! What one search knows of the index's cells: which it may skip, and the cost at their transitions.

use std::array::from_fn;
use std::ops::Range;

use crate::geometry::lower;
use crate::overlay::{LANES, Overlay};

/// Sums of huge costs stop here, below the cost at a place that nothing has reached.
pub(super) const DEAREST: f32 = f32::MAX / 4.0;
const NOT_PENDING: i32 = f32::INFINITY.to_bits() as i32;
/// The low bits of a pending priority hold its transition's number, so one minimum finds both.
const NUMBER_BITS: i32 = 0xff;

#[derive(Clone)]
pub(super) struct Visit {
    pub(super) cell: u32,
    /// `None` if it is searched polygon by polygon.
    pub(super) unit_cost: Option<f32>,
    transitions: Range<usize>,
    /// The lowest priority of its pending transitions. Only this one waits in the open list.
    first_pending: i32,
}

/// A way into a cell.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The label that it comes from.
    pub(super) parent: u32,
    pub(super) transition: u8,
    pub(super) length: f32,
}

/// The cheapest way to a transition across its cell.
pub(super) struct Departure {
    pub(super) arrival: Arrival,
    pub(super) transition: u8,
    pub(super) cost: f32,
}

/// The transitions' values are in separate arrays, so that a row of shortcuts is tried with SIMD.
#[derive(Clone, Default)]
pub(super) struct Visits {
    pub(super) all: Vec<Visit>,
    /// By cell. An entry counts only if the visit that it names names the cell, so none is cleared.
    by_cell: Vec<u32>,
    arrivals: Vec<Arrival>,
    /// Negative once a transition has been left through.
    costs: Vec<f32>,
    estimates: Vec<f32>,
    pending: Vec<i32>,
    /// The arrival that has the cost.
    owners: Vec<u32>,
}

impl Visits {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.arrivals.clear();
        self.costs.clear();
        self.estimates.clear();
        self.pending.clear();
        self.owners.clear();
    }

    /// Whether no cell that has been looked at has changed since this time.
    pub(super) fn hold(&self, overlay: Option<&Overlay>, clock: u64) -> bool {
        let changed = |visit: &Visit| Some(overlay?.cell(visit.cell)?.changed);
        self.all.iter().all(|visit| changed(visit).is_some_and(|it| it <= clock))
    }

    #[inline]
    pub(super) fn find(&self, cell: u32) -> Option<usize> {
        let number = *self.by_cell.get(cell as usize)? as usize;
        (self.all.get(number)?.cell == cell).then_some(number)
    }

    /// `estimates` are those of the rest of the route from each transition.
    pub(super) fn add(
        &mut self,
        cell: u32,
        unit_cost: Option<f32>,
        estimates: impl Iterator<Item = f32>,
    ) -> usize {
        let first = self.estimates.len();
        // A priority must not be subnormal, since some hosts set the processor to take those for 0.
        let within = |estimate: f32| if estimate > 0.0 { estimate.min(DEAREST) } else { 0.0 };
        self.estimates.extend(estimates.map(|it| within(it) + f32::MIN_POSITIVE));
        let end = self.estimates.len().next_multiple_of(LANES);
        self.estimates.resize(end, 0.0);
        self.costs.resize(end, f32::INFINITY);
        self.pending.resize(end, NOT_PENDING);
        self.owners.resize(end, 0);
        self.by_cell.resize(self.by_cell.len().max(cell as usize + 1), 0);
        self.by_cell[cell as usize] = self.all.len() as u32;
        let transitions = first..end;
        self.all.push(Visit { cell, unit_cost, transitions, first_pending: NOT_PENDING });
        self.all.len() - 1
    }

    #[inline]
    pub(super) fn cost_at(&self, visit: usize, transition: usize) -> f32 {
        self.costs[self.all[visit].transitions.start + transition]
    }

    /// Tries every shortcut from where a route arrives. `lengths` are theirs.
    #[inline]
    pub(super) fn arrive(&mut self, visit: usize, arrival: Arrival, cost: f32, lengths: &[f32]) {
        let Visit { unit_cost, ref transitions, .. } = self.all[visit];
        let unit_cost = unit_cost.unwrap_or_default();
        let owner = self.arrivals.len() as u32;
        self.arrivals.push(arrival);
        let costs = self.costs[transitions.clone()].as_chunks_mut::<LANES>().0;
        let estimates = self.estimates[transitions.clone()].as_chunks::<LANES>().0;
        let pending = &mut self.pending[transitions.clone()];
        let owners = self.owners[transitions.clone()].as_chunks_mut::<LANES>().0;
        let known = lengths.as_chunks::<LANES>().0.iter().zip(estimates).zip((0..).step_by(LANES));
        let found = costs.iter_mut().zip(pending.as_chunks_mut::<LANES>().0).zip(owners);
        for (((&lengths, &estimates), first), ((costs, pending), owners)) in known.zip(found) {
            let new: [f32; LANES] = from_fn(|at| cost + unit_cost * lengths[at]);
            let cheaper: [i32; LANES] = from_fn(|at| -i32::from(new[at] < costs[at]));
            let priority = |at: usize| {
                (new[at] + estimates[at]).to_bits() as i32 & !NUMBER_BITS | (first + at as i32)
            };
            *costs = from_fn(|at| if new[at] < costs[at] { new[at] } else { costs[at] });
            *pending = from_fn(|at| priority(at) & cheaper[at] | pending[at] & !cheaper[at]);
            *owners = from_fn(|at| owners[at] ^ (owners[at] ^ owner) & cheaper[at] as u32);
        }
        // Leaving where it came in leads nowhere new.
        pending[usize::from(arrival.transition)] = NOT_PENDING;
    }

    /// The bits of a priority for the open list, if the visit needs a new entry there.
    #[inline]
    pub(super) fn requeue(&mut self, visit: usize) -> Option<u32> {
        let visit = &mut self.all[visit];
        let groups = self.pending[visit.transitions.clone()].as_chunks::<LANES>().0.iter();
        // Positive numbers are in the order of their bits, and every processor has a minimum for those.
        let lanes = groups.fold([f32::from_bits(NOT_PENDING as u32); LANES], |least, group| {
            from_fn(|at| lower(least[at], f32::from_bits(group[at] as u32)))
        });
        let half: [f32; LANES / 2] = from_fn(|at| lower(lanes[at], lanes[at + LANES / 2]));
        let first = lower(lower(half[0], half[2]), lower(half[1], half[3])).to_bits() as i32;
        let old = std::mem::replace(&mut visit.first_pending, first);
        (first != old && first != NOT_PENDING).then_some(first as u32)
    }

    /// Settles the transition that an entry of the open list stands for, unless that is outdated.
    #[inline]
    pub(super) fn depart(&mut self, visit: usize, priority: u32) -> Option<Departure> {
        let visit = Some(&self.all[visit]).filter(|it| it.first_pending == priority as i32)?;
        let transition = (visit.first_pending & NUMBER_BITS) as u8;
        let at = visit.transitions.start + usize::from(transition);
        self.pending[at] = NOT_PENDING;
        let cost = std::mem::replace(&mut self.costs[at], -1.0);
        Some(Departure { arrival: self.arrivals[self.owners[at] as usize], transition, cost })
    }
}
