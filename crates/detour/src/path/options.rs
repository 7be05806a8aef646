//! How to search, and which waypoints to make.

/// Where a path gets a waypoint though it does not turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Crossings {
    /// Nowhere.
    #[default]
    None,
    /// Where it enters another area type.
    #[doc(alias = "DT_STRAIGHTPATH_AREA_CROSSINGS")]
    Areas,
    /// Where it enters another polygon.
    #[doc(alias = "DT_STRAIGHTPATH_ALL_CROSSINGS")]
    All,
}

/// How to search for a path, and which waypoints to give it. The defaults give Detour's path.
///
/// ```
/// # use walkable_detour::PathOptions;
/// let options = PathOptions::new().with_follow_ground(true).with_budget(2048);
/// assert_eq!(options.budget(), 2048);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathOptions {
    budget: usize,
    max_waypoints: usize,
    /// As bits, so that options can be `Eq`.
    max_length: u32,
    crossings: Crossings,
    give_up_early: bool,
    /// Unless it is left to the caller: see `follow_ground_or`.
    follow_ground: Option<bool>,
    length_from_above: bool,
}

impl PathOptions {
    /// No limits, and a waypoint at each turn.
    pub const fn new() -> Self {
        Self {
            budget: usize::MAX,
            max_waypoints: usize::MAX,
            max_length: f32::INFINITY.to_bits(),
            crossings: Crossings::None,
            give_up_early: false,
            follow_ground: None,
            length_from_above: false,
        }
    }

    /// Stops the search after it has expanded this many nodes.
    #[must_use]
    pub const fn with_budget(self, budget: usize) -> Self {
        Self { budget, ..self }
    }

    /// Sets whether a goal that is not [reachable](crate::NavMesh::reachable) gives, at once, a
    /// partial path of the start alone. Otherwise the search goes through all that it can reach
    /// for the nearest place.
    #[must_use]
    pub const fn with_give_up_early(self, give_up_early: bool) -> Self {
        Self { give_up_early, ..self }
    }

    /// Sets where the path gets a waypoint though it does not turn.
    #[must_use]
    pub const fn with_crossings(self, crossings: Crossings) -> Self {
        Self { crossings, ..self }
    }

    /// Sets whether the path gets a waypoint wherever the slope changes, so that its straight
    /// legs lie on the detail mesh instead of cutting through hills.
    #[must_use]
    pub const fn with_follow_ground(self, follow_ground: bool) -> Self {
        Self { follow_ground: Some(follow_ground), ..self }
    }

    /// Stops after this many waypoints. The start counts as one, and is always given.
    #[must_use]
    pub const fn with_max_waypoints(self, max_waypoints: usize) -> Self {
        Self { max_waypoints, ..self }
    }

    /// Makes the search give up on routes that are longer than this, so that it looks no farther.
    #[must_use]
    pub const fn with_max_length(self, max_length: f32) -> Self {
        Self { max_length: max_length.to_bits(), ..self }
    }

    /// Sets whether the [greatest length](Self::with_max_length) is measured from above, so that
    /// ups and downs do not count.
    #[must_use]
    pub const fn with_length_from_above(self, length_from_above: bool) -> Self {
        Self { length_from_above, ..self }
    }

    /// How long a path may be.
    pub const fn max_length(&self) -> f32 {
        f32::from_bits(self.max_length)
    }

    /// How many nodes the search may expand.
    pub const fn budget(&self) -> usize {
        self.budget
    }

    /// Whether an unreachable goal ends the search at once.
    pub const fn give_up_early(&self) -> bool {
        self.give_up_early
    }

    /// Where the path gets a waypoint though it does not turn.
    pub const fn crossings(&self) -> Crossings {
        self.crossings
    }

    /// Whether the path lies on the detail mesh.
    pub const fn follow_ground(&self) -> bool {
        self.follow_ground_or(false)
    }

    /// What [`Self::with_follow_ground`] has set, or else `default`.
    pub const fn follow_ground_or(&self, default: bool) -> bool {
        match self.follow_ground {
            Some(follow_ground) => follow_ground,
            None => default,
        }
    }

    /// Whether the greatest length is measured from above.
    pub const fn length_from_above(&self) -> bool {
        self.length_from_above
    }

    /// How many waypoints the path may have.
    pub const fn max_waypoints(&self) -> usize {
        self.max_waypoints
    }
}

impl Default for PathOptions {
    fn default() -> Self {
        Self::new()
    }
}
