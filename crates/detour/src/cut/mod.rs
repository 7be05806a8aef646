//! Cuts shapes out of a tile's polygons, or marks the ground under them.
//!
//! Polygons may lie over each other, and a drawing in the plane cannot. So they are cut in
//! [plates](plate): neighbors that lie near one plane.
//!
//! 1. Each [`stamp`] becomes a [`figure`] in the tile's integer [`scale`].
//! 2. The [`cutter`] overlays a plate's outline with the figures, and makes convex pieces of what is left.
//! 3. [`assemble`] makes a tile of those and the polygons that stay. It has to [`join`] them, and give them their [`heights`].
//!
//! A tile for a [`wider`] agent is cut the same way, with the navmesh's own walls as the shapes.

mod assemble;
mod cutter;
mod figure;
mod heights;
mod join;
mod plate;
mod scale;
mod stamp;
mod wider;

use cutter::Cutter;
use figure::Figure;
use scale::Scale;
pub use stamp::{Effect, Footprint, Stamp};

use crate::{Result, Tile};

impl Tile {
    /// The tile with each stamp applied in turn, unless no ground is left. Only the polygons that a
    /// stamp changes are cut, and the tiles beside it need not be.
    ///
    /// ```
    /// use walkable_detour::{AgentSize, Effect, Footprint, NavMesh, Neighbor, Stamp, TileBuilder};
    ///
    /// let mut builder = TileBuilder::new([[0.0; 3], [10.0; 3]], 0.5, 0.2, AgentSize::new(0.6, 2.0, 0.9))
    ///     .with_vertices([[0, 0, 0], [0, 0, 20], [20, 0, 20], [20, 0, 0]]);
    /// builder.push_polygon((0..4).map(|vertex| (vertex, Neighbor::Wall)), 0, 1)?;
    ///
    /// let fence = Footprint::outline([[5.0, -1.0], [5.1, -1.0], [5.1, 11.0], [5.0, 11.0]])?;
    /// let stamp = Stamp::new(fence, [-2.0, 1.0], Effect::Remove).with_margin(0.6);
    /// let halves = builder.build()?.cut(&[stamp])?.expect("ground is left");
    /// assert_eq!(NavMesh::from(halves).island_count(), 2);
    /// # Ok::<(), walkable_detour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number in a stamp is out of range, or the tile would have too many polygons.
    pub fn cut(&self, stamps: &[Stamp]) -> Result<Option<Self>> {
        stamps.iter().try_for_each(Stamp::check)?;
        let scale = Scale::new(self, stamps.iter().map(|it| it.margin).fold(0.0, f32::max));
        let figures = Vec::from_iter(stamps.iter().filter_map(|it| Figure::new(it, self, scale)));
        let mut is_touched = vec![false; self.polygon_count()];
        for figure in &figures {
            self.shape.cells.for_each_in(&figure.bounds, &self.shape.polygon_bounds, |polygon| {
                let surface = self.surfaces[polygon];
                is_touched[polygon] = is_touched[polygon]
                    || (figure.effect.applied_to(surface) != Some(surface)
                        && figure.meets(&self.data().ring(polygon), scale));
            });
        }
        let mut cutter = Cutter::new(self, self.data(), scale);
        for polygon in cutter.largest_first((0..is_touched.len()).filter(|&it| is_touched[it])) {
            if let Some(plate) = cutter.take_plate(polygon, |other| is_touched[other]) {
                cutter.cut(&plate, None, &figures);
            }
        }
        cutter.finish()
    }
}
