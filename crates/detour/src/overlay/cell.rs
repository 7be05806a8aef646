//! A cell as a search uses it, bound to the polygons that the navmesh has now.

use std::sync::Arc;

use super::block::TileBlock;
use super::stored::StoredCell;
use super::{Shortcuts, Transition};
use crate::{Filter, NavMesh, PolyRef};

/// At a higher cost than this, a sum of shortcuts could overflow.
const DEAREST: f32 = 1e18;

#[derive(Clone)]
pub(crate) struct Cell {
    /// In the order of their polygons.
    pub(crate) transitions: Vec<Transition<PolyRef>>,
    /// For each transition, the polygon across its edge. At the end of a link it is its own.
    pub(crate) beyond: Vec<PolyRef>,
    pub(crate) shortcuts: Arc<Shortcuts>,
    /// The widest stretch of its border that one transition stands for.
    pub(crate) spacing: f32,
    /// The navmesh's clock when it was bound, or one of its polygons last changed.
    pub(crate) changed: u64,
    inside: Vec<PolyRef>,
    /// Of the polygons inside and of those beyond, one for each combination of area and flags.
    distinct: [Vec<PolyRef>; 2],
}

impl Cell {
    /// `None` if the stored cell names what the block lacks.
    pub(super) fn bind(block: &TileBlock<'_>, stored: &StoredCell) -> Option<Self> {
        let polygon = |number: u32| block.polygons.get(number as usize);
        let mut cell = Self {
            transitions: Vec::with_capacity(stored.transitions.len()),
            beyond: Vec::with_capacity(stored.transitions.len()),
            shortcuts: stored.shortcuts.clone(),
            spacing: stored.spacing,
            changed: 0,
            inside: stored
                .polygons
                .iter()
                .map(|&it| Some(polygon(it)?.id))
                .collect::<Option<_>>()?,
            distinct: Default::default(),
        };
        for &Transition { point, polygon: number, edge } in &stored.transitions {
            let own = polygon(number)?;
            cell.transitions.push(Transition { point, polygon: own.id, edge });
            cell.beyond.push(edge.map_or(Some(*own), |edge| own.neighbor(edge.into()))?.id);
        }
        cell.find_surfaces(block.polygons.first()?.mesh);
        Some(cell)
    }

    pub(super) fn find_surfaces(&mut self, mesh: &NavMesh) {
        self.distinct = [&self.inside, &self.beyond].map(|polygons| {
            let mut seen = Vec::new();
            let is_new = |id: &PolyRef| {
                let surface = mesh.find(*id).map(|it| it.record.surface);
                let is_new = !seen.contains(&surface);
                if is_new {
                    seen.push(surface);
                }
                is_new
            };
            polygons.iter().copied().filter(is_new).collect()
        });
        self.changed = mesh.clock;
    }

    /// The transitions of a polygon, with their numbers, given the first of those.
    #[inline]
    pub(crate) fn transitions_from(
        &self,
        first: usize,
        polygon: PolyRef,
    ) -> impl Iterator<Item = (usize, &Transition<PolyRef>)> {
        (first..).zip(&self.transitions[first..]).take_while(move |it| it.1.polygon == polygon)
    }

    /// What a unit of distance costs, if the whole cell passes and that is the same all over it.
    /// The neighbors must cost the same too: where a route bends, it needs finer points than these.
    pub(crate) fn unit_cost(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Option<f32> {
        let [inside, beyond] = match filter.as_standard() {
            Some(_) => self.distinct.each_ref(),
            None => [&self.inside, &self.beyond],
        };
        let cost =
            |&id| mesh.find(id).filter(|&it| filter.passes(it)).map(|it| it.unit_cost(filter));
        let first = cost(inside.first()?).filter(|cost| (0.0..=DEAREST).contains(cost))?;
        let is_even = inside[1..].iter().all(|id| cost(id) == Some(first))
            && beyond.iter().filter_map(cost).all(|cost| cost == first);
        is_even.then_some(first)
    }
}
