//! The points at which a tile's floors are sampled, and the units that the bake works in.
//!
//! Lengths are in cells, with the lattice's points at whole numbers. Polygons are made in much
//! finer integers, which `f32` holds exactly, so that a convex one stays convex in the tile.

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use walkable_cut::Point;

use crate::places::Bounds;
use crate::recast::{Grid, Layout, Settings};

/// Where in its cell a point lies. Walls are often at round numbers, and these are not.
const PLACE_IN_CELL: DVec2 = DVec2::new(0.2937, 0.3119);
/// The least number of integer units in a cell.
const UNITS: f64 = 256.0;

/// The four ways along the lattice, each a turn to the left of the one before.
pub(super) const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
pub(super) const EAST: usize = 0;
pub(super) const NORTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const SOUTH: usize = 3;

/// The way that is a number of quarter turns to the left.
#[inline]
pub(super) fn turned(way: usize, turns: usize) -> usize {
    (way + turns) % 4
}

/// The lesser, in one instruction: `min` spends three more on what is not a number.
#[inline]
pub(super) fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater, likewise.
#[inline]
pub(super) fn most(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Stops far beyond any lattice, and spares the library call that `floor` is on baseline x86-64.
#[inline]
pub(super) fn floor(value: f64) -> i32 {
    /// Adding this rounds to a whole number, which is then in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let value = least(most(value, -1e9), 1e9);
    let nearest = value + ROUNDER;
    nearest.to_bits() as i32 - i32::from(nearest - ROUNDER > value)
}

/// The square that a place is in.
#[inline]
pub(super) fn square_of(place: DVec2) -> IVec2 {
    IVec2::new(floor(place.x), floor(place.y))
}

/// The lattice over one block of a tile, and a border around that.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// Its points along x and z. Each is the lowest corner of a square.
    pub(super) size: IVec2,
    cell: f64,
    /// Where its first point is in the level.
    first: DVec2,
    /// A power of two.
    unit: f64,
    /// Where [`Point`]s count from, which is a whole number of units.
    base: DVec2,
}

impl Lattice {
    /// Over a block of a tile's own cells, from the first to one beyond the last. All blocks of a
    /// layout get the same unit, and the same points where they overlap.
    pub(super) fn new(grid: &Grid, layout: &Layout, [first, end]: [IVec2; 2]) -> Self {
        let settings = grid.settings();
        let cell = f64::from(settings.cell_size());
        let border = settings.agent_radius_cells().cast_signed() + 3;
        let [origin, far] = layout.bounds().map(|corner| Vec3::from(corner).xz());
        let corner = Vec3::from(grid.bounds()[0]).xz().as_dvec2();
        let in_grid = first + grid.border().cast_signed() - border;
        let cells = ((corner - origin.as_dvec2()) / cell).round() + in_grid.as_dvec2();
        let farthest = origin.abs().max(far.abs()).max_element();
        let power_of_two = f64::from_bits((cell / UNITS).to_bits() >> 52 << 52);
        let unit = power_of_two.max(f64::from(farthest.next_up() - farthest));
        Self {
            size: end - first + 2 * border,
            cell,
            first: origin.as_dvec2() + (cells + PLACE_IN_CELL) * cell,
            unit,
            base: (corner / unit).floor() * unit,
        }
    }

    /// How many units from a tile's border a vertex has to be, for the navmesh not to weld it onto that.
    pub(super) fn weld_distance(&self) -> i32 {
        let farthest =
            self.first.abs().max_element() + f64::from(self.size.max_element()) * self.cell;
        let tolerance = 8.0 * f64::from(f32::EPSILON) * farthest + self.cell / 256.0;
        (tolerance.min(self.cell / 16.0) / self.unit + 1.5) as i32
    }

    pub(super) fn count(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// The number of a point and of its square, if the lattice has it.
    #[inline]
    pub(super) fn number(&self, at: IVec2) -> Option<usize> {
        at.as_uvec2()
            .cmplt(self.size.as_uvec2())
            .all()
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    pub(super) fn in_cells(&self, length: f32) -> f64 {
        f64::from(length) / self.cell
    }

    /// A point of the level, in cells.
    #[inline]
    pub(super) fn local(&self, point: [f32; 3]) -> DVec3 {
        (Vec3::from(point).as_dvec3() - DVec3::new(self.first.x, 0.0, self.first.y)) / self.cell
    }

    pub(super) fn units_in_cell(&self) -> f64 {
        self.cell / self.unit
    }

    #[inline]
    pub(super) fn to_units(self, place: DVec2) -> DVec2 {
        place * self.units_in_cell() + (self.first - self.base) / self.unit
    }

    #[inline]
    pub(super) fn to_cells(self, units: DVec2) -> DVec2 {
        (units - (self.first - self.base) / self.unit) / self.units_in_cell()
    }

    #[inline]
    pub(super) fn point(&self, place: DVec2) -> Point {
        Point::round(self.to_units(place))
    }

    /// The point nearest to a place of the level. Every tile takes the same one.
    pub(super) fn point_of_level(&self, place: [f32; 2]) -> Point {
        Point::round((DVec2::from(place.map(f64::from)) - self.base) / self.unit)
    }

    /// A point at a height in cells, in the level's coordinates.
    pub(super) fn in_level(&self, point: Point, height: f64) -> [f32; 3] {
        let place = self.base + point.place() * self.unit;
        [place.x as f32, (height * self.cell) as f32, place.y as f32]
    }
}

/// The agent, in cells.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
    /// What is lower than this is stepped on or over. It is the climb, unless that is above the head.
    pub(super) knee: f64,
    /// The most that a floor or a stair rises in a cell, beside its last step.
    pub(super) grade: f64,
    /// Heights that differ by less are the same.
    pub(super) slack: f64,
}

impl Body {
    pub(super) fn new(settings: &Settings, lattice: &Lattice, level: Bounds) -> Self {
        let unit = lattice.units_in_cell().recip();
        let highest = lattice.in_cells(level[0][1].abs().max(level[1][1].abs()));
        let height = lattice.in_cells(settings.agent_height());
        let slack = height.min(4.0) / 2000.0 + highest * 4.0 * f64::from(f32::EPSILON);
        // A step that is just the climb passes, and so does a ceiling that is just the height.
        let climb = lattice.in_cells(settings.agent_climb()).max(4.0 * slack) + slack;
        let height = (height - slack).max(8.0 * slack);
        Self {
            // The extra outweighs rounding. It also parts the two sides of a thin wall for a mere point.
            radius: (lattice.in_cells(settings.agent_radius()) + unit).max(4.0 * unit),
            height,
            climb,
            knee: climb.min(height - slack),
            grade: libm::tan(f64::from(settings.agent_slope().clamp(45.0, 80.0)).to_radians()),
            slack,
        }
    }
}
