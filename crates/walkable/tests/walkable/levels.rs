//! Levels for the tests, and what they share.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use walkable::{Geometry, Level, Nav, Route, Settings, TileSize};

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

pub(crate) fn open(name: &str) -> Level {
    Level::open(fixture(name)).unwrap()
}

/// A file among other people's, which are not part of the repository.
pub(crate) fn corpus(name: &str) -> Option<PathBuf> {
    let path = Some(fixture("../../shared/corpus").join(name)).filter(|path| path.exists());
    if path.is_none() {
        eprintln!("skipped: the corpus has no {name}");
    }
    path
}

pub(crate) fn from_text(obj: &str) -> Level {
    Level::from_bytes(obj.as_bytes(), &Default::default()).unwrap()
}

pub(crate) fn tiled(cells: u32) -> Settings {
    Settings::default().with_tile_size(TileSize::Cells(cells))
}

/// With RecastDemo's outlines.
pub(crate) fn voxels(settings: Settings) -> Settings {
    settings.with_exact_radius(false).with_cell_size(0.3).with_cell_height(0.2)
}

pub(crate) fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[track_caller]
pub(crate) fn assert_arrives(route: walkable::Result<Route>, least: f32, most: f32) {
    let route = route.unwrap();
    assert!(
        route.is_complete() && (least..=most).contains(&route.length()),
        "{:?}, {} long",
        route.status(),
        route.length()
    );
}

#[track_caller]
pub(crate) fn assert_near(got: [f32; 3], wanted: [f32; 3], tolerance: f32) {
    assert!(Vec3::from(got).abs_diff_eq(wanted.into(), tolerance), "{got:?} is not {wanted:?}");
}

#[derive(Clone, Default)]
pub(crate) struct Shapes {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Shapes {
    pub(crate) fn quad(mut self, corners: [[f32; 3]; 4]) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        self
    }

    pub(crate) fn floor(self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        self.quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
    }

    pub(crate) fn wall(
        self,
        [x0, z0]: [f32; 2],
        [x1, z1]: [f32; 2],
        bottom: f32,
        top: f32,
    ) -> Self {
        self.quad([[x0, bottom, z0], [x1, bottom, z1], [x1, top, z1], [x0, top, z0]])
    }

    /// A turned box without a bottom, whose top rises along its length.
    pub(crate) fn block(self, base: Vec3, size: Vec3, turn: f32, rise: f32) -> Self {
        let tops = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| {
            let offset = Vec2::from_angle(turn).rotate(Vec2::new(x * size.x, z * size.z) / 2.0);
            base + Vec3::new(offset.x, size.y + rise * (x + 1.0) / 2.0, offset.y)
        });
        (0..4).fold(self.quad(tops.map(Into::into)), |shapes, side| {
            let (a, b) = (tops[side], tops[(side + 1) % 4]);
            shapes.quad([a.with_y(base.y), b.with_y(base.y), b, a].map(Into::into))
        })
    }

    /// The same with a bottom, which makes it a closed solid.
    pub(crate) fn solid(self, base: Vec3, size: Vec3, turn: f32, rise: f32) -> Self {
        let shapes = self.block(base, size, turn, rise);
        let top = &shapes.vertices[shapes.vertices.len() - 20..];
        let bottom = [3, 2, 1, 0].map(|corner| [top[corner][0], base.y, top[corner][2]]);
        shapes.quad(bottom)
    }

    pub(crate) fn map(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = change((*vertex).into()).into());
        self
    }

    /// A wall along x with a doorway at the origin, turned about that.
    pub(crate) fn doorway(width: f32, turn: f32) -> Self {
        [-1.0, 1.0].into_iter().fold(
            Self::default().floor([-12.0; 2], [12.0; 2], 0.0),
            |shapes, side| {
                let middle = Vec2::from_angle(turn) * side * (width / 2.0 + 10.0);
                shapes.block(
                    Vec3::new(middle.x, 0.0, middle.y),
                    Vec3::new(20.0, 3.0, 0.3),
                    turn,
                    0.0,
                )
            },
        )
    }

    pub(crate) fn turned_over(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub(crate) fn room(side: f32) -> Self {
        Self::default().floor([0.0; 2], [side; 2], 0.0)
    }

    /// Four turns of a stair round a post, 12 high.
    pub(crate) fn spiral(outer: f32) -> Self {
        (0..97).fold(Self::default(), |shapes, step| {
            let y = step as f32 / 8.0;
            let at = |radius: f32, offset: f32| {
                Vec2::from_angle((step as f32 + offset) * TAU / 24.0) * radius
            };
            let tread = [at(0.5, -0.5), at(0.5, 0.5), at(outer, 0.5), at(outer, -0.5)];
            shapes.quad(tread.map(|point| [point.x, y, point.y])).wall(
                tread[0].into(),
                tread[3].into(),
                y - 0.125,
                y,
            )
        })
    }

    /// Rooms of 3 by 3, each open either towards lower x or towards lower z, so all are connected.
    pub(crate) fn maze(rooms: u32) -> Self {
        let mut dice = fastrand::Rng::with_seed(rooms.into());
        let corners = (1..rooms)
            .flat_map(|z| (1..rooms).map(move |x| [x as f32 * 3.0 + 0.1, z as f32 * 3.0 + 0.1]));
        corners.fold(Self::room(rooms as f32 * 3.0), |shapes, [x, z]| {
            shapes.wall([x, z], if dice.bool() { [x + 3.0, z] } else { [x, z + 3.0] }, 0.0, 3.0)
        })
    }

    /// Rolling ground, 40 across, with rocks, ramps and raised slabs.
    pub(crate) fn random(dice: &mut fastrand::Rng) -> Self {
        let roughness = dice.f32() * 1.5;
        let ground =
            |x: f32, z: f32| [x, roughness * ((x * 0.3).sin() + (z * 0.2 + x * 0.1).cos()), z];
        let cells = (0..100).map(|cell| ((cell % 10 * 4) as f32, (cell / 10 * 4) as f32));
        let terrain = cells.fold(Self::default(), |shapes, (x, z)| {
            shapes.quad([
                ground(x, z),
                ground(x, z + 4.0),
                ground(x + 4.0, z + 4.0),
                ground(x + 4.0, z),
            ])
        });
        (0..dice.u32(5..40)).fold(terrain, |shapes, _| {
            let base = Vec3::new(
                dice.f32() * 40.0,
                [-2.0, 0.0, 3.0, 6.0][dice.usize(..4)],
                dice.f32() * 40.0,
            );
            let size =
                Vec3::new(0.3 + dice.f32() * 12.0, 0.1 + dice.f32() * 3.0, 0.3 + dice.f32() * 6.0);
            shapes.block(base, size, dice.f32() * TAU, [0.0, 3.0][dice.usize(..2)])
        })
    }

    pub(crate) fn level(&self) -> Level {
        Level::from_triangles(self.vertices.clone(), self.triangles.clone()).unwrap()
    }

    pub(crate) fn geometry(&self) -> Geometry {
        Geometry::new(self.triangles.iter().map(|it| it.map(|at| self.vertices[at as usize])))
    }

    pub(crate) fn and(mut self, other: &Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|at| first + at)));
        self
    }

    pub(crate) fn bake(&self, settings: &Settings) -> Nav {
        walkable::bake(&self.level(), settings).unwrap()
    }
}
