//! One thing that a check found.

use std::cmp::Ordering;
use std::fmt;

use crate::message::{as_setting, spelled};

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum FindingKind {
    /// A doorway or a ledge that the agent fits, but that the voxels shut.
    ClosedGap,
    /// A solid whose faces are wound inward.
    InsideOut,
    /// A link with an end that finds no ground.
    LooseLink,
    /// Geometry far from the rest, which inflates the bounds.
    StrayGeometry,
    /// A step that is higher than the agent's climb by less than a cell.
    HighStep,
    /// A ceiling that is lower than the agent's height by less than a cell.
    LowCeiling,
    /// Navmesh inside a closed solid.
    GroundInsideSolid,
    /// Where the two sides of a trip come nearest, though the agent really cannot pass.
    NearestApproach,
}

impl FindingKind {
    /// Its name in JSON, such as `closed_gap`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClosedGap => "closed_gap",
            Self::InsideOut => "inside_out",
            Self::LooseLink => "loose_link",
            Self::StrayGeometry => "stray_geometry",
            Self::HighStep => "high_step",
            Self::LowCeiling => "low_ceiling",
            Self::GroundInsideSolid => "ground_inside_solid",
            Self::NearestApproach => "nearest_approach",
        }
    }
}

/// Something that is likely wrong, and where. It displays as the problem and the remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    kind: FindingKind,
    at: [f32; 3],
    agent: Option<String>,
    /// About how much ground it concerns.
    weight: f32,
    pub(super) is_on_trip: bool,
    pub(super) message: String,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, at: [f32; 3], weight: f32, message: String) -> Self {
        Self { kind, at, agent: None, weight, is_on_trip: false, message }
    }

    pub(super) fn of_agent(self, name: &str) -> Self {
        Self { agent: Some(name.into()), ..self }
    }

    /// What is surely a mistake counts for more than what may be meant.
    fn severity(&self) -> f32 {
        match self.kind {
            FindingKind::LooseLink | FindingKind::StrayGeometry => f32::MAX,
            FindingKind::InsideOut => 4.0 * self.weight,
            FindingKind::ClosedGap | FindingKind::NearestApproach => self.weight,
            FindingKind::HighStep | FindingKind::LowCeiling => self.weight / 2.0,
            FindingKind::GroundInsideSolid => self.weight / 100.0,
        }
    }

    pub(super) fn worst_first(&self, other: &Self) -> Ordering {
        other.is_on_trip.cmp(&self.is_on_trip).then(other.severity().total_cmp(&self.severity()))
    }

    /// What it is about.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// The place, in your coordinates.
    pub fn at(&self) -> [f32; 3] {
        self.at
    }

    /// The agent whose navmesh it is about, unless it is about the level.
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// Whether it stands between the two ends of the [trip](crate::Check::with_trip).
    pub fn is_on_trip(&self) -> bool {
        self.is_on_trip
    }

    /// The message, with settings written your way. See [`Error::spelled`](crate::Error::spelled).
    pub fn spelled(&self, spell: impl Fn(&str, Option<&str>) -> String) -> String {
        spelled(&self.message, spell)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelled(as_setting))
    }
}

/// A length for a person.
pub(super) fn rounded(length: f32) -> f32 {
    (length * 100.0).round() / 100.0 + 0.0
}

pub(super) fn shown(point: [f32; 3]) -> String {
    point.map(|at| rounded(at).to_string()).join(",")
}
