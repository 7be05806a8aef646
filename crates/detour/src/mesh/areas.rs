//! Which areas a navmesh has, so that a search need not allow for a cheap one that is nowhere.

use std::sync::Arc;

use crate::error::MAX_AREA;

/// What has an area.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Ground,
    Link,
}

/// How many polygons and links have each area.
#[derive(Clone)]
pub(crate) struct Areas(Arc<[[u32; MAX_AREA as usize + 1]; 2]>);

impl Default for Areas {
    fn default() -> Self {
        Self(Arc::new([[0; _]; 2]))
    }
}

impl Areas {
    /// `change` is 1 for areas that come, and -1 for those that go.
    pub(super) fn count(
        &mut self,
        holder: Holder,
        areas: impl IntoIterator<Item = u8>,
        change: i32,
    ) {
        let counts = &mut Arc::make_mut(&mut self.0)[holder as usize];
        for area in areas {
            counts[usize::from(area)] = counts[usize::from(area)].wrapping_add_signed(change);
        }
    }

    pub(crate) fn in_use(&self, holder: Holder) -> impl Iterator<Item = u8> {
        (0..=MAX_AREA).filter(move |&area| self.0[holder as usize][usize::from(area)] > 0)
    }
}
