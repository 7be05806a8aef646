//! The part of the search that crosses the index's cells by their shortcuts.

use super::{Climb, Entry, Expansion, Funnel, Label, LabelSearch, SKIP};
use crate::overlay::{Cell, Member, Overlay, Transition};
use crate::path::best::unweighted::Unweighted;
use crate::path::best::visits::{Arrival, Departure};
use crate::path::gates::{Gate, Kind};
use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result};

/// A route that must pass through transitions is a little off at each. That is only a small share
/// of it if it is this many times as long as they are apart.
const SPACINGS_IN_A_ROUTE: f32 = 12.0;
/// Pulled taut, a route is at least this share of the lines between its transitions.
const TAUT_SHARE: f32 = 0.95;
/// The probe reaches across this share of a block, which is about a house, or of a shorter trip.
const PROBED_SHARE: f32 = 1.0 / 3.0;

impl LabelSearch {
    /// Lets the search that has just begun use the navmesh's index, if there is one.
    pub(in crate::path::best) fn use_index(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        from: Location,
    ) -> Result<()> {
        let Some(overlay) = &mesh.overlay else { return Ok(()) };
        self.uses_index = true;
        self.greed = super::GREED_WITH_INDEX;
        // The cells with an end of the trip or a toll in them are searched polygon by polygon.
        let ends = self.goals.all().iter().map(|goal| goal.0.polygon).chain([from.polygon]);
        let tolled = self.tolls.0.iter().flat_map(|&(portal, _)| portal);
        for member in ends.chain(tolled).filter_map(|polygon| overlay.member(polygon)) {
            if self.visits.find(member.cell).is_none() {
                self.visits.add(member.cell, None, std::iter::empty());
            }
        }
        let &[(goal, _)] = self.goals.all() else { return Ok(()) };
        let reach = PROBED_SHARE
            * overlay.blocks.map_or(0.0, |it| it.width).min(from.point.distance(goal.point));
        let helper = self.helper.get_or_insert_default();
        let ground = Unweighted(&|polygon| filter.passes(polygon));
        helper.probe(mesh, &ground, [from, goal], reach, &mut self.estimate.approach)
    }

    /// Goes on from a label into the cell of `next`, if that can be skipped. `next` is a neighbor,
    /// or the label's own polygon if it came over a link.
    #[inline(always)]
    pub(super) fn try_skipping(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        here: &Expansion<'_>,
        next: PolyRef,
    ) -> bool {
        let Some(overlay) = mesh.overlay.as_ref().filter(|_| self.uses_index) else { return false };
        let Some(member) = overlay.member(next) else { return false };
        let visit = match self.visits.find(member.cell) {
            Some(visit) => visit,
            None => self.visit(mesh, overlay, filter, member.cell),
        };
        self.visits.all[visit].unit_cost.is_some()
            && self.enter_cell(mesh, here, next, member, visit)
    }

    fn enter_cell(
        &mut self,
        mesh: &NavMesh,
        here: &Expansion<'_>,
        next: PolyRef,
        member: Member,
        visit: usize,
    ) -> bool {
        let Some(cell) = cell_of(mesh, member.cell) else { return false };
        let mut has_arrived = false;
        // The cell before has a shortcut of its own to each other transition of the portal.
        let is_at_transition = matches!(here.label.entry, Entry::Shortcut { .. });
        for (number, transition) in cell.transitions_from(member.first_transition.into(), next) {
            let point = transition.point - self.origin;
            let is_elsewhere = is_at_transition & (point != here.label.funnel.apex);
            if (cell.beyond[number] != here.label.polygon) | is_elsewhere {
                continue;
            }
            let Label { cost, length, .. } = here.at_point(point, next, Entry::Start);
            if cost < self.visits.cost_at(visit, number) {
                let arrival = Arrival { parent: here.number, transition: number as u8, length };
                self.visits.arrive(visit, arrival, cost, cell.shortcuts.lengths_from(number));
                has_arrived = true;
            }
        }
        if has_arrived {
            self.requeue(visit);
        }
        true
    }

    #[cold]
    fn visit(
        &mut self,
        mesh: &NavMesh,
        overlay: &Overlay,
        filter: &(impl Filter + ?Sized),
        number: u32,
    ) -> usize {
        let skippable = overlay.cell(number).and_then(|cell| {
            let unit_cost = cell.unit_cost(mesh, filter)?;
            let is_fine_enough = SPACINGS_IN_A_ROUTE * cell.spacing * unit_cost <= self.least_total;
            is_fine_enough.then_some((cell, unit_cost))
        });
        let Some((cell, unit_cost)) = skippable else {
            return self.visits.add(number, None, std::iter::empty());
        };
        let estimate =
            |it: &Transition<_>| self.estimate.cost_from(it.point - self.origin, it.polygon);
        let estimates = cell.transitions.iter().map(|it| self.greed * estimate(it));
        self.visits.add(number, Some(unit_cost), estimates)
    }

