//! A tile or a link as queries see it: welded, and joined to its neighbors.

use std::ops::Range;

use glam::Vec3;

use super::grid::Weld;
use crate::tile::data::Surface;
use crate::{Link, Location, PolyRef, Tile};

/// Names what lies across an edge: one of the patch's own polygons or, counting on
/// after those, one of its portals.
pub(crate) type Target = u32;
pub(crate) const WALL: Target = Target::MAX;

/// How many corners the hottest loops look at, whatever the polygon's size. Few have more, and
/// wasted arithmetic costs less than mispredicting where a loop ends.
pub(crate) const WINDOW: usize = 6;

/// The fields that every query reads come first, to share a cache line.
#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Patch {
    pub(crate) polygons: Vec<Record>,
    /// Ends with enough spare corners for any polygon to have a whole [`WINDOW`].
    pub(crate) corners: Vec<Corner>,
    pub(crate) exits: Vec<Exit>,
    pub(crate) portals: Vec<Portal>,
    pub(crate) source: Source,
    pub(crate) weld: Weld,
    pub(crate) bridges: Vec<Bridge>,
}

#[derive(Clone, Default)]
pub(crate) enum Source {
    #[default]
    Vacant,
    Tile(Tile),
    /// A link, and where its ends are attached if both are.
    Link(Link, Option<[Location; 2]>),
}

#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) corners: Range<u32>,
    pub(crate) exits: Range<u32>,
    pub(crate) surface: Surface,
    /// The polygon and its detail mesh are all at one height.
    pub(crate) is_level: bool,
    /// The detail mesh adds no vertices, so the edges are straight.
    pub(crate) is_plain: bool,
    /// One of its exits is the entrance of a link.
    pub(crate) has_links: bool,
}

/// A vertex of an outline, and what lies across the edge from it to the next.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) point: Vec3,
    pub(crate) across: Target,
}

/// A way out of a polygon for graph searches. A polygon's exits are in the order of Detour's
/// connections, with Detour's midpoints, so that searches break ties as it does.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub(crate) polygon: PolyRef,
    pub(crate) midpoint: Vec3,
    /// Which quarter of the compass it leaves the tile toward. Detour's search keeps a node for each.
    pub(crate) quarter: u8,
}

/// An edge into another tile.
#[derive(Clone, Copy)]
pub(crate) struct Portal {
    pub(crate) polygon: PolyRef,
    /// Left and right end as Detour has them: not welded, and rounded to 1/255 of the edge.
    pub(crate) ends: [Vec3; 2],
    /// The neighbor has only part of the stored edge.
    pub(crate) is_rounded: bool,
}

/// Says that a connected part of this tile touches one of another tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bridge {
    pub(crate) component: u32,
    pub(crate) other_slot: u32,
    pub(crate) other_component: u32,
}

impl Patch {
    /// A patch that holds its place until it is joined.
    pub(super) fn pending(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    #[inline]
    pub(crate) fn tile(&self) -> Option<&Tile> {
        match &self.source {
            Source::Tile(tile) => Some(tile),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn link(&self) -> Option<(&Link, Option<[Location; 2]>)> {
        match &self.source {
            Source::Link(link, anchors) => Some((link, *anchors)),
            _ => None,
        }
    }

    /// The portal that `target` names, unless it names a wall or one of the patch's own polygons.
    #[inline]
    pub(crate) fn portal(&self, target: Target) -> Option<&Portal> {
        self.portals.get((target as usize).wrapping_sub(self.polygons.len()))
    }
}
