//! Where a layer's area changes: between materials, and at the outlines of volumes.
//!
//! The lines need not be closed or tidy. They only divide the layer, and each part is then asked
//! for its area at one place.

use glam::{DVec2, IVec2};
use walkable_cut::{Edge, Point, offset, winding};

use super::block::Survey;
use super::face::{Face, Segment, meeting};
use super::lattice::{Body, Lattice, WAYS, square_of, turned};
use super::sheet::Sheet;
use crate::recast::{Grid, UNWALKABLE, Volume, WALKABLE};

/// How far a cylinder's sides may be from its circle, in cells.
const ROUNDNESS: f32 = 0.08;

/// The area of a doorway. It reaches a radius beyond its volume, so that a body stops short of a shut door.
pub const DOOR: u8 = 3;

/// A volume.
struct Mark {
    outline: Vec<Point>,
    /// For a door, the lines a radius to each side of that.
    margins: Vec<Vec<Point>>,
    /// Of the points of the lattice around it.
    bounds: [IVec2; 2],
    /// Of the floors that it bears on.
    heights: [f64; 2],
    area: u8,
}

impl Mark {
    fn new(volume: &Volume, grid: &Grid, lattice: &Lattice, body: &Body) -> Self {
        let corners = volume.outline(grid, ROUNDNESS * grid.settings().cell_size());
        let outline = Vec::from_iter(corners.into_iter().map(|it| lattice.point_of_level(it)));
        let mut places = Vec::from_iter(outline.iter().map(|point| point.place()));
        let mut margin = || {
            places.reverse();
            Vec::from_iter(
                offset(&places, true, body.radius * lattice.units_in_cell())
                    .into_iter()
                    .map(Point::round),
            )
        };
        let margins = if volume.area() == DOOR { vec![margin(), margin()] } else { Vec::new() };
        let all = outline.iter().chain(margins.iter().flatten());
        let squares = all.map(|point| square_of(lattice.to_cells(point.place())));
        let bounds = squares
            .fold([IVec2::MAX, IVec2::MIN], |[low, high], it| [low.min(it), high.max(it + 1)]);
        let [bottom, top] = volume.bounds().map(|corner| lattice.in_cells(corner[1]));
        // A volume is often placed on RecastDemo's navmesh, which floats.
        let below = lattice.in_cells(grid.settings().cell_height());
        Self {
            outline,
            margins,
            bounds,
            heights: [bottom - below, top + 4.0 * body.slack],
            area: volume.area(),
        }
    }

    fn reaches(&self, height: f64) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&height)
    }

    fn covers(&self, units: DVec2) -> bool {
        winding(&self.outline, units) % 2 != 0
            || self.margins.iter().map(|margin| winding(margin, units)).sum::<i32>() < 0
    }
}

/// Where a link is crossed by a line, with that line if it is known.
type Crossing = (DVec2, Option<Segment>);

pub(super) struct Areas {
    /// Each wins over those before it.
    marks: Vec<Mark>,
    has_materials: bool,
}

impl Areas {
    pub(super) fn new(survey: Survey<'_>, grid: &Grid, volumes: &[Volume]) -> Self {
        let Survey { body, squares, surface } = survey;
        let marks = volumes.iter().map(|it| Mark::new(it, grid, &squares.lattice, body)).collect();
        Self { marks, has_materials: surface.nodes.iter().any(|node| node.area != WALKABLE) }
    }

