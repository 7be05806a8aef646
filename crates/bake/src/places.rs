//! The places of tiles.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::detour::collections::Map;
use crate::detour::{TileCoord, TileGrid};
use crate::recast::Layout;

/// A column of the grid of tiles. Its layer is always 0.
pub type Place = TileCoord;

/// The lowest and highest corner of a box, in the navmesh's axes.
pub type Bounds = [[f32; 3]; 2];

/// The box round two boxes.
#[inline]
pub fn union(a: Bounds, b: Bounds) -> Bounds {
    [Vec3::from(a[0]).min(b[0].into()).into(), Vec3::from(a[1]).max(b[1].into()).into()]
}

/// The box round some points.
#[inline]
pub fn bounds_of(points: impl IntoIterator<Item = [f32; 3]>) -> Bounds {
    points.into_iter().fold([[f32::MAX; 3], [f32::MIN; 3]], |all, point| union(all, [point; 2]))
}

/// Whether two boxes meet, seen from above, or come within `margin` of that.
pub fn overlap(a: Bounds, b: Bounds, margin: f32) -> bool {
    [0, 2]
        .iter()
        .all(|&axis| a[0][axis] <= b[1][axis] + margin && a[1][axis] >= b[0][axis] - margin)
}

/// A rectangle of places, ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaceRange {
    /// The lowest column and row.
    pub first: [i32; 2],
    /// The highest.
    pub last: [i32; 2],
}

impl From<Place> for PlaceRange {
    fn from(place: Place) -> Self {
        Self { first: [place.x(), place.z()], last: [place.x(), place.z()] }
    }
}

impl PlaceRange {
    /// Every place there is.
    pub const EVERYWHERE: Self = Self { first: [i32::MIN; 2], last: [i32::MAX; 2] };

    /// How many places it has.
    pub fn count(self) -> u64 {
        let along = |axis: usize| i64::from(self.last[axis]) - i64::from(self.first[axis]) + 1;
        (along(0).max(0) as u64).saturating_mul(along(1).max(0) as u64)
    }

    /// Whether a place is in it.
    #[inline]
    pub fn contains(self, place: Place) -> bool {
        (self.first[0]..=self.last[0]).contains(&place.x())
            && (self.first[1]..=self.last[1]).contains(&place.z())
    }

    /// Whether all of another is in it.
    #[inline]
    pub fn covers(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// The places that are in both.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            first: [0, 1].map(|axis| self.first[axis].max(other.first[axis])),
            last: [0, 1].map(|axis| self.last[axis].min(other.last[axis])),
        }
    }

    /// Row by row.
    pub fn places(self) -> impl Iterator<Item = Place> {
        let Self { first, last } = self;
        let rows = (self.count() > 0).then_some(first[1]..=last[1]).into_iter().flatten();
        rows.flat_map(move |z| (first[0]..=last[0]).map(move |x| Place::new(x, z)))
    }

    /// The places in it that `map` has, row by row. However large it is, this takes no longer
    /// than to look at all of the map.
    pub fn places_in<V: Clone>(self, map: &Map<Place, V>) -> Vec<Place> {
        if self.count() <= map.len() as u64 {
            return self.places().filter(|place| map.get(place).is_some()).collect();
        }
        map.keys().copied().filter(|&place| self.contains(place)).collect()
    }
}

/// Which places points and boxes belong to.
#[derive(Clone, Copy)]
pub struct Tiling {
    origin: DVec2,
    /// Tiles to a unit of length; 0 for a level of one tile, which all points belong to.
    density: DVec2,
    /// How far outside its square something can bear on a tile.
    margin: f64,
}

impl Tiling {
    pub(crate) fn of_layout(layout: &Layout) -> Self {
        let size = glam::Vec2::from(layout.tile_size()).as_dvec2();
        Self {
            origin: Vec3::from(layout.bounds()[0]).xz().as_dvec2(),
            density: layout.tile_cells().map_or(DVec2::ZERO, |_| size.recip()),
            // One spare cell covers the rounding of the tiles' bounds.
            margin: f64::from(layout.border() + 1) * f64::from(layout.settings().cell_size()),
        }
    }

    /// For a navmesh from another tool, whose polygons may reach half a tile outside their own.
    pub(crate) fn of_grid(grid: &TileGrid) -> Self {
        let size = glam::Vec2::from(grid.tile_size()).as_dvec2();
        Self {
            origin: Vec3::from(grid.origin()).xz().as_dvec2(),
            density: size.recip(),
            margin: size.max_element(),
        }
    }

    /// Whether every point belongs to the same place.
    pub fn is_one_tile(&self) -> bool {
        self.density == DVec2::ZERO
    }

    /// In tiles from the origin.
    #[inline]
    fn scaled(&self, at: DVec2) -> DVec2 {
        (at - self.origin) * self.density
    }

