//! Which polygons a query may enter, and what crossing them costs.

use glam::Vec3;

use crate::error::{MAX_AREA, check_area, check_size};
use crate::{PolyRef, Polygon, Result};

/// Decides which polygons and links a query may use, and what crossing them costs.
///
/// A polygon that does not pass is a wall to its neighbors. The polygon that a query starts on is
/// never tested, so an agent in a doorway can leave it when the door shuts.
///
/// ```
/// use walkable_detour::{Filter, Polygon};
///
/// /// Keeps to the ground floor, and takes no links.
/// struct Downstairs;
///
/// impl Filter for Downstairs {
///     fn passes(&self, polygon: Polygon<'_>) -> bool {
///         !polygon.is_link() && polygon.center()[1] < 2.0
///     }
/// }
/// ```
#[doc(alias = "dtQueryFilter")]
pub trait Filter {
    /// Whether the polygon may be entered.
    #[doc(alias = "passFilter")]
    fn passes(&self, polygon: Polygon<'_>) -> bool;

    /// The cost of a step across one polygon; by default its length.
    ///
    /// A search finds the cheapest route only if no step costs less than its length. A negative
    /// or NaN cost counts as 0.
    #[doc(alias = "getCost")]
    #[inline]
    fn cost(&self, step: &Step<'_>) -> f32 {
        step.length()
    }

    /// What a unit of distance costs anywhere in a polygon or on a link, for a
    /// [best path](crate::Search::best_path). By default, what it does along the first edge.
    fn unit_cost(&self, polygon: Polygon<'_>) -> f32 {
        let [from, to] = [0, 1].map(|corner| polygon.corner(corner).point);
        let to = if from == to { to + Vec3::Y } else { to };
        let step = Step { from, to, polygon, previous: None, next: None };
        self.cost(&step) / step.length()
    }

    /// The least [`Self::unit_cost`] of anything with this area; by default 1. A best path only
    /// goes out of its way for what is cheaper than that if this says so.
    fn least_unit_cost(&self, _area: u8) -> f32 {
        1.0
    }

    /// Whether [`Self::passes`] and [`Self::unit_cost`] look only at a polygon's area and flags; by
    /// default `false`. If so, a best path need not ask about each polygon that the
    /// [index](crate::NavMesh::build_index) lets it skip.
    fn is_by_area_and_flags(&self) -> bool {
        false
    }

    /// The standard filter that this is, if it is one. Queries know what that passes without asking.
    fn as_standard(&self) -> Option<&StandardFilter> {
        None
    }
}

impl<F: Filter + ?Sized> Filter for &F {
    #[inline]
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        F::passes(self, polygon)
    }

    #[inline]
    fn cost(&self, step: &Step<'_>) -> f32 {
        F::cost(self, step)
    }

    #[inline]
    fn unit_cost(&self, polygon: Polygon<'_>) -> f32 {
        F::unit_cost(self, polygon)
    }

    fn least_unit_cost(&self, area: u8) -> f32 {
        F::least_unit_cost(self, area)
    }

    fn is_by_area_and_flags(&self) -> bool {
        F::is_by_area_and_flags(self)
    }

    #[inline]
    fn as_standard(&self) -> Option<&StandardFilter> {
        F::as_standard(self)
    }
}

/// A straight move across one polygon or link, for a [`Filter`] to put a price on.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    pub(crate) polygon: Polygon<'a>,
    pub(crate) previous: Option<PolyRef>,
    pub(crate) next: Option<PolyRef>,
}

impl<'a> Step<'a> {
    /// Where the step starts.
    #[inline]
    pub fn from(&self) -> [f32; 3] {
        self.from.into()
    }

    /// Where the step ends.
    #[inline]
    pub fn to(&self) -> [f32; 3] {
        self.to.into()
    }

    /// The distance between its ends.
    #[inline]
    pub fn length(&self) -> f32 {
        self.from.distance(self.to)
    }

