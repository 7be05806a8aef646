//! Replaces the level over a rectangle, in what the tiles keep.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::geometry::Piece;
use super::ground::{self, LevelTriangles};
use super::{Scene, Stored};
use crate::block::Block;
use crate::ground::{Facet, Window};
use crate::places::{Bounds, Place, bounds_of, union};
use crate::{Result, parallel};

impl Scene {
    /// Puts `piece` in place of all that is over `region`, and returns the tiles to bake again.
    /// After an error the scene is half changed.
    pub(crate) fn replace(&mut self, region: Bounds, piece: &Piece) -> Result<BTreeSet<Place>> {
        let area = self.plan.layouts.tiling.touched(region);
        let mut places: BTreeSet<_> = area.places_in(&self.tiles).into_iter().collect();
        places.extend(piece.places().filter(|&place| self.gets_a_tile(place, region, piece)));
        let jobs: Vec<_> = places.iter().copied().collect();
        let replaced = parallel::try_map(&jobs, |&place| self.replaced(place, region, piece))?;
        jobs.into_iter().zip(replaced).for_each(|(place, stored)| self.store(place, stored));
        places.extend(area.places_in(&self.added));
        self.forget_dropped(area, region);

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
        for key in hidden {
            self.replacements.remove(key);
        }
        self.replacements.push(area, (region, piece.geometry.clone()));
        Ok(places)
    }

    /// Beyond the baked tiles, geometry that reaches only into a place's border makes no tile.
    fn gets_a_tile(&self, place: Place, region: Bounds, piece: &Piece) -> bool {
        let half_a_cell = f64::from(self.plan.settings.cell_size()) / 2.0;
        let reaches_in = |own| self.plan.layouts.tiling.near(own, -half_a_cell).contains(place);
        self.plan.layouts.range().contains(place)
            || extent_in(piece, place, region).is_some_and(reaches_in)
    }

    fn replaced(&self, place: Place, region: Bounds, piece: &Piece) -> Result<Stored> {
        let extent = self.level_extent(place).into_iter().chain(extent_in(piece, place, region));
        let mut extent = extent.reduce(union);
        if !self.plan.layouts.grows(place, extent)? {
            extent = None;
        }
        let replace = |agent| {
            let mut voxels = self.level_voxels(agent, place, extent)?;
            voxels.replace(region, piece.triangles_at(place))?;
            Ok(voxels.pack().map(Block::new))
        };
        let agents = if self.plan.is_exact() { 0 } else { self.plan.layouts.tilings().len() };
        let voxels = (0..agents).map(replace).collect::<Result<_>>()?;
        let ground = self.stored(place).and_then(|stored| stored.ground.clone());
        Ok(Stored { voxels, extent, ground, digest: None })
    }

    /// Puts what `facets` have within `window` in place of all the ground there.
    pub(crate) fn replace_ground(&mut self, window: Window, facets: &[Facet]) -> Result<()> {
        let plan = self.plan.clone();
        let area =
            plan.layouts.tiling.near(window.map(|[x, z]| [x, 0.0, z]), ground::margin(&plan));
        let new = |number: usize| facets[number].within(window);
        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        by_place.extend(area.places_in(&self.tiles).into_iter().map(|place| (place, Vec::new())));
        for (number, facet) in (0..facets.len()).filter_map(|number| Some((number, new(number)?))) {
            let places =
                ground::places_of(&plan, &facet).intersection(plan.layouts.range()).places();
            places.for_each(|place| by_place.entry(place).or_default().push(number));
        }
        let replace = |(place, numbers): &(Place, Vec<usize>)| {
            let stored = self.stored(*place).cloned().unwrap_or_default();
            let old = stored.ground.as_ref().map(LevelTriangles::facets).transpose()?;
            let left =
                old.iter().flat_map(|facets| facets.iter()).flat_map(|it| it.without(window));
            let ground = LevelTriangles::new(
                &plan,
                *place,
                left.chain(numbers.iter().filter_map(|&it| new(it))),
                Vec::new(),
            );
            let ground = match stored.ground {
                Some(LevelTriangles::Unloaded(_)) => {
                    ground.map(|it| LevelTriangles::Unloaded(it.block()))
                }
                _ => ground,
            };
            Ok((*place, Stored { ground, ..stored }))
        };
        for (place, stored) in parallel::try_map(&Vec::from_iter(by_place), replace)? {
            self.store(place, stored);
        }
        if !plan.layouts.range().covers(area) {
            let old = self.beyond_tiles.iter().flat_map(|facets| facets.iter());
            let left = old.flat_map(|facet| facet.without(window));
            self.beyond_tiles =
                ground::beyond_tiles(&plan, left.chain((0..facets.len()).filter_map(new)));
        }
        Ok(())
    }
}

/// The box around a piece's triangles in one place, cut to `region` seen from above.
fn extent_in(piece: &Piece, place: Place, region: Bounds) -> Option<Bounds> {
    let [low, high] = piece.triangles_at(place).map(|it| bounds_of(it.corners)).reduce(union)?;
    let [first, last] = region.map(Vec3::from);
    let cut = |corner: [f32; 3]| Vec3::from(corner).clamp(first, last).with_y(corner[1]).into();
    Some([cut(low), cut(high)])
}
