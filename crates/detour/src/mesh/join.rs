//! Builds the patch of a tile or a link from what lies around it.

use glam::{Vec3, Vec3Swizzles};

use super::NavMesh;
use super::grid::TileGrid;
use super::patch::{Corner, Entrance, Home, Patch, Portal, Record, Source, Target, WALL, WINDOW};
use super::seam::Seam;
use crate::collections::sorted_set;
use crate::connectivity::Edge;
use crate::geometry::{flat, lerp, side};
use crate::tile::data::{EdgeRecord, vertices_of};
use crate::{Link, Location, Neighbor, Tile, TileCoord};

const SPARE: Corner = Corner { point: Vec3::ZERO, across: WALL };

impl NavMesh {
    pub(super) fn join_tile(&self, home: &Home, tile: &Tile, entrances: Vec<Entrance>) -> Patch {
        let seams = self.seams(tile.coord());
        let mut joiner = Joiner::new(&self.grid, tile, home, seams.len());
        joiner.share_ends(&seams);
        let mut seams_left = &seams[..];
        let mut entrances_left = &entrances[..];
        for polygon in 0..tile.polygon_count() {
            let seams =
                split_run(&mut seams_left, |seam| usize::from(seam.edge.polygon) == polygon);
            let entrances =
                split_run(&mut entrances_left, |entrance| entrance.at.polygon.index() == polygon);
            joiner.add_polygon(polygon, seams, !entrances.is_empty());
        }
        joiner.patch.corners.extend([SPARE; WINDOW]);
        Patch { bridges: bridges(&joiner.patch, tile.coord(), &seams), entrances, ..joiner.patch }
    }

    /// A link is a polygon with two corners.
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
            let [from, to] = [start, end].map(|it| it.patch.component(it.id.index()));
            let both_ways = link.both_ways();
            patch.bridges.extend(from.zip(to).map(|(from, to)| Edge { from, to, both_ways }));
        }
        patch.polygons.push(Record {
            corners: 0..2,
            surface: link.surface(),
            is_level: false,
            is_gentle: false,
            is_plain: true,
            is_bent: false,
            has_links: false,
            is_dead_end: false,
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

#[inline]
fn is_bent(corners: &[Corner]) -> bool {
    let [mut before, mut at] =
        [2, 1].map(|back| flat(corners[corners.len().saturating_sub(back)].point));
    corners.iter().fold(false, |is_bent, corner| {
        let turn = side(before, at, flat(corner.point));
        (before, at) = (at, flat(corner.point));
        is_bent | (turn < 0.0)
    })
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
}

impl<'a> Joiner<'a> {
    fn new(grid: &TileGrid, tile: &'a Tile, home: &Home, seams: usize) -> Self {
        let weld = grid.weld(tile);
        let mut patch = Patch::pending(home.clone(), Source::Tile(tile.clone()));
        patch.weld = weld;
        patch.tolerance = grid.tolerance_in(tile);
        patch.polygons.reserve_exact(tile.polygon_count());
        patch.corners.reserve_exact((tile.polygon_count() + 2) * WINDOW + seams);
        patch.corners.resize(tile.polygon_count() * WINDOW, SPARE);
        patch.portals.reserve_exact(seams);
        let welded = tile.data().vertices.iter().map(|&vertex| weld.apply(vertex)).collect();
        Self { tile, welded, patch }
    }

    /// Where two tiles have all but the same vertex on their border, gives both the same one.
    fn share_ends(&mut self, seams: &[Seam<'_>]) {
        let (data, climb) = (self.tile.data(), self.tile.agent_size().climb());
        let tolerance = self.patch.weld.tolerance;
        for own in seams {
            let outline = data.edges_of(own.edge.polygon.into());
            let EdgeRecord { vertex, across: Neighbor::Tile(side) } =
                outline[usize::from(own.edge.edge)]
            else {
                continue;
            };
            let (across, along) = side.axes();
            let border = self.welded[usize::from(vertex)][across];
            // Welding may have put a further corner on the border. A tiny wall there would stop a slide.
            for vertex in outline.iter().map(|edge| usize::from(edge.vertex)) {
                let at = self.welded[vertex];
                let offset = |end: &f32| (data.vertices[vertex][along] - end).abs();
                let is_near = own.span.iter().any(|end| offset(end) <= tolerance);
                if !is_near
                    || own.span.contains(&at[along])
                    || (at[across] - border).abs() > tolerance
                {
                    continue;
                }
                // Beside a tiny polygon, the end of another seam may be nearer still.
                let is_here = |it: &&Seam<'_>| {
                    data.edges_of(it.edge.polygon.into())[usize::from(it.edge.edge)].across
                        == Neighbor::Tile(side)
                };
                let ends = seams.iter().filter(is_here).flat_map(|it| it.span);
                let end = ends.min_by(|a, b| offset(a).total_cmp(&offset(b))).unwrap_or(at[along]);
                // Two polygons may each have a vertex of their own there.
                let is_same = |it: &&mut Vec3| it.xz() == at.xz() && (it.y - at.y).abs() <= climb;
                self.welded.iter_mut().filter(is_same).for_each(|it| it[along] = end);
            }
        }
    }

    fn add_polygon(&mut self, index: usize, mut seams: &[Seam<'_>], has_links: bool) {
        let data = self.tile.data();
        let outline = data.edges_of(index);
        let first_corner = self.patch.corners.len();
        for (edge, record) in outline.iter().enumerate() {
            let point = self.welded[usize::from(record.vertex)];
            match record.across {
                Neighbor::Wall => self.patch.corners.push(Corner { point, across: WALL }),
                Neighbor::Polygon(other) => {
                    self.patch.corners.push(Corner { point, across: other.into() });
                }
                Neighbor::Tile(side) => {
                    let seams = split_run(&mut seams, |seam| usize::from(seam.edge.edge) == edge);
                    let ends = vertices_of(outline, edge).map(|vertex| self.welded[vertex]);
                    self.add_border(ends, side.axes().1, seams);
                }
            }
        }
        let open = self.patch.corners[first_corner..].iter().filter(|it| it.across != WALL).count();
        let is_bent = is_bent(&self.patch.corners[first_corner..]);
        let mut corners = first_corner..self.patch.corners.len();
        if corners.len() <= WINDOW {
            self.patch.corners.copy_within(corners.clone(), index * WINDOW);
            self.patch.corners.truncate(first_corner);
            corners = index * WINDOW..index * WINDOW + corners.len();
        }
        let bounds = &self.tile.shape.polygon_bounds[index];
        self.patch.polygons.push(Record {
            corners: corners.start as u32..corners.end as u32,
            surface: self.tile.surfaces[index],
            is_level: bounds.min.y == bounds.max.y,
            is_gentle: self.tile.shape.slopes[index].is_gentle,
            is_plain: data.details[index].vertex_count == 0,
            is_bent,
            has_links,
            is_dead_end: open == 1 && !has_links,
        });
    }

    /// Cuts a border edge into a portal for each seam, and walls between them.
    fn add_border(&mut self, [start, end]: [Vec3; 2], along: usize, seams: &[Seam<'_>]) {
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
            let across = (self.tile.polygon_count() + self.patch.portals.len()) as Target;
            let edges = [seam.edge.edge, seam.other_edge];
            self.patch.portals.push(Portal { polygon: seam.other, edges });
            self.patch.corners.push(Corner { point, across });
            reached = beyond(end[along], to).then(|| point_at(to));
        }
        self.patch.corners.extend(reached.map(|point| Corner { point, across: WALL }));
    }
}
