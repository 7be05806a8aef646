//! Works out a cell's shortcuts, with a search from each of its transitions.

use glam::Vec3;

use super::labels::{Entry, LabelSearch};
use super::unweighted::Unweighted;
use crate::overlay::{Cell, Overlay, Shortcuts};
use crate::path::trip::Outcome;
use crate::{Location, NavMesh};

impl LabelSearch {
    pub(super) fn survey(
        &mut self,
        mesh: &NavMesh,
        overlay: &Overlay,
        number: u32,
        cell: &Cell,
    ) -> Shortcuts {
        let filter =
            Unweighted(&|polygon| overlay.member(polygon.id).is_some_and(|it| it.cell == number));
        let count = cell.transitions.len();
        let place = |at: usize| {
            let transition = &cell.transitions[at];
            let point = Vec3::new(transition.point.x, 0.0, transition.point.y);
            Location { polygon: transition.polygon, point }
        };
        let mut shortcuts = Shortcuts::new(count);
        for from in 0..count {
            // The way back is the same, so only the later transitions are looked for.
            let goals = (from..count).map(|to| (place(to), to as u32));
            self.begin(mesh, &filter, place(from), goals, f32::INFINITY);
            self.spread_evenly(4.0 * cell.spacing);
            let mut missing = count - from;
            let mut budget = usize::MAX;
            while missing > 0
                && let Ok(Outcome::Arrived(last)) = self.run(mesh, &filter, &mut budget)
            {
                let label = &self.labels[last as usize];
                if let Entry::Goal(to) = label.entry
                    && shortcuts.lengths_from(from)[to as usize].is_infinite()
                {
                    let edges = self.ancestors(last).filter_map(|label| match label.entry {
                        Entry::Portal(edge) => Some(edge as u8),
                        _ => None,
                    });
                    shortcuts.add([from, to as usize], label.cost, edges);
                    missing -= 1;
                }
            }
        }
        shortcuts
    }
}

impl NavMesh {
    /// Gives the navmesh an index, with which [`Search::best_path`](crate::Search::best_path)
    /// crosses large stretches of ground in one step. It serves any filter, and follows every later
    /// change. Nothing happens if there is one already.
    ///
    /// Each part of the index is filled in when a route first needs it, which takes about a
    /// millisecond. [`NavMesh::fill_index`] does that in advance.
    pub fn build_index(&mut self) {
        if self.overlay.is_none() {
            self.start_overlay();
        }
    }

    /// Whether it has an [index](NavMesh::build_index).
    pub fn has_index(&self) -> bool {
        self.overlay.is_some()
    }

    /// Fills in all of the [index](NavMesh::build_index) that no route has needed yet, so that none
    /// has to. No answer changes. Other threads can search meanwhile, and clones gain as well.
    pub fn fill_index(&self) {
        let Some(overlay) = &self.overlay else { return };
        let mut search = LabelSearch::default();
        for number in overlay.cell_numbers() {
            if let Some(cell) = overlay.cell(number) {
                cell.shortcuts.get_or_init(|| search.survey(self, overlay, number, cell));
            }
        }
    }
}
