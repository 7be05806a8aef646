//! A level with its settings, and where levels come from.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use walkable::Nav;
use walkable_detour::NavMesh;
use walkable_level::{Level, ReadOptions};
use walkable_recast::{Baker, Layout, Settings, TileSize, Triangles};

/// The level that `change-scale` makes for itself.
pub const BANKS: &str = "banks";
/// A published map, whose faces are the navmesh.
const AURORA: &str = "aurora";
/// Arenas with eight units to a meter.
pub const PANDORA: &str = "pandora";
pub const STEELRIBS: &str = "steelribs";

/// A level to measure, and its tiles.
#[derive(Clone, PartialEq)]
pub struct Case {
    /// What the row is called.
    pub label: String,
    pub source: Source,
    pub tile_size: TileSize,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Generated(String),
    File(PathBuf),
}

impl Source {
    /// A generated level, or else someone else's from beside the checkout.
    pub fn named(name: &str) -> Self {
        if walkable_benches::LEVELS.contains(&name) || name == BANKS {
            Self::Generated(name.into())
        } else {
            let folder = if name == AURORA { "routes" } else { "levels" };
            Self::File(workspace().join(format!("../shared/corpus/{folder}/{name}.obj")))
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self, Self::File(path) if !path.is_file())
    }

    /// Whether its triangles are not those of its file.
    pub fn is_scaled(&self) -> bool {
        [PANDORA, STEELRIBS].map(Self::named).contains(self)
    }

    fn read(&self) -> Result<Level> {
        Ok(match self {
            Self::Generated(name) if name == BANKS => crate::benches::banks(10)?,
            Self::Generated(name) => {
                let soup = walkable_benches::generate(name).context("no such level")?;
                Level::from_triangles(soup.vertices, soup.triangles)?
            }
            Self::File(path) => {
                // Only the triangles: the peers are given no volumes and no links.
                let mut level =
                    Level::open_with(path, &ReadOptions::default().with_fan_faces(true))?;
                if self.is_scaled() {
                    level.scale(0.125)?;
                }
                Level::from_triangles(level.vertices().to_vec(), level.triangles().to_vec())?
            }
        })
    }
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two levels down")
}

pub struct Scene {
    pub source: Source,
    pub level: Level,
    pub layout: Layout,
    nav: OnceLock<Nav>,
}

impl Scene {
    pub fn load(source: &Source, settings: &Settings) -> Result<Self> {
        let level = source.read()?;
        let layout = Layout::new(level.bounds(), settings)?;
        Ok(Self { source: source.clone(), level, layout, nav: OnceLock::new() })
    }

    pub fn settings(&self) -> &Settings {
        self.layout.settings()
    }

    /// The length of a meter, judged by the agent, so that workloads suit any unit.
    pub fn meter(&self) -> f32 {
        self.settings().agent_height() / Settings::default().agent_height()
    }

    pub fn baker(&self) -> Result<Baker<'_>> {
        let triangles = Triangles::new(self.level.vertices(), self.level.triangles())?;
        Ok(Baker::new(triangles, self.settings())?)
    }

    /// Our whole bake of RecastDemo's navmesh.
    pub fn bake(&self) -> Result<Nav> {
        Ok(walkable::bake(&self.level, &self.bake_settings())?)
    }

    pub fn bake_settings(&self) -> walkable::Settings {
        let settings = walkable::Settings::from(self.settings().clone()).with_like_recast(true);
        match self.source == Source::named(AURORA) {
            true => settings.with_as_is(true).with_tile_size(TileSize::Auto),
            false => settings,
        }
    }

    /// The same agent and tiles, with all else as by default.
    pub fn exact_settings(&self) -> walkable::Settings {
        walkable::Settings::from(self.settings().clone())
    }

    /// The result of [`Self::bake`], made once.
    pub fn nav(&self) -> Result<&Nav> {
        if let Some(nav) = self.nav.get() {
            return Ok(nav);
        }
        let nav = self.bake()?;
        Ok(self.nav.get_or_init(|| nav))
    }

    pub fn navmesh(&self) -> Result<&NavMesh> {
        self.nav().map(Nav::mesh)
    }
}

/// The detail mesh's sample distance and error in world units, as the peers take them.
pub fn detail_sampling(settings: &Settings) -> [f32; 2] {
    [
        settings.cell_size() * settings.detail_distance(),
        settings.cell_height() * settings.detail_error(),
    ]
}
