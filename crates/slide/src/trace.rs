//! The record of what a move met on its way.

use glam::DVec2;
use walkable_detour::{Location, PolyRef, Polygon};

use crate::footing::settle;
use crate::geometry::{Segment, raise};

/// The polygons that a move visited and the walls that it touched.
///
/// [`Mover::trace`](crate::Mover::trace) fills it in. Reuse it, and moves allocate nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SlideTrace {
    polygons: Vec<PolyRef>,
    walls: Vec<Wall>,
}

/// An edge that a mover pushed against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    location: Location,
    edge: usize,
    normal: [f32; 3],
}

impl SlideTrace {
    /// An empty trace, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The polygons from the start's to the end's, each a neighbor of the one before.
    pub fn polygons(&self) -> &[PolyRef] {
        &self.polygons
    }

    /// The walls in the order in which they were met. A long wall may be several edges.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.polygons.clear();
        self.walls.clear();
    }

    #[inline]
    pub(crate) fn visit(&mut self, polygon: Polygon<'_>) {
        self.polygons.push(polygon.id());
    }

    pub(crate) fn touch(&mut self, polygon: Polygon<'_>, edge: usize, place: DVec2) {
        // A mover that slides into a corner has touched one of its two walls already.
        let mut recent = self.walls.iter().rev().take(2);
        if !recent.any(|wall| wall.location.polygon() == polygon.id() && wall.edge == edge) {
            let location = Location::new(polygon.id(), settle(polygon, place));
            let normal = raise(Segment::of(polygon, edge).normal(), 0.0);
            self.walls.push(Wall { location, edge, normal });
        }
    }
}

impl Wall {
    /// Where the mover first touched it, with the polygon whose edge it is.
    pub fn location(&self) -> Location {
        self.location
    }

    /// Its index in that polygon. If [`Polygon::neighbor`] finds a polygon there, the filter shut it.
    pub fn edge(&self) -> usize {
        self.edge
    }

    /// Its normal: level, of length 1, and pointing away from it.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }
}
