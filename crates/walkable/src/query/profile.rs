//! Lays a route's leg on the ground, with as few points as keep it within half the agent's climb.
//!
//! The leg is cut through the triangles under it, which gives the ground's profile. From each
//! point of the route a straight line reaches some of the profile's samples, and the next point is
//! the one of those that leads farthest in turn.

use std::cmp::Reverse;
use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use walkable_bake::Marked;

use super::floors::Floors;
use crate::detour::collections::Sort;
use crate::detour::{Path, Polygon};
use crate::ground::{Facet, FloorFacet, Section};
use crate::recast::WALKABLE;
use crate::{Filter, Query};

/// The profile may stray from the ground by this share of the tolerance, and the route from the
/// profile by the rest.
const PROFILE_SHARE: f32 = 0.05;
/// The ground is looked at this share of a cell to each side of a step.
const BESIDE_A_STEP: f32 = 0.01;

/// So many of the samples within reach are compared as the next point.
const CHOICES: usize = 4;
/// A straight part of the profile that is this many cells long gets samples along it, to choose from.
const LONG_PART: f32 = 8.0;

/// Memory that is reused from leg to leg.
#[derive(Default)]
pub(super) struct Profile {
    /// Shares of the way, and the ground's heights there.
    samples: Vec<(f64, f32)>,
    sections: Vec<Section>,
    active: Vec<Section>,
    within_reach: Vec<usize>,
}

/// A straight leg, in the navmesh's axes.
struct Leg<'a> {
    ends: [Vec3; 2],
    length: f32,
    floors: Option<Floors<'a>>,
    /// How far the profile may stray from the ground.
    error: f32,
    /// As a share of the way.
    margin: f64,
    /// [`LONG_PART`], as a share of the way.
    long_part: f64,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Adds the points that a leg of `path` needs between these two ends, which are on the ground.
    pub(super) fn follow_ground(
        &self,
        (path, number): (&Path, usize),
        ends: [Vec3; 2],
        profile: &mut Profile,
        points: &mut Vec<[f32; 3]>,
    ) {
        let settings = self.nav.settings();
        let tolerance = (self.nav.agent_size().climb() / 2.0).max(settings.cell_height() * 0.01);
        let length = ends[0].xz().distance(ends[1].xz());
        let rounding = ends[0].abs().max(ends[1].abs()).xz().max_element() * f32::EPSILON * 4.0;
        let margin = (settings.cell_size() * BESIDE_A_STEP).max(rounding);
        if length <= 2.0 * margin {
            return;
        }
        let error = tolerance * PROFILE_SHARE;
        let share = |part: f32| f64::from(part / length);
        let long_part = share(LONG_PART * settings.cell_size());
        let margin = share(margin);
        let leg = Leg { ends, length, floors: self.floors(), error, margin, long_part };
        profile.samples.clear();
        profile.samples.push((0.0, ends[0].y));
        for (polygon, shares) in path.stretches(number) {
            if let Ok(polygon) = self.nav.mesh().polygon(polygon) {
                profile.add_stretch(&leg, polygon, shares);
            }
        }
        profile.samples.retain(|&(share, _)| share < 1.0 - leg.margin / 2.0);
        profile.samples.push((1.0, ends[1].y));
        let mut last = 0;
        while let Some(next) = profile.next_point(last, tolerance - error) {
            let (share, height) = profile.samples[next];
            points.push(leg.at(share).with_y(height).into());
            last = next;
        }
    }
}

impl Leg<'_> {
    #[inline]
    fn at(&self, share: f64) -> Vec3 {
        let (from, to) = (self.ends[0].as_dvec3(), self.ends[1].as_dvec3());
        (from + (to - from) * share).as_vec3()
    }

    fn height(&self, polygon: Polygon<'_>, share: f64) -> f32 {
        let point = self.at(share);
        let on_mesh = point.with_y(polygon.height(point));
        self.floors.map_or(on_mesh.y, |floors| floors.under(on_mesh))
    }

    /// Visits the triangles that may be the ground of a part of it.
    fn for_each_facet(
        &self,
        polygon: Polygon<'_>,
        shares: &Range<f64>,
        mut visit: impl FnMut(FloorFacet<'_>),
    ) {
        let Some(floors) = self.floors else {
            for corners in polygon.detail_triangles() {
                let facet = Facet::whole(Marked { corners, area: WALKABLE, is_solid: false });
                if let Some(floor) = facet.as_floor() {
                    visit(floor);
                }
            }
            return;
        };
        let [[_, lowest, _], [_, highest, _]] = polygon.bounds();
        let [below, above] = floors.window();
        let slack = self.margin as f32 * self.length;
        let [low, high] = [lowest - below, highest + above];
        let half = Vec3::new(slack, (high - low) / 2.0, slack);
        let ends = [shares.start, shares.end].map(|it| self.at(it).with_y(low + half.y));
        // A polygon is in one tile, which has all the triangles under it.
        floors.scene.for_each_place([ends[0].midpoint(ends[1]); 2], |facets| {
            facets.for_each_floor_along(ends, half, &mut |facet| {
                if facet.reaches(low, high) {
                    visit(facet);
                }
            });
        });
    }
}

