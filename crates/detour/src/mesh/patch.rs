//! A tile or a link as queries see it: welded, and joined to its neighbors.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::grid::Weld;
use crate::connectivity::{Edge, VertexId};
use crate::search::Graph;
use crate::tile::data::Attributes;
use crate::{Link, Location, PolyRef, Tile};

/// Names what lies across an edge: one of the patch's own polygons or, counting on
/// after those, one of its portals.
pub(crate) type Target = u32;
pub(crate) const WALL: Target = Target::MAX;

/// How many corners the hottest loops look at, whatever the polygon's size. Few have more, and
/// wasted arithmetic costs less than mispredicting where a loop ends.
pub(crate) const WINDOW: usize = 6;

/// The fields that every query reads come first, to share a cache line.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Patch {
    pub(crate) polygons: Vec<Record>,
    /// A [`WINDOW`] for each polygon, which a query can fetch before it has the polygon's record.
    /// Then come the outlines that do not fit one, and a spare window.
    pub(crate) corners: Vec<Corner>,
    /// How far `f32` rounding can put a point here from a line that it should be on.
    pub(crate) tolerance: f32,
    pub(crate) portals: Vec<Portal>,
    pub(crate) source: Source,
    pub(crate) home: Home,
    pub(crate) weld: Weld,
    /// Made when a search first needs it.
    pub(crate) graph: OnceLock<Graph>,
    /// In the order of their polygons, then of their links.
    pub(super) entrances: Vec<Entrance>,
    /// The components that it joins. Of two tiles, the earlier one speaks for both.
    pub(super) bridges: Vec<Edge>,
    /// The navmesh's clock when it was made, or last changed.
    pub(crate) changed: u64,
}

/// What a tile or a link is given when it joins a navmesh, and keeps until it leaves.
#[derive(Clone)]
pub(crate) struct Home {
    /// The reference of its first polygon.
    pub(crate) first: PolyRef,
    /// That polygon's number among a search's nodes.
    pub(crate) first_node: u32,
    /// For a tile: the vertex of each connected component, in the graph of islands.
    pub(super) components: Arc<[VertexId]>,
    /// For a link: its place in the order of adding.
    pub(super) serial: u64,
}

/// An end of a link, on a polygon.
#[derive(Clone, Copy)]
pub(super) struct Entrance {
    pub(super) at: Location,
    pub(super) link: PolyRef,
    pub(super) serial: u64,
    pub(super) is_start: bool,
}

#[derive(Clone)]
pub(crate) enum Source {
    Tile(Tile),
    /// A link, and where its ends are attached if both are.
    Link(Link, Option<[Location; 2]>),
}

#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) corners: Range<u32>,
    pub(crate) surface: Attributes,
    /// The polygon and its detail mesh are all at one height.
    pub(crate) is_level: bool,
    /// Its slopes are too [gentle](crate::tile::GENTLE) to count in a best route.
    pub(crate) is_gentle: bool,
    /// The detail mesh adds no vertices, so the edges are straight.
    pub(crate) is_plain: bool,
    /// Rounding or welding has left a corner that turns the wrong way, if only by a hair.
    pub(crate) is_bent: bool,
    /// An end of a link is on it.
    pub(crate) has_links: bool,
    /// It has one open edge and no link, so the only way on from it is back.
    pub(crate) is_dead_end: bool,
}

/// A vertex of an outline, and what lies across the edge from it to the next.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) point: Vec3,
    pub(crate) across: Target,
}

/// An edge into another tile.
#[derive(Clone, Copy)]
pub(crate) struct Portal {
    pub(crate) polygon: PolyRef,
    /// Which edge it is a part of, among those that the tiles store: of the polygon that it leaves,
    /// and of the one that it enters.
    pub(crate) edges: [u8; 2],
}

impl Patch {
    /// A patch that holds its place until it is joined.
    pub(super) fn pending(home: Home, source: Source) -> Self {
        Self {
            polygons: Vec::new(),
            corners: Vec::new(),
            tolerance: 0.0,
            graph: OnceLock::new(),
            portals: Vec::new(),
            source,
            home,
            weld: Weld::default(),
            entrances: Vec::new(),
            bridges: Vec::new(),
            changed: 0,
        }
    }

    /// The links with an end on a polygon, and whether that is their start.
    pub(crate) fn links_on(&self, polygon: usize) -> impl Iterator<Item = (PolyRef, bool)> {
        let first = self.entrances.partition_point(|it| it.at.polygon.index() < polygon);
        let own =
            self.entrances[first..].iter().take_while(move |it| it.at.polygon.index() == polygon);
        own.map(|entrance| (entrance.link, entrance.is_start))
    }

    /// The vertex of a tile's polygon in the graph of islands.
    #[inline]
    pub(super) fn component(&self, polygon: usize) -> Option<VertexId> {
        Some(self.home.components[self.tile()?.shape.components[polygon] as usize])
    }

    pub(super) fn set_surface(&mut self, polygon: usize, surface: Attributes) {
        self.polygons[polygon].surface = surface;
        match &mut self.source {
            Source::Tile(tile) => Arc::make_mut(&mut tile.surfaces)[polygon] = surface,
            Source::Link(link, _) => *link = link.with_flags(surface.flags).with_area(surface.area),
        }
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
