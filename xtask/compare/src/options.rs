//! The command line.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use lexopt::prelude::*;
use walkable_recast::{Settings, TileSize};

use crate::benches::{BENCHES, Bench};
use crate::scene::{Case, Source};

const USAGE: &str = "\
Usage: cargo xtask compare [OPTIONS] [LEVEL...]

Runs the same work in turns through Walkable and its peers, checks that the answers agree, and
prints the ratios. A LEVEL is a level file, or the name of a row, such as city or terrain-tiled.

  --only BENCH,...  Run only these
  --json            Print a line of JSON for each ratio; by default, only those marked * below
  --cpp-only        Leave navmesh-rs and rerecast out
  --seconds S       Keep taking turns for this long on each row, and 3 rounds at least [1]
  --tile-size N     Bake in tiles of N cells; 0 for one tile
  --scale S         The levels have S units to a meter: 100 for centimeters [1]
  --chart OUT.svg   Draw the stages of bake-1
  --accuracy        Hold each bake's edges to the level's triangles, also with finer cells
  --diff            Time nothing: find the first stage at which a bake differs from the C++
";

pub struct Options {
    pub benches: Vec<&'static Bench>,
    pub json: bool,
    pub rust_peers: bool,
    pub seconds: f64,
    pub chart: Option<PathBuf>,
    pub accuracy: bool,
    pub diff: bool,
    /// Set in the processes that this program starts: the side that is to bake once.
    pub child: Option<String>,
    pub scale: f32,
    tile_size: Option<TileSize>,
    levels: Vec<String>,
}

impl Options {
    pub fn parse() -> Result<Self> {
        let mut options = Self {
            benches: Vec::new(),
            json: false,
            rust_peers: true,
            seconds: 1.0,
            chart: None,
            accuracy: false,
            diff: false,
            child: None,
            scale: 1.0,
            tile_size: None,
            levels: Vec::new(),
        };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("only") => {
                    for name in parser.value()?.string()?.split(',') {
                        options.benches.extend(benches_named(name)?);
                    }
                }
                Long("json") => (options.json, options.rust_peers) = (true, false),
                Long("cpp-only") => options.rust_peers = false,
                Long("seconds") => options.seconds = parser.value()?.parse()?,
                Long("tile-size") => options.tile_size = Some(tile_size(parser.value()?.parse()?)),
                Long("scale") => options.scale = parser.value()?.parse()?,
                Long("chart") => options.chart = Some(parser.value()?.into()),
                Long("accuracy") => options.accuracy = true,
                Long("diff") => options.diff = true,
                Long("child") => options.child = Some(parser.value()?.string()?),
                Long("help") | Short('h') => print_help(),
                Value(level) => options.levels.push(level.string()?),
                _ => bail!("{}; try --help", argument.unexpected()),
            }
        }
        options.completed()
    }

    fn completed(mut self) -> Result<Self> {
        if self.benches.is_empty() {
            self.benches = BENCHES.iter().filter(|bench| bench.headline || !self.json).collect();
        }
        ensure!(self.seconds.is_finite(), "--seconds must be finite");
        let stages = self.benches.iter().any(|bench| bench.name == BENCHES[0].name);
        ensure!(stages || self.chart.is_none(), "--chart needs the bench {}", BENCHES[0].name);
        for level in &self.levels {
            let mut rows = BENCHES.iter().flat_map(|bench| bench.levels);
            let known = rows.any(|row| row.0 == level) || Source::named(level).is_present();
            ensure!(known || Path::new(level).is_file(), "there is no level or file {level:?}");
        }
        Ok(self)
    }

    /// The rows of a bench: its own levels, or those that were asked for.
    pub fn cases(&self, bench: &Bench) -> Vec<Case> {
        let named = |label: &str, tile_size| Case {
            label: label.into(),
            source: Source::named(label.trim_end_matches("-tiled")),
            tile_size: self.tile_size.unwrap_or(tile_size),
        };
        let asked = |level: &String| match bench.levels.iter().find(|row| row.0 == level) {
            Some(&(label, cells)) => named(label, tile_size(cells)),
            None if Path::new(level).is_file() => {
                let stem = Path::new(level).file_stem().unwrap_or_default().to_string_lossy();
                Case { source: Source::File(level.into()), ..named(&stem, bench.other_tiles) }
            }
            None => named(level, bench.other_tiles),
        };
        if self.levels.is_empty() {
            bench.levels.iter().map(|&(label, cells)| named(label, tile_size(cells))).collect()
        } else {
            self.levels.iter().map(asked).collect()
        }
    }
}

/// RecastDemo's settings, for a level with `scale` units to a meter.
pub fn settings(scale: f32, tile_size: TileSize) -> Settings {
    let demo = Settings::default();
    Settings::default()
        .with_cell_size(demo.cell_size() * scale)
        .with_cell_height(demo.cell_height() * scale)
        .with_agent_height(demo.agent_height() * scale)
        .with_agent_radius(demo.agent_radius() * scale)
        .with_agent_climb(demo.agent_climb() * scale)
        .with_edge_max_length(demo.edge_max_length() * scale)
        .with_tile_size(tile_size)
}

pub fn tile_size(cells: u32) -> TileSize {
    if cells == 0 { TileSize::Single } else { TileSize::Cells(cells) }
}

/// Several may share a name.
fn benches_named(name: &str) -> Result<Vec<&'static Bench>> {
    let named: Vec<_> = BENCHES.iter().filter(|bench| bench.name == name).collect();
    let mut names: Vec<_> = BENCHES.iter().map(|bench| bench.name).collect();
    names.dedup();
    ensure!(!named.is_empty(), "there is no bench {name:?}; choose from {}", names.join(", "));
    Ok(named)
}

fn print_help() -> ! {
    println!("{USAGE}\nBenches:");
    for bench in BENCHES {
        let mark = if bench.headline { '*' } else { ' ' };
        println!("{mark} {:<17} {}, against {}", bench.name, bench.title, bench.peer);
    }
    std::process::exit(0)
}
