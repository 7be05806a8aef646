//! Names for polygons, and for places on them.

use std::fmt;

use glam::Vec3;

/// Names a polygon, or a link, in a [`NavMesh`](crate::NavMesh).
///
/// It stops being valid when its tile is replaced or removed, and never becomes valid again. It
/// converts to and from `u64` for storage and networking; 0 is never valid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "dtPolyRef")]
pub struct PolyRef(u64);

const INDEX_BITS: u32 = 16;
const SLOT_BITS: u32 = 20;

impl PolyRef {
    pub(crate) const MAX_SLOTS: usize = 1 << SLOT_BITS;
    pub(crate) const MAX_GENERATION: u32 = (1 << (u64::BITS - SLOT_BITS - INDEX_BITS)) - 1;

    /// The first polygon in a slot of the navmesh.
    #[inline]
    pub(crate) fn first_in(slot: usize, generation: u32) -> Self {
        Self((u64::from(generation) << SLOT_BITS | slot as u64) << INDEX_BITS)
    }

    /// Another polygon of the same tile.
    #[inline]
    pub(crate) fn with_index(self, index: usize) -> Self {
        Self(self.0 >> INDEX_BITS << INDEX_BITS | index as u64)
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> (SLOT_BITS + INDEX_BITS)) as u32
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        (self.0 >> INDEX_BITS) as usize % Self::MAX_SLOTS
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 as u16)
    }
}

impl From<u64> for PolyRef {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(bits)
    }
}

impl From<PolyRef> for u64 {
    #[inline]
    fn from(polygon: PolyRef) -> Self {
        polygon.0
    }
}

impl fmt::Debug for PolyRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PolyRef({:#x})", self.0)
    }
}

/// A polygon and a point on it: where queries start and end.
///
/// [`NavMesh::nearest`](crate::NavMesh::nearest) finds one for any point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub(crate) polygon: PolyRef,
    pub(crate) point: Vec3,
}

impl Location {
    /// Puts a location together from stored parts. Queries check it: a stale polygon is an error,
    /// and a point beside its polygon is first moved onto it.
    #[inline]
    pub fn new(polygon: PolyRef, point: impl Into<[f32; 3]>) -> Self {
        Self { polygon, point: point.into().into() }
    }

    /// The polygon.
    #[inline]
    pub fn polygon(&self) -> PolyRef {
        self.polygon
    }

    /// The point.
    #[inline]
    pub fn point(&self) -> [f32; 3] {
        self.point.into()
    }
}
