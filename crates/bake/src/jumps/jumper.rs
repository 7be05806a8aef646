//! An agent's body and abilities, and the distances that follow from them.

use crate::Layouts;

/// How many places are tried for a landing, each a [`Jumper::landing_step`] further out.
pub(super) const LANDING_TRIES: u8 = 5;

/// How far an agent leaves the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jumps {
    /// The highest drop.
    pub down: f32,
    /// The highest climb.
    pub up: f32,
    /// The widest gap.
    pub across: f32,
}

impl Jumps {
    /// Whether it leaves the ground at all.
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// An agent's body and abilities.
pub struct Jumper {
    pub(super) agent: usize,
    /// The area and the flags of its drops, its jumps and its climbs.
    pub(super) surfaces: [(u8, u16); 3],
    pub(super) jumps: Jumps,
    pub(super) radius: f32,
    pub(super) height: f32,
    /// The most by which the tops of two voxels differ where it steps between them.
    pub(super) climb: f32,
    pub(super) cell_size: f32,
    pub(super) cell_height: f32,
    /// The farthest that the navmesh's edge lies from the level's.
    pub(super) margin: f32,
    /// Between the links along one ledge.
    pub(super) spacing: f32,
    /// The most by which the ends of a link can differ in height, in this level.
    tallest: f32,
}

impl Jumper {
    /// `level_height` is that of all its geometry.
    pub fn new(
        (layouts, agent): (&Layouts, usize),
        jumps: Jumps,
        surfaces: [(u8, u16); 3],
        level_height: f32,
    ) -> Self {
        let settings = layouts.agents[agent].settings();
        let radius = settings.agent_radius();
        let climb = (settings.agent_climb_cells() as f32 + 0.5) * settings.cell_height();
        // The ledge filter takes a cell, and rounding to voxels up to one and a half.
        let margin_cells = settings.agent_radius_cells() as f32 + 2.5 + settings.edge_max_error();
        Self {
            agent,
            surfaces,
            jumps,
            radius,
            height: settings.agent_height(),
            climb,
            cell_size: settings.cell_size(),
            cell_height: settings.cell_height(),
            margin: margin_cells * settings.cell_size(),
            spacing: (2.5 * radius).max(5.0 * settings.cell_size()),
            tallest: jumps.down.max(jumps.up).min(level_height) + climb + settings.cell_height(),
        }
    }

    pub(super) fn sample_spacing(&self) -> f32 {
        self.spacing / 3.0
    }

    pub(super) fn landing_step(&self) -> f32 {
        self.cell_size.max(self.radius / 2.0)
    }

    /// How far from the navmesh's edge a lip is looked for. From a corner it is further, and a
    /// steep slope needs some room to fall by more than a step.
    pub fn probe_length(&self) -> f32 {
        1.5 * (self.margin + self.climb.min(self.height))
    }

    /// How far a drop follows a steep slope outwards.
    pub(super) fn slope_length(&self) -> f32 {
        self.jumps.down.max(self.jumps.up).max(self.height).min(4.0 * self.height)
    }

    /// How far from a tile's polygons its voxels are looked at, which no link is as long as.
    pub fn flight(&self) -> f32 {
        let air = self.jumps.across.max(self.slope_length());
        let landing = f32::from(LANDING_TRIES) * self.landing_step();
        self.probe_length() + air + landing + 2.0 * self.margin
    }

    /// A link of this length is not worth having beside a walk as short as the result.
    pub(super) fn short_walk(&self, length: f32) -> f32 {
        2.0 * (length + self.radius)
    }

    /// How far from a tile anything can bear on its ledges. A walk that makes a link needless
    /// stays within half its length of the link's middle.
    pub fn reach(&self) -> f32 {
        let flight = self.flight();
        let length = glam::Vec2::new(flight, self.tallest).length();
        if self.jumps.any() { (flight + self.short_walk(length)) / 2.0 } else { flight }
    }

    /// Whether it may drop or climb this far, where `limit` is what it was given. Heights are
    /// known to a cell, and one that is just at the limit must pass.
    pub(super) fn manages(&self, height: f32, limit: f32) -> bool {
        limit > 0.0 && height < limit + 0.99 * self.cell_height
    }
}
