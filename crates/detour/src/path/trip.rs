//! What a search is asked for: its goals, and the portals that it must pay for.

use glam::{DVec2, Vec3};

use crate::collections::Sort;
use crate::geometry::flat;
use crate::{Location, PathOptions, PolyRef};

/// With more goals than this, an estimate is the distance to the box round them.
pub(super) const GOALS_TOLD_APART: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Trip {
    /// Those that the search makes for now.
    pub(super) goals: Goals,
    pub(super) tolls: Tolls,
    pub(super) options: PathOptions,
}

/// How a slice of a search ends.
pub(super) enum Outcome {
    /// At a goal, with the number of the last node or label.
    Arrived(u32),
    Exhausted,
    Paused,
}

/// Goals with their numbers, in the order of their polygons.
#[derive(Clone, Default)]
pub(super) struct Goals {
    list: Vec<(Location, u32)>,
    /// The box round them, seen from above.
    around: [DVec2; 2],
}

impl Goals {
    #[inline]
    pub(super) fn set(&mut self, goals: impl Iterator<Item = (Location, u32)>) {
        self.list.clear();
        self.list.extend(goals);
        if self.list.len() > 1 {
            self.list.order_by_key(|&(goal, _)| goal.polygon);
        }
        self.around = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for (goal, _) in &self.list {
            let place = flat(goal.point);
            self.around = [self.around[0].min(place), self.around[1].max(place)];
        }
    }

    #[inline]
    pub(super) fn all(&self) -> &[(Location, u32)] {
        &self.list
    }

    #[inline]
    pub(super) fn in_polygon(&self, polygon: PolyRef) -> &[(Location, u32)] {
        if let [(only, _)] = self.list[..] {
            return &self.list[..usize::from(only.polygon == polygon)];
        }
        let onward = &self.list[self.list.partition_point(|it| it.0.polygon < polygon)..];
        &onward[..onward.partition_point(|it| it.0.polygon == polygon)]
    }

    /// Seen from above, no goal is nearer to a place than this.
    #[inline]
    pub(super) fn distance(&self, place: DVec2) -> f64 {
        match self.list.len() {
            1 => place.distance(self.around[0]),
            ..=GOALS_TOLD_APART => {
                let distances = self.list.iter().map(|goal| flat(goal.0.point).distance(place));
                distances.fold(f64::MAX, f64::min)
            }
            _ => self.distance_to_box([place; 2]),
        }
    }

    /// The same for all of a box.
    pub(super) fn distance_to_box(&self, area: [DVec2; 2]) -> f64 {
        gap(self.around, area)
    }
}

/// The distance between two boxes.
pub(super) fn gap(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    (a[0] - b[1]).max(b[0] - a[1]).max(DVec2::ZERO).length()
}

/// Of some things with a point each, the first that is nearest to `to`.
pub(super) fn nearest<T>(items: impl Iterator<Item = (Vec3, T)>, to: Vec3) -> Option<(Vec3, T)> {
    items.min_by(|a, b| a.0.distance_squared(to).total_cmp(&b.0.distance_squared(to)))
}

/// Portals, each as the polygon that is left and the one that is entered, with what they cost.
#[derive(Clone, Default)]
pub(super) struct Tolls(pub(super) Vec<([PolyRef; 2], f32)>);

impl Tolls {
    /// What going through a portal costs, unless it is free both ways.
    #[inline]
    pub(super) fn at(&self, [from, to]: [PolyRef; 2]) -> Option<f32> {
        let mut sum = None;
        for &(portal, toll) in &self.0 {
            if portal == [from, to] {
                *sum.get_or_insert(0.0) += toll;
            } else if portal == [to, from] {
                sum.get_or_insert(0.0);
            }
        }
        sum
    }

    pub(super) fn refuses(&self, portal: [PolyRef; 2]) -> bool {
        self.at(portal) == Some(f32::INFINITY)
    }
}
