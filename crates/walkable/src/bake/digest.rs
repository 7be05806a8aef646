//! Tells whether a tile would come out of a bake as it did before, given the same settings and bounds.

use twox_hash::XxHash3_128;

use walkable_bake::{Input, Marked};

use crate::places::Place;
use crate::scene::Scene;
use crate::wire::Wire;

/// Raise this with any change to what a bake gives, so that no tile of an older one is reused.
const BAKE_VERSION: u64 = 4;

/// A hash of the triangles and volumes that bear on a tile; `None` if no triangle does.
pub(super) fn digest(scene: &Scene, input: &Input<'_>, place: Place) -> Option<u128> {
    let mut hasher = XxHash3_128::with_seed(BAKE_VERSION);
    let mut count = 0_u64;
    for Marked { corners, area, is_solid } in input.near(place) {
        let mut bytes = [area | u8::from(is_solid) << 7; 37];
        for (bytes, number) in bytes.as_chunks_mut().0.iter_mut().zip(corners.as_flattened()) {
            *bytes = number.to_le_bytes();
        }
        hasher.write(&bytes);
        count += 1;
    }
    for (_, (volume, _)) in scene.volumes.at(place) {
        hasher.write(&volume.to_bytes());
    }
    hasher.write(&count.to_le_bytes());
    (count > 0).then(|| hasher.finish_128())
}
