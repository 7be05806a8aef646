//! The exact bake: a lattice decides what connects, and the triangles decide where edges lie.
//!
//! A voxel is wrong by its own size, and so is every edge that is made from voxels. Here a tile's
//! floors are only sampled on a lattice. Wherever two samples may not be joined, the bake walks
//! from one to the other through the real triangles, and notes just where it is stopped.
//!
//! 1. [`squares`] lists the triangles under the squares of the lattice.
//! 2. [`nodes`] finds the floors on each of its points that have headroom and are in no solid.
//! 3. [`surface`] links them to their neighbors, by a [`walk`] where there is any doubt.
//! 4. [`layers`] splits that surface into parts that can be drawn flat.
//! 5. [`outline`] joins the places where walks ended, with the [`corners`] between them.
//! 6. [`erode`] moves those outlines in by the radius, and divides the rest into [`areas`].
//! 7. [`relief`] makes triangles that follow the floor, and [`mesh`] convex polygons and a tile.

mod areas;
mod corners;
mod erode;
mod face;
mod joints;
mod lattice;
mod layers;
mod mesh;
mod nodes;
mod outline;
mod relief;
mod runs;
mod sheet;
mod sketch;
mod squares;
mod surface;
mod walk;

use areas::Areas;
use erode::Eroder;
use face::Face;
use glam::{Vec2, Vec3, Vec3Swizzles};
use joints::Joints;
use lattice::{Body, Lattice};
use layers::Layers;
use mesh::{Mesh, Tolerances};
use nodes::Columns;
use outline::Outlines;
use sheet::Sheet;
pub use sketch::{Sample, Sketch};
use squares::Squares;
use surface::Surface;
use walkable_cut::{Border, Point};

use crate::detour::{Neighbor, Tile};
use crate::jumps::Solids;
use crate::message::setting;
use crate::places::{Bounds, Place, union};
use crate::recast::{self, Grid, Layout, UNWALKABLE};
use crate::{
    Baked, Input, Job, Layouts, Marked, Names, Result, STEPS, Shapes, Source, Voxels, Warning,
    Workspace,
};

/// The source that puts edges where the level's walls are.
pub struct Exact(pub Layouts);

impl Exact {
    /// An agent's floors and outlines in a place.
    ///
    /// # Errors
    /// The tile is beyond the limits of a bake.
    pub fn sketch(&self, input: &Input<'_>, agent: usize, place: Place) -> Result<Sketch> {
        self.patch(agent, place, &Vec::from_iter(input.near(place))).sketch()
    }

    fn patch<'a>(&'a self, agent: usize, place: Place, triangles: &'a [Marked]) -> Patch<'a> {
        Patch { layouts: &self.0, agent, place, extent: None, triangles }
    }
}

impl Source for Exact {
    fn layouts(&self) -> &Layouts {
        &self.0
    }

    fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        Vec::from_iter(self.0.size_warning(names.level))
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn bake(&self, input: &Input<'_>, job: &Job<'_>, _: &mut Workspace) -> Result<Vec<Baked>> {
        let triangles = Vec::from_iter(input.near(job.place));
        let bake = |agent| self.patch(agent, job.place, &triangles).bake(job);
        (0..self.0.agents.len()).map(bake).collect()
    }

    fn solids(
        &self,
        input: &Input<'_>,
        agent: usize,
        place: Place,
        shapes: &Shapes,
    ) -> Result<Option<Solids>> {
        let triangles = Vec::from_iter(input.near(place));
        self.patch(agent, place, &triangles).solids(shapes)
    }

