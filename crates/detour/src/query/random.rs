//! Random points, spread evenly over the ground.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashSet;

use super::around::in_circle;
use crate::collections::Sort;
use crate::error::check_size;
use crate::geometry::{Ring, clip, flat, lerp, ring_area};
use crate::path::reachable::{Direction, Subject, steps};
use crate::{Error, ErrorKind, Filter, Location, NavMesh, PolyRef, Polygon, Result, Search, Tile};

/// How often a draw that misses is repeated before a slower or a safer way is taken.
const ATTEMPTS: usize = 32;

/// How far from a center something may be: made from a radius, or from a range such as `5.0..=20.0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distances {
    least: f32,
    most: f32,
}

impl Distances {
    /// The greatest.
    pub fn most(self) -> f32 {
        self.most
    }
}

impl From<f32> for Distances {
    fn from(most: f32) -> Self {
        Self { least: 0.0, most }
    }
}

impl From<RangeInclusive<f32>> for Distances {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self { least: *range.start(), most: *range.end() }
    }
}

impl NavMesh {
    /// A random place on the polygons that pass the filter. Equal areas, seen from above, are
    /// equally likely. `random` gives numbers from 0 up to 1.
    ///
    /// # Errors
    /// If no polygon passes.
    #[doc(alias = "findRandomPoint")]
    pub fn random_point(
        &self,
        filter: &(impl Filter + ?Sized),
        mut random: impl FnMut() -> f32,
    ) -> Result<Location> {
        let area = |polygon: Polygon<'_>| ring_area(&outline(polygon));
        let mut draw = || {
            let slot = choose(|| self.index.summaries(), |tile| tile.area, random())?.slot;
            choose(|| self.slot_polygons(slot), area, random())
                .filter(|&polygon| filter.passes(polygon))
        };
        let polygon = (0..ATTEMPTS).find_map(|_| draw()).or_else(|| {
            let passing = || self.polygons().filter(|&polygon| filter.passes(polygon));
            choose(passing, area, random())
        });
        let polygon = polygon.ok_or_else(|| {
            Error::new(ErrorKind::OffMesh, "no polygon passes the filter; check its flags")
        })?;
        Ok(place_in(polygon, &mut random))
    }
}

/// The ground that can be reached from a polygon, kept for the next point that is drawn from it.
#[derive(Clone, Default)]
pub(crate) struct Region {
    /// The polygon, and the state of the navmesh and the filter.
    source: Option<(Location, Subject)>,
    /// In the order of their tiles, each with its area and that of all before it.
    polygons: Vec<(PolyRef, f64)>,
}

impl Region {
    fn fill(&mut self, first: Polygon<'_>, filter: &(impl Filter + ?Sized)) {
        let (mut reached, mut seen) = (vec![first], FxHashSet::from_iter([first.id]));
        let mut done = 0;
        while let Some(&polygon) = reached.get(done) {
            reached
                .extend(steps(polygon, Direction::Forward, filter).filter(|it| seen.insert(it.id)));
            done += 1;
        }
        reached.retain(|&it| filter.passes(it));
        reached.order_by_key(|it| (it.tile().map(Tile::coord), it.id.index()));
        let mut total = 0.0;
        self.polygons.clear();
        self.polygons.extend(reached.into_iter().map(|polygon| {
            total += ring_area(&outline(polygon)).max(0.0);
            (polygon.id, total)
        }));
    }
}

impl Search {
    /// A random place that a path leads to from `from`. Equal areas are equally likely. `random` gives numbers from 0 up to 1.
    ///
    /// # Errors
    /// If `from` is stale or on a link, or no ground that passes the filter can be reached.
    pub fn random_point_from(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        filter: &(impl Filter + ?Sized),
        mut random: impl FnMut() -> f32,
    ) -> Result<Location> {
        // Where most ground can be reached, this spares a look at all of it.
        for _ in 0..3 {
            let found = mesh.random_point(filter, &mut random)?;
            if self.reachable(mesh, from, found, filter)? {
                return Ok(found);
            }
        }
        let subject = Subject::of(mesh, filter);
        let is_known = match self.region.source.filter(|it| Some(it.1) == subject) {
            Some((old, _)) => {
                self.reachable(mesh, old, from, filter)?
                    && self.reachable(mesh, from, old, filter)?
            }
            None => false,
        };
        if !is_known {
            self.region.fill(mesh.polygon(from.polygon)?, filter);
            self.region.source = subject.map(|it| (from, it));
        }
        let polygons = &self.region.polygons;
        let &(last, total) = polygons.last().ok_or_else(|| {
            Error::new(
                ErrorKind::OffMesh,
                "no ground that passes the filter can be reached; check its flags",
            )
        })?;
        let share = total * f64::from(random());
        let chosen = polygons.get(polygons.partition_point(|it| it.1 <= share));
        Ok(place_in(mesh.polygon(chosen.map_or(last, |it| it.0))?, &mut random))
    }

