//! The level's own triangles, for exact heights and for rays against the level.
//!
//! Each tile has the triangles that reach into its square, and answers for that square alone.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use walkable_bake::Terrain;

use super::Scene;
use super::plan::Plan;
use crate::Result;
use crate::block::Block;
use crate::ground::{Facet, Facets, FloorFacet, Hit};
use crate::places::{Place, PlaceRange};
use crate::wire::{Wire, take_all};

/// One tile's triangles.
#[derive(Clone)]
pub(crate) enum LevelTriangles {
    /// With the block of a file that they came from, if they did.
    Loaded(Arc<Facets>, Option<Block>),
    Unloaded(Block),
}

impl LevelTriangles {
    /// `None` if none of the facets reaches into the place's square.
    pub(crate) fn new(
        plan: &Plan,
        place: Place,
        facets: impl Iterator<Item = Facet>,
        terrains: Vec<Terrain>,
    ) -> Option<Self> {
        let is_whole = plan.layouts.tiling.is_one_tile();
        let own = Facets::new(
            facets.filter(|facet| is_whole || places_of(plan, facet).contains(place)),
            terrains,
        );
        (!own.is_empty()).then(|| Self::Loaded(Arc::new(own), None))
    }

    pub(crate) fn facets(&self) -> Result<Arc<Facets>> {
        match self {
            Self::Loaded(own, _) => Ok(own.clone()),
            Self::Unloaded(block) => Ok(Arc::new(take_all(&block.bytes()?)?)),
        }
    }

    pub(crate) fn block(&self) -> Block {
        match self {
            Self::Loaded(_, Some(block)) | Self::Unloaded(block) => block.clone(),
            Self::Loaded(own, None) => Block::new(own.to_bytes()),
        }
    }

    pub(crate) fn loaded(&self) -> Result<Self> {
        match self {
            Self::Loaded(..) => Ok(self.clone()),
            Self::Unloaded(block) => Ok(Self::Loaded(self.facets()?, block.on_file())),
        }
    }
}

/// How far outside a triangle rounding may put a point on it, or more.
pub(crate) fn margin(plan: &Plan) -> f64 {
    f64::from(plan.settings.cell_size()) / 4.0
}

/// The places that have a copy of a facet.
#[inline]
pub(crate) fn places_of(plan: &Plan, facet: &Facet) -> PlaceRange {
    plan.layouts.tiling.near(facet.bounds(), margin(plan))
}

/// Which triangles a segment can meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Targets {
    /// Those of the level and of added geometry.
    All,
    /// Of those, the ones that face the segment's start.
    Fronts,
    /// The ones that face away from it.
    Backs,
}

impl Targets {
    fn include(self, hit: &Hit, along: DVec3) -> bool {
        match self {
            Self::All => true,
            Self::Fronts => hit.normal.dot(along) < 0.0,
            Self::Backs => hit.normal.dot(along) > 0.0,
        }
    }
}

/// Where a segment first meets a triangle.
pub(crate) struct GroundHit {
    pub(crate) fraction: f32,
    pub(crate) point: [f32; 3],
    /// Of unit length, and facing the segment's start.
    pub(crate) normal: [f32; 3],
}

/// What a segment met first, and the first ground before that which is not loaded.
#[derive(Default)]
pub(crate) struct Cast {
    pub(crate) hit: Option<GroundHit>,
    /// With the share of the way from which the segment is over it.
    pub(crate) unloaded: Option<(Place, f32)>,
}