    fn why_empty(&self, input: &Input<'_>, agent: usize) -> String {
        /// Enough tiles to tell whether there is any headroom.
        const TILES_TO_PROBE: usize = 64;
        let settings = self.0.agents[agent].settings();
        if let Some(reason) = input.why_no_floor(settings) {
            return reason;
        }
        let has_nodes = |place| {
            let triangles = Vec::from_iter(input.near(place));
            let patch = self.patch(agent, place, &triangles);
            patch.survey(|_| Ok(())).is_ok_and(|it| !it.surface.nodes.is_empty())
        };
        let range = self.0.range();
        if range
            .places()
            .step_by((range.count() as usize).div_ceil(TILES_TO_PROBE).max(1))
            .any(has_nodes)
        {
            return format!(
                "no floor outside a volume of area 0 is wide enough for the agent's radius of {}; lower {}",
                settings.agent_radius(),
                setting("agent-radius")
            );
        }
        format!(
            "every floor has less headroom than the agent's height of {}, is inside a solid, or is \
             narrower than a cell; lower {} or {}",
            settings.agent_height(),
            setting("agent-height"),
            setting("agent-radius")
        )
    }
}

/// The triangles from which one agent's tile is baked exactly.
pub struct Patch<'a> {
    /// Where the level's tiles lie.
    pub layouts: &'a Layouts,
    /// The agent's number.
    pub agent: usize,
    /// The tile's place.
    pub place: Place,
    /// The box around geometry that has come since the level was baked.
    pub extent: Option<Bounds>,
    /// All that reach into the tile or its border, in any order.
    pub triangles: &'a [Marked],
}

/// What is known of a tile before its outlines.
struct Survey {
    grid: Grid,
    body: Body,
    squares: Squares,
    surface: Surface,
}

