//! Cuts a tile for a wider agent: every wall is moved in by the radius that it has more.
//!
//! The walls that bear on a plate are its own, and those that are found by going a little way
//! through each of its portals. So a wall on another storey never does, and one in another tile does.

use glam::{DVec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use walkable_cut::{Edge, MOST_EXCESS, Point, offset};

use super::cutter::Cutter;
use super::figure::Figure;
use super::plate::Plate;
use super::scale::Scale;
use super::{Effect, Footprint, Stamp};
use crate::collections::Sort;
use crate::error::check_size;
use crate::tile::data::{EdgeRecord, TileData};
use crate::{AgentSize, NavMesh, Neighbor, PolyRef, Polygon, Result, Side, Tile, TileCoord};

impl NavMesh {
    /// The tile in a place, for an agent whose radius is `more` than the one that it was baked for.
    /// `None` if no ground is left.
    ///
    /// Ground with no flags is shut, so it spreads by as much, with its key. So do the flags in
    /// `door_flags`. The ground does not end at the side of a tile that `is_missing` for now.
    ///
    /// # Errors
    /// If `more` is negative or not finite, or the tile would have too many polygons.
    pub fn wider_tile(
        &self,
        coord: TileCoord,
        more: f32,
        door_flags: u16,
        is_missing: &dyn Fn(TileCoord) -> bool,
    ) -> Result<Option<Tile>> {
        check_size("the extra radius", more)?;
        let Some(tile) = self.tile(coord) else { return Ok(None) };
        let scale = Scale::new(tile, more);
        let polygons = Vec::from_iter(self.tile_polygons(coord));
        let mut finder = Finder {
            scale,
            more,
            door_flags,
            is_missing,
            walls: Vec::new(),
            doors: Vec::new(),
            seen: FxHashSet::default(),
            waiting: Vec::new(),
        };
        let outlines = finder.outlines(tile, &polygons);
        let mut cutter = Cutter::new(tile, &outlines, scale);
        for polygon in cutter.largest_first(0..polygons.len()) {
            let Some(plate) = cutter.take_plate(polygon, |_| true) else { continue };
            let walls = finder.walls_of(&cutter, &plate, &polygons);
            let figures = finder.take_doors(tile)?;
            if !(walls.is_empty() && figures.is_empty()) {
                // Where a wall crosses the tile's side, its offset has a corner a hair from that side.
                // Welding it only afterwards would leave a polygon with no area.
                let weld = polygons[polygon].patch.weld;
                let welded = |place| scale.point(weld.apply(scale.vertex(place, 0.0)));
                cutter.cut(&plate, Some(&moved_in(walls, scale.margin(more), welded)), &figures);
            }
        }
        cutter.finish()
    }
}

#[derive(Clone, Copy)]
struct Wall {
    ends: [Point; 2],
    /// Whether it is an edge of the plate.
    is_own: bool,
}

/// A wall of a polygon that is not in the plate.
struct WallBeyond {
    edge: (PolyRef, usize),
    ends: [DVec2; 2],
    /// The shares of its length between which it is near a portal.
    shares: [f64; 2],
}

/// Finds what bears on a plate.
struct Finder<'a> {
    scale: Scale,
    more: f32,
    door_flags: u16,
    is_missing: &'a dyn Fn(TileCoord) -> bool,
    walls: Vec<WallBeyond>,
    doors: Vec<Polygon<'a>>,
    seen: FxHashSet<PolyRef>,
    waiting: Vec<Polygon<'a>>,
}

