//! A label: one way into a polygon, with what it has cost so far.

use std::ops::Range;

use glam::Vec2;

use crate::path::best::climb::Climb;
use crate::path::best::funnel::Funnel;
use crate::path::best::samples::Sample;
use crate::path::best::visits::DEAREST;
use crate::{PolyRef, Polygon};

/// How a label got into its polygon from its parent's.
#[derive(Clone, Copy)]
pub(in crate::path::best) enum Entry {
    Start,
    /// Through this edge of the parent's polygon, anywhere.
    Portal(u32),
    /// Through it at the apex, since the cost changes there.
    Bend(u32),
    /// Over a link, forwards or not.
    Link(PolyRef, bool),
    /// Across a cell of the index, from one transition to another.
    Shortcut {
        cell: u32,
        transitions: [u8; 2],
    },
    /// It is in the same polygon, at the goal of this number.
    Goal(u32),
}

#[derive(Clone)]
pub(in crate::path::best) struct Label {
    pub(in crate::path::best) funnel: Funnel,
    /// Of the way to the apex, but for what `climb` holds.
    pub(in crate::path::best) cost: f32,
    /// Of that way, seen from above.
    pub(super) length: f32,
    /// Since the last label that started afresh from a point.
    pub(super) climb: Climb,
    pub(in crate::path::best) polygon: PolyRef,
    pub(in crate::path::best) parent: u32,
    pub(in crate::path::best) entry: Entry,
    /// It is of no use once other labels are cheaper at all of these. None while it has no rival.
    pub(super) samples: Range<u32>,
}

impl Label {
    /// Gives `owner` the samples of a portal to which this label's way is cheaper, and tells if
    /// there are any.
    #[inline]
    pub(super) fn claim(
        &self,
        samples: &mut [Sample],
        (portal, climb): ([Vec2; 2], Climb),
        owner: u32,
        unit_cost: f32,
        least_gain: f32,
    ) -> bool {
        let mut has_any = false;
        for sample in samples {
            let length = self.funnel.length_to(sample.point) + climb.at(portal, sample.point);
            let cost = (self.cost + unit_cost * length).min(DEAREST);
            if cost + least_gain < sample.cost {
                sample.cost = cost;
                sample.owner = owner;
                has_any = true;
            }
        }
        has_any
    }
}

/// The label that is being expanded.
pub(super) struct Expansion<'a> {
    pub(super) label: &'a Label,
    pub(super) number: u32,
    pub(super) unit_cost: f32,
    /// The label's polygon, unless heights play no part or the way leaves it at the apex.
    pub(super) ground: Option<Polygon<'a>>,
}

impl Expansion<'_> {
    /// A label that starts afresh from a point of this polygon.
    #[inline]
    pub(super) fn at_point(&self, point: Vec2, polygon: PolyRef, entry: Entry) -> Label {
        let length = self.label.funnel.length_to(point);
        let walked = length + self.extra_to(point);
        Label {
            funnel: Funnel::at(point),
            cost: (self.label.cost + self.unit_cost * walked).min(DEAREST),
            length: self.label.length + length,
            climb: Climb::default(),
            polygon,
            parent: self.number,
            entry,
            samples: 0..0,
        }
    }

    /// The climb of the ways on through a portal of this polygon.
    #[inline(always)]
    pub(super) fn climb_to(&self, portal: [Vec2; 2]) -> Climb {
        match self.slope() {
            Some(_) => Climb::over(portal, |point| self.extra_to(point)),
            None => self.label.climb,
        }
    }

    /// The polygon, unless all ways across it have the same extra length as the label.
    #[inline(always)]
    fn slope(&self) -> Option<Polygon<'_>> {
        self.ground.filter(|it| !it.record.is_gentle || self.label.climb.even().is_none())
    }

    fn extra_to(&self, point: Vec2) -> f32 {
        let Label { funnel, climb, .. } = self.label;
        let Some(ground) = self.slope() else { return climb.least() };
        let entry = funnel.crossing_to(point);
        let slope = ground.tile().map(|tile| tile.shape.slopes[ground.id.index()]);
        climb.at(funnel.portal(), entry) + slope.map_or(0.0, |it| it.extra_length(point - entry))
    }
}
