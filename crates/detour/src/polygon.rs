//! A borrowed view of one polygon.

use std::fmt;
use std::hint::{black_box, select_unpredictable};

use glam::Vec3;

use crate::geometry::Bounds;
use crate::geometry::flat;
use crate::mesh::patch::{Corner, Patch, Record, Target, WALL, WINDOW};
use crate::tile::Detail;
use crate::{Filter, Link, Location, NavMesh, PolyRef, Tile};

/// A polygon of a [`NavMesh`], or one of its links. Copying it costs next to nothing.
///
/// # The outline
///
/// Edge `i` runs from vertex `i` to vertex `i + 1`, and indices wrap round. An edge from `a` to
/// `b` has the inside toward `(b.z - a.z, a.x - b.x)`.
///
/// The outline is welded. On a tile border it is cut wherever a portal ends, so it may have more
/// than six vertices, some in a straight line. Each edge has one neighbor or none, and the
/// neighbor has the same edge reversed, with the same `x` and `z` to the bit. Heights may differ
/// across a tile border.
///
/// A link has two vertices, its ends, and no neighbor across either edge.
#[derive(Clone, Copy)]
#[doc(alias = "dtPoly")]
pub struct Polygon<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) patch: &'a Patch,
    pub(crate) record: &'a Record,
    pub(crate) id: PolyRef,
}

/// One edge of a polygon's outline.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// Where it starts.
    pub start: [f32; 3],
    /// Where it ends.
    pub end: [f32; 3],
    /// The polygon across it, if there is one.
    pub neighbor: Option<Polygon<'a>>,
}

impl<'a> Polygon<'a> {
    /// Its reference.
    #[inline]
    pub fn id(&self) -> PolyRef {
        self.id
    }

    /// Its area type, 0 to 63.
    #[doc(alias = "getPolyArea")]
    #[inline]
    pub fn area(&self) -> u8 {
        self.record.surface.area
    }

    /// Its flags.
    #[doc(alias = "getPolyFlags")]
    #[inline]
    pub fn flags(&self) -> u16 {
        self.record.surface.flags
    }

    /// The key that opens it, if it is a shut door that has one.
    #[inline]
    pub fn key(&self) -> Option<u8> {
        Some(self.record.surface.key).filter(|&key| key != 0)
    }

