//! Replaces the level over a rectangle, in what the tiles keep.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::geometry::{Piece, with_surface};
use super::ground::{self, Facet, Ground, Window};
use super::places::{Bounds, Place, bounds_of, union};
use super::voxels::Voxels;
use super::{Kept, Scene};
use crate::recast::Heightfield;
use crate::{Result, parallel};

impl Scene {
    /// Puts `piece` in place of all that is over `region`, and returns the tiles to bake again.
    /// After an error the scene is half changed.
    pub(crate) fn replace(&mut self, region: Bounds, piece: &Piece) -> Result<BTreeSet<Place>> {
        let area = self.plan.tiling.touched(region);
        let mut places: BTreeSet<_> = area.places_in(&self.tiles).into_iter().collect();
        places.extend(piece.places().filter(|&place| self.gets_a_tile(place, region, piece)));
        let jobs: Vec<_> = places.iter().copied().collect();
        let replaced = parallel::try_map(&jobs, |&place| self.replaced(place, region, piece))?;
        jobs.into_iter().zip(replaced).for_each(|(place, kept)| self.keep(place, kept));
        places.extend(area.places_in(&self.added));

        if self.plan.settings.keep_ground() {
            let facets: Vec<_> = piece.triangles().map(Facet::whole).collect();
            self.replace_ground(region.map(|[x, _, z]| [x, z]), &facets)?;
        }
        let is_hidden = |old: &Bounds| {
            [0, 2]
                .iter()
                .all(|&axis| region[0][axis] <= old[0][axis] && old[1][axis] <= region[1][axis])
        };
        let earlier = self.replacements.within(area).into_iter();
        let hidden: Vec<_> =
            earlier.filter(|(_, (old, _))| is_hidden(old)).map(|(key, _)| key).collect();
        hidden.into_iter().for_each(|key| self.replacements.remove(key));
        self.replacements.push(area, (region, piece.geometry.clone()));
        Ok(places)
    }

    /// Beyond the baked tiles, geometry that reaches only into a place's border makes no tile.
    fn gets_a_tile(&self, place: Place, region: Bounds, piece: &Piece) -> bool {
        let half_a_cell = f64::from(self.plan.settings.cell_size()) / 2.0;
        let reaches_in = |own| self.plan.tiling.near(own, -half_a_cell).contains(place);
        self.plan.area().contains(place) || extent_in(piece, place, region).is_some_and(reaches_in)
    }

    fn replaced(&self, place: Place, region: Bounds, piece: &Piece) -> Result<Kept> {
        let extent = self.level_extent(place).into_iter().chain(extent_in(piece, place, region));
        let mut extent = extent.reduce(union);
        if self.plan.grid(0, place, extent)? == self.plan.grid(0, place, None)? {
            extent = None;
        }
        let replace = |agent| {
            let grid = self.plan.grid(agent, place, extent)?;
            let mut solid = self.voxels(agent, place, &grid)?;
            let fresh = with_surface(piece.triangles_at(place), &self.plan, |surface| {
                Heightfield::rasterize(surface, &grid)
            })?;
            solid.replace_columns(&fresh, region)?;
            Ok(Voxels::pack(solid)?.map(|(voxels, _)| voxels))
        };
        let voxels = (0..self.plan.layouts.len()).map(replace).collect::<Result<_>>()?;
        let ground = self.kept(place).and_then(|kept| kept.ground.clone());
        Ok(Kept { voxels, extent, ground, digest: None })
    }

    /// Puts what `facets` have within `window` in place of all the ground there.
    pub(crate) fn replace_ground(&mut self, window: Window, facets: &[Facet]) -> Result<()> {
        let plan = self.plan.clone();
        let area = plan.tiling.near(window.map(|[x, z]| [x, 0.0, z]), ground::margin(&plan));
        let new = |number: usize| facets[number].within(window);
        let mut by_place: BTreeMap<_, Vec<_>> =
            area.places_in(&self.tiles).into_iter().map(|place| (place, Vec::new())).collect();
        for (number, facet) in (0..facets.len()).filter_map(|number| Some((number, new(number)?))) {
            let places = ground::places_of(&plan, &facet).intersection(plan.area()).places();
            places.for_each(|place| by_place.entry(place).or_default().push(number));
        }
        let replace = |(place, numbers): &(Place, Vec<usize>)| {
            let kept = self.kept(*place).cloned().unwrap_or_default();
            let old = kept.ground.as_ref().map(Ground::tree).transpose()?;
            let left = old.iter().flat_map(|tree| tree.facets()).flat_map(|it| it.without(window));
            let ground =
                Ground::new(&plan, *place, left.chain(numbers.iter().filter_map(|&it| new(it))));
            let ground = match kept.ground {
                Some(Ground::Unloaded(_)) => ground.as_ref().map(Ground::unloaded),
                _ => ground,
            };
            Ok((*place, Kept { ground, ..kept }))
        };
        for (place, kept) in parallel::try_map(&Vec::from_iter(by_place), replace)? {
            self.keep(place, kept);
        }
        if !plan.area().covers(area) {
            let old = self.outskirts.iter().flat_map(|tree| tree.facets());
            let left = old.flat_map(|facet| facet.without(window));
            self.outskirts =
                ground::outskirts(&plan, left.chain((0..facets.len()).filter_map(new)));
        }
        Ok(())
    }
}

/// The box around a piece's triangles in one place, cut to `region` seen from above.
fn extent_in(piece: &Piece, place: Place, region: Bounds) -> Option<Bounds> {
    let [low, high] = piece.triangles_at(place).map(|(it, _)| bounds_of(it)).reduce(union)?;
    let [first, last] = region.map(Vec3::from);
    let cut = |corner: [f32; 3]| Vec3::from(corner).clamp(first, last).with_y(corner[1]).into();
    Some([cut(low), cut(high)])
}
