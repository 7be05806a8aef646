//! What Unreal's `ExportNavigation` writes after the faces: areas, and the settings of its own bake.

use crate::error::{Error, Result};
use crate::geometry;
use crate::text::{self, Statement};
use crate::{Exporter, Level, RecordedPartition, RecordedSettings, Units, Volume};

pub(super) const CENTIMETERS_PER_METER: f32 = 100.0;

#[derive(Default)]
pub(super) struct Extras {
    settings: Vec<(String, Vec<f32>)>,
    areas: Vec<Area>,
}

/// An `AE` line, and the `Av` lines that follow it.
struct Area {
    line: usize,
    area: u8,
    count: usize,
    heights: [f32; 2],
    points: Vec<[f32; 3]>,
}

fn mend(problem: impl Into<String>) -> Error {
    Error::malformed(problem, "mend the line, or export the level again")
}

fn numbers<const N: usize>(statement: &Statement, what: &str) -> Result<[f32; N]> {
    let numbers: Result<Vec<_>> = statement.values().take(N).map(text::parse_number).collect();
    numbers?.try_into().map_err(|_| mend(format!("the line should hold {what}")))
}

impl Extras {
    pub(super) fn push_setting(&mut self, statement: &Statement) {
        let values = statement.values().map_while(|word| text::parse_number(word).ok());
        self.settings.push((text::to_text(statement.keyword), values.collect()));
    }

    pub(super) fn push_area(&mut self, statement: &Statement) -> Result<()> {
        let [area, count, bottom, top] = numbers(statement, "an area, a count and two heights")?;
        if !(0.0..64.0).contains(&area) {
            return Err(mend(format!("area {area} is not from 0 to 63")));
        }
        self.areas.push(Area {
            line: statement.line,
            area: area as u8,
            count: count as usize,
            heights: [bottom.min(top), bottom.max(top)],
            points: Vec::new(),
        });
        Ok(())
    }

    pub(super) fn push_area_point(&mut self, statement: &Statement) -> Result<()> {
        let area =
            self.areas.last_mut().ok_or_else(|| mend("an `Av` line has no `AE` before it"))?;
        area.points.push(numbers(statement, "a point")?);
        Ok(())
    }

    pub(super) fn add_to(self, level: &mut Level) -> Result<()> {
        if self.settings.is_empty() && self.areas.is_empty() {
            return Ok(());
        }
        level.exporter = Some(Exporter::UnrealNavigation);
        level.exported = self.recorded(level.bounds);
        let mut unit = 1.0;
        if let Some(note) = self.other_units(level) {
            unit = CENTIMETERS_PER_METER;
            level.notes.push(note);
        }
        level.meter = Some(CENTIMETERS_PER_METER / unit);
        if let Some(exported) = &mut level.exported {
            for length in exported.lengths_mut() {
                *length /= unit;
            }
            exported.bounds = self
                .bounds()
                .map_or(level.bounds, |it| it.map(|corner| corner.map(|at| at / unit)));
        }
        for Area { line, area, count, heights: [bottom, top], points } in self.areas {
            if points.len() != count {
                level.notes.push(format!(
                    "the area on line {line} has {} of its {count} points, and is left out; export the level again",
                    points.len()
                ));
            } else if count >= 3 {
                let points = points.iter().map(|point| point.map(|at| at / unit));
                level.add_volume(Volume::new(points, bottom / unit, top / unit, area))?;
            }
        }
        level.exporter_settings = self.settings;
        Ok(())
    }

    fn values(&self, key: &str) -> &[f32] {
        let found = self.settings.iter().rfind(|(name, _)| name.strip_prefix("rd_") == Some(key));
        found.map_or(&[], |(_, values)| values)
    }

    fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let corners: &[_; 2] = self.values("bbox").as_chunks().0.first_chunk()?;
        Some(geometry::bounds(*corners))
    }

    /// What has no line is as in RecastDemo.
    fn recorded(&self, bounds: [[f32; 3]; 2]) -> Option<RecordedSettings> {
        let value = |key| self.values(key).first().copied();
        let (cell_size, cell_height) = value("cs").zip(value("ch"))?;
        let in_cells = |key, cell: f32| value(key).map(|cells| (cells * cell).min(f32::MAX));
        Some(RecordedSettings {
            cell_size,
            cell_height,
            agent_height: value("agh").or(in_cells("wh", cell_height))?,
            agent_radius: value("agr").or(in_cells("wr", cell_size))?,
            // The plugin that writes `rd_wc` misprints `rd_amc`.
            agent_climb: in_cells("wc", cell_height).or(value("amc"))?,
            agent_slope: value("ams").unwrap_or(45.0),
            region_min: value("rmis").unwrap_or(8.0),
            region_merge: value("rmas").unwrap_or(20.0),
            edge_max_length: in_cells("mel", cell_size).unwrap_or(0.0),
            edge_max_error: value("mse").unwrap_or(1.3),
            verts_per_poly: value("mvpp").map_or(6, |count| count as u32),
            detail_distance: 6.0,
            detail_error: 1.0,
            partition: RecordedPartition::Watershed,
            bounds,
            tile_size: value("ts").map_or(0, |cells| cells as u32),
        })
    }

    /// A plugin's mode for meters divides the vertices, and nothing else.
    fn other_units(&self, level: &Level) -> Option<String> {
        /// The box may be larger than the geometry, but hardly by this much.
        const SUSPECT_RATIO: f32 = 15.0;
        /// An agent this tall is in centimeters.
        const TALL: f32 = 25.0;
        let across = |[low, high]: [[f32; 3]; 2]| (high[0] - low[0]).max(high[2] - low[2]);
        let height = level.exported.as_ref()?.agent_height;
        let geometry = across(level.bounds);
        let is_dwarfed = self.bounds().is_some_and(|it| across(it) > SUSPECT_RATIO * geometry);
        let is_in_meters =
            geometry < height || is_dwarfed && level.survey().units() == Units::Meters;
        (height >= TALL && is_in_meters).then(|| {
            format!(
                "its geometry, {geometry} across, is in meters, but its settings and areas are in \
                 centimeters, as for an agent of height {height}; they were divided by 100 to the \
                 same units, so scale the level by 100 for Unreal's coordinates"
            )
        })
    }
}
