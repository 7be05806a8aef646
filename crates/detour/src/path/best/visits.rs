//! What one search knows of the index's cells: which it may skip, and the cost at their transitions.

use std::ops::Range;

use crate::overlay::Overlay;

const NOT_PENDING: i32 = i32::MAX;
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
        self.estimates.extend(estimates);
        let end = self.estimates.len();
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
        let count = lengths.len();
        let costs = &mut self.costs[transitions.start..][..count];
        let estimates = &self.estimates[transitions.start..][..count];
        let pending = &mut self.pending[transitions.start..][..count];
        let owners = &mut self.owners[transitions.start..][..count];
        for at in 0..count {
            let cost = cost + unit_cost * lengths[at];
            let priority = (cost + estimates[at]).to_bits() as i32 & !NUMBER_BITS | at as i32;
            let is_cheaper = cost < costs[at];
            costs[at] = if is_cheaper { cost } else { costs[at] };
            pending[at] = if is_cheaper { priority } else { pending[at] };
            owners[at] = if is_cheaper { owner } else { owners[at] };
        }
        // Leaving where it came in leads nowhere new.
        pending[usize::from(arrival.transition)] = NOT_PENDING;
    }

    /// The bits of a priority for the open list, if the visit needs a new entry there.
    #[inline]
    pub(super) fn requeue(&mut self, visit: usize) -> Option<u32> {
        let visit = &mut self.all[visit];
        let pending = self.pending[visit.transitions.clone()].iter();
        let first = pending.fold(NOT_PENDING, |first, &priority| first.min(priority));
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
