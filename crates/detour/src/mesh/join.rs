//! Builds the patch of a tile or a link from what lies around it.

use glam::Vec3;
use smallvec::SmallVec;

use super::NavMesh;
use super::grid::{TileGrid, compass};
use super::patch::{
    Corner, Entrance, Exit, Home, NodeId, Patch, Portal, Record, Source, Target, WALL, WINDOW,
};
use super::seam::Seam;
use crate::collections::{Sort, sorted_set};
use crate::connectivity::Edge;
use crate::geometry::lerp;
use crate::tile::data::{Face, Surface};
use crate::{Link, Location, Neighbor, Polygon, Tile, TileCoord};

const SPARE: Corner = Corner { point: Vec3::ZERO, across: WALL };

/// When Detour makes a connection, if tiles are added row by row. It lists the latest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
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

impl Turn {
    fn new(own: TileCoord, other: TileCoord, subject: Subject) -> Self {
        const PHASE_BY_DIRECTION: [u8; 8] = [6, 9, 8, 7, 2, 3, 4, 5];
        let phase = match direction(own, other) {
            Some(direction) => PHASE_BY_DIRECTION[usize::from(direction)],
            None => u8::from(own != other),
        };
        Self { phase, other, subject }
    }
}

fn direction(from: TileCoord, to: TileCoord) -> Option<u8> {
    compass(i64::from(to.x()) - i64::from(from.x()), i64::from(to.z()) - i64::from(from.z()))
}

fn quarter(from: TileCoord, to: TileCoord) -> u8 {
    direction(from, to).unwrap_or(0) / 2
}

impl NavMesh {
    pub(super) fn join_tile(&self, home: &Home, tile: &Tile, entrances: Vec<Entrance>) -> Patch {
        let seams = self.seams(tile.coord());
        let mut joiner = Joiner::new(&self.grid, tile, home, seams.len(), entrances.len());
        let mut seams_left = &seams[..];
        let mut entrances_left = &entrances[..];
        for polygon in 0..tile.polygon_count() {
            let seams =
                split_run(&mut seams_left, |seam| usize::from(seam.edge.polygon) == polygon);
            let entrances =
                split_run(&mut entrances_left, |entrance| entrance.at.polygon.index() == polygon);
            joiner.add_polygon(polygon, seams, entrances);
        }
        joiner.patch.corners.extend([SPARE; WINDOW]);
        Patch { bridges: bridges(&joiner.patch, tile.coord(), &seams), entrances, ..joiner.patch }
    }

    /// A link is a polygon with two corners, and an exit at each end where it can be left.
    pub(super) fn join_link(
        &self,
        home: Home,
        link: Link,
        anchors: Option<[Location; 2]>,
    ) -> Patch {
        let points = anchors.map_or(link.ends, |anchors| anchors.map(|anchor| anchor.point));
        let mut patch = Patch::pending(home, Source::Link(link, anchors));
        patch.corners = points.map(|point| Corner { point, across: WALL }).into();
        patch.tolerance = self.grid.tolerance_at(points[0].abs().max(points[1].abs()));
        let ground = anchors.map(|anchors| anchors.map(|anchor| self.find(anchor.polygon)));
        if let Some([Some(start), Some(end)]) = ground
            && start.id != end.id
        {
            let coord = |polygon: Polygon<'_>| polygon.tile().map(Tile::coord).unwrap_or_default();
            let landings = [(end, points[1]), (start, points[0])];
            for (polygon, midpoint) in landings.into_iter().take(1 + usize::from(link.both_ways()))
            {
                let node = polygon.node(quarter(coord(start), coord(polygon)));
                patch.exits.push(Exit { polygon: polygon.id, midpoint, node });
            }
            let [from, to] = [start, end].map(|it| it.patch.component(it.id.index()));
            let both_ways = link.both_ways();
            patch.bridges.extend(from.zip(to).map(|(from, to)| Edge { from, to, both_ways }));
        }
        patch.polygons.push(Record {
            corners: 0..2,
            exits: 0..patch.exits.len() as u32,
            surface: Surface { flags: link.flags(), area: link.area() },
            is_level: false,
            is_plain: true,
            has_links: false,
        });
        patch
    }
}