impl Patch<'_> {
    /// Makes the tile.
    ///
    /// # Errors
    /// As [`Source::bake`].
    pub fn bake(&self, job: &Job<'_>) -> Result<Baked> {
        let solids = if job.keeps_solids { self.solids(&job.shapes)? } else { None };
        if self.triangles.iter().all(|triangle| triangle.area == UNWALKABLE) {
            return job.skip(STEPS).map(|()| Baked { solids, ..Baked::default() });
        }
        let survey = self.survey(|step| job.end(step))?;
        let (layers, outlines) = self.trace(&survey, |step| job.end(step))?;
        let tile = self.tile(&survey, &layers, &outlines, job)?;
        job.end("Tile")?;
        Ok(Baked { tile, solids, ..Baked::default() })
    }

    /// The voxels in which ledges are looked for. `None` if there is nothing.
    ///
    /// # Errors
    /// The tile is beyond the limits of a bake.
    pub fn solids(&self, shapes: &Shapes) -> Result<Option<Solids>> {
        let mut voxels = Voxels::empty(self.layouts, self.agent, self.place, self.extent)?;
        let mut triangles = self.triangles.to_vec();
        // How voxels merge depends on their order.
        triangles.sort_unstable_by_key(|it| {
            (it.corners.map(|corner| corner.map(f32::to_bits)), it.area)
        });
        voxels.add(triangles.into_iter())?;
        Ok(voxels.solids(shapes))
    }

    fn layout(&self) -> &Layout {
        &self.layouts.agents[self.agent]
    }

    fn survey(&self, end: impl Fn(&'static str) -> Result<()>) -> Result<Survey> {
        let grid = self.layouts.grid(self.agent, self.place, self.extent)?;
        let lattice = Lattice::new(&grid, self.layout());
        let body = Body::new(grid.settings(), &lattice, grid.bounds());
        let faces = Face::all(self.triangles, &lattice, &body, grid.settings().agent_slope());
        let [bottom, top] = grid.bounds().map(|corner| lattice.in_cells(corner[1]));
        let squares = Squares::new(lattice, faces)?;
        end("Triangles")?;
        let (columns, nodes) =
            Columns::new(&squares, &body, bottom - 4.0 * body.slack..top + 4.0 * body.slack);
        end("Floors")?;
        let surface = Surface::new(&squares, &body, columns, nodes);
        end("Walks")?;
        Ok(Survey { grid, body, squares, surface })
    }

    fn trace(
        &self,
        survey: &Survey,
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<(Layers, Outlines)> {
        let Survey { grid, body, squares, surface } = survey;
        let layers = Layers::new(surface, &squares.lattice, body);
        end("Layers")?;
        let in_cells = |corner: Vec2| squares.lattice.local([corner.x, 0.0, corner.y]).xz();
        let square = self.layout().tile_cells().map(|_| self.squares(grid)[0].map(in_cells));
        let outlines = Outlines::new(squares, body, surface, &layers, square);
        end("Outlines")?;
        Ok((layers, outlines))
    }

    /// The tile's square, worked out as the navmesh does, and the part of it that is in the world.
    fn squares(&self, grid: &Grid) -> [[Vec2; 2]; 2] {
        let layout = self.layout();
        let flat = |bounds: Bounds| bounds.map(|corner| Vec3::from(corner).xz());
        let world = flat(self.extent.into_iter().fold(layout.bounds(), union));
        let place = Vec2::new(self.place.x() as f32, self.place.z() as f32);
        let corner = |offset: f32| {
            flat(layout.bounds())[0] + (place + offset) * Vec2::from(layout.tile_size())
        };
        let whole = if layout.tile_cells().is_some() {
            [0.0, 1.0].map(corner)
        } else {
            flat(grid.bounds())
        };
        [whole, world.map(|corner| corner.max(whole[0]).min(whole[1]))]
    }

    fn tile(
        &self,
        survey: &Survey,
        layers: &Layers,
        outlines: &Outlines,
        job: &Job<'_>,
    ) -> Result<Option<Tile>> {
        let Survey { grid, body, squares, .. } = survey;
        let (lattice, settings) = (&squares.lattice, grid.settings());
        let [whole, in_world] = self.squares(grid);
        let in_units =
            |square: [Vec2; 2]| square.map(|corner| lattice.point_of_level(corner.into()));
        let tile_borders = self.layout().tile_cells().map(|_| in_units(whole));
        let tolerances = tolerances(settings, lattice, body);
        // Tiles join where their edges are within two climbs of each other.
        let tolerance_of = |border: &Border| match tile_borders
            .map(|it: [Point; 2]| mesh::beyond(it, border.ends))
        {
            Some(Neighbor::Tile(_)) => tolerances.polygon.min(0.75 * body.climb),
            _ => tolerances.polygon,
        };

        let areas = Areas::new(survey, &job.shapes);
        let eroder = Eroder::new(outlines, layers, in_units(in_world));
        let mut joints = Joints::default();
        let mut eroded = Vec::new();
        for (number, layer) in layers.all.iter().enumerate() {
            if eroder.may_have_room(survey, layer) {
                let sheet = Sheet::new(survey, layers, layer);
                let borders = relief::follow_the_floor(
                    &sheet,
                    eroder.erode(&sheet, number, &areas),
                    tolerance_of,
                );
                joints.add(&sheet, &borders);
                eroded.extend((!borders.is_empty()).then_some((sheet, borders)));
            }
        }
        joints.sort();
        job.end("Erode")?;
        let mut mesh = Mesh::default();
        for (sheet, borders) in eroded {
            mesh.add_layer(
                &sheet,
                &joints.fit(&sheet, borders),
                tolerances,
                settings.verts_per_poly() as usize,
            );
        }
        // The body fits on these with no room to move, and points near them would snap there.
        mesh.drop_specks((body.radius * lattice.units_in_cell() / 3.0).powi(2), tile_borders);
        job.end("Polygons")?;
        mesh.into_tile(settings, whole.map(|corner| [corner.x, 0.0, corner.y]), tile_borders, job)
    }
}

fn tolerances(settings: &recast::Settings, lattice: &Lattice, body: &Body) -> Tolerances {
    // No point of a polygon is then nearer to another storey than to its own.
    let polygon = (body.height / 2.0).max(0.5);
    let detail = lattice.in_cells(settings.detail_error() * settings.cell_height());
    Tolerances { polygon, detail: detail.min(body.height / 4.0).max(8.0 * body.slack) }
}

/// The slope in degrees that is let pass for one that is given. A ramp that is modelled just at the
/// limit would else be walkable only where its triangles happen to round down.
pub fn steepest(slope: f32) -> f32 {
    (slope + 0.1).min(90.0)
}