    #[inline]
    fn column(&self, at: DVec2) -> [i32; 2] {
        let at = self.scaled(at);
        [floor(at.x), floor(at.y)]
    }

    /// The place whose square a point is in.
    #[inline]
    pub fn place(&self, point: [f32; 3]) -> Place {
        let [x, z] = self.column(Vec3::from(point).xz().as_dvec2());
        Place::new(x, z)
    }

    /// The places whose squares come within `margin` of a box.
    #[inline]
    pub fn near(&self, bounds: Bounds, margin: f64) -> PlaceRange {
        let flat = |corner: [f32; 3]| Vec3::from(corner).xz().as_dvec2();
        let [low, high] = [flat(bounds[0]), flat(bounds[1])];
        PlaceRange { first: self.column(low - margin), last: self.column(high + margin) }
    }

    /// The places whose tiles a box can bear on.
    #[inline]
    pub fn touched(&self, bounds: Bounds) -> PlaceRange {
        self.near(bounds, self.margin)
    }

    /// The same, if the box bears on what is within `distance` of it.
    pub fn reached(&self, bounds: Bounds, distance: f64) -> PlaceRange {
        self.near(bounds, self.margin.max(distance))
    }

    /// The places whose squares a tile's border reaches into, and its own.
    pub fn around(&self, place: Place) -> PlaceRange {
        self.grown(place.into(), self.margin)
    }

    /// The places whose squares come within `distance` of those of an area.
    pub fn grown(&self, area: PlaceRange, distance: impl Into<f64>) -> PlaceRange {
        let reach = (self.density.max_element() * distance.into()).ceil() as i32;
        PlaceRange {
            first: area.first.map(|at| at.saturating_sub(reach)),
            last: area.last.map(|at| at.saturating_add(reach)),
        }
    }

    /// The lowest and highest x and z within `margin` of a place's square.
    pub(crate) fn square(&self, place: Place, margin: f64) -> [DVec2; 2] {
        if self.is_one_tile() {
            return [f32::MIN, f32::MAX].map(|it| DVec2::splat(it.into()));
        }
        let low = DVec2::new(place.x().into(), place.z().into());
        [
            self.origin + low / self.density - margin,
            self.origin + (low + 1.0) / self.density + margin,
        ]
    }

    /// The same for all that can bear on its tiles.
    pub(crate) fn with_border(&self, place: Place) -> [DVec2; 2] {
        self.square(place, self.margin)
    }

    /// How far a point is from a place's square, seen from above.
    pub fn distance(&self, place: Place, point: [f32; 3]) -> f64 {
        if self.is_one_tile() {
            return 0.0;
        }
        let at = self.scaled(Vec3::from(point).xz().as_dvec2());
        let low = DVec2::new(place.x().into(), place.z().into());
        ((low - at).max(at - low - 1.0).max(DVec2::ZERO) / self.density).length()
    }

    /// The places within `area` that a segment comes within `margin` of, strip by strip from its
    /// start, each with a share of the way before which it does not.
    pub fn crossed(
        &self,
        from: DVec3,
        to: DVec3,
        margin: f64,
        area: PlaceRange,
    ) -> impl Iterator<Item = (Place, f64)> {
        let start = self.scaled(from.xz());
        let along = self.scaled(to.xz()) - start;
        let margin = self.density * margin;
        // The shares of the way between which the segment is in one strip of tiles.
        let shares = move |axis: usize, strip: i32| {
            if along[axis] == 0.0 {
                return [0.0, 1.0];
            }
            let lines = [f64::from(strip) - margin[axis], f64::from(strip) + 1.0 + margin[axis]];
            let [a, b] = lines.map(|line| ((line - start[axis]) / along[axis]).clamp(0.0, 1.0));
            [a.min(b), a.max(b)]
        };
        let strips = move |axis: usize, shares: [f64; 2]| {
            let [a, b] = shares.map(|share| start[axis] + along[axis] * share);
            let first = floor(a.min(b) - margin[axis]).max(area.first[axis]);
            let last = floor(a.max(b) + margin[axis]).min(area.last[axis]);
            let is_backward = along[axis] < 0.0;
            (first..=last).map(move |at| {
                if is_backward { last.wrapping_sub(at.wrapping_sub(first)) } else { at }
            })
        };
        strips(0, [0.0, 1.0]).flat_map(move |x| {
            let within = shares(0, x);
            strips(1, within).map(move |z| (Place::new(x, z), within[0].max(shares(1, z)[0])))
        })
    }
}

/// Saturates, and spares the library call that `floor` is on baseline x86-64.
#[inline]
fn floor(value: f64) -> i32 {
    (value as i32).saturating_sub(i32::from(value < f64::from(value as i32)))
}