fn bridges(patch: &Patch, coord: TileCoord, seams: &[Seam<'_>]) -> Vec<Edge> {
    // Seams are mirrored, so the earlier of two tiles can speak for both.
    let onward = seams.iter().filter(|seam| seam.other_coord > coord);
    let bridge = |seam: &Seam<'_>| {
        let from = patch.component(seam.edge.polygon.into())?;
        Some(Edge { from, to: seam.other_patch.component(seam.other.index())?, both_ways: true })
    };
    let mut bridges = Vec::new();
    for bridge in onward.filter_map(bridge) {
        // Most repeat the one before.
        if bridges.last() != Some(&bridge) {
            bridges.push(bridge);
        }
    }
    sorted_set(bridges)
}

/// Takes from the front of `items` those that belong.
#[inline]
fn split_run<'a, T>(items: &mut &'a [T], belongs: impl Fn(&T) -> bool) -> &'a [T] {
    let (run, rest) = items.split_at(items.iter().take_while(|item| belongs(item)).count());
    *items = rest;
    run
}

struct Joiner<'a> {
    tile: &'a Tile,
    welded: Vec<Vec3>,
    patch: Patch,
    /// The exits into other patches of the polygon in hand.
    outward: SmallVec<[(Turn, Exit); 8]>,
}

impl<'a> Joiner<'a> {
    fn new(grid: &TileGrid, tile: &'a Tile, home: &Home, seams: usize, entrances: usize) -> Self {
        let weld = grid.weld(tile);
        let mut patch = Patch::pending(home.clone(), Source::Tile(tile.clone()));
        patch.weld = weld;
        patch.tolerance = grid.tolerance_in(tile);
        patch.polygons.reserve_exact(tile.polygon_count());
        patch.corners.reserve_exact((tile.polygon_count() + 2) * WINDOW + seams);
        patch.corners.resize(tile.polygon_count() * WINDOW, SPARE);
        patch.exits.reserve_exact(tile.shape.inner_edge_count + seams + entrances);
        patch.portals.reserve_exact(seams);
        let welded = tile.data().vertices.iter().map(|&vertex| weld.apply(vertex)).collect();
        Self { tile, welded, patch, outward: SmallVec::new() }
    }

