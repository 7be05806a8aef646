//! Which polygons a query may enter, and what crossing them costs.

use glam::Vec3;

use crate::error::{MAX_AREA, check_area, check_size};
use crate::{Error, PolyRef, Polygon, Result};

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

    /// The least [`Polygon::unit_cost`] of anything with this area; by default 1. A best path only
    /// goes out of its way for what is cheaper than that if this says so.
    fn least_unit_cost(&self, _area: u8) -> f32 {
        1.0
    }

    /// The standard filter that this is, if it is one. Queries then need not ask about each polygon.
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

    fn least_unit_cost(&self, area: u8) -> f32 {
        F::least_unit_cost(self, area)
    }

    #[inline]
    fn as_standard(&self) -> Option<&StandardFilter> {
        F::as_standard(self)
    }
}

impl Polygon<'_> {
    /// What a unit of distance costs anywhere in it, for a [best path](crate::Method::Best): the
    /// filter's [cost](Filter::cost) of a step along its first edge, over that step's length.
    #[inline]
    pub fn unit_cost(self, filter: &(impl Filter + ?Sized)) -> f32 {
        if let Some(standard) = filter.as_standard() {
            return standard.least_unit_cost(self.area());
        }
        let [from, to] = [0, 1].map(|corner| self.corner(corner).point);
        let mut step =
            Step::new([from, if from == to { to + Vec3::Y } else { to }], self, None, None);
        if !self.is_link() {
            // Dividing by a power of two is exact, so ground of one price has the very same cost.
            const EXPONENT: u32 = f32::INFINITY.to_bits();
            let length = f32::from_bits(step.length.to_bits() & EXPONENT).max(f32::MIN_POSITIVE);
            step.to = from + (step.to - from) * (length / step.length.max(length));
            step.length = length;
        }
        filter.cost(&step) / step.length
    }
}

/// A straight move across one polygon or link, for a [`Filter`] to put a price on.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    from: Vec3,
    to: Vec3,
    length: f32,
    polygon: Polygon<'a>,
    previous: Option<PolyRef>,
    next: Option<PolyRef>,
}

impl<'a> Step<'a> {
    #[inline(always)]
    pub(crate) fn new(
        [from, to]: [Vec3; 2],
        polygon: Polygon<'a>,
        previous: Option<PolyRef>,
        next: Option<PolyRef>,
    ) -> Self {
        Self { from, to, length: from.distance(to), polygon, previous, next }
    }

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
        self.length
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

/// The highest key that a door can have.
pub const MAX_KEY: u8 = 63;

pub(crate) fn check_key(key: u8) -> Result<u8> {
    if (1..=MAX_KEY).contains(&key) {
        return Ok(key);
    }
    Err(Error::argument(format_args!("key {key} is out of range; keys run from 1 to {MAX_KEY}")))
}

/// Detour's filter: polygons pass by their flags, and distance is weighted by area.
///
/// A polygon passes if it has any of the included flags and none of the excluded ones, so one
/// with no flags does not. A shut door has no flags, and passes only if the filter has its [key](Self::with_key).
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
    /// A bit for each. That of key 0, which stands for none, is never set.
    pub(crate) keys: u64,
    costs: [f32; MAX_AREA as usize + 1],
}

impl StandardFilter {
    /// Includes every flag, excludes none, and gives every area a cost of 1.
    pub const fn new() -> Self {
        Self { include: u16::MAX, exclude: 0, keys: 0, costs: [1.0; MAX_AREA as usize + 1] }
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

    /// Adds a key, with which the shut doors that have it are passed.
    ///
    /// # Errors
    /// If it is not from 1 to [`MAX_KEY`].
    pub fn with_key(mut self, key: u8) -> Result<Self> {
        self.keys |= 1 << check_key(key)?;
        Ok(self)
    }

    /// Whether it has a key.
    #[inline]
    pub const fn has_key(&self, key: u8) -> bool {
        key <= MAX_KEY && self.keys >> key & 1 != 0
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
    pub(crate) fn admits(&self, (flags, key): (u16, u8)) -> bool {
        (flags & self.include != 0 && flags & self.exclude == 0) || self.has_key(key)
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
        self.admits(polygon.record.surface.access())
    }

    #[inline]
    fn cost(&self, step: &Step<'_>) -> f32 {
        step.length() * self.least_unit_cost(step.polygon.area())
    }

    #[inline]
    fn least_unit_cost(&self, area: u8) -> f32 {
        self.costs[usize::from(area & MAX_AREA)]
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
