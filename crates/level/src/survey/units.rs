//! Finds the units in which a level's lengths look most like those of a place for people.

use super::Units;
use super::columns::Columns;
use crate::Level;
use crate::geometry::{self, Vector};

/// Each candidate, with how common it is.
const CANDIDATES: [(Units, f64); 3] =
    [(Units::Meters, 0.65), (Units::Centimeters, 0.3), (Units::Millimeters, 0.05)];
/// The share of the likelihood that the best candidate needs.
const CONFIDENCE: f64 = 0.75;
/// Below this many meters across there is no room to walk, in any of the units.
const SMALLEST_LEVEL: f64 = 2.0;
const TRIANGLES_SAMPLED: usize = 512;

/// A length that levels usually have, in meters, and the factor by which it commonly differs.
struct Usual {
    meters: f64,
    factor: f64,
}

const LEVEL_SIZE: Usual = Usual { meters: 80.0, factor: 5.6 };
const EDGE_LENGTH: Usual = Usual { meters: 2.0, factor: 6.0 };
const WALL_HEIGHT: Usual = Usual { meters: 1.8, factor: 4.5 };
const STOREY_HEIGHT: Usual = Usual { meters: 2.5, factor: 4.0 };

impl Usual {
    /// Log-normal, with a floor so that one odd measure, such as the size of a sky box, cannot decide.
    fn likelihood(&self, meters: f64) -> f64 {
        let deviations = (meters / self.meters).ln() / self.factor.ln();
        (-0.5 * deviations * deviations).exp().max(0.01)
    }
}

pub(super) fn guess(level: &Level, up: usize, size: Vector, columns: &Columns) -> Units {
    // A tower's height gives no room to walk.
    let across = size[(up + 1) % 3].max(size[(up + 2) % 3]);
    let size = size[geometry::main_axis(size)];
    let triangles = || super::sample(level, TRIANGLES_SAMPLED, 1);
    // An edge that spans much of the level only repeats its size.
    let edges = triangles().map(geometry::longest_edge).filter(|&edge| edge < size / 4.0);
    let measures = [
        (LEVEL_SIZE, Some(size)),
        (EDGE_LENGTH, median(edges)),
        (WALL_HEIGHT, median(triangles().filter_map(|triangle| wall_height(triangle, up)))),
        (STOREY_HEIGHT, median(columns.storeys())),
    ];
    let likelihoods = CANDIDATES.map(|(units, prior)| {
        let per_meter = units.per_meter().map_or(1.0, f64::from);
        let fits = measures
            .iter()
            .filter_map(|(usual, length)| Some(usual.likelihood((*length)? / per_meter)));
        let has_room = across / per_meter >= SMALLEST_LEVEL;
        (units, if has_room { prior * fits.product::<f64>() } else { 0.0 })
    });
    let total: f64 = likelihoods.iter().map(|&(_, likelihood)| likelihood).sum();
    likelihoods
        .iter()
        .find(|&&(_, likelihood)| likelihood > CONFIDENCE * total)
        .map_or(Units::Unknown, |best| best.0)
}

fn wall_height(triangle: [Vector; 3], up: usize) -> Option<f64> {
    let normal = geometry::normal(triangle);
    let [a, b, c] = triangle.map(|corner| corner[up]);
    (normal[up].abs() < 0.2 * geometry::length(normal)).then(|| a.max(b).max(c) - a.min(b).min(c))
}

/// The median of the lengths above 0, if there are enough of them to trust.
fn median(lengths: impl Iterator<Item = f64>) -> Option<f64> {
    let mut lengths: Vec<f64> = lengths.filter(|&length| length > 0.0).collect();
    let middle = lengths.len() / 2;
    (middle >= 4).then(|| *lengths.select_nth_unstable_by(middle, f64::total_cmp).1)
}
