//! The stages of the exact bake.

use glam::Vec3;
use walkable_bake::{Exact, Sample, Sketch};

use super::Drawing;
use super::blocks::Look;
use super::palette::{self, Color};
use super::stages::{BANDS, Stage};
use crate::{Bake, Result, parallel};

impl Drawing {
    pub(super) fn exact_stage(
        &mut self,
        bake: &Bake<'_>,
        agent: usize,
        stage: Stage,
    ) -> Result<()> {
        let (exact, input) = (Exact(bake.plan().layouts), bake.input()?);
        let [low, high] = exact.0.bounds().unwrap_or_default().map(Vec3::from);
        let within = [self.bounds.low, self.bounds.high].map(|it| it.max(low).min(high).into());
        let places = exact.0.tiling.touched(within).intersection(exact.0.range()).places();
        let sketches =
            parallel::try_map(&Vec::from_iter(places), |&it| exact.sketches(&input, agent, it))?;
        let sketches = Vec::from_iter(sketches.into_iter().flatten());
        let distances = sketches.iter().flat_map(|sketch| &sketch.samples).map(|it| it.distance);
        let farthest = distances.max().unwrap_or(0).max(1) as f32;
        for (tile, sketch) in sketches.iter().enumerate() {
            // Every block numbers its layers from 0.
            let of_layer = |layer: usize| palette::numbered(layer + 3 * tile);
            match stage {
                Stage::Voxels => {
                    let color = self.key(palette::FLOOR);
                    self.samples(sketch, |_| color);
                }
                Stage::Distance => {
                    let [eroded, ..] =
                        [palette::DROPPED, palette::NEAR, palette::FAR].map(|it| self.key(it));
                    let radius = sketch.grid.settings().agent_radius_cells();
                    self.samples(sketch, |Sample { distance, .. }| {
                        let band = (distance as f32 / farthest * BANDS).round() / BANDS;
                        if distance < radius { eroded } else { palette::ramp(band) }
                    });
                }
                Stage::Regions => {
                    self.add_legend("a color for each layer", palette::numbered(0));
                    self.samples(sketch, |sample| of_layer(sample.layer));
                }
                Stage::Contours => {
                    let darker = |layer| palette::mix(of_layer(layer), [0; 3], 0.35);
                    self.add_legend("walls and drops, by layer", darker(0));
                    for &(ends, layer) in &sketch.walls {
                        let ends = ends.map(Vec3::from);
                        self.line(ends, darker(layer), 2.0);
                        self.line([ends[0]; 2], darker(layer), 5.0);
                    }
                }
            }
        }
        Ok(())
    }

    fn samples(
        &mut self,
        Sketch { grid, samples, .. }: &Sketch,
        color_of: impl Fn(Sample) -> Color,
    ) {
        let look = |&sample: &Sample| {
            let floor = ((sample.height - grid.bounds()[0][1]) / grid.settings().cell_height()
                + 1.1) as u32;
            (sample.cell, Look { bottom: floor, top: floor, color: color_of(sample) })
        };
        self.cells(grid, samples.iter().map(look));
    }
}
