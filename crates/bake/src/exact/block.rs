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
use crate::recast::{Grid, Volume};
use crate::{Marked, Result};

pub(super) struct Block<'a> {
    /// The tile's.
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

/// A block's floors.
pub(super) struct Survey {
    pub(super) body: Body,
    pub(super) squares: Squares,
    pub(super) surface: Surface,
}

impl Block<'_> {
    /// `end` is called after each step.
    pub(super) fn mesh(
        &self,
        volumes: &[Volume],
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<Mesh> {
        let (survey, layers, outlines) = self.trace(&end)?;
        let settings = self.grid.settings();
        let tolerances = Tolerances::new(settings, &self.lattice, &survey.body);
        let areas = Areas::new(&survey, self.grid, volumes);
        let eroder = Eroder::new(self, &outlines, &layers, tolerances);
        let mut eroded = Vec::new();
        for (number, layer) in layers.all.iter().enumerate() {
            if eroder.may_have_room(&survey, layer) {
                let sheet = Sheet::new(&survey, &layers, layer);
                let borders = eroder.erode(&sheet, number, &areas);
                eroded.extend((!borders.is_empty()).then_some((sheet, borders)));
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

    /// The steps as far as the outlines.
    pub(super) fn trace(
        &self,
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<(Survey, Layers, Outlines)> {
        let (settings, lattice) = (self.grid.settings(), self.lattice);
        let body = Body::new(settings, &lattice, self.grid.bounds());
        let faces = Face::all(self.triangles, &lattice, &body, settings.agent_slope());
        let squares = Squares::new(lattice, faces)?;
        end("Triangles")?;
        let [bottom, top] = self.grid.bounds().map(|corner| lattice.in_cells(corner[1]));
        let (columns, nodes) =
            Columns::new(&squares, &body, bottom - 4.0 * body.slack..top + 4.0 * body.slack);
        end("Floors")?;
        let surface = Surface::new(&squares, &body, columns, nodes);
        end("Walks")?;
        let layers = Layers::new(&surface, &lattice, &body);
        end("Layers")?;
        let square = self.square.map(|corner| lattice.to_cells(corner.place()));
        let outlines = Outlines::new(&squares, &body, &surface, &layers, square);
        end("Outlines")?;
        Ok((Survey { body, squares, surface }, layers, outlines))
    }
}