    /// The tile that it is in, unless it is a link.
    #[inline]
    pub fn tile(&self) -> Option<&'a Tile> {
        self.patch.tile()
    }

    /// Whether it stands for a link.
    #[inline]
    pub fn is_link(&self) -> bool {
        self.tile().is_none()
    }

    /// The link that it stands for, if any.
    #[doc(alias = "getOffMeshConnectionByRef")]
    pub fn link(&self) -> Option<&'a Link> {
        self.patch.link().map(|(link, _)| link)
    }

    /// Where a link's start and end are attached. `None` for ground, and for a link with an end
    /// that finds no ground.
    #[doc(alias = "getOffMeshConnectionPolyEndPoints")]
    pub fn link_ends(&self) -> Option<[Location; 2]> {
        self.patch.link()?.1
    }

    /// Its island, below [`NavMesh::island_count`]. A link has its start's, if it is attached.
    /// Islands are numbered anew when tiles or links change, so the first call after a change looks
    /// at every tile. [`NavMesh::reachable`] never does.
    pub fn island(&self) -> Option<usize> {
        self.mesh.island_number(*self)
    }

    /// How many edges, and so vertices, the outline has.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.corners().len()
    }

    /// A vertex of the outline.
    #[inline]
    pub fn vertex(&self, index: usize) -> [f32; 3] {
        self.corner(index).point.into()
    }

    /// The vertices of the outline.
    #[inline]
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<'a> {
        self.corners().iter().map(|corner| corner.point.into())
    }

    /// The polygon across an edge, if there is one.
    #[inline]
    pub fn neighbor(&self, edge: usize) -> Option<Self> {
        self.follow(self.corner(edge).across)
    }

    /// The polygon across an edge, and the index that the same edge has there.
    #[inline]
    pub fn across(&self, edge: usize) -> Option<(Self, usize)> {
        let neighbor = self.neighbor(edge)?;
        Some((neighbor, neighbor.edge_to(self.id, self.corner(edge.wrapping_add(1)).point)?))
    }

    /// The edges of the outline.
    #[doc(alias = "getPolyWallSegments")]
    #[inline]
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'a>> + use<'a> {
        let polygon = *self;
        (0..self.edge_count()).map(move |edge| Edge {
            start: polygon.vertex(edge),
            end: polygon.vertex(edge + 1),
            neighbor: polygon.neighbor(edge),
        })
    }

    /// The edges that have no neighbor, or one that does not pass the filter. A link has none.
    #[doc(alias = "getPolyWallSegments")]
    pub fn walls<'f, F: Filter + ?Sized>(
        &self,
        filter: &'f F,
    ) -> impl Iterator<Item = Edge<'a>> + use<'a, 'f, F> {
        let is_ground = !self.is_link();
        self.edges().filter(move |edge| {
            is_ground && !edge.neighbor.is_some_and(|neighbor| filter.passes(neighbor))
        })
    }

    /// Every polygon and link that a path can go to from here.
    #[doc(alias = "dtLink")]
    pub fn neighbors(&self) -> impl Iterator<Item = Self> + use<'a> {
        let own = *self;
        let beside = self.corners().iter().filter_map(move |corner| own.follow(corner.across));
        beside.chain(self.link_steps().map(|(next, _)| next))
    }

    /// The mean of its vertices.
    #[doc(alias = "dtCalcPolyCenter")]
    pub fn center(&self) -> [f32; 3] {
        let sum: glam::DVec3 = self.corners().iter().map(|corner| corner.point.as_dvec3()).sum();
        (sum / self.edge_count() as f64).as_vec3().into()
    }

    /// The triangles that give it its heights. A link has none.
    pub fn detail_triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> + use<'a> {
        self.detail()
            .into_iter()
            .flat_map(Detail::triangles)
            .map(|triangle| triangle.map(Into::into))
    }

    /// Whether a point is over, on or under it, outline included.
    #[inline]
    pub fn contains(&self, point: impl Into<[f32; 3]>) -> bool {
        self.covers(flat(point.into().into()))
    }

    /// The lowest and the highest corner of the box around it and its detail mesh.
    #[inline]
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let Bounds { min, max } = match self.tile() {
            Some(tile) => tile.shape.polygon_bounds[self.id.index()],
            None => self.corners().iter().map(|it| it.point).fold(Bounds::EMPTY, Bounds::including),
        };
        [min.into(), max.into()]
    }

    /// The height of the ground at a point's `x` and `z`.
    ///
    /// This cannot fail: beside the polygon, or in a gap in its detail mesh, it is the height of
    /// the nearest edge.
    #[doc(alias = "getPolyHeight")]
    #[inline]
    pub fn height(&self, point: impl Into<[f32; 3]>) -> f32 {
        if self.record.is_level {
            return self.corner(0).point.y;
        }
        let point = Vec3::from(point.into());
        let height = self.detail().and_then(|detail| detail.height(point));
        height.unwrap_or_else(|| self.nearest_on_outline(flat(point)).point().y)
    }

    /// The place on its ground that is nearest to a point, seen from above.
    #[doc(alias = "closestPointOnPoly")]
    #[inline]
    pub fn closest_point(&self, point: impl Into<[f32; 3]>) -> Location {
        let point = Vec3::from(point.into());
        if self.contains(point) {
            return Location { polygon: self.id, point: point.with_y(self.height(point)) };
        }
        self.closest_boundary_point(point)
    }

    /// The place on its outline that is nearest to a point, seen from above, even from inside.
    #[doc(alias = "closestPointOnPolyBoundary")]
    pub fn closest_boundary_point(&self, point: impl Into<[f32; 3]>) -> Location {
        self.on_outline(&self.nearest_on_outline(flat(point.into().into())))
    }

    /// In a navmesh too large for the cache, starts to fetch its outline and its heights all at once.
    /// A query would else wait for each in turn.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch(&self) {
        if self.mesh.outgrows_cache() {
            let window = self.patch.corners.as_chunks::<WINDOW>().0.get(self.id.index());
            black_box(window.map_or([0; 2], |[first, .., last]| [first.across, last.across]));
            black_box(self.record.corners.start);
            if let Some(detail) = self.detail() {
                detail.prefetch();
            }
        }
    }

    /// Each link with an end on it: the link, its near and its far end, and whether it starts here.
    pub(crate) fn attached_links(
        &self,
    ) -> impl Iterator<Item = (Self, [Location; 2], bool)> + use<'a> {
        let mesh = self.mesh;
        self.patch.links_on(self.id.index()).filter_map(move |(link, is_start)| {
            let link = mesh.find(link)?;
            let [start, end] = link.link_ends()?;
            Some((link, if is_start { [start, end] } else { [end, start] }, is_start))
        })
    }

    /// The steps onto links from this ground, or off this link, each with the point where it is
    /// taken. A link that leads back to the same polygon has none.
    pub(crate) fn link_steps(&self) -> impl Iterator<Item = (Self, Vec3)> + use<'a> {
        let own = *self;
        let links = self.record.has_links.then(|| self.attached_links()).into_iter().flatten();
        let onto = links.filter_map(|(link, [near, far], is_start)| {
            let is_open = near.polygon != far.polygon && (is_start || link.is_two_way_link());
            is_open.then_some((link, near.point))
        });
        let ends = self.link_ends().filter(|[start, end]| start.polygon != end.polygon);
        let landings =
            ends.into_iter().flatten().rev().take(1 + usize::from(own.is_two_way_link()));
        onto.chain(landings.filter_map(move |end| Some((own.find(end.polygon)?, end.point))))
    }

    /// A copy made field by field, which lets a hot loop keep the original in registers. A plain
    /// copy goes through memory, and reading it back stalls.
    #[inline(always)]
    pub(crate) fn unpacked(self) -> Self {
        let Self { mesh, patch, record, id } = self;
        Self { mesh, patch, record, id }
    }

    /// How far `f32` rounding can put a point here from a line that it should be on.
    #[inline]
    pub(crate) fn tolerance(&self) -> f32 {
        self.patch.tolerance
    }

    /// Its number among all the navmesh's polygons, for a search's tables.
    #[inline]
    pub(crate) fn number(&self) -> usize {
        self.patch.home.first_node as usize + self.id.index()
    }

    #[inline]
    pub(crate) fn corners(&self) -> &'a [Corner] {
        &self.patch.corners[self.record.corners.start as usize..self.record.corners.end as usize]
    }

    #[inline]
    pub(crate) fn corner(&self, index: usize) -> &'a Corner {
        let corners = self.corners();
        let once =
            select_unpredictable(index >= corners.len(), index.wrapping_sub(corners.len()), index);
        corners.get(once).unwrap_or_else(|| &corners[index % corners.len()])
    }

    /// Each edge's two corners, the closing edge first.
    #[inline]
    pub(crate) fn sides(&self) -> impl Iterator<Item = (&'a Corner, &'a Corner)> + use<'a> {
        let corners = self.corners();
        let mut previous = &corners[corners.len() - 1];
        corners.iter().map(move |corner| (std::mem::replace(&mut previous, corner), corner))
    }

    #[inline]
    pub(crate) fn follow(&self, target: Target) -> Option<Self> {
        match self.patch.polygons.get(target as usize) {
            Some(record) => Some(Self { record, id: self.id.with_index(target as usize), ..*self }),
            None => self.mesh.find(self.patch.portal(target)?.polygon),
        }
    }

    /// Another polygon of the navmesh, which is most often in the same tile.
    #[inline(always)]
    pub(crate) fn find(&self, id: PolyRef) -> Option<Self> {
        let patch = if self.id.with_index(id.index()) == id {
            self.patch
        } else {
            self.mesh.slots.find(id)?
        };
        Some(Self { mesh: self.mesh, patch, record: patch.polygons.get(id.index())?, id })
    }

    #[inline]
    pub(crate) fn is_two_way_link(&self) -> bool {
        self.link().is_some_and(|link| link.both_ways())
    }

    /// The edges that are no walls, but for those that lead to `behind` within the tile. They are
    /// picked out all at once, since a branch for each would be mispredicted.
    #[inline(always)]
    pub(crate) fn open_edges(&self, behind: PolyRef) -> impl Iterator<Item = usize> + use<'a> {
        let is_in_tile = behind.slot() == self.id.slot();
        let back = select_unpredictable(is_in_tile, behind.index() as Target, WALL);
        let corners = &self.patch.corners[self.record.corners.start as usize..];
        let count = self.edge_count();
        let open_from = move |first: usize| {
            let window = corners[first..first + WINDOW].iter().enumerate();
            let open = window.fold(0_u32, |open, (at, corner)| {
                open | u32::from((corner.across != WALL) & (corner.across != back)) << at
            });
            open & ((1 << (count - first).min(WINDOW)) - 1)
        };
        let mut first = 0;
        let mut open = open_from(first);
        std::iter::from_fn(move || {
            while open == 0 {
                first += WINDOW;
                open = (first < count).then(|| open_from(first))?;
            }
            let edge = first + open.trailing_zeros() as usize;
            open &= open - 1;
            Some(edge)
        })
    }

    /// What lies across an edge, if the filter lets it be entered.
    #[inline]
    pub(crate) fn enter(&self, target: Target, filter: &(impl Filter + ?Sized)) -> Option<Self> {
        self.follow(target).filter(|&neighbor| filter.passes(neighbor))
    }

    #[inline]
    pub(crate) fn leads_to(&self, target: Target, other: PolyRef) -> bool {
        match self.patch.portal(target) {
            Some(portal) => portal.polygon == other,
            None => target as usize == other.index() && other.slot() == self.id.slot(),
        }
    }

    /// The edge that leads to `other`. Slivers can share several: then the one from `start`.
    #[inline]
    pub(crate) fn edge_to(&self, other: PolyRef, start: Vec3) -> Option<usize> {
        let mut fallback = None;
        for (edge, corner) in self
            .corners()
            .iter()
            .enumerate()
            .filter(|(_, corner)| self.leads_to(corner.across, other))
        {
            if corner.point.x == start.x && corner.point.z == start.z {
                return Some(edge);
            }
            fallback = Some(edge);
        }
        fallback
    }

    #[inline]
    pub(crate) fn detail(&self) -> Option<Detail<'a>> {
        Some(Detail::new(&self.tile()?.shape, self.id.index()))
    }
}

impl fmt::Debug for Polygon<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Polygon")
            .field("id", &self.id)
            .field("area", &self.area())
            .field("flags", &self.flags())
            .field("vertices", &self.vertices().collect::<Vec<_>>())
            .finish()
    }
}