impl<'a> Finder<'a> {
    /// The polygons as the navmesh has joined them, so that the next tile sees the very same walls.
    fn outlines(&self, tile: &Tile, polygons: &[Polygon<'_>]) -> TileData {
        let mut outlines = TileData::empty(tile.data().header);
        let size = tile.agent_size();
        outlines.header.agent =
            AgentSize::new(size.radius() + self.more, size.height(), size.climb());
        let mut numbers = FxHashMap::default();
        let mut vertices = Vec::new();
        for polygon in polygons {
            let record = |edge: usize| {
                let corner = polygon.corner(edge);
                let vertex = *numbers
                    .entry(corner.point.to_array().map(f32::to_bits))
                    .or_insert_with(|| {
                        vertices.push(corner.point);
                        vertices.len() as u16 - 1
                    });
                let across = match polygon.patch.portal(corner.across) {
                    Some(portal) => {
                        tile.data().edges_of(polygon.id.index())[usize::from(portal.edges[0])]
                            .across
                    }
                    None if (corner.across as usize) < polygons.len() => {
                        Neighbor::Polygon(corner.across as u16)
                    }
                    None => {
                        self.missing_beyond(polygon, edge).map_or(Neighbor::Wall, Neighbor::Tile)
                    }
                };
                EdgeRecord { vertex, across }
            };
            outlines.push_polygon((0..polygon.edge_count()).map(record));
        }
        outlines.vertices = vertices;
        outlines
    }

    /// The side of its tile that an edge is on, if the tile there is missing.
    fn missing_beyond(&self, polygon: &Polygon<'_>, edge: usize) -> Option<Side> {
        let [from, to] = [edge, edge + 1].map(|it| polygon.corner(it).point);
        let side = polygon.patch.weld.side_of(from, to)?;
        let ([x, z], coord) = (side.offset(), polygon.tile()?.coord());
        (self.is_missing)(TileCoord::new(coord.x().checked_add(x)?, coord.z().checked_add(z)?))
            .then_some(side)
    }

    fn walls_of(
        &mut self,
        cutter: &Cutter<'_>,
        plate: &Plate,
        polygons: &[Polygon<'a>],
    ) -> Vec<Wall> {
        let mut walls = Vec::new();
        let first = polygons[0].id;
        let is_own =
            |it: Polygon<'_>| it.id.slot() == first.slot() && cutter.is_in(plate, it.id.index());
        for edge in cutter.rim(plate) {
            if cutter.across(edge) == Neighbor::Wall {
                walls.push(Wall {
                    ends: cutter.ends(edge).map(|it| self.scale.point(it)),
                    is_own: true,
                });
            } else {
                self.waiting.extend(polygons[edge.0].neighbor(edge.1).filter(|&it| !is_own(it)));
                self.look_beyond(cutter.ends(edge), is_own);
            }
        }
        self.walls.order_by_key(|it| it.edge);
        for found in self.walls.chunk_by(|a, b| a.edge == b.edge) {
            let shares = found.iter().fold([1.0_f64, 0.0], |[first, last], it| {
                [first.min(it.shares[0]), last.max(it.shares[1])]
            });
            let [from, to] = found[0].ends;
            walls.push(Wall {
                ends: shares.map(|share| Point::round(from.lerp(to, share))),
                is_own: false,
            });
        }
        self.walls.clear();
        walls.retain(|wall| wall.ends[0] != wall.ends[1]);
        walls
    }

    /// Goes on from the polygons that wait, as far as is near a portal.
    fn look_beyond(&mut self, portal: [Vec3; 2], is_own: impl Fn(Polygon<'_>) -> bool) {
        let scale = self.scale;
        let [from, to] = portal.map(|it| scale.place(it));
        let (middle, way) = (from.midpoint(to), (to - from).normalize_or(DVec2::X));
        let reach = scale.margin(self.more) * (1.0 + MOST_EXCESS);
        let half = DVec2::new(from.distance(to) / 2.0, 0.0) + reach;
        let local =
            |place: DVec2| DVec2::new(way.dot(place - middle), way.perp_dot(place - middle));
        self.seen.clear();
        self.seen.extend(self.waiting.iter().map(|it| it.id));
        while let Some(polygon) = self.waiting.pop() {
            if polygon.flags() == 0 || polygon.flags() & self.door_flags != 0 {
                self.doors.push(polygon);
            }
            for edge in 0..polygon.edge_count() {
                let ends = [edge, edge + 1].map(|it| scale.place(polygon.corner(it).point));
                let Some(shares) = within(ends.map(local), half) else { continue };
                match polygon.neighbor(edge) {
                    Some(other) => {
                        if !is_own(other) && self.seen.insert(other.id) {
                            self.waiting.push(other);
                        }
                    }
                    None if self.missing_beyond(&polygon, edge).is_some() => {}
                    None => self.walls.push(WallBeyond { edge: (polygon.id, edge), ends, shares }),
                }
            }
        }
    }

    /// The doors that have been found, the open ones first.
    fn take_doors(&mut self, tile: &Tile) -> Result<Vec<Figure>> {
        self.doors.order_by_key(|it| (it.flags() == 0, it.tile().map(Tile::coord), it.id.index()));
        self.doors.dedup_by_key(|it| it.id);
        let mut figures = Vec::new();
        for door in self.doors.drain(..) {
            let effect = match door.flags() {
                0 => Effect::Shut { key: door.key() },
                flags => Effect::AddFlags(flags & self.door_flags),
            };
            let footprint =
                Footprint::outline(door.corners().iter().map(|it| it.point.xz().into()))?;
            let stamp = Stamp::new(footprint, [f32::MIN, f32::MAX], effect).with_margin(self.more);
            figures.extend(Figure::new(&stamp, tile, self.scale));
        }
        Ok(figures)
    }
}

/// The shares of its length between which a segment is in the box from `-half` to `half`.
fn within([from, to]: [DVec2; 2], half: DVec2) -> Option<[f64; 2]> {
    if from.min(to).cmpgt(half).any() || from.max(to).cmplt(-half).any() {
        return None;
    }
    // Along an axis that it does not move on, the shares are infinite.
    let [a, b] = [-half, half].map(|side| (side - from) / (to - from));
    let shares = [a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0)];
    (shares[0] <= shares[1]).then_some(shares)
}

/// The edges that stand for a plate's own walls. Each chain of walls gives its offset, and a wall
/// beyond the plate leads back from that. So they go round all that is near a wall one time fewer.
fn moved_in(mut walls: Vec<Wall>, distance: f64, round: impl Fn(DVec2) -> Point) -> Vec<Edge> {
    walls.order_by_key(|wall| (wall.ends, wall.is_own));
    let starting_at = |point: Point| {
        (walls.partition_point(|it| it.ends[0] < point)..walls.len()).take_while({
            let walls = &walls;
            move |&it| walls[it].ends[0] == point
        })
    };
    let mut is_next = vec![false; walls.len()];
    let mut next_of = |wall: &Wall| {
        starting_at(wall.ends[1]).find(|&it| !std::mem::replace(&mut is_next[it], true))
    };
    let nexts = Vec::from_iter(walls.iter().map(&mut next_of));

    let mut edges = Vec::with_capacity(3 * walls.len());
    let mut is_done = vec![false; walls.len()];
    let mut chain = Vec::new();
    // What is left after the chains that have a first wall is rings.
    for first in (0..walls.len()).filter(|&it| !is_next[it]).chain(0..walls.len()) {
        chain.clear();
        let mut at = Some(first);
        while let Some(wall) = at.filter(|&it| !std::mem::replace(&mut is_done[it], true)) {
            let Wall { ends, is_own } = walls[wall];
            chain.extend(ends[usize::from(!chain.is_empty())..].iter().map(|it| it.place()));
            if !is_own {
                edges.push(Edge { ends, weight: -1 });
            }
            at = nexts[wall];
        }
        if let [start, .., end] = chain[..] {
            let is_ring = at.is_some();
            let line = Vec::from_iter(offset(&chain, is_ring, distance).into_iter().map(&round));
            let [start, end] =
                if is_ring { [line[line.len() - 1]; 2] } else { [start, end].map(Point::round) };
            let line = [start].into_iter().chain(line).chain((!is_ring).then_some(end));
            edges.extend(Edge::along(&Vec::from_iter(line), 1));
        }
    }
    edges
}
