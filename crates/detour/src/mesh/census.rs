//! Which areas and flags a navmesh has, so that a query need not allow for those that are nowhere.

use std::sync::Arc;

use crate::error::MAX_AREA;
use crate::tile::data::Attributes;

/// What has an area.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Ground,
    Link,
}

#[derive(Clone, Default)]
pub(crate) struct Census(Arc<Counts>);

#[derive(Clone)]
struct Counts {
    /// How many polygons, and how many links, have each area.
    areas: [[u32; MAX_AREA as usize + 1]; 2],
    /// Each combination of flags and key that is in use, in order, and how many have it.
    flags: Vec<((u16, u8), u32)>,
}

impl Default for Counts {
    fn default() -> Self {
        Self { areas: [[0; _]; 2], flags: Vec::new() }
    }
}

impl Census {
    /// `change` is 1 for surfaces that come, and -1 for those that go.
    pub(super) fn count(&mut self, holder: Holder, surfaces: &[Attributes], change: i32) {
        let Counts { areas, flags } = Arc::make_mut(&mut self.0);
        for run in surfaces.chunk_by(|a, b| a == b) {
            let change = change * run.len() as i32;
            let count = &mut areas[holder as usize][usize::from(run[0].area)];
            *count = count.wrapping_add_signed(change);
            let place = flags.partition_point(|&(known, _)| known < run[0].access());
            if flags.get(place).is_none_or(|&(known, _)| known != run[0].access()) {
                flags.insert(place, (run[0].access(), 0));
            }
            flags[place].1 = flags[place].1.wrapping_add_signed(change);
            if flags[place].1 == 0 {
                flags.remove(place);
            }
        }
    }

    pub(crate) fn areas(&self, holder: Holder) -> impl Iterator<Item = u8> {
        (0..=MAX_AREA).filter(move |&area| self.0.areas[holder as usize][usize::from(area)] > 0)
    }

    /// Of polygons and links alike.
    pub(crate) fn accesses(&self) -> impl Iterator<Item = (u16, u8)> {
        self.0.flags.iter().map(|&(access, _)| access)
    }
}