    /// A random place within `radius` of `center` on the ground plane, which can be reached from it
    /// through edges in that circle. Equal areas are equally likely. `random` gives numbers from 0 up to 1.
    ///
    /// A range in place of the radius, such as `5.0..=20.0`, also keeps the place that far away.
    ///
    /// # Errors
    /// If `center` is stale or on a link, a distance is negative, not finite or out of order, or
    /// next to no ground that far away can be reached.
    #[doc(alias = "findRandomPointAroundCircle")]
    pub fn random_point_around(
        &mut self,
        mesh: &NavMesh,
        center: Location,
        radius: impl Into<Distances>,
        filter: &(impl Filter + ?Sized),
        mut random: impl FnMut() -> f32,
    ) -> Result<Location> {
        let Distances { least, most: radius } = radius.into();
        let (first, center) = mesh.resolve(center)?;
        if check_size("the least distance", least)? > check_size("the radius", radius)? {
            return Err(Error::argument(format_args!(
                "the least distance, {least}, is above the radius, {radius}; give the smaller first"
            )));
        }
        self.nodes().flood(first, center, filter, in_circle(center, radius), drop);
        let distance = |point: Vec3| flat(point).distance(flat(center));
        let reaches_out = |polygon: &Polygon<'_>| {
            polygon.corners().iter().any(|it| distance(it.point) >= least.into())
        };
        let ground = self
            .nodes()
            .all()
            .iter()
            .filter_map(|node| mesh.find(node.polygon))
            .filter(|polygon| !polygon.is_link())
            .filter(reaches_out);
        let piece = |polygon| clip_to_octagon(outline(polygon), flat(center), radius.into());
        let mut draw = || {
            let polygon =
                choose(|| ground.clone(), |polygon| ring_area(&piece(polygon)), random())?;
            let found = polygon.closest_point(point_in(&piece(polygon), &mut random)?);
            (f64::from(least)..=radius.into()).contains(&distance(found.point)).then_some(found)
        };
        // A thin ring is a small share of what is drawn from.
        let share = (1.0 - (least / radius).powi(2)).max(0.01);
        let attempts = if least > 0.0 { (ATTEMPTS as f32 / share) as usize } else { ATTEMPTS };
        match (0..attempts).find_map(|_| draw()) {
            Some(found) => Ok(found),
            None if least == 0.0 => Ok(first.closest_point(center)),
            None => Err(Error::new(
                ErrorKind::OffMesh,
                format_args!(
                    "no ground from {least} to {radius} away can be reached; widen the range"
                ),
            )),
        }
    }
}

fn place_in(polygon: Polygon<'_>, random: &mut impl FnMut() -> f32) -> Location {
    polygon.closest_point(point_in(&outline(polygon), random).unwrap_or(polygon.corner(0).point))
}

fn outline(polygon: Polygon<'_>) -> Ring {
    polygon.corners().iter().map(|corner| corner.point).collect()
}

/// The octagon around a circle is only 5% larger, so few draws from it miss the circle.
fn clip_to_octagon(ring: Ring, center: DVec2, radius: f64) -> Ring {
    let half = [
        DVec2::X,
        DVec2::Y,
        DVec2::splat(FRAC_1_SQRT_2),
        DVec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    ];
    let normals = half.into_iter().flat_map(|normal| [normal, -normal]);
    normals
        .fold(ring, |ring, normal| clip(&ring, |point| radius - normal.dot(flat(point) - center)))
}

/// Picks an item with a chance in proportion to its weight; `None` if nothing has any.
fn choose<T: Copy, I: Iterator<Item = T>>(
    items: impl Fn() -> I,
    weight: impl Fn(T) -> f64,
    random: f32,
) -> Option<T> {
    let weighted = || items().map(|item| (item, weight(item))).filter(|&(_, weight)| weight > 0.0);
    let mut left = weighted().map(|(_, weight)| weight).sum::<f64>() * f64::from(random);
    let mut chosen = None;
    for (item, weight) in weighted() {
        (chosen, left) = (Some(item), left - weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

fn point_in(ring: &[Vec3], random: &mut impl FnMut() -> f32) -> Option<Vec3> {
    let fan = ring.windows(2).skip(1).map(|pair| [ring[0], pair[0], pair[1]]);
    let [a, b, c] = choose(|| fan.clone(), |triangle: [Vec3; 3]| ring_area(&triangle), random())?;
    let mut share = || Some(random()).filter(|share| (0.0..=1.0).contains(share)).unwrap_or(0.5);
    Some(lerp(a, lerp(b, c, share()), share().sqrt()))
}
