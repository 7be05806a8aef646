//! Colored triangles and lines that show a level, the stages of its bake and its navmesh.
//!
//! Hand them to an engine's gizmos, or write them as an OBJ to lay over the level in an editor.
//!
//! ```
//! use walkable::debug::{Drawing, Layer};
//! use walkable::{Level, Settings};
//!
//! let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
//! let level = Level::from_triangles(corners, [[0, 1, 2], [0, 2, 3]])?;
//! let nav = walkable::bake(&level, &Settings::default())?;
//! let route = nav.path([2.0, 0.0, 2.0], [7.0, 0.0, 7.0])?;
//!
//! let mut drawing = Drawing::new(nav.settings());
//! drawing.add_layer(&nav, Layer::Polygons);
//! drawing.add_path(route.points(), [255, 214, 64]);
//! for line in drawing.lines() {
//!     println!("{:?} in {:?}", line.ends, line.color);
//! }
//! assert_eq!(drawing.triangles().len(), 2);
//! # Ok::<(), walkable::Error>(())
//! ```

mod blocks;
mod clip;
mod drawing;
mod islands;
mod layers;
mod level;
mod marks;
mod obj;
mod palette;
mod sketches;
mod stages;

pub use drawing::{Drawing, Line, Triangle};
pub use layers::Layer;
pub use stages::Stage;
