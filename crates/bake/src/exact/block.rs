//! Takes one square of a tile through the steps of the bake.

use glam::IVec2;
use walkable_cut::Point;

use super::areas::Areas;
use super::erode::Eroder;
use super::face::Face;
use super::lattice::{Body, Lattice};
use super::layers::Layers;
use super::mesh::Mesh;
use super::nodes::Columns;
use super::outline::Outlines;
use super::relief::Tolerances;
use super::sheet::Sheet;
use super::squares::Squares;
use super::surface::Surface;
use crate::recast::{Grid, Settings, Volume};
use crate::{Marked, Result};

pub(super) struct Block<'a> {
    /// The tile's, for the widest of the agents that share its floors.
    pub(super) grid: &'a Grid,
    /// Of the tile's own cells, the first and the one beyond the last.
    pub(super) cells: [IVec2; 2],
    /// Its lowest and highest corner.
    pub(super) square: [Point; 2],
    /// Those of the tile, if that has neighbors.
    pub(super) tile_sides: Option<[Point; 2]>,
    pub(super) lattice: Lattice,
    pub(super) triangles: &'a [Marked],
}

/// A block's floors. They are the same for any radius.
pub(super) struct Floors {
    pub(super) squares: Squares,
    pub(super) surface: Surface,
}

/// Those, for one body.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub(super) body: &'a Body,
    pub(super) squares: &'a Squares,
    pub(super) surface: &'a Surface,
}

impl Block<'_> {
    /// One for each of some agents that differ only in radius. `end` is called after each step of each.
    pub(super) fn meshes(
        &self,
        agents: &[&Settings],
        volumes: &[Volume],
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<Vec<Mesh>> {
        let floors = self.floors(|step| agents.iter().try_for_each(|_| end(step)))?;
        agents.iter().map(|settings| self.mesh(&floors, settings, volumes, &end)).collect()
    }

    pub(super) fn body(&self, settings: &Settings) -> Body {
        Body::new(settings, &self.lattice, self.grid.bounds())
    }

    pub(super) fn floors(&self, end: impl Fn(&'static str) -> Result<()>) -> Result<Floors> {
        let (settings, lattice) = (self.grid.settings(), self.lattice);
        let body = self.body(settings);
        let faces = Face::all(self.triangles, &lattice, &body, settings.agent_slope());
        let squares = Squares::new(lattice, faces)?;
        end("Triangles")?;
        let [bottom, top] = self.grid.bounds().map(|corner| lattice.in_cells(corner[1]));
        let (columns, nodes) =
            Columns::new(&squares, &body, bottom - 4.0 * body.slack..top + 4.0 * body.slack);
        end("Floors")?;
        let surface = Surface::new(&squares, &body, columns, nodes);
        end("Walks")?;
        Ok(Floors { squares, surface })
    }

    pub(super) fn trace(
        &self,
        Floors { squares, surface }: &Floors,
        body: &Body,
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<(Layers, Outlines)> {
        let layers = Layers::new(surface, &self.lattice, body);
        end("Layers")?;
        let square = self.square.map(|corner| self.lattice.to_cells(corner.place()));
        let outlines = Outlines::new(squares, body, surface, &layers, square);
        end("Outlines")?;
        Ok((layers, outlines))
    }

    fn mesh(
        &self,
        floors: &Floors,
        settings: &Settings,
        volumes: &[Volume],
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<Mesh> {
        let body = &self.body(settings);
        let (layers, outlines) = self.trace(floors, body, &end)?;
        let survey = Survey { body, squares: &floors.squares, surface: &floors.surface };
        let tolerances = Tolerances::new(settings, &self.lattice, body);
        let areas = Areas::new(survey, self.grid, volumes);
        let eroder = Eroder::new(self, &outlines, &layers, tolerances);
        let mut eroded = Vec::new();
        for (number, layer) in layers.all.iter().enumerate() {
            if eroder.may_have_room(survey, layer) {
                let sheet = Sheet::new(survey, &layers, layer);
                let borders = eroder.erode(&sheet, number, &areas);
                if !borders.is_empty() {
                    eroded.push((sheet, borders));
                }
            }
        }
        end("Erode")?;
        let mut mesh = Mesh::default();
        for (sheet, borders) in eroded {
            mesh.add_layer(&sheet, &borders, tolerances, settings.verts_per_poly() as usize);
        }
        end("Polygons")?;
        Ok(mesh)
    }
}
