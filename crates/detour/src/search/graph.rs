//! The navmesh as Detour's searches see it: its connections in its order, and portals rounded as
//! it rounds them. That makes those searches break ties as it does. No other query needs any of it.

use std::cmp::Reverse;

use glam::Vec3;
use smallvec::SmallVec;

use crate::collections::Sort;
use crate::geometry::lerp;
use crate::mesh::compass;
use crate::mesh::patch::Portal;
use crate::{Neighbor, PolyRef, Polygon, Tile, TileCoord};

/// One tile's part of it, or one link's.
#[derive(Clone)]
pub(crate) struct Graph {
    /// Where each polygon's exits start, and where the last one's end.
    first_exits: Box<[u32]>,
    exits: Box<[Exit]>,
    /// For each of the tile's portals.
    portals: Box<[RoundedPortal]>,
}

/// A way out of a polygon.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub(crate) polygon: PolyRef,
    pub(crate) midpoint: Vec3,
    pub(crate) node: NodeId,
}

/// A polygon's number and, in the top two bits, the quarter of the compass toward which the way
/// into it left its tile. Detour's search keeps a node for each quarter.
#[derive(Clone, Copy)]
pub(crate) struct NodeId(u32);

impl NodeId {
    #[inline]
    pub(crate) fn new(polygon: Polygon<'_>, quarter: u8) -> Self {
        Self(u32::from(quarter) << 30 | polygon.number() as u32)
    }

    #[inline]
    pub(crate) fn number(self) -> usize {
        (self.0 << 2 >> 2) as usize
    }

    #[inline]
    pub(crate) fn quarter(self) -> usize {
        (self.0 >> 30) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RoundedPortal {
    /// Left and right: not welded, and rounded to 1/255 of the edge.
    pub(crate) ends: [Vec3; 2],
    /// The neighbor has only part of the stored edge.
    pub(crate) is_partial: bool,
}

impl<'a> Polygon<'a> {
    #[inline]
    pub(crate) fn exits(&self) -> &'a [Exit] {
        let Graph { first_exits, exits, .. } = self.graph();
        &exits[first_exits[self.id.index()] as usize..first_exits[self.id.index() + 1] as usize]
    }

    /// The portal across an edge, if that leads into another tile.
    #[inline]
    pub(crate) fn rounded_portal(&self, edge: usize) -> Option<&'a RoundedPortal> {
        let number = (self.corner(edge).across as usize).checked_sub(self.patch.polygons.len())?;
        self.graph().portals.get(number)
    }

    #[inline(always)]
    fn graph(&self) -> &'a Graph {
        let own = self.unpacked();
        // A patch is replaced when a neighbor is, so this holds in every navmesh that shares it.
        self.patch.graph.get_or_init(move || Graph::new(own))
    }
}

impl Graph {
    /// That of the patch which a polygon is in.
    #[cold]
    fn new(any: Polygon<'_>) -> Self {
        let count = any.patch.polygons.len();
        let mut portals = vec![RoundedPortal::default(); any.patch.portals.len()];
        let mut first_exits = Vec::with_capacity(count + 1);
        let mut exits = Vec::with_capacity(3 * count);
        for polygon in (0..count).filter_map(|index| any.find(any.id.with_index(index))) {
            first_exits.push(exits.len() as u32);
            match polygon.tile() {
                Some(tile) => add_ground(polygon, tile, &mut portals, &mut exits),
                None => exits.extend(polygon.link_steps().map(|(ground, midpoint)| {
                    let node = NodeId::new(ground, quarter(coord_of(polygon), coord_of(ground)));
                    Exit { polygon: ground.id, midpoint, node }
                })),
            }
        }
        first_exits.push(exits.len() as u32);
        Self { first_exits: first_exits.into(), exits: exits.into(), portals: portals.into() }
    }
}

