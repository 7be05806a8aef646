//! Measures a level, to guess how it was exported.

mod columns;
mod surface;
mod units;

use crate::{Level, geometry};
use columns::Columns;
use surface::Facing;

/// A standing agent needs about this much room overhead, in meters.
const HEADROOM: f64 = 1.5;
/// Floors count as upside down when turning them over gives this many times the room to stand.
const FLIPPED_RATIO: usize = 3;

/// One of the six directions along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards +X.
    PositiveX,
    /// Towards -X.
    NegativeX,
    /// Towards +Y: up, to Recast.
    PositiveY,
    /// Towards -Y.
    NegativeY,
    /// Towards +Z.
    PositiveZ,
    /// Towards -Z.
    NegativeZ,
}

/// The axis that points to the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in Recast, glTF, Unity and Unreal's OBJ exports.
    Y,
    /// As in Blender and most CAD programs.
    Z,
}

/// What a length of 1 stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Units {
    /// A meter.
    Meters,
    /// A centimetre.
    Centimeters,
    /// A millimetre.
    Millimeters,
    /// The level fits several units, or none.
    Unknown,
}

impl Units {
    /// How many of these make a meter, if that is known.
    pub fn per_meter(self) -> Option<f32> {
        match self {
            Self::Meters => Some(1.0),
            Self::Centimeters => Some(100.0),
            Self::Millimeters => Some(1000.0),
            Self::Unknown => None,
        }
    }
}

/// Measurements of a level, and guesses from them. The guesses are for advice: shape alone cannot be certain.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    facing: [f32; 6],
    size: [f32; 3],
    up_axis: UpAxis,
    floors_flipped: bool,
    units: Units,
}

impl Survey {
    /// The share of the surface, 0 to 1, that faces nearer this direction than any other.
    /// The six add up to 1, unless the level has no surface at all.
    pub fn facing(&self, direction: Direction) -> f32 {
        self.facing[direction as usize]
    }

    /// The lengths of the bounds along X, Y and Z.
    pub fn size(&self) -> [f32; 3] {
        self.size
    }

    /// The likely up axis: Y, unless the level clearly lies on its side.
    pub fn up_axis(&self) -> UpAxis {
        self.up_axis
    }

    /// Whether the floors probably face down the [`up_axis`](Self::up_axis), being wound the wrong way.
    pub fn floors_flipped(&self) -> bool {
        self.floors_flipped
    }

    /// The likely units.
    pub fn units(&self) -> Units {
        self.units
    }
}

impl Level {
    /// Measures the level as it now is. Of a large level it takes a sample, always the same one.
    pub fn survey(&self) -> Survey {
        let [low, high] = self.bounds().map(geometry::widen);
        let size = geometry::subtract(high, low);
        let surface = Facing::measure(self);
        let (up_axis, up) = if surface.is_z_up() { (UpAxis::Z, 2) } else { (UpAxis::Y, 1) };
        let columns = Columns::probe(self, up, surface.window());
        let units = units::guess(self, up, size, &columns);
        let [upright, overturned] =
            columns.floors(HEADROOM * f64::from(units.per_meter().unwrap_or(1.0)));
        Survey {
            facing: surface.facing_shares(),
            size: size.map(|length| length as f32),
            up_axis,
            floors_flipped: overturned > FLIPPED_RATIO * upright,
            units,
        }
    }
}

/// About `wanted` triangles from all over the level, in runs of `run` that follow each other in the file.
fn sample(level: &Level, wanted: usize, run: usize) -> impl Iterator<Item = [geometry::Vector; 3]> {
    // An odd step does not fall in with the period of quads and boxes.
    let step = level.triangles.len().div_ceil(wanted) | 1;
    let runs = level.triangles.chunks(run).step_by(step);
    runs.flatten().map(|&triangle| geometry::corners(&level.vertices, triangle))
}

/// Runs are long enough to hold whole solids, with their tops and their bottoms.
fn sample_solids(level: &Level) -> impl Iterator<Item = [geometry::Vector; 3]> {
    sample(level, 1 << 16, 240)
}
