//! The filter of the searches that only measure lengths.

use crate::{Filter, Polygon};

/// Passes the ground that a test does, at a cost of 1. It is one type whatever the test, so that
/// those searches are compiled once.
pub(super) struct Unweighted<'a>(pub(super) &'a dyn Fn(Polygon<'_>) -> bool);

impl Filter for Unweighted<'_> {
    #[inline]
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        !polygon.is_link() && self.0(polygon)
    }
}
