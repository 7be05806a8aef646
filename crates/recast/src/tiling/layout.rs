//! How a level is divided into tiles, and the limits on its size.

use glam::Vec3;

use crate::{Error, ErrorKind, Grid, Result, Settings, TileSize};

const AUTO_SINGLE_SIDE: u64 = 512;
const AUTO_TILE_SIDE: u32 = 128;
/// Cell numbers within a tile, and heights, are 16 bits.
const MAX_CELL: u64 = 65_535;
const MAX_TILES: u64 = 1 << 22;
/// Clipping misplaces a point by a few steps of `f32`; with this many to a cell it stays in its cell.
const LEAST_STEPS_PER_CELL: f32 = 8.0;

/// The tiles that cover a level's bounds.
///
/// ```
/// use walkable_recast::{Layout, Settings, TileSize};
///
/// let settings = Settings::default().with_tile_size(TileSize::Cells(100));
/// let layout = Layout::new([[0.0; 3], [90.0, 5.0, 45.0]], &settings)?;
/// assert_eq!(layout.tile_counts(), [3, 2]);
/// # Ok::<(), walkable_recast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    settings: Settings,
    low: Vec3,
    high: Vec3,
    cells: [u64; 2],
    tile_side: Option<u32>,
}

impl Layout {
    /// Lays tiles over `bounds`, the lowest and highest corner of what is to be baked.
    ///
    /// # Errors
    /// A setting is out of range, or the bounds are too large, too tall or too far from the origin
    /// for the cell size.
    #[doc(alias = "rcCalcGridSize")]
    pub fn new(bounds: [impl Into<[f32; 3]>; 2], settings: &Settings) -> Result<Self> {
        let bounds: [[f32; 3]; 2] = bounds.map(Into::into);
        settings.validate()?;
        let [low, high] = bounds.map(Vec3::from);
        if !(low.is_finite() && high.is_finite() && low.cmple(high).all()) {
            return Err(Error::invalid_argument(format!(
                "the bounds {bounds:?} must be finite, lowest corner first"
            )));
        }
        let size = high - low;
        let cells = [size.x, size.z].map(|length| (length / settings.cell_size() + 0.5) as u64);
        let tile_side = match settings.tile_size() {
            TileSize::Auto if cells.iter().any(|&side| side > AUTO_SINGLE_SIDE) => {
                Some(AUTO_TILE_SIDE)
            }
            TileSize::Auto | TileSize::Single => None,
            TileSize::Cells(side) => Some(side),
        };
        let layout = Self { settings: settings.clone(), low, high, cells, tile_side };
        layout.check_size()?;
        layout.check_height()?;
        layout.check_precision()?;
        Ok(layout)
    }