    /// The polygon that it crosses.
    #[inline]
    pub fn polygon(&self) -> Polygon<'a> {
        self.polygon
    }

    /// The polygon before, unless this is the first step.
    #[inline]
    pub fn previous(&self) -> Option<PolyRef> {
        self.previous
    }

    /// The polygon after, unless this is the last step.
    #[inline]
    pub fn next(&self) -> Option<PolyRef> {
        self.next
    }

    /// The filter's price, never negative: a search would go round a loop that pays for ever.
    #[inline]
    pub(crate) fn cost(&self, filter: &(impl Filter + ?Sized)) -> f32 {
        let cost = filter.cost(self);
        if cost > 0.0 { cost } else { 0.0 }
    }
}

/// Detour's filter: polygons pass by their flags, and distance is weighted by area.
///
/// A polygon passes if it has any of the included flags and none of the excluded ones, so one
/// with no flags never does.
///
/// ```
/// # use walkable_detour::StandardFilter;
/// let water = 1;
/// let door = 0x04;
/// let filter = StandardFilter::new().with_exclude(door).with_area_cost(water, 10.0)?;
/// assert_eq!(filter.area_cost(water), Some(10.0));
/// # Ok::<(), walkable_detour::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "dtQueryFilter")]
pub struct StandardFilter {
    include: u16,
    exclude: u16,
    costs: [f32; MAX_AREA as usize + 1],
}

impl StandardFilter {
    /// Includes every flag, excludes none, and gives every area a cost of 1.
    pub const fn new() -> Self {
        Self { include: u16::MAX, exclude: 0, costs: [1.0; MAX_AREA as usize + 1] }
    }

    /// Sets the flags of which a polygon needs at least one.
    #[doc(alias = "setIncludeFlags")]
    #[must_use]
    pub const fn with_include(mut self, flags: u16) -> Self {
        self.include = flags;
        self
    }

    /// Sets the flags of which a polygon may have none.
    #[doc(alias = "setExcludeFlags")]
    #[must_use]
    pub const fn with_exclude(mut self, flags: u16) -> Self {
        self.exclude = flags;
        self
    }

    /// Sets the cost of a unit of distance in an area.
    ///
    /// # Errors
    /// If the area is above 63, or the cost is negative or not finite.
    #[doc(alias = "setAreaCost")]
    pub fn with_area_cost(mut self, area: u8, cost: f32) -> Result<Self> {
        self.costs[usize::from(check_area(area)?)] = check_size("the area's cost", cost)?;
        Ok(self)
    }

    /// The flags of which a polygon needs at least one.
    pub const fn include(&self) -> u16 {
        self.include
    }

    /// The flags of which a polygon may have none.
    pub const fn exclude(&self) -> u16 {
        self.exclude
    }

    /// The cost of a unit of distance in an area, if the area is in range.
    pub fn area_cost(&self, area: u8) -> Option<f32> {
        self.costs.get(usize::from(area)).copied()
    }

    #[inline]
    pub(crate) fn passes_flags(&self, flags: u16) -> bool {
        flags & self.include != 0 && flags & self.exclude == 0
    }
}

impl Default for StandardFilter {
    fn default() -> Self {
        Self::new()
    }
}

impl Filter for StandardFilter {
    #[inline]
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        self.passes_flags(polygon.flags())
    }

    #[inline]
    fn cost(&self, step: &Step<'_>) -> f32 {
        step.length() * self.unit_cost(step.polygon)
    }

    #[inline]
    fn unit_cost(&self, polygon: Polygon<'_>) -> f32 {
        self.least_unit_cost(polygon.area())
    }

    #[inline]
    fn least_unit_cost(&self, area: u8) -> f32 {
        self.costs[usize::from(area & MAX_AREA)]
    }

    fn is_by_area_and_flags(&self) -> bool {
        true
    }

    #[inline]
    fn as_standard(&self) -> Option<&StandardFilter> {
        Some(self)
    }
}

/// Passes even polygons with no flags.
pub(crate) struct Everything;

impl Filter for Everything {
    fn passes(&self, _: Polygon<'_>) -> bool {
        true
    }
}
