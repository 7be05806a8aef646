//! A level with its settings, and where levels come from.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkable::Nav;
use walkable_detour::NavMesh;
use walkable_level::{Level, ReadOptions};
use walkable_recast::{Baker, Layout, Settings, TileSize, Triangles};

use crate::cpp;
use crate::timing::Laps;

/// The level that `change-scale` makes for itself.
pub const BANKS: &str = "banks";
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
            Self::File(workspace().join(format!("../shared/corpus/levels/{name}.obj")))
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
    nav: OnceCell<Nav>,
    exact: OnceCell<Nav>,
    cpp: OnceCell<cpp::NavMesh>,
}

impl Scene {
    pub fn load(source: &Source, settings: &Settings) -> Result<Self> {
        let level = source.read()?;
        let layout = Layout::new(level.bounds(), settings)?;
        let (nav, exact, cpp) = Default::default();
        Ok(Self { source: source.clone(), level, layout, nav, exact, cpp })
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
        walkable::Settings::from(self.settings().clone()).with_like_recast(true)
    }

    /// The same agent, with all else as by default.
    pub fn default_settings(&self) -> walkable::Settings {
        let agent = self.settings();
        walkable::Settings::default()
            .with_agent_radius(agent.agent_radius())
            .with_agent_height(agent.agent_height())
            .with_agent_climb(agent.agent_climb())
    }

    /// The same in the scene's own tiles and cells.
    pub fn exact_settings(&self) -> walkable::Settings {
        walkable::Settings::from(self.settings().clone())
    }

    /// The result of [`Self::bake`], made once.
    pub fn nav(&self) -> Result<&Nav> {
        once(&self.nav, || self.bake())
    }

    pub fn navmesh(&self) -> Result<&NavMesh> {
        self.nav().map(Nav::mesh)
    }

    /// Our default bake, made once.
    pub fn exact(&self) -> Result<&Nav> {
        once(&self.exact, || Ok(walkable::bake(&self.level, &self.default_settings())?))
    }

    /// The C++'s own bake, made once.
    pub fn cpp(&self) -> Result<&cpp::NavMesh> {
        once(&self.cpp, || cpp::Baker::new(self).bake(&mut Laps::start()))
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(made) = cell.get() {
        return Ok(made);
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made))
}

/// The detail mesh's sample distance and error in world units, as the peers take them.
pub fn detail_sampling(settings: &Settings) -> [f32; 2] {
    [
        settings.cell_size() * settings.detail_distance(),
        settings.cell_height() * settings.detail_error(),
    ]
}
