//! Cuts a level's triangles into convex pieces that each have one area and lie in one tile.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::flaws::{Flaw, Flaws};
use super::overlaps::{Floor, Overlaps};
use super::{Origin, Precision, upward_area, upward_width};
use crate::level::{self, Level};
use crate::places::{Bounds, Place, bounds_of, overlap};
use crate::recast::{Layout, UNWALKABLE, WALKABLE};

/// The lines between tiles. Axis 0 is x, and axis 1 is z.
pub(super) struct Borders {
    bounds: Bounds,
    tile_size: [f32; 2],
    counts: [u32; 2],
}

impl Borders {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            bounds: layout.bounds(),
            tile_size: layout.tile_size(),
            counts: layout.tile_counts(),
        }
    }

    /// Where a strip of tiles starts, with the bits that the navmesh's grid gives it.
    fn line(&self, axis: usize, strip: i32) -> f32 {
        self.bounds[0][2 * axis] + strip as f32 * self.tile_size[axis]
    }

    pub(super) fn square(&self, place: Place) -> [[f32; 2]; 2] {
        [0, 1].map(|step| [self.line(0, place.x() + step), self.line(1, place.z() + step)])
    }

    /// In tiles from the first line.
    fn scaled(&self, axis: usize, at: f64) -> f64 {
        (at - f64::from(self.line(axis, 0))) / f64::from(self.tile_size[axis])
    }

    /// Moves a point onto any line that is within `reach`.
    pub(super) fn snap(&self, mut point: DVec3, reach: f64) -> DVec3 {
        for axis in 0..2 {
            let at = &mut point[2 * axis];
            let line = f64::from(self.line(axis, self.scaled(axis, *at).round() as i32));
            *at = if (*at - line).abs() <= reach { line } else { *at };
        }
        point
    }

    /// The parts of a piece in each strip of tiles. What is outside the bounds is dropped.
    fn strips(&self, axis: usize, piece: &[DVec3]) -> Vec<(i32, Vec<DVec3>)> {
        let beyond = |line: f32| move |point: DVec3| point[2 * axis] - f64::from(line);
        let [_, inside] = split(piece, beyond(self.bounds[0][2 * axis]));
        let [mut rest, _] = split(&inside, beyond(self.bounds[1][2 * axis]));
        let last = self.counts[axis] as i32 - 1;
        let lowest = rest.iter().map(|point| point[2 * axis]).fold(f64::MAX, f64::min);
        // One earlier, in case rounding has the line just past it.
        let first = (self.scaled(axis, lowest) as i32 - 1).min(last).max(0);
        let mut strips = Vec::new();
        for strip in first..=last {
            // The last strip takes the fraction of a cell by which a level may overhang it.
            let end = if strip == last { f32::MAX } else { self.line(axis, strip + 1) };
            let [before, after] = split(&rest, beyond(end));
            if !before.is_empty() {
                strips.push((strip, before));
            }
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
        strips
    }
}

/// The parts of a convex piece where `side` is negative, and where it is positive.
pub(super) fn split(piece: &[DVec3], side: impl Fn(DVec3) -> f64) -> [Vec<DVec3>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for (&from, &to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
        let [here, there] = [side(from), side(to)];
        let crossing = (here * there < 0.0).then(|| from.lerp(to, here / (here - there)));
        for (part, holds_it) in parts.iter_mut().zip([here <= 0.0, here >= 0.0]) {
            if holds_it {
                part.push(from);
            }
            part.extend(crossing);
        }
    }
    parts.map(|part| if part.len() < 3 { Vec::new() } else { part })
}

fn box_of(piece: &[DVec3]) -> Bounds {
    bounds_of(piece.iter().map(|point| point.as_vec3().into()))
}

fn center_of(piece: &[DVec3]) -> DVec3 {
    piece.iter().sum::<DVec3>() / piece.len() as f64
}

/// A volume, ready to cut with.
struct Prism {
    edges: Vec<[DVec3; 2]>,
    bounds: Bounds,
    area: u8,
}

impl Prism {
    fn new(volume: &level::Volume) -> Self {
        let outline: Vec<_> = volume.points().map(|point| Vec3::from(point).as_dvec3()).collect();
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let mut bounds = box_of(&outline);
        [bounds[0][1], bounds[1][1]] = [volume.bottom(), volume.top()];
        Self { edges: edges.map(|(&from, &to)| [from, to]).collect(), bounds, area: volume.area() }
    }

    fn reaches(&self, bounds: Bounds) -> bool {
        let [low, high] = self.bounds;
        overlap(self.bounds, bounds, 0.0) && low[1] <= bounds[1][1] && high[1] >= bounds[0][1]
    }

