//! Runs the stages one by one, with a step of its own in between: low ground becomes water.
//!
//! `cargo run -p walkable-recast --example custom_step`

use walkable_recast::{Error, Heightfield, Layout, Settings, Triangles, UNWALKABLE};

const WATER: u8 = 1;
const SEA_LEVEL: f32 = 1.0;

fn main() -> Result<(), Error> {
    let beach = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [30.0, 3.0, 20.0], [30.0, 3.0, 0.0]];
    let triangles = Triangles::new(&beach, &[[0, 1, 2], [0, 2, 3]])?;
    let settings = Settings::default();
    let grid = Layout::new(triangles.bounds(), &settings)?.grid([0, 0])?;

    let mut solid = Heightfield::rasterize(&triangles.mark_slopes(settings.agent_slope()), &grid);
    solid.filter();
    let mut open = solid.compact()?;
    open.erode();

    let sea_floor = (SEA_LEVEL - grid.bounds()[0][1]) / settings.cell_height();
    open.set_areas(|span| {
        if span.area != UNWALKABLE && (span.floor as f32) < sea_floor { WATER } else { span.area }
    })?;

    let tile = open.mesh()?;
    let polygons = tile.poly_mesh().polygons();
    println!(
        "{} polygons, {} of them water",
        polygons.len(),
        polygons.filter(|polygon| polygon.area() == WATER).count()
    );
    Ok(())
}