    pub(super) fn divide(&self, sheet: &Sheet<'_>, edges: &mut Vec<Edge>) {
        let nodes = &sheet.surface.nodes;
        if self.has_materials {
            let differ = |a: usize, b: usize| nodes[a].area != nodes[b].area;
            march(sheet, sheet.all_nodes(), differ, |link| material_ends(sheet, link), edges);
        }
        for mark in &self.marks {
            let [first, last] =
                [mark.bounds[0].max(sheet.bounds[0]), mark.bounds[1].min(sheet.bounds[1])];
            let points =
                (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
            let under = points.filter_map(|at| sheet.node_at(at));
            let is_reached = |node: usize| mark.reaches(nodes[node].height());
            if !under.clone().any(is_reached) {
                continue;
            }
            for outline in mark.margins.iter().chain([&mark.outline]) {
                edges.extend(Edge::around(outline, 0));
            }
            // Its top or its bottom may cut through a slope.
            let crossing = |link: [usize; 2]| {
                let is_same = |place| {
                    mark.reaches(floor_between(sheet, link, place).0) == is_reached(link[0])
                };
                (bisect(sheet, link, is_same)[0], None)
            };
            march(sheet, under, |a, b| is_reached(a) != is_reached(b), crossing, edges);
        }
    }

    /// The area at a place, which is given in units.
    pub(super) fn at(&self, sheet: &Sheet<'_>, units: DVec2) -> u8 {
        if self.marks.is_empty() && !self.has_materials {
            return WALKABLE;
        }
        let place = sheet.lattice().to_cells(units);
        let Some(node) = sheet.around(place).next() else { return WALKABLE };
        let (height, face) = sheet.floor_near(node, place);
        // A strip that is too thin to have a node has no lines either.
        let has_a_node =
            |&area: &u8| sheet.around(place).any(|it| sheet.surface.nodes[it].area == area);
        let mut area =
            face.map(|face| face.area).filter(has_a_node).unwrap_or(sheet.surface.nodes[node].area);
        for mark in &self.marks {
            let is_near = place.cmpge(mark.bounds[0].into()).all()
                && place.cmple(mark.bounds[1].into()).all();
            if area != UNWALKABLE && is_near && mark.reaches(height) && mark.covers(units) {
                area = mark.area;
            }
        }
        area
    }
}

fn floor_between<'a>(sheet: &Sheet<'a>, link: [usize; 2], place: DVec2) -> (f64, Option<&'a Face>) {
    let distance = |node: usize| place.distance_squared(sheet.surface.nodes[node].at().into());
    sheet.floor_near(if distance(link[0]) <= distance(link[1]) { link[0] } else { link[1] }, place)
}

/// Two close places on a link, of which only the first is like its start.
fn bisect(sheet: &Sheet<'_>, link: [usize; 2], is_same: impl Fn(DVec2) -> bool) -> [DVec2; 2] {
    let mut ends = link.map(|node| DVec2::from(sheet.surface.nodes[node].at()));
    for _ in 0..10 {
        let middle = ends[0].midpoint(ends[1]);
        ends[usize::from(!is_same(middle))] = middle;
    }
    ends
}

fn material_ends(sheet: &Sheet<'_>, link: [usize; 2]) -> Crossing {
    let area = sheet.surface.nodes[link[0]].area;
    let face_at = |place| floor_between(sheet, link, place).1;
    let ends = bisect(sheet, link, |place| face_at(place).is_some_and(|face| face.area == area));
    let sides =
        ends.into_iter().filter_map(face_at).flat_map(|face| (0..3).map(|it| face.side(it)));
    let parts_them = |&[from, to]: &Segment| {
        ends.iter().map(|end| (to - from).perp_dot(*end - from)).product::<f64>() <= 0.0
    };
    (ends[0].midpoint(ends[1]), sides.into_iter().find(parts_them))
}

/// Adds the lines between linked nodes that differ, square by square.
fn march(
    sheet: &Sheet<'_>,
    nodes: impl Iterator<Item = usize>,
    differ: impl Fn(usize, usize) -> bool,
    crossing: impl Fn([usize; 2]) -> Crossing,
    edges: &mut Vec<Edge>,
) {
    let surface = sheet.surface;
    let crossing = |[a, b]: [usize; 2]| crossing([a.min(b), a.max(b)]);
    for (node, way) in nodes.flat_map(|node| (0..4).map(move |way| (node, way))) {
        let Some(other) = surface.neighbor(node, way).filter(|&it| differ(node, it)) else {
            continue;
        };
        let (start, front) = crossing([node, other]);
        // The square is on the link's left. Where it has no other crossing, the line runs into a wall.
        let mut last = other;
        let mut onward = (1..4).map_while(|turns| {
            let next = surface.neighbor(last, turned(way, turns))?;
            Some([std::mem::replace(&mut last, next), next])
        });
        let inward = DVec2::from(WAYS[turned(way, 1)]);
        let (corner, end) = match onward.find(|&[a, b]| differ(a, b)).map(crossing) {
            Some((end, other_front)) => {
                let corner = front.zip(other_front).and_then(|(a, b)| meeting(a, b));
                (corner.filter(|it| it.distance(start.midpoint(end)) < 1.5), end)
            }
            None => {
                let along = front.map_or(inward, |[from, to]| (to - from).normalize_or(inward));
                (None, start + along * 1.5_f64.copysign(along.dot(inward)))
            }
        };
        let line = [start, corner.unwrap_or(start), end].map(|it| sheet.lattice().point(it));
        edges.extend(Edge::along(&line, 0));
    }
}