    fn requeue(&mut self, visit: usize) {
        if let Some(priority) = self.visits.requeue(visit) {
            self.open.push(priority, SKIP | visit as u32);
        }
    }

    /// Leaves a cell through its most promising transition. `false` if the entry was outdated.
    pub(super) fn leave_cell(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        visit: usize,
        priority: u32,
    ) -> Result<bool> {
        let Some(departure) = self.visits.depart(visit, priority) else { return Ok(false) };
        self.requeue(visit);
        let Departure { arrival, transition: to, cost } = departure;
        let number = self.visits.all[visit].cell;
        let Some(cell) = cell_of(mesh, number) else { return Ok(false) };
        let transition = cell.transitions[usize::from(to)];
        let point = transition.point - self.origin;
        let skipped =
            cell.transitions[usize::from(arrival.transition)].point.distance(transition.point);
        let label = Label {
            funnel: Funnel::at(point),
            cost,
            length: arrival.length + TAUT_SHARE * skipped,
            climb: Climb::default(),
            polygon: transition.polygon,
            parent: arrival.parent,
            entry: Entry::Shortcut { cell: number, transitions: [arrival.transition, to] },
            samples: 0..0,
        };
        if label.length + self.estimate.distance_to_goal(point) > self.max_length {
            self.has_met_limit = true;
            return Ok(true);
        }
        let number = self.labels.len() as u32;
        let unit_cost = self.visits.all[visit].unit_cost.unwrap_or_default();
        let here = Expansion { label: &label, number, unit_cost, ground: None };
        self.labels.push(label.clone());
        let Some(edge) = transition.edge else {
            let polygon = mesh.polygon(label.polygon)?;
            let here = Expansion { ground: Some(polygon), ..here };
            return self.take_links(filter, &here, polygon).map(|()| true);
        };
        let next = cell.beyond[usize::from(to)];
        if !self.try_skipping(mesh, filter, &here, next) && filter.passes(mesh.polygon(next)?) {
            // A funnel cannot pass a portal that its apex is on, so it starts afresh beyond.
            self.offer(here.at_point(point, next, Entry::Portal(edge.into())), unit_cost);
        }
        Ok(true)
    }
}

#[inline]
fn cell_of(mesh: &NavMesh, number: u32) -> Option<&Cell> {
    mesh.overlay.as_ref()?.cell(number)
}

/// Continues a corridor that is being traced backwards, and has come to the last polygon of a
/// shortcut, to the gate by which that was entered.
pub(in crate::path::best) fn unpack(
    mesh: &NavMesh,
    cell: u32,
    transitions: [u8; 2],
    polygons: &mut Vec<PolyRef>,
    gates: &mut Vec<Gate>,
) -> Option<()> {
    let cell = cell_of(mesh, cell)?;
    let [from, to] = transitions.map(usize::from);
    let is_forward = from < to;
    let [first_polygon, first_gate] = [polygons.len(), gates.len()];
    let mut polygon = mesh.find(cell.transitions[from.min(to)].polygon)?;
    for &edge in cell.shortcuts.edges([from.min(to), from.max(to)]) {
        let next = polygon.neighbor(edge.into())?;
        gates.push(portal(polygon, edge, is_forward));
        polygons.push(if is_forward { polygon.id } else { next.id });
        polygon = next;
    }
    // A damaged file may have a way that leads elsewhere.
    if polygon.id != cell.transitions[from.max(to)].polygon {
        return None;
    }
    if is_forward {
        polygons[first_polygon..].reverse();
        gates[first_gate..].reverse();
    }
    let entrance = cell.transitions[from];
    match entrance.edge {
        Some(edge) => gates.push(portal(mesh.find(entrance.polygon)?, edge, false)),
        // The label before is on the same polygon, where a link has landed.
        None => _ = polygons.pop(),
    }
    Some(())
}

fn portal(polygon: Polygon<'_>, edge: u8, is_leaving: bool) -> Gate {
    let steps = if is_leaving { [0, 1] } else { [1, 0] };
    Gate { ends: steps.map(|it| polygon.corner(usize::from(edge) + it).point), kind: Kind::Portal }
}