impl Scene {
    /// Visits the loaded facets that face up and reach into a box, some more than once, and a few more.
    pub(crate) fn for_each_floor(&self, bounds: [Vec3; 2], visit: &mut dyn FnMut(FloorFacet<'_>)) {
        self.for_each_place(bounds, |own| own.for_each_floor(bounds, visit));
    }

    /// Visits the loaded triangles of the places that a box reaches into.
    #[inline]
    pub(crate) fn for_each_place(&self, bounds: [Vec3; 2], mut visit: impl FnMut(&Facets)) {
        let area = self.plan.layouts.tiling.near([bounds[0].into(), bounds[1].into()], 0.0);
        for z in area.first[1]..=area.last[1] {
            for x in area.first[0]..=area.last[0] {
                let place = Place::new(x, z);
                if let Some(LevelTriangles::Loaded(own, _)) =
                    self.stored(place).and_then(|it| it.ground.as_ref())
                {
                    visit(own);
                }
                if let Some(own) = self.added.get(&place).and_then(|added| added.ground.as_ref()) {
                    visit(own);
                }
            }
        }
        if let Some(own) =
            self.beyond_tiles.as_ref().filter(|_| !self.plan.layouts.range().covers(area))
        {
            visit(own);
        }
    }

    pub(crate) fn cast(&self, from: [f32; 3], to: [f32; 3], targets: Targets) -> Cast {
        let [from, to] = [from, to].map(|end| Vec3::from(end).as_dvec3());
        let along = to - from;
        let mut best = None;
        self.cast_beyond_tiles(from, along, targets, &mut best);
        let tiling = &self.plan.layouts.tiling;
        let mut unloaded: Option<(Place, f64)> = None;
        for (place, entry) in
            tiling.crossed(from, to, margin(&self.plan), tiling.touched(self.reach))
        {
            let is_first = best.is_none_or(|hit: Hit| entry <= hit.fraction)
                && unloaded.is_none_or(|(_, earlier)| entry < earlier);
            if is_first && !self.cast_in(place, from, along, targets, &mut best) {
                unloaded = Some((place, entry));
            }
        }
        unloaded.take_if(|(_, entry)| best.is_some_and(|hit| hit.fraction < *entry));
        let hit = best.map(|hit| GroundHit {
            fraction: hit.fraction as f32,
            point: (from + along * hit.fraction).as_vec3().into(),
            normal: (hit.normal * -hit.normal.dot(along).signum() + 0.0)
                .normalize_or(DVec3::Y)
                .as_vec3()
                .into(),
        });
        Cast { hit, unloaded: unloaded.map(|(place, entry)| (place, entry as f32)) }
    }

    /// Replaces `best` with any earlier hit in one tile, and returns whether that is loaded.
    #[inline]
    fn cast_in(
        &self,
        place: Place,
        from: DVec3,
        along: DVec3,
        targets: Targets,
        best: &mut Option<Hit>,
    ) -> bool {
        let accept = |hit: &Hit, point: [f32; 3]| {
            targets.include(hit, along) && self.plan.layouts.tiling.place(point) == place
        };
        match self.stored(place).and_then(|kept| kept.ground.as_ref()) {
            Some(LevelTriangles::Loaded(own, _)) => own.cast(from, along, &accept, best),
            Some(LevelTriangles::Unloaded(_)) => return false,
            None => {}
        }
        if let Some(own) = self.added.get(&place).and_then(|added| added.ground.as_ref()) {
            own.cast(from, along, &accept, best);
        }
        true
    }

    fn cast_beyond_tiles(
        &self,
        from: DVec3,
        along: DVec3,
        targets: Targets,
        best: &mut Option<Hit>,
    ) {
        let accept = |hit: &Hit, point: [f32; 3]| {
            targets.include(hit, along)
                && !self.plan.layouts.range().contains(self.plan.layouts.tiling.place(point))
        };
        if let Some(own) = &self.beyond_tiles {
            own.cast(from, along, &accept, best);
        }
    }
}

/// Of a level's facets, those that are not wholly within the tiles that it is baked in.
pub(crate) fn beyond_tiles(
    plan: &Plan,
    facets: impl Iterator<Item = Facet>,
) -> Option<Arc<Facets>> {
    let area = plan.layouts.range();
    let own = Facets::new(facets.filter(|facet| !area.covers(places_of(plan, facet))), Vec::new());
    (!own.is_empty()).then(|| Arc::new(own))
}
