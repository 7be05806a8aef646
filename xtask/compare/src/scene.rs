//! A level with its settings, and where levels come from.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use walkable_detour::{NavMesh, Tile, TileGrid};
use walkable_level::{Level, ReadOptions};
use walkable_recast::{BakedTile, Baker, Layout, Settings, TileSize, Triangles};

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
    /// A generated level, or else one of RecastDemo's from beside the checkout.
    pub fn named(name: &str) -> Self {
        if walkable_benches::LEVELS.contains(&name) {
            Self::Generated(name.into())
        } else {
            Self::File(workspace().join(format!("../shared/corpus/levels/{name}.obj")))
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self, Self::File(path) if !path.is_file())
    }

    fn read(&self) -> Result<Level> {
        Ok(match self {
            Self::Generated(name) => {
                let soup = walkable_benches::generate(name).context("no such level")?;
                Level::from_triangles(soup.vertices, soup.triangles)?
            }
            Self::File(path) => {
                // Only the triangles: the peers are given no volumes and no links.
                let level = Level::open_with(path, &ReadOptions::default().with_fan_faces(true))?;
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
    navmesh: OnceLock<NavMesh>,
}

impl Scene {
    pub fn load(source: &Source, settings: &Settings) -> Result<Self> {
        let level = source.read()?;
        let layout = Layout::new(level.bounds(), settings)?;
        Ok(Self { source: source.clone(), level, layout, navmesh: OnceLock::new() })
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

    /// Our whole bake.
    pub fn bake(&self) -> Result<NavMesh> {
        self.join(&self.baker()?.bake()?)
    }

    /// The last step of our bake.
    pub fn join(&self, baked: &[BakedTile]) -> Result<NavMesh> {
        use rayon::prelude::*;
        let tiles = baked.par_iter().map(|tile| Tile::from_baked(tile, |_| (0, 1)));
        let tiles = tiles.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        Ok(NavMesh::from_tiles(TileGrid::from_layout(&self.layout)?, tiles)?)
    }

    /// Our navmesh, baked once.
    pub fn navmesh(&self) -> Result<&NavMesh> {
        if let Some(navmesh) = self.navmesh.get() {
            return Ok(navmesh);
        }
        let navmesh = self.bake()?;
        Ok(self.navmesh.get_or_init(|| navmesh))
    }
}

/// The detail mesh's sample distance and error in world units, as the peers take them.
pub fn detail_sampling(settings: &Settings) -> [f32; 2] {
    [
        settings.cell_size() * settings.detail_distance(),
        settings.cell_height() * settings.detail_error(),
    ]
}