impl Profile {
    /// Samples the part of a leg that is in one polygon, between each two ends of sections.
    fn add_stretch(&mut self, leg: &Leg<'_>, polygon: Polygon<'_>, shares: Range<f64>) {
        self.sections.clear();
        self.active.clear();
        let [from, to] = leg.ends.map(|end| end.xz());
        leg.for_each_facet(polygon, &shares, |facet| {
            let section = facet.section(from, to);
            self.sections
                .extend(section.filter(|it| it.end > shares.start && it.start < shares.end));
        });
        // The first to start is the last in the list.
        self.sections.order_by_key(|section| !section.start.abs().to_bits());
        self.sections.dedup();
        let mut start = shares.start;
        while start < shares.end {
            // Triangles that share an edge can disagree a little on where the leg crosses it.
            let just_past = start + leg.margin * 1e-3;
            while let Some(section) = self.sections.pop_if(|it| it.start <= just_past) {
                self.active.push(section);
            }
            self.active.retain(|section| section.end > just_past);
            let next_start = self.sections.last().map_or(shares.end, |next| next.start);
            let ends = self.active.iter().map(|section| section.end);
            let end = ends.fold(next_start.min(shares.end), f64::min);
            match self.carrying_on(leg, start, end) {
                Some(section) => self.push(leg, end - leg.margin, |share| section.height(share)),
                None if end - start > 2.0 * leg.margin => {
                    self.push(leg, start + leg.margin, |share| leg.height(polygon, share));
                    self.probe(leg, polygon, end - leg.margin);
                }
                None => {}
            }
            start = end;
        }
    }

    /// The section that carries on from the last sample and that nothing lies over, if there is
    /// one. That is the ground without a closer look.
    fn carrying_on(&self, leg: &Leg<'_>, start: f64, end: f64) -> Option<Section> {
        let &(share, height) = self.samples.last()?;
        let top = match &self.active[..] {
            [only] => only,
            all => {
                let top = all.iter().max_by(|a, b| a.height(end).total_cmp(&b.height(end)))?;
                all.iter()
                    .all(|it| it.height(start) <= top.height(start) + leg.error)
                    .then_some(top)?
            }
        };
        let joins =
            start - share <= 4.0 * leg.margin && (top.height(share) - height).abs() <= leg.error;
        (top.is_walkable && joins).then_some(*top)
    }

    /// Samples up to `end`, with more samples where the ground is not straight. It has a kink
    /// where one triangle rises out of another.
    fn probe(&mut self, leg: &Leg<'_>, polygon: Polygon<'_>, end: f64) {
        let Some(&(start, first)) = self.samples.last() else { return };
        let middle = (start + end) / 2.0;
        let last = leg.height(polygon, end);
        let is_straight =
            || (leg.height(polygon, middle) - (first + last) / 2.0).abs() <= leg.error / 2.0;
        if end - start <= 2.0 * leg.margin || is_straight() {
            return self.push(leg, end, |_| last);
        }
        self.probe(leg, polygon, middle);
        self.probe(leg, polygon, end);
    }

    /// Adds a sample, unless it is all but where the last one is.
    fn push(&mut self, leg: &Leg<'_>, share: f64, height: impl Fn(f64) -> f32) {
        let Some(&(last, before)) = self.samples.last() else { return };
        if share - last <= leg.margin / 4.0 {
            return;
        }
        let height = height(share);
        if share - last > leg.long_part {
            let along = |part: f32| {
                (last + (share - last) * f64::from(part), before + (height - before) * part)
            };
            self.samples.extend([0.25, 0.5, 0.75].map(along));
        }
        self.samples.push((share, height));
    }

    /// The sample to go to from this one, unless a straight line leads to the end.
    fn next_point(&mut self, first: usize, tolerance: f32) -> Option<usize> {
        let samples = &self.samples;
        self.within_reach.clear();
        self.within_reach.extend(within_reach(samples, first, tolerance));
        if self.within_reach.last() == Some(&(samples.len() - 1)) {
            return None;
        }
        let choices = self
            .within_reach
            .iter()
            .rev()
            .step_by(self.within_reach.len().div_ceil(CHOICES).max(1));
        choices.copied().min_by_key(|&next| Reverse(within_reach(samples, next, tolerance).last()))
    }
}

/// The later samples to which a line from this one passes within `tolerance` of all between.
fn within_reach(
    samples: &[(f64, f32)],
    first: usize,
    tolerance: f32,
) -> impl Iterator<Item = usize> {
    let (start, height) = samples[first];
    let [mut least, mut most] = [f64::MIN, f64::MAX];
    let later = samples.iter().enumerate().skip(first + 1);
    let tried = later.map_while(move |(number, &(share, own))| {
        let per_share = (share - start).recip();
        let slope_to = |end: f32| f64::from(end - height) * per_share;
        let reached = (least..=most).contains(&slope_to(own)).then_some(number);
        let is_open = least <= most;
        least = least.max(slope_to(own - tolerance));
        most = most.min(slope_to(own + tolerance));
        is_open.then_some(reached)
    });
    tried.flatten()
}
