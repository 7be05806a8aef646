//! Works out a cell's shortcuts, with a search from each of its transitions.

use smallvec::SmallVec;

use super::labels::{Entry, LabelSearch};
use super::unweighted::Unweighted;
use crate::overlay::{Shortcuts, Way};
use crate::path::trip::Outcome;
use crate::{Location, NavMesh, Polygon};

#[derive(Default)]
pub(crate) struct Surveyor(LabelSearch);

impl Surveyor {
    pub(crate) fn survey(
        &mut self,
        mesh: &NavMesh,
        is_inside: &dyn Fn(Polygon<'_>) -> bool,
        transitions: &[Location],
        spacing: f32,
    ) -> Shortcuts {
        let mut ways = Vec::new();
        // The way back is the same, so only the later transitions are looked for.
        for from in 0..transitions.len() {
            ways.extend(self.ways(mesh, &Unweighted(is_inside), &transitions[from..], spacing));
        }
        Shortcuts::new(transitions.len(), &ways)
    }

    /// From the first of some places to each.
    fn ways(
        &mut self,
        mesh: &NavMesh,
        filter: &Unweighted<'_>,
        places: &[Location],
        spacing: f32,
    ) -> Vec<Option<Way>> {
        let Self(search) = self;
        search.begin(mesh, filter, places[0], places.iter().copied().zip(0..), f32::INFINITY);
        search.spread_evenly(4.0 * spacing);
        let mut ways = vec![None; places.len()];
        let mut missing = places.len();
        let mut budget = usize::MAX;
        while missing > 0
            && let Ok(Outcome::Arrived(last)) = search.run(mesh, filter, &mut budget)
        {
            let label = &search.labels[last as usize];
            if let Entry::Goal(to) = label.entry
                && ways[to as usize].is_none()
            {
                let mut edges =
                    SmallVec::from_iter(search.ancestors(last).filter_map(|it| match it.entry {
                        Entry::Portal(edge) => Some(edge as u8),
                        _ => None,
                    }));
                edges.reverse();
                ways[to as usize] = Some(Way { length: label.cost, edges });
                missing -= 1;
            }
        }
        ways
    }
}
