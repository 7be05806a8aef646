//! What a designer marks on top of the triangles: volumes and links.

use crate::error::{Error, Result};
use crate::geometry::is_finite;

pub(crate) const MAX_AREA: u8 = 63;

/// An upright convex prism that gives the ground inside it an area.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "ConvexVolume")]
pub struct Volume {
    pub(crate) points: Vec<[f32; 3]>,
    pub(crate) bottom: f32,
    pub(crate) top: f32,
    area: u8,
}

impl Volume {
    /// A prism with the outline `points`, between two heights.
    pub fn new(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        bottom: f32,
        top: f32,
        area: u8,
    ) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), bottom, top, area }
    }

    /// The corners of the outline. Their heights do not matter.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f32; 3]> {
        self.points.iter().copied()
    }

    /// The height at which the prism starts.
    pub fn bottom(&self) -> f32 {
        self.bottom
    }

    /// The height at which the prism ends.
    pub fn top(&self) -> f32 {
        self.top
    }

    /// The area of the ground inside. As in RecastDemo, 0 cuts a hole.
    pub fn area(&self) -> u8 {
        self.area
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { points, bottom, top, area } = self;
        if points.len() < 3 {
            return Err(Error::invalid(
                format!("a volume has {} points", points.len()),
                "give it at least 3",
            ));
        }
        if !(bottom.is_finite() && top.is_finite() && bottom <= top) {
            let problem = format!("a volume runs from height {bottom} to {top}");
            return Err(Error::invalid(problem, "give finite heights, the lower one first"));
        }
        check_points("volume", points).and(check_area(*area))
    }
}

/// An off-mesh link: a jump, a ladder or a teleporter between two points.
///
/// ```
/// let drop = walkable_level::Link::new(7, [0.0, 3.0, 0.0], [2.0, 0.0, 0.0], 0.6).with_both_ways(false);
/// assert_eq!((drop.area(), drop.flags()), (5, 8));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "OffMeshConnection")]
pub struct Link {
    pub(crate) ends: [[f32; 3]; 2],
    pub(crate) radius: f32,
    both_ways: bool,
    area: u8,
    flags: u16,
    pub(crate) id: u32,
}

impl Link {
    /// A two-way link with the area (5) and flags (8) of RecastDemo's jumps.
    pub fn new(id: u32, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { ends: [from.into(), to.into()], radius, both_ways: true, area: 5, flags: 8, id }
    }

    /// Sets whether the link can also be taken backwards.
    #[must_use]
    pub fn with_both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets the area, 0 to 63.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Sets the flags.
    #[must_use]
    pub fn with_flags(self, flags: u16) -> Self {
        Self { flags, ..self }
    }

    /// Where the link starts.
    pub fn from(&self) -> [f32; 3] {
        self.ends[0]
    }

    /// Where the link ends.
    pub fn to(&self) -> [f32; 3] {
        self.ends[1]
    }

    /// How far from each end the navmesh may be.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the link can also be taken backwards.
    pub fn both_ways(&self) -> bool {
        self.both_ways
    }

    /// The area, which sets the cost of taking the link.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The flags, by which a query includes or excludes the link.
    pub fn flags(&self) -> u16 {
        self.flags
    }

    /// The number by which a path names the link. A `.gset`'s links count from 1000.
    pub fn id(&self) -> u32 {
        self.id
    }

    pub(crate) fn check(&self) -> Result<()> {
        if !(self.radius.is_finite() && self.radius >= 0.0) {
            return Err(Error::invalid(
                format!("a link has radius {}", self.radius),
                "give it 0 or more",
            ));
        }
        check_points("link", &self.ends).and(check_area(self.area))
    }
}

pub(crate) fn check_points(owner: &str, points: &[[f32; 3]]) -> Result<()> {
    match points.iter().find(|&&point| !is_finite(point)) {
        Some(point) => Err(Error::invalid(
            format!("a {owner} has the point {point:?}"),
            "coordinates must be finite",
        )),
        None => Ok(()),
    }
}

pub(crate) fn check_area(area: u8) -> Result<()> {
    if area > MAX_AREA {
        return Err(Error::invalid(
            format!("area {area} is out of range"),
            format!("use 0 to {MAX_AREA}"),
        ));
    }
    Ok(())
}
