//! Straightens the start of a corridor, which a search left crooked or a walker has bent.

use walkable_detour::{
    Filter, Location, NavMesh, Path, PathOptions, PolyRef, Ray, RayTrace, SlicedSearch, Tile,
};

use super::{Aim, Corridor, Turn, TurnKind};
use crate::Result;
use crate::plane::{flat, raise};

/// How many polygons past the junction two routes are compared over.
const COMPARED_BEYOND: usize = 8;
/// A shortcut must save more than rounding could, or routes of one length would take turns.
const WORTHWHILE: f32 = 0.9999;

/// The share of the way to its polygon's center by which the end of a ray is moved.
const INWARD: f32 = 1.0 / 256.0;

/// Memory for a [`Corridor`]'s shortcuts. One serves any number of corridors; reuse it.
#[derive(Clone, Debug, Default)]
pub struct Shortcuts {
    trace: RayTrace,
    search: SlicedSearch,
    path: Path,
    polygons: Vec<PolyRef>,
}

impl Shortcuts {
    /// Empty memory, which grows on demand.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many nodes the last search expanded.
    pub(crate) fn expanded(&self) -> usize {
        self.search.expanded()
    }
}

impl Corridor {
    /// Leaves out the next corner if the one after it is in plain sight and costs less to walk
    /// straight to. Returns whether the corridor changed.
    ///
    /// # Errors
    /// If the start is stale.
    #[doc(alias = "optimizePathVisibility")]
    pub fn shortcut_by_sight(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        memory: &mut Shortcuts,
    ) -> Result<bool> {
        // A way that ran exactly along a costly area might be charged for it.
        let cell = mesh.polygon(self.start.polygon())?.tile().map_or(0.0, Tile::cell_size);
        let aim = self.aim(mesh, filter, cell / 4.0);
        Ok(aim.is_some_and(|aim| self.cut_corner(mesh, filter, aim, memory)))
    }

    /// Searches up to `budget` nodes round the start for a cheaper way onto the corridor, such as
    /// the other side of a pillar. Returns whether the corridor changed.
    ///
    /// # Errors
    /// If either end is stale.
    #[doc(alias = "optimizePathTopology")]
    pub fn shortcut_by_search(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: usize,
        Shortcuts { search, path, polygons, .. }: &mut Shortcuts,
    ) -> Result<bool> {
        search.start(mesh, self.start, self.end, PathOptions::new())?;
        search.advance(mesh, filter, budget)?;
        search.finish_along(mesh, filter, &self.polygons, path)?;
        let junction = self.polygons.iter().position(|own| Some(own) == path.polygons().last());
        let Some(junction) =
            junction.filter(|&junction| self.polygons[..=junction] != *path.polygons())
        else {
            return Ok(false);
        };
        let last = (junction + COMPARED_BEYOND).min(self.polygons.len() - 1);
        polygons.clear();
        polygons.extend(path.polygons().iter().chain(&self.polygons[junction + 1..=last]));
        let mut cost = |route: &[PolyRef]| -> Result<f32> {
            mesh.straight_path(
                self.start.point(),
                self.end.point(),
                route,
                PathOptions::new(),
                path,
            )?;
            Ok(path.cost(mesh, filter))
        };
        let is_cheaper = cost(polygons)? < cost(&self.polygons[..=last])? * WORTHWHILE;
        if is_cheaper {
            self.polygons.splice(..=last, polygons.drain(..));
        }
        Ok(is_cheaper)
    }

    /// [`Corridor::shortcut_by_sight`], for turns that are already known.
    pub(crate) fn cut_corner(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        Aim { first, second }: Aim,
        Shortcuts { trace, polygons, .. }: &mut Shortcuts,
    ) -> bool {
        if first.kind != TurnKind::Corner {
            return false;
        }
        let [corner, beyond] = [first, second].map(|turn| self.location_of(mesh, turn));
        let walk = |from: Location, to: Location, trace: &mut RayTrace| {
            matches!(mesh.trace_ray(from, to.point(), filter, trace), Ok(Ray::Clear(_)))
        };
        if !walk(self.start, beyond, trace) {
            return false;
        }
        // The ray may end on another floor, so it counts only as far as it shares a polygon.
        let ahead = &self.polygons[..self.polygons.len().min(second.index as usize + 2)];
        let mut shared = trace.polygons().iter().enumerate().rev().filter_map(|(seen, polygon)| {
            Some((seen, ahead.iter().position(|own| own == polygon)?))
        });
        let Some((seen, junction)) = shared.next() else { return false };
        if trace.polygons()[..seen] == ahead[..junction] {
            return false;
        }
        polygons.clear();
        polygons.extend_from_slice(&trace.polygons()[..seen]);
        let straight = trace.cost();
        let round = [(self.start, corner), (corner, beyond)]
            .map(|(from, to)| if walk(from, to, trace) { trace.cost() } else { f32::NEG_INFINITY });
        let is_cheaper = straight <= round[0] + round[1];
        if is_cheaper {
            self.polygons.splice(..junction, polygons.drain(..));
        }
        is_cheaper
    }

    /// A turn, moved a little into its polygon. A ray to a vertex could end in any polygon there.
    fn location_of(&self, mesh: &NavMesh, turn: Turn) -> Location {
        let id = self.polygons[turn.index as usize];
        let center = mesh.polygon(id).map_or(turn.place, |polygon| flat(polygon.center()));
        let place = turn.place + (center - turn.place) * INWARD;
        Location::new(id, raise(place, self.start.point()[1]))
    }
}
