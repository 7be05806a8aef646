//! The range of each setting.

use super::{Settings, TileSize};
use crate::{Error, ErrorKind, Result};

impl Settings {
    /// Checks that every setting is in its range.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidSetting`], naming the first setting that is not.
    pub fn validate(&self) -> Result<()> {
        let positive = [
            ("cell size", self.cell_size),
            ("cell height", self.cell_height),
            ("agent height", self.agent_height()),
        ];
        for (name, value) in positive {
            require(value.is_normal() && value > 0.0, name, value, "a finite number above 0")?;
        }
        let non_negative = [
            ("agent radius", self.agent_radius()),
            ("agent climb", self.agent_climb()),
            ("region min", self.region_min()),
            ("region merge", self.region_merge()),
            ("edge max length", self.edge_max_length()),
            ("edge max error", self.edge_max_error),
            ("detail distance", self.detail_distance),
            ("detail error", self.detail_error),
        ];
        for (name, value) in non_negative {
            require(value.is_finite() && value >= 0.0, name, value, "a finite number, 0 or more")?;
        }
        let slope = self.agent_slope;
        require(
            slope > 0.0 && slope <= 90.0,
            "agent slope",
            slope,
            "above 0 and at most 90 degrees",
        )?;
        require(
            (3..=6).contains(&self.verts_per_poly),
            "verts per poly",
            self.verts_per_poly,
            "from 3 to 6",
        )?;
        let tall = "at most 65535 cell heights; raise the cell height";
        require(self.agent_height_cells() <= 65_535, "agent height", self.agent_height(), tall)?;
        require(self.agent_climb_cells() <= 65_535, "agent climb", self.agent_climb(), tall)?;
        let wide = "at most 4096 cells; raise the cell size";
        require(self.agent_radius_cells() <= 4096, "agent radius", self.agent_radius(), wide)?;
        if let TileSize::Cells(cells) = self.tile_size {
            require((1..=32_768).contains(&cells), "tile size", cells, "from 1 to 32768 cells")?;
        }
        Ok(())
    }
}

fn require(holds: bool, name: &str, value: impl std::fmt::Display, range: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::InvalidSetting,
        format!("the {name} setting is {value}, but must be {range}"),
    ))
}