    fn add_polygon(&mut self, index: usize, mut seams: &[Seam<'_>], entrances: &[Entrance]) {
        let data = self.tile.data();
        let face = &data.faces[index];
        let first_corner = self.patch.corners.len();
        let first_exit = self.patch.exits.len();
        for edge in 0..face.len() {
            let [start, end] = face.edge(edge);
            let point = self.welded[start];
            match face.neighbor(edge) {
                Neighbor::Wall => self.patch.corners.push(Corner { point, across: WALL }),
                Neighbor::Polygon(other) => {
                    self.patch.corners.push(Corner { point, across: other.into() });
                    let midpoint = (data.vertices[start] + data.vertices[end]) * 0.5;
                    self.patch.exits.push(Exit {
                        polygon: self.patch.home.first.with_index(other.into()),
                        midpoint,
                        node: self.patch.node(other.into(), 0),
                    });
                }
                Neighbor::Tile(side) => {
                    let seams = split_run(&mut seams, |seam| usize::from(seam.edge.edge) == edge);
                    self.add_border(face, edge, side.axes().1, seams);
                }
            }
        }
        entrances.iter().filter(|it| it.is_exit).for_each(|entrance| self.add_entrance(entrance));
        if !self.outward.is_empty() {
            self.outward.order_by_key(|&(turn, _)| turn);
            self.patch
                .exits
                .splice(first_exit..first_exit, self.outward.drain(..).rev().map(|(_, exit)| exit));
        }
        let mut corners = first_corner..self.patch.corners.len();
        if corners.len() <= WINDOW {
            self.patch.corners.copy_within(corners.clone(), index * WINDOW);
            self.patch.corners.truncate(first_corner);
            corners = index * WINDOW..index * WINDOW + corners.len();
        }
        let bounds = &self.tile.shape.polygon_bounds[index];
        self.patch.polygons.push(Record {
            corners: corners.start as u32..corners.end as u32,
            exits: first_exit as u32..self.patch.exits.len() as u32,
            surface: self.tile.surfaces[index],
            is_level: bounds.min.y == bounds.max.y,
            is_plain: data.details[index].vertex_count == 0,
            has_links: !entrances.is_empty(),
        });
    }

    /// Cuts a border edge into a portal for each seam, and walls between them.
    fn add_border(&mut self, face: &Face, edge: usize, along: usize, seams: &[Seam<'_>]) {
        let [start, end] = face.edge(edge).map(|vertex| self.welded[vertex]);
        let ascending = start[along] < end[along];
        let tolerance = self.patch.weld.tolerance;
        let beyond = |a: f32, b: f32| if ascending { a - b > tolerance } else { b - a > tolerance };
        let point_at = |place: f32| {
            let mut point = lerp(start, end, (place - start[along]) / (end[along] - start[along]));
            point[along] = place;
            point
        };
        let mut reached = Some(start);
        for step in 0..seams.len() {
            let seam = &seams[if ascending { step } else { seams.len() - 1 - step }];
            let [from, to] = if ascending { seam.span } else { [seam.span[1], seam.span[0]] };
            let Some(mut point) = reached else { break };
            if beyond(from, point[along]) {
                self.patch.corners.push(Corner { point, across: WALL });
                point = point_at(from);
            }
            let across = self.add_seam(face, edge, seam);
            self.patch.corners.push(Corner { point, across });
            reached = beyond(end[along], to).then(|| point_at(to));
        }
        self.patch.corners.extend(reached.map(|point| Corner { point, across: WALL }));
    }

    fn add_seam(&mut self, face: &Face, edge: usize, seam: &Seam<'_>) -> Target {
        let stored = face.edge(edge).map(|vertex| self.tile.data().vertices[vertex]);
        let steps =
            rounded_share(stored.map(|vertex| vertex[seam.side.axes().1]), seam.other_stored_span);
        let ends = match steps {
            [0, u8::MAX] => stored,
            _ => steps.map(|step| lerp(stored[0], stored[1], f32::from(step) * (1.0 / 255.0))),
        };

        let subject = Subject::Edge { edge: edge as u8, polygon: seam.other.index() as u16 };
        let turn = Turn::new(self.tile.coord(), seam.other_coord, subject);
        let midpoint = (ends[0] + ends[1]) * 0.5;
        let node = seam.other_patch.node(seam.other.index(), seam.side as u8);
        self.outward.push((turn, Exit { polygon: seam.other, midpoint, node }));
        let [start, end] = face.edge(edge).map(|vertex| self.welded[vertex][seam.side.axes().1]);
        let is_rounded = seam.span != [start.min(end), start.max(end)];
        self.patch.portals.push(Portal { polygon: seam.other, ends, is_rounded });
        (self.tile.polygon_count() + self.patch.portals.len() - 1) as Target
    }

    fn add_entrance(&mut self, entrance: &Entrance) {
        let coord = self.tile.coord();
        let turn = Turn::new(
            coord,
            entrance.owner,
            if entrance.is_start { Subject::LinkStart } else { Subject::LinkEnd },
        );
        let node = NodeId::new(entrance.link_node, quarter(coord, entrance.owner));
        self.outward
            .push((turn, Exit { polygon: entrance.link, midpoint: entrance.at.point, node }));
    }
}

/// The part of the edge from `start` to `end` that `other` covers, in Detour's 255 steps.
fn rounded_share([start, end]: [f32; 2], other: [f32; 2]) -> [u8; 2] {
    let overlap = [other[0].max(start.min(end)), other[1].min(start.max(end))];
    // Adding a half in `f64` is exact, so this is `round` without the library call.
    let [a, b] =
        overlap.map(|place| (f64::from((place - start) / (end - start) * 255.0) + 0.5) as u8);
    [a.min(b), a.max(b)]
}
