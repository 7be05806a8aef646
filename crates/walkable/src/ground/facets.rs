//! The triangles of one place: those that were given as such, and parts of heightmaps.

use glam::{DVec3, Vec3, Vec3Swizzles};
use walkable_bake::{Marked, Terrain};

use super::tree::{Hit, Tree, meets_box};
use super::{Facet, FloorFacet};
use crate::Result;
use crate::wire::{Wire, damaged, put, put_bytes, put_each, take, take_bytes};

pub(crate) struct Facets {
    tree: Tree,
    /// Each with its lowest and its highest height.
    terrains: Vec<(Terrain, [f32; 2])>,
}

impl Facets {
    pub(crate) fn new(facets: impl Iterator<Item = Facet>, terrains: Vec<Terrain>) -> Self {
        Self::of(Tree::new(facets), terrains)
    }

    fn of(tree: Tree, terrains: Vec<Terrain>) -> Self {
        let with_heights = |terrain: Terrain| {
            let heights = terrain.corners().map(|corner| corner[1]);
            (terrain, heights)
        };
        Self { tree, terrains: terrains.into_iter().map(with_heights).collect() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree.is_empty() && self.terrains.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Facet> {
        let of_terrains = self.terrains.iter().flat_map(|it| it.0.triangles());
        self.tree.facets().chain(of_terrains.map(Facet::whole))
    }

    /// Visits those in the boxes that are `wanted`, and perhaps a few more.
    pub(crate) fn for_each(
        &self,
        wanted: &impl Fn([Vec3; 2]) -> bool,
        visit: &mut impl FnMut(Facet),
    ) {
        self.tree.for_each(wanted, visit);
        self.for_each_of_terrains(wanted, &mut |it| visit(Facet::whole(it)));
    }

    /// Visits those that face up and reach into a box, some more than once, and perhaps a few more.
    #[inline]
    pub(crate) fn for_each_floor(&self, bounds: [Vec3; 2], visit: &mut dyn FnMut(FloorFacet<'_>)) {
        self.tree.for_each_floor(bounds, visit);
        for (terrain, _) in &self.terrains {
            let over = terrain.triangles_over(bounds.map(|corner| corner.xz().as_dvec2()));
            over.for_each(|triangle| visit_floor(triangle, visit));
        }
    }

    /// The same for a box of these half sizes that is moved between two points.
    #[inline]
    pub(crate) fn for_each_floor_along(
        &self,
        ends @ [start, end]: [Vec3; 2],
        half: Vec3,
        visit: &mut impl FnMut(FloorFacet<'_>),
    ) {
        let (from, along) = (start.as_dvec3(), end.as_dvec3() - start.as_dvec3());
        let is_met =
            |[low, high]: [Vec3; 2]| meets_box(from, along, [low - half, high + half], 1.0);
        self.tree.for_each_floor_along(ends, half, &is_met, visit);
        self.for_each_of_terrains(&is_met, &mut |triangle| visit_floor(triangle, visit));
    }

    /// Replaces `best` with any earlier hit that `accept` allows, given the hit and its point.
    pub(crate) fn cast(
        &self,
        from: DVec3,
        along: DVec3,
        accept: &impl Fn(&Hit, [f32; 3]) -> bool,
        best: &mut Option<Hit>,
    ) {
        self.tree.cast(from, along, accept, best);
        let limit = best.map_or(1.0, |hit| hit.fraction);
        self.for_each_of_terrains(&|bounds| meets_box(from, along, bounds, limit), &mut |it| {
            Hit::try_facet(&Facet::whole(it), (from, along), accept, best);
        });
    }

    fn for_each_of_terrains(
        &self,
        wanted: &dyn Fn([Vec3; 2]) -> bool,
        visit: &mut dyn FnMut(Marked),
    ) {
        for (terrain, heights) in &self.terrains {
            terrain.for_each(*heights, wanted, visit);
        }
    }
}

fn visit_floor(triangle: Marked, visit: &mut dyn FnMut(FloorFacet<'_>)) {
    if let Some(floor) = Facet::whole(triangle).as_floor() {
        visit(floor);
    }
}

/// The list of terrains is left out if it is empty.
impl Wire for Facets {
    fn put(&self, output: &mut Vec<u8>) {
        self.tree.put(output);
        if !self.terrains.is_empty() {
            put_each(&self.terrains, output, |(terrain, _), output| terrain.put(output));
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let tree = take(input)?;
        Ok(Self::of(tree, if input.is_empty() { Vec::new() } else { take(input)? }))
    }
}

impl Wire for Terrain {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.placement, self.first, self.columns, self.heights);
        put_bytes(&self.areas, output);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let terrain = Self {
            placement: take(input)?,
            first: take(input)?,
            columns: take(input)?,
            heights: take(input)?,
            areas: take_bytes(input)?.into(),
        };
        Some(terrain).filter(Self::is_sound).ok_or_else(|| damaged("a heightmap is not valid"))
    }
}