/// Adds a polygon's exits: those into other tiles and onto links, and then those within the tile.
fn add_ground(
    polygon: Polygon<'_>,
    tile: &Tile,
    portals: &mut [RoundedPortal],
    exits: &mut Vec<Exit>,
) {
    let own = tile.coord();
    let edges = tile.data().edges_of(polygon.id.index());
    let mut outward = SmallVec::<[(ConnectionOrder, Exit); 8]>::new();
    for corner in polygon.corners() {
        let Some(portal) = polygon.patch.portal(corner.across) else { continue };
        let Some(other) = polygon.find(portal.polygon) else { continue };
        let edge = portal.edges[0];
        let Neighbor::Tile(side) = edges[usize::from(edge)].across else { continue };
        let rounded = round(portal, [polygon, other], side.axes().1);
        portals[corner.across as usize - polygon.patch.polygons.len()] = rounded;
        let subject = Subject::Edge { edge, polygon: other.id.index() as u16 };
        let midpoint = (rounded.ends[0] + rounded.ends[1]) * 0.5;
        let exit = Exit { polygon: other.id, midpoint, node: NodeId::new(other, side as u8) };
        outward.push((ConnectionOrder::new(own, coord_of(other), subject), exit));
    }
    for (link, midpoint) in polygon.link_steps() {
        let starts_here = link.link_ends().is_some_and(|[start, _]| start.polygon == polygon.id);
        let subject = if starts_here { Subject::LinkStart } else { Subject::LinkEnd };
        let node = NodeId::new(link, quarter(own, coord_of(link)));
        let exit = Exit { polygon: link.id, midpoint, node };
        outward.push((ConnectionOrder::new(own, coord_of(link), subject), exit));
    }
    // Detour lists the latest connection first.
    outward.reverse();
    outward.order_by_key(|&(order, _)| Reverse(order));
    exits.extend(outward.iter().map(|&(_, exit)| exit));

    for (edge, record) in edges.iter().enumerate() {
        if let Neighbor::Polygon(index) = record.across
            && let Some(other) = polygon.follow(index.into())
        {
            let [start, end] = tile.data().ends(polygon.id.index(), edge);
            let midpoint = (start + end) * 0.5;
            exits.push(Exit { polygon: other.id, midpoint, node: NodeId::new(other, 0) });
        }
    }
}

/// A portal between two polygons, on a border that runs along this axis.
fn round(portal: &Portal, polygons: [Polygon<'_>; 2], along: usize) -> RoundedPortal {
    let [own, other] = [0, 1].map(|side| {
        let (polygon, edge) = (polygons[side], portal.edges[side].into());
        polygon.tile().map_or([Vec3::ZERO; 2], |tile| tile.data().ends(polygon.id.index(), edge))
    });
    let span = |[a, b]: [Vec3; 2]| [a[along].min(b[along]), a[along].max(b[along])];
    let overlap = |a: [f32; 2], b: [f32; 2]| [a[0].max(b[0]), a[1].min(b[1])];
    let [start, end] = own.map(|vertex| vertex[along]);
    // Adding a half in `f64` is exact, so this is `round` without the library call.
    let [a, b] = overlap(span(other), span(own))
        .map(|place| (f64::from((place - start) / (end - start) * 255.0) + 0.5) as u8);
    let ends = match [a.min(b), a.max(b)] {
        [0, u8::MAX] => own,
        steps => steps.map(|step| lerp(own[0], own[1], f32::from(step) * (1.0 / 255.0))),
    };
    let welded =
        |side: usize, ends: [Vec3; 2]| span(ends.map(|it| polygons[side].patch.weld.apply(it)));
    RoundedPortal { ends, is_partial: overlap(welded(0, own), welded(1, other)) != welded(0, own) }
}

/// When Detour makes a connection, if tiles are added row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ConnectionOrder {
    /// Which tile is being connected: the tile itself, those that came before it, then the rest.
    phase: u8,
    other: TileCoord,
    subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Edge { edge: u8, polygon: u16 },
    LinkStart,
    LinkEnd,
}

impl ConnectionOrder {
    fn new(own: TileCoord, other: TileCoord, subject: Subject) -> Self {
        const PHASE_BY_DIRECTION: [u8; 8] = [6, 9, 8, 7, 2, 3, 4, 5];
        let phase = match direction(own, other) {
            Some(direction) => PHASE_BY_DIRECTION[usize::from(direction)],
            None => u8::from(own != other),
        };
        Self { phase, other, subject }
    }
}

/// The tile that Detour would keep a polygon in. For a link, that is where it starts.
fn coord_of(polygon: Polygon<'_>) -> TileCoord {
    let start = polygon.link_ends().and_then(|[start, _]| polygon.find(start.polygon));
    start.unwrap_or(polygon).tile().map(Tile::coord).unwrap_or_default()
}

fn direction(from: TileCoord, to: TileCoord) -> Option<u8> {
    compass(i64::from(to.x()) - i64::from(from.x()), i64::from(to.z()) - i64::from(from.z()))
}

fn quarter(from: TileCoord, to: TileCoord) -> u8 {
    direction(from, to).unwrap_or(0) / 2
}