    /// The settings that every tile is baked with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The lowest and highest corner. Tile (0, 0) starts at the lowest.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        [self.low.into(), self.high.into()]
    }

    /// The cells along a tile's side, or `None` when the level is one tile with no border.
    pub fn tile_cells(&self) -> Option<u32> {
        self.tile_side
    }

    /// A tile's size along x and z, in the level's units.
    pub fn tile_size(&self) -> [f32; 2] {
        match self.tile_side {
            Some(side) => [side as f32 * self.settings.cell_size(); 2],
            None => [self.high.x - self.low.x, self.high.z - self.low.z],
        }
    }

    /// The number of tiles along x and z. It is 0 where the level is thinner than half a cell.
    pub fn tile_counts(&self) -> [u32; 2] {
        self.wide_tile_counts().map(|count| count as u32)
    }

    /// Every tile's place, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [across, down] = self.tile_counts();
        (0..down).flat_map(move |z| (0..across).map(move |x| [x, z]))
    }

    /// The tiles whose cells, borders included, reach into the box `bounds`, row by row.
    pub fn tiles_touching<P: Into<[f32; 3]>>(
        &self,
        bounds: [P; 2],
    ) -> impl Iterator<Item = [u32; 2]> + use<P> {
        let bounds: [[f32; 3]; 2] = bounds.map(Into::into);
        let [across, down] = self.reach()(bounds[0].into(), bounds[1].into());
        down.flat_map(move |z| across.clone().map(move |x| [x, z]))
    }

    /// The cells of the tile at `tile`.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn grid(&self, tile: [u32; 2]) -> Result<Grid> {
        let [x, z] = tile;
        let [across, down] = self.tile_counts();
        if x >= across || z >= down {
            return Err(Error::invalid_argument(format!(
                "there is no tile ({x}, {z}): the level has {across} by {down}, counted from 0"
            )));
        }
        Ok(self.grid_at(tile.map(u32::cast_signed)))
    }

    /// The cells of a tile in a world that has grown to hold the box `bounds` as well.
    ///
    /// The place may lie beyond the layout's tiles, on any side. Heights reach as far up and down
    /// as the box does. A level's only tile, which has no neighbors, also widens to hold it. Growth
    /// is by whole cells, so [`Heightfield::from_overlapping`](crate::Heightfield::from_overlapping)
    /// can move voxels over.
    ///
    /// # Errors
    /// The box is not finite, or as for [`Self::new`].
    pub fn grown_grid(&self, tile: [i32; 2], bounds: [impl Into<[f32; 3]>; 2]) -> Result<Grid> {
        let [lowest, highest] = bounds.map(|corner| Vec3::from(corner.into()));
        let size = self.settings.cell_size();
        let cell = Vec3::new(size, self.settings.cell_height(), size);
        let mut low = self.low - ((self.low - lowest) / cell).ceil().max(Vec3::ZERO) * cell;
        // Rounding can leave it just short.
        low = Vec3::select(low.cmpgt(lowest), low - cell, low).max(Vec3::MIN);
        let mut high = self.high.max(highest);
        if self.tile_side.is_none() {
            let settings = self.settings.clone().with_tile_size(TileSize::Single);
            let grown = Self::new([low, high], &settings)?;
            return Self { settings: self.settings.clone(), ..grown }.grid([0, 0]);
        }
        let grid = self.grid_at(tile);
        low = grid.low.with_y(low.y);
        high = grid.high.with_y(high.y);
        let own = Self { low, high, ..self.clone() };
        own.check_height()?;
        own.check_precision()?;
        Ok(Grid { low, high, ..grid })
    }

    fn grid_at(&self, tile: [i32; 2]) -> Grid {
        let mut low = self.low;
        let mut high = self.high;
        if self.tile_side.is_some() {
            let size = self.tile_size()[0];
            let margin = self.border() as f32 * self.settings.cell_size();
            for (axis, place) in [0, 2].into_iter().zip(tile.map(i64::from)) {
                low[axis] = self.low[axis] + place as f32 * size - margin;
                high[axis] = self.low[axis] + (place + 1) as f32 * size + margin;
            }
        }
        let [width, depth] = self.grid_cells().map(|cells| cells as usize);
        Grid {
            settings: self.settings.clone(),
            tile: tile.map(i32::cast_unsigned),
            low,
            high,
            width,
            depth,
            border: self.border() as usize,
        }
    }

    /// A function from a box to the ranges of tiles that it may reach, along x and z.
    pub(crate) fn reach(&self) -> impl Fn(Vec3, Vec3) -> [std::ops::Range<u32>; 2] + use<> {
        // One spare cell covers the rounding of the tiles' bounds.
        let margin = f64::from(self.border() + 1) * f64::from(self.settings.cell_size());
        let per_unit = self.tile_size().map(|size| 1.0 / f64::from(size));
        let origin = [self.low.x, self.low.z].map(f64::from);
        let counts = self.tile_counts();
        move |low, high| {
            let along = |axis: usize, low: f32, high: f32| {
                let first = (f64::from(low) - margin - origin[axis]) * per_unit[axis];
                let end = (f64::from(high) + margin - origin[axis]) * per_unit[axis] + 1.0;
                (first as u32).min(counts[axis])..(end as u32).min(counts[axis])
            };
            [along(0, low.x, high.x), along(1, low.z, high.z)]
        }
    }

    /// The cells on each side of a tile that belong to the next one and only give context.
    pub fn border(&self) -> u32 {
        self.tile_side.map_or(0, |_| self.settings.agent_radius_cells() + 3)
    }

    /// How many cells a bake of every tile goes through, borders included.
    #[doc(hidden)]
    pub fn work(&self) -> u64 {
        self.grid_cells().into_iter().chain(self.wide_tile_counts()).fold(1, u64::saturating_mul)
    }

    fn grid_cells(&self) -> [u64; 2] {
        self.tile_side.map_or(self.cells, |side| [u64::from(side + 2 * self.border()); 2])
    }

    fn wide_tile_counts(&self) -> [u64; 2] {
        self.cells
            .map(|cells| self.tile_side.map_or(cells.min(1), |side| cells.div_ceil(side.into())))
    }

    fn check_size(&self) -> Result<()> {
        let too_large = |message: String| Err(Error::new(ErrorKind::GridTooLarge, message));
        let limit = self.settings.max_cells();
        let cell_size = self.settings.cell_size();
        let [width, depth] = self.cells;
        if width.max(1).saturating_mul(depth.max(1)) > limit {
            return too_large(format!(
                "the level covers {width} by {depth} cells of size {cell_size}, and the limit is {limit} cells; \
                 raise the cell size, or the max cells setting"
            ));
        }
        let [across, down] = self.wide_tile_counts();
        if across.max(1).saturating_mul(down.max(1)) > MAX_TILES {
            return too_large(format!(
                "the level needs {across} by {down} tiles, and the limit is {MAX_TILES}; raise the tile size"
            ));
        }
        let border = self.border();
        if let Some(side) = self.tile_side.filter(|&side| border > 2 * side && self.work() > limit)
        {
            return too_large(format!(
                "the agent's radius gives each tile of {side} cells a border of {border}, which makes {} cells \
                 to bake, and the limit is {limit}; check that the radius is in the level's units, or raise \
                 the tile size or the cell size",
                self.work()
            ));
        }
        let [width, depth] = self.grid_cells();
        let tile_limit = (limit / 16).min(1 << 30);
        if width.max(depth) > MAX_CELL || width * depth > tile_limit {
            return too_large(format!(
                "one tile would cover {width} by {depth} cells, and the limits are {MAX_CELL} along a side and \
                 {tile_limit} in all; use a tile size such as {AUTO_TILE_SIDE}, or raise the cell size"
            ));
        }
        Ok(())
    }

    fn check_height(&self) -> Result<()> {
        let height = self.high.y - self.low.y;
        let cell_height = self.settings.cell_height();
        let cells = (height * (1.0 / cell_height)).ceil();
        if cells <= MAX_CELL as f32 {
            return Ok(());
        }
        let bottom = self.low.y;
        let top = self.high.y;
        let enough = height / 65_000.0;
        let message = format!(
            "the level is {cells} cells high, from {bottom} to {top}, and the limit is {MAX_CELL}; \
             remove stray geometry far above or below, or raise the cell height from {cell_height} to {enough}"
        );
        Err(Error::new(ErrorKind::TooTall, message))
    }

    fn check_precision(&self) -> Result<()> {
        let far = self.low.abs().max(self.high.abs());
        let sideways = (far.x.max(far.z), self.settings.cell_size(), "cell size");
        for (distance, cell, name) in
            [sideways, (far.y, self.settings.cell_height(), "cell height")]
        {
            let step = distance.next_up() - distance;
            if step * LEAST_STEPS_PER_CELL > cell {
                let message = format!(
                    "the level reaches {distance} from the origin, where f32 has a precision of {step}: too coarse for \
                     a {name} of {cell}; move the level nearer the origin, or raise the {name} to {}",
                    step * LEAST_STEPS_PER_CELL
                );
                return Err(Error::new(ErrorKind::TooFarFromOrigin, message));
            }
        }
        Ok(())
    }
}
