//! Triangles as a bake takes them.

use crate::level::Level;
use crate::message::setting;
use crate::places::{Place, Tiling, bounds_of};
use crate::recast::{self, Baker, Heightfield, Layout, Surface, Triangles};
use crate::shells::solid_triangles;
use crate::{Prepared, Result, Source, Terrain, Workspace, steepest};

/// A triangle as a bake takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marked {
    /// In the navmesh's axes.
    pub corners: [[f32; 3]; 3],
    /// The one that its slope leaves it.
    pub area: u8,
    /// Whether it is known to be a side of a closed solid.
    pub is_solid: bool,
}

impl Marked {
    /// Puts triangles in an order that owes nothing to the level's, with copies side by side.
    pub(crate) fn key(&self) -> ([[u32; 3]; 3], u8) {
        (self.corners.map(|corner| corner.map(f32::to_bits)), self.area)
    }
}

/// A level's triangles, sorted into each agent's tiles.
pub struct Input<'a> {
    pub(crate) agents: Vec<Baker<'a>>,
    widest: usize,
    /// For each triangle, if the source is exact.
    is_solid: Vec<bool>,
    terrains: &'a [Terrain],
    tiling: Tiling,
}

impl<'a> Input<'a> {
    /// `areas` are those that [`areas_of`] gives. The terrains' slopes have been marked.
    ///
    /// # Errors
    /// The level has more triangles than a bake can take.
    pub fn new(
        prepared: &'a Prepared<'_>,
        areas: Option<&'a [u8]>,
        source: &dyn Source,
    ) -> Result<Self> {
        let (layouts, Prepared { level, terrains, first_sure, .. }) = (source.layouts(), prepared);
        let triangles = triangles_of(level, areas)?;
        let mut agents = Vec::new();
        for layout in &layouts.agents {
            let layout = if source.is_exact() {
                let slope = steepest(layout.settings().agent_slope());
                Layout::new(layout.bounds(), &layout.settings().clone().with_agent_slope(slope))?
            } else {
                layout.clone()
            };
            agents.push(Baker::with_layout(triangles, layout));
        }
        let is_solid = source
            .is_exact()
            .then(|| solid_triangles(level.vertices(), level.triangles(), *first_sure));
        Ok(Self {
            agents,
            widest: layouts.widest_agent(),
            is_solid: is_solid.unwrap_or_default(),
            terrains,
            tiling: layouts.tiling,
        })
    }

    /// All of them.
    pub fn all(&self) -> impl Iterator<Item = Marked> {
        let own = (0..self.agents[0].surface().triangles().len()).map(|it| self.triangle(it));
        own.chain(self.terrains.iter().flat_map(Terrain::triangles))
    }

    /// Those that can bear on some agent's tile in a place.
    pub fn near(&self, place: Place) -> impl Iterator<Item = Marked> {
        self.triangles_near(place).chain(self.terrain_near(place))
    }

    /// The same without those of the terrains.
    pub fn triangles_near(&self, place: Place) -> impl Iterator<Item = Marked> {
        self.agents[self.widest].triangle_numbers(tile_at(place)).map(|it| self.triangle(it))
    }

    /// The parts of the terrains that come within `margin` of a place's square.
    pub fn terrain_parts(&self, place: Place, margin: f64) -> Vec<Terrain> {
        self.terrains.iter().filter_map(|it| it.part(self.tiling.square(place, margin))).collect()
    }

    fn terrain_near(&self, place: Place) -> impl Iterator<Item = Marked> {
        let around = self.tiling.with_border(place);
        let near = self.terrains.iter().flat_map(move |it| it.triangles_near(around));
        near.filter(move |it| self.tiling.touched(bounds_of(it.corners)).contains(place))
    }

    /// An agent's voxels in a place.
    pub(crate) fn rasterize(
        &self,
        agent: usize,
        place: Place,
        workspace: &mut Workspace,
    ) -> Result<Heightfield> {
        let baker = &self.agents[agent];
        let mut solid = baker.rasterize(tile_at(place), workspace)?;
        if !self.terrains.is_empty() {
            let triangles = self.terrain_near(place).map(|it| (it.corners, it.area));
            with_surface(triangles, baker.layout().settings().agent_slope(), |it| solid.add(it))?;
        }
        Ok(solid)
    }

    #[inline]
    fn triangle(&self, number: usize) -> Marked {
        let (corners, area) = self.agents[0].surface().triangle(number);
        Marked { corners, area, is_solid: self.is_solid.get(number) == Some(&true) }
    }

    /// The remedy, if no triangle is flat enough to stand on.
    pub(crate) fn why_no_floor(&self, settings: &recast::Settings) -> Option<String> {
        self.all().all(|triangle| triangle.area == recast::UNWALKABLE).then(|| {
            format!(
                "no face is flatter than {} degrees and facing up; raise {}, or try {} or {}",
                settings.agent_slope(),
                setting("agent-slope"),
                setting("flip-winding"),
                setting("frame z-up")
            )
        })
    }

    /// For each agent, the baker with which to run single stages.
    pub fn into_bakers(self) -> Vec<Baker<'a>> {
        self.agents
    }
}

/// The tile of the level's layout that is in a place.
pub(crate) fn tile_at(place: Place) -> [u32; 2] {
    [place.x(), place.z()].map(i32::cast_unsigned)
}

/// Each triangle's area, unless all are plain ground.
pub fn areas_of(level: &Level) -> Option<Vec<u8>> {
    level
        .triangle_areas()
        .any(|area| area.is_some())
        .then(|| level.triangle_areas().map(|area| area.unwrap_or(recast::WALKABLE)).collect())
}

/// A level's triangles, with those areas.
///
/// # Errors
/// It has more than a bake can take.
pub fn triangles_of<'a>(level: &'a Level, areas: Option<&'a [u8]>) -> Result<Triangles<'a>> {
    let triangles = Triangles::new(level.vertices(), level.triangles())?;
    Ok(areas.map_or(Ok(triangles), |areas| triangles.with_areas(areas))?)
}

/// Takes its area from each triangle that is steeper than `slope` degrees. None is marked as solid.
///
/// # Errors
/// A corner or an area is not valid.
pub fn mark(
    triangles: impl Iterator<Item = ([[f32; 3]; 3], u8)>,
    slope: f32,
) -> Result<Vec<Marked>> {
    let marked = |(corners, area)| Marked { corners, area, is_solid: false };
    with_surface(triangles, slope, |surface| surface.triangles().map(marked).collect())
}

/// For each triangle, whether it and others of these are the sides of a closed solid.
pub fn find_solids(triangles: &[Marked]) -> Vec<bool> {
    let corners = Vec::from_iter(triangles.iter().flat_map(|triangle| triangle.corners));
    solid_triangles(&corners, &in_threes(triangles.len()), usize::MAX)
}

/// The vertices of triangles that share none.
fn in_threes(count: usize) -> Vec<[u32; 3]> {
    (0..count as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect()
}

/// Runs `work` on triangles as the stages of a bake take them.
pub(crate) fn with_surface<R>(
    triangles: impl Iterator<Item = ([[f32; 3]; 3], u8)>,
    slope: f32,
    work: impl FnOnce(&Surface<'_>) -> R,
) -> Result<R> {
    let (corners, areas): (Vec<_>, Vec<_>) = triangles.unzip();
    let indices = in_threes(corners.len());
    let triangles = Triangles::new(corners.as_flattened(), &indices)?.with_areas(&areas)?;
    Ok(work(&triangles.mark_slopes(slope)))
}
