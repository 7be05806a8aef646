//! Off-mesh links.

use glam::Vec3;

use crate::Result;
use crate::error::{check_area, check_point, check_size};

/// A way between two points that does not follow the ground: a jump, a ladder, a teleport.
///
/// ```
/// # use walkable_detour::Link;
/// let jump_down = Link::new(7, [0.0, 3.0, 0.0], [2.0, 0.0, 0.0], 0.6).with_both_ways(false);
/// assert_eq!(jump_down.id(), 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "dtOffMeshConnection")]
pub struct Link {
    id: u32,
    pub(crate) ends: [Vec3; 2],
    radius: f32,
    both_ways: bool,
    area: u8,
    flags: u16,
}

impl Link {
    /// A two-way link with the area (5) and flags (8) of RecastDemo's jumps. Each end attaches to the
    /// nearest polygon within `radius` sideways, and within the agent's climb and two cells vertically.
    pub fn new(id: u32, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self {
            id,
            ends: [from.into().into(), to.into().into()],
            radius,
            both_ways: true,
            area: 5,
            flags: 8,
        }
    }

    /// Sets whether the link can also be taken from its end to its start.
    #[must_use]
    pub fn with_both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets the area, 0 to 63, by which a filter prices the link.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Sets the flags, by which a filter allows the link.
    #[must_use]
    pub fn with_flags(self, flags: u16) -> Self {
        Self { flags, ..self }
    }

    /// The caller's name for the link. A `NavMesh` lets several share one, as Detour's files do.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The start, as it was given.
    pub fn from(&self) -> [f32; 3] {
        self.ends[0].into()
    }

    /// The end, as it was given.
    pub fn to(&self) -> [f32; 3] {
        self.ends[1].into()
    }

    /// How far sideways each end may be from the navmesh.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether it can also be taken from its end to its start.
    pub fn both_ways(&self) -> bool {
        self.both_ways
    }

    /// The area.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The flags.
    pub fn flags(&self) -> u16 {
        self.flags
    }

    pub(crate) fn check(&self) -> Result<()> {
        let fields = || {
            check_point("the start", self.ends[0])?;
            check_point("the end", self.ends[1])?;
            check_size("the radius", self.radius)?;
            check_area(self.area)
        };
        fields().map(drop).map_err(|error| error.within(format_args!("link {}", self.id)))
    }
}
