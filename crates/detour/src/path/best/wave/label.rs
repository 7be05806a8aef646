//! A label: one way into a polygon, with what it has cost so far.

use std::ops::Range;

use glam::Vec2;

use crate::PolyRef;
use crate::path::best::funnel::Funnel;
use crate::path::best::samples::Sample;
use crate::path::best::visits::DEAREST;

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
    /// Of the way to the apex.
    pub(super) cost: f32,
    pub(in crate::path::best) length: f32,
    pub(in crate::path::best) polygon: PolyRef,
    pub(in crate::path::best) parent: u32,
    pub(in crate::path::best) entry: Entry,
    /// It is of no use once other labels are cheaper at all of these. None while it has no rival.
    pub(super) samples: Range<u32>,
}

impl Label {
    /// Gives `owner` the samples to which this label's way is cheaper, and tells if there are any.
    #[inline]
    pub(super) fn claim(
        &self,
        samples: &mut [Sample],
        owner: u32,
        unit_cost: f32,
        least_gain: f32,
    ) -> bool {
        let mut has_any = false;
        for sample in samples {
            let cost = (self.cost + unit_cost * self.funnel.length_to(sample.point)).min(DEAREST);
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
pub(super) struct Here<'a> {
    pub(super) label: &'a Label,
    pub(super) number: u32,
    pub(super) unit_cost: f32,
}

impl Here<'_> {
    /// A label that starts afresh from a point of this polygon.
    #[inline]
    pub(super) fn at_point(&self, point: Vec2, polygon: PolyRef, entry: Entry) -> Label {
        let length = self.label.funnel.length_to(point);
        Label {
            funnel: Funnel::at(point),
            cost: (self.label.cost + self.unit_cost * length).min(DEAREST),
            length: self.label.length + length,
            polygon,
            parent: self.number,
            entry,
            samples: 0..0,
        }
    }
}
