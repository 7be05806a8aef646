//! The solid voxels that ledges were last looked for in. An obstacle that moves needs the same ones again.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use walkable_bake::jumps::Solids;

use crate::Result;
use crate::places::Place;

/// Some 200 tiles of the default size.
const MOST_MEMORY: usize = 48 << 20;

/// By agent and place, the latest last. They are without obstacles.
#[derive(Default)]
pub(super) struct RecentSolids(Mutex<VecDeque<((usize, Place), Solids)>>);

impl RecentSolids {
    pub(super) fn get_or_make(
        &self,
        key: (usize, Place),
        make: impl FnOnce() -> Result<Solids>,
    ) -> Result<Solids> {
        // The list is whole at every step.
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|it| it.0 == key).map(|it| it.1.clone());
        let solids = known.map_or_else(make, Ok)?;
        let mut recent = lock();
        recent.retain(|it| it.0 != key);
        recent.push_back((key, solids.clone()));
        let mut memory: usize = recent.iter().map(|it| it.1.memory()).sum();
        while memory > MOST_MEMORY {
            memory -= recent.pop_front().map_or(memory, |it| it.1.memory());
        }
        Ok(solids)
    }
}
