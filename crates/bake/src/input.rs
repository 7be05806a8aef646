//! Triangles as a bake takes them.

use crate::level::Level;
use crate::places::Place;
use crate::recast::{self, Baker, Surface, Triangles};
use crate::{Layouts, Result};

/// A triangle, with the area that its slope leaves it.
pub type Marked = ([[f32; 3]; 3], u8);

/// A level's triangles, sorted into each agent's tiles.
pub struct Input<'a> {
    pub(crate) agents: Vec<Baker<'a>>,
    widest: usize,
}

impl<'a> Input<'a> {
    /// `areas` are those that [`areas_of`] gives.
    ///
    /// # Errors
    /// The level has more triangles than a bake can take.
    pub fn new(level: &'a Level, areas: Option<&'a [u8]>, layouts: &Layouts) -> Result<Self> {
        let triangles = triangles_of(level, areas)?;
        let agents = layouts.agents.iter().map(|it| Baker::with_layout(triangles, it.clone()));
        Ok(Self { agents: agents.collect(), widest: layouts.widest_agent() })
    }

    /// All of them.
    pub fn all(&self) -> impl Iterator<Item = Marked> {
        self.agents[0].surface().triangles()
    }

    /// Those that can bear on some agent's tile in a place.
    pub fn near(&self, place: Place) -> impl Iterator<Item = Marked> {
        self.agents[self.widest].triangles(tile_at(place))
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

/// Takes its area from each triangle that is steeper than `slope` degrees.
///
/// # Errors
/// A corner or an area is not valid.
pub fn mark_slopes(triangles: impl Iterator<Item = Marked>, slope: f32) -> Result<Vec<Marked>> {
    with_surface(triangles, slope, |surface| surface.triangles().collect())
}

/// Runs `work` on triangles as the stages of a bake take them.
pub(crate) fn with_surface<R>(
    triangles: impl Iterator<Item = Marked>,
    slope: f32,
    work: impl FnOnce(&Surface<'_>) -> R,
) -> Result<R> {
    let (corners, areas): (Vec<_>, Vec<_>) = triangles.unzip();
    let indices: Vec<_> =
        (0..corners.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
    let triangles = Triangles::new(corners.as_flattened(), &indices)?.with_areas(&areas)?;
    Ok(work(&triangles.mark_slopes(slope)))
}
