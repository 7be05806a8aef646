//! What cannot be taken as it is, and where.

use std::collections::BTreeMap;

use glam::DVec3;

use super::point_tree::PointTree;
use super::{Owners, Polygon};
use crate::{Names, Warning, WarningKind, recast};

const PLACES_NAMED: usize = 3;
/// Edges nearer than this share of a cell were probably meant to meet.
const NEAR_MISS: f64 = 1.0 / 3.0;
/// The cosine within which two edges run against each other.
const OPPOSITE: f64 = -0.99;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Flaw {
    Gap,
    Crowded,
    Upright,
    Winding,
}

/// How often each flaw was met, and the first places.
#[derive(Default)]
pub(super) struct Flaws(BTreeMap<Flaw, (usize, Vec<DVec3>)>);

impl Flaws {
    pub(super) fn add(&mut self, flaw: Flaw, at: DVec3) {
        let (count, places) = self.0.entry(flaw).or_default();
        *count += 1;
        if places.len() < PLACES_NAMED {
            places.push(at);
        }
    }

    /// Finds edges that have more than two faces, and open edges that nearly meet.
    pub(super) fn find_unjoined(
        &mut self,
        points: &[DVec3],
        polygons: &[Polygon],
        owners: &Owners,
        agent: &recast::Settings,
    ) {
        let mut open = Vec::new();
        for (polygon, number) in polygons.iter().zip(0..) {
            for [start, end] in polygon.edges() {
                let ends = [start, end].map(|vertex| points[vertex as usize]);
                if owners[&[start, end]] != number {
                    self.add(Flaw::Crowded, ends[0].midpoint(ends[1]));
                } else if !owners.contains_key(&[end, start]) {
                    open.push((ends, polygon.origin.face));
                }
            }
        }
        let middle = |[start, end]: [DVec3; 2]| start.midpoint(end);
        let heading = |[start, end]: [DVec3; 2]| (end - start).with_y(0.0).normalize();
        let tree = PointTree::new(open.iter().map(|it| (middle(it.0), *it)).collect());
        let reach = NEAR_MISS * f64::from(agent.cell_size());
        for &(ends, face) in &open {
            let mut misses = false;
            tree.along(ends, reach, |(other, other_face), _, offset| {
                // The two sides of a narrow strip of ground have it between them.
                let is_outside = heading(ends).cross(offset).y < reach / 8.0;
                misses |= face != other_face
                    && is_outside
                    && heading(ends).dot(heading(other)) < OPPOSITE
                    && offset.y.abs() <= f64::from(agent.agent_climb());
            });
            if misses {
                self.add(Flaw::Gap, middle(ends));
            }
        }
    }

    pub(super) fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        let level = names.level;
        let warn = |(flaw, (count, places)): (&Flaw, &(usize, Vec<DVec3>))| {
            let (what, remedy) = match flaw {
                Flaw::Gap => (
                    "edges that come near another, sideways or in height, but are not joined to it",
                    "move their vertices together, or add a link",
                ),
                Flaw::Crowded => (
                    "edges with two faces on one side, of which only the first is joined",
                    "remove the faces that overlap",
                ),
                Flaw::Upright => (
                    "upright triangles, which are left out and join nothing",
                    "slope them or add a link, or bake the level if they are walls",
                ),
                Flaw::Winding => (
                    "triangles that are wound against the rest, and are taken as floor too",
                    "turn them over, or remove them if they are ceilings",
                ),
            };
            let places = places.iter().map(|place| {
                let [x, y, z] = (names.point)(place.as_vec3().into());
                format!("{x},{y},{z}")
            });
            let places = places.collect::<Vec<_>>().join(" and ");
            WarningKind::NotJoined.because(format_args!(
                "{level} has {what}: {count} in all, as at {places}; {remedy}"
            ))
        };
        self.0.iter().map(warn).collect()
    }
}