    fn holds(&self, point: DVec3) -> bool {
        let crosses = |[from, to]: &&[DVec3; 2]| {
            (from.z > point.z) != (to.z > point.z)
                && point.x < from.x + (to.x - from.x) * (point.z - from.z) / (to.z - from.z)
        };
        self.reaches(box_of(&[point])) && self.edges.iter().filter(crosses).count() % 2 == 1
    }

    /// Cuts the pieces so that each is wholly in or out, and gives those inside the area.
    fn mark(&self, pieces: &mut Vec<(Vec<DVec3>, u8)>) {
        for &[from, to] in &self.edges {
            let along: DVec2 = (to - from).xz();
            let reach = box_of(&[from, to]);
            if along != DVec2::ZERO {
                let is_near = |piece: &[DVec3]| overlap(reach, box_of(piece), 0.0);
                divide(pieces, is_near, |point| along.perp_dot((point - from).xz()));
            }
        }
        for height in self.bounds.map(|corner| corner[1]) {
            let is_near = |piece: &[DVec3]| {
                let [low, high] = box_of(piece);
                low[1] < height && height < high[1] && self.reaches([low, high])
            };
            divide(pieces, is_near, |point| point.y - f64::from(height));
        }
        for (piece, area) in pieces.iter_mut() {
            *area = if self.holds(center_of(piece)) { self.area } else { *area };
        }
        pieces.retain(|&(_, area)| area != UNWALKABLE);
    }
}

fn divide(
    pieces: &mut Vec<(Vec<DVec3>, u8)>,
    is_near: impl Fn(&[DVec3]) -> bool,
    side: impl Fn(DVec3) -> f64 + Copy,
) {
    for (piece, area) in std::mem::take(pieces) {
        let parts = if is_near(&piece) { split(&piece, side) } else { [piece, Vec::new()] };
        pieces.extend(parts.into_iter().filter(|part| !part.is_empty()).map(|part| (part, area)));
    }
}

/// The triangles that can be ground, turned to face up.
fn floors_of(level: &Level, precision: Precision, flaws: &mut Flaws) -> Vec<Floor> {
    let mut floors = Vec::new();
    let corners_of =
        |it: &[u32; 3]| it.map(|corner| Vec3::from(level.vertices()[corner as usize]).as_dvec3());
    let faces_up =
        level.triangles().iter().map(|it| upward_area(corners_of(it))).sum::<f64>() >= 0.0;
    let faces = level.faces().zip(0..).flat_map(|(triangles, face)| triangles.map(move |_| face));
    for ((triangle, area), face) in level.triangles().iter().zip(level.triangle_areas()).zip(faces)
    {
        let corners @ [a, b, c] = corners_of(triangle);
        let area = area.unwrap_or(WALKABLE);
        let width = upward_width(corners);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let is_a_line = (b - a).cross(c - a).length() <= precision.weld * longest;
        if area == UNWALKABLE && width.abs() <= precision.weld {
            continue;
        } else if width.abs() <= precision.weld && !is_a_line {
            flaws.add(Flaw::Upright, center_of(&corners));
            continue;
        } else if (width > 0.0) != faces_up && area != UNWALKABLE {
            // Rounding decides which way three corners in a line turn.
            if is_a_line {
                continue;
            }
            flaws.add(Flaw::Winding, center_of(&corners));
        }
        floors.push(Floor { corners: if width > 0.0 { [a, b, c] } else { [a, c, b] }, area, face });
    }
    floors
}

/// Calls `take` with each walkable piece, turned to face up.
pub(super) fn each_piece(
    level: &Level,
    borders: &Borders,
    precision: Precision,
    flaws: &mut Flaws,
    mut take: impl FnMut(&[DVec3], Origin),
) {
    let prisms: Vec<_> = level.volumes().map(Prism::new).collect();
    let floors = floors_of(level, precision, flaws);
    let overlaps = Overlaps::new(floors.clone(), precision);
    for floor @ &Floor { corners, area, face } in floors.iter().filter(|it| it.area != UNWALKABLE) {
        let mut pieces =
            Vec::from_iter(overlaps.left_of(floor).into_iter().map(|piece| (piece, area)));
        let bounds = box_of(&corners);
        prisms.iter().filter(|it| it.reaches(bounds)).for_each(|prism| prism.mark(&mut pieces));
        for (piece, area) in pieces {
            let [low, high] = box_of(&piece);
            if high[1] < borders.bounds[0][1] || low[1] > borders.bounds[1][1] {
                continue;
            }
            for (x, strip) in borders.strips(0, &piece) {
                for (z, piece) in borders.strips(1, &strip) {
                    take(&piece, Origin { face, area, place: Place::new(x, z) });
                }
            }
        }
    }
}
