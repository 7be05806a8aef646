//! Adds, removes and replaces geometry.

use std::sync::Arc;

use super::Editor;
use super::rebuild::Redo;
use crate::message::setting;
use crate::places::{Place, bounds_of, overlap};
use crate::scene::Scene;
use crate::scene::geometry::Piece;
use crate::{ErrorKind, Geometry, Level, Nav, Result, recast};

impl Nav {
    /// The geometry that has been added, by id.
    pub fn geometry(&self) -> impl ExactSizeIterator<Item = (u32, &Geometry)> {
        let pieces = self.world().scene.pieces.iter();
        Vec::from_iter(pieces.map(|(&id, piece)| (id, &piece.geometry))).into_iter()
    }
}

impl Editor {
    /// Adds floors, ramps or walls under an id of your choice. The navmesh becomes the one that a
    /// bake on the same grid would give, with these triangles after the level's in the order of
    /// their ids. The world grows to hold them, in any direction.
    ///
    /// # Errors
    /// The navmesh keeps neither triangles nor voxels to bake from, the id is in use, there is no triangle, a number is not finite,
    /// or the geometry is beyond a limit.
    pub fn add_geometry(&mut self, id: u32, geometry: Geometry) -> Result<()> {
        self.require_level()?;
        if self.wanted.pieces.get(&id).is_some() {
            return Err(ErrorKind::Occupied.because(format_args!(
                "there is geometry {id} already; remove it first, or choose another id"
            )));
        }
        if geometry.triangles().len() == 0 {
            return Err(ErrorKind::InvalidArgument
                .because("the geometry is empty; give at least one triangle"));
        }
        let piece = Piece::new(geometry, &self.wanted.plan, None)?;
        let mut scene = self.wanted.clone();
        let places = scene.set_piece(id, Some(Arc::new(piece)));
        self.reshape(scene, places)
    }

    /// Removes geometry, which leaves the navmesh as if it had never been added.
    ///
    /// # Errors
    /// There is no such geometry.
    pub fn remove_geometry(&mut self, id: u32) -> Result<()> {
        self.require_level()?;
        if self.wanted.pieces.get(&id).is_none() {
            return Err(ErrorKind::NotFound.because(format_args!(
                "there is no geometry {id}; use the id that it was added with"
            )));
        }
        let mut scene = self.wanted.clone();
        let places = scene.set_piece(id, None);
        self.reshape(scene, places)
    }

    /// Replaces the level over a rectangle of the ground plane, at every height, with what `level`
    /// has there. `corners` are two opposite corners; their heights are ignored. The world grows
    /// to hold it, and geometry that was [added](Self::add_geometry) stays.
    ///
    /// `level` is read as the baked one was (frame, scale, winding, areas), and needs to hold only
    /// the triangles that reach within a cell of the rectangle. Its volumes and links are not used.
    ///
    /// # Errors
    /// The navmesh keeps neither triangles nor voxels to bake from, a corner is not finite, or the geometry is beyond a limit.
    pub fn replace_geometry(
        &mut self,
        corners: [impl Into<[f32; 3]>; 2],
        level: &Level,
    ) -> Result<()> {
        self.require_level()?;
        let corners = corners.map(Into::into);
        let region = self.nav.box_between(corners)?;
        let settings = self.nav.settings();
        let level = settings.prepare_patch(level)?;
        let triangles =
            level.triangles().iter().map(|it| it.map(|at| level.vertices()[at as usize]));
        let reaches_in = |it| overlap(bounds_of(it), region, 2.0 * settings.cell_size());
        let mut is_taken = Vec::from_iter(triangles.clone().map(reaches_in));
        walkable_bake::mark_whole_solids(level.vertices(), level.triangles(), &mut is_taken);
        let (triangles, areas): (Vec<_>, Vec<_>) = triangles
            .zip(level.triangle_areas().map(|area| area.unwrap_or(recast::WALKABLE)))
            .zip(is_taken)
            .filter(|&(_, is_taken)| is_taken)
            .map(|((triangle, area), _)| (settings.frame().triangle_to_user(triangle), area))
            .unzip();
        self.replace_with(corners, Geometry::new(triangles).with_areas(areas))
    }

    pub(super) fn replace_with(
        &mut self,
        corners: [[f32; 3]; 2],
        geometry: Geometry,
    ) -> Result<()> {
        self.require_level()?;
        let region = self.nav.box_between(corners)?;
        let piece = Piece::new(geometry, &self.wanted.plan, Some(region))?;
        let mut scene = self.wanted.clone();
        let places = Vec::from_iter(scene.replace(region, &piece)?);
        self.reshape(scene, places)
    }

    fn require_level(&self) -> Result<()> {
        if self.wanted.plan.can_bake_again() {
            return Ok(());
        }
        Err(ErrorKind::NotKept.because(format_args!(
            "this navmesh keeps nothing to bake its tiles again from; bake its level with {}",
            setting("dynamic")
        )))
    }

    /// Takes a scene whose geometry has changed in these places.
    fn reshape(&mut self, scene: Scene, mut places: Vec<Place>) -> Result<()> {
        scene.check_grids(&places)?;
        places.extend(scene.regained_or_lost(&self.wanted, &places));
        self.wanted = scene;
        for agent in 0..self.wanted.plan.layouts.tilings().len() {
            self.dirty.extend(places.iter().map(|&place| ((agent, place), Redo::Bake)));
        }
        Ok(())
    }
}
