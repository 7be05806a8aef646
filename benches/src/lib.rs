//! Generates the large levels that the benchmarks, the comparison and the soak run on.
//!
//! Levels are in meters with Y up, and are the same on every run and every platform.

mod building;
mod landscape;
mod soup;

use landscape::Landscape;
pub use soup::Soup;

/// The names that [`generate`] knows.
pub const LEVELS: [&str; 4] = ["village", "city", "terrain", "world"];

/// Makes the level of that name, if it is one of [`LEVELS`].
///
/// | Name | Side | Holds |
/// | --- | --- | --- |
/// | `village` | 120 m | 9 buildings on hills: a quick mix of the others |
/// | `city` | 400 m | 144 buildings of up to 4 stories, with stairs, on nearly flat ground |
/// | `terrain` | 500 m | Steep hills sampled every meter, with trees and rocks |
/// | `world` | 2 km | Hills, 4 towns and 14,000 trees and rocks: 1.7 million triangles |
pub fn generate(name: &str) -> Option<Soup> {
    let landscape = match name {
        "village" => Landscape::new(1, 120.0, 80, 0.6).with_town([0.0; 2], 3).with_props(80),
        "city" => Landscape::new(2, 400.0, 200, 0.25).with_town([0.0; 2], 12).with_props(900),
        "terrain" => Landscape::new(3, 500.0, 500, 1.6).with_props(1500),
        "world" => [[-550.0, -620.0], [640.0, -410.0], [-330.0, 520.0], [560.0, 590.0]]
            .into_iter()
            .fold(Landscape::new(4, 2000.0, 800, 1.0), |land, center| land.with_town(center, 8))
            .with_props(14_000),
        _ => return None,
    };
    Some(landscape.finish())
}
