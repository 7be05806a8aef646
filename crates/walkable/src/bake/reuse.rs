//! Takes over the tiles of an earlier bake whose inputs have not changed.

use crate::message::setting;
use crate::places::Place;
use crate::scene::plan::Plan;
use crate::settings::Bearing;
use crate::world::World;
use crate::world::layers::Contents;

/// Why no tile of `old` can serve a bake by `plan`, if none can.
pub(super) fn obstacle_to_reuse(old: &World, plan: &Plan) -> Option<String> {
    let [old_bounds, bounds] = [&*old.scene.plan, plan].map(|it| it.layouts.bounds());
    if old_bounds.is_none() {
        Some("it came from another tool".into())
    } else if let Some(name) = old.settings().difference(&plan.settings, Bearing::Tiles) {
        Some(format!("it was baked with another {}", setting(name)))
    } else if let Some((before, now)) = old_bounds.zip(bounds).filter(|(before, now)| before != now)
    {
        Some(format!(
            "the level's bounds, which every tile counts from, were {before:?} and are {now:?}"
        ))
    } else if old.scene.tiles.values().all(|it| it.digest.is_none()) {
        Some(format!(
            "it does not say what its tiles were baked from, as a file of version 1 and one made with {} do not",
            setting("as-is")
        ))
    } else {
        None
    }
}

/// What `old` has in a place, if it was baked from the same inputs, is unchanged and can be read.
pub(super) fn reused(old: &World, place: Place, digest: u128) -> Option<Contents> {
    old.untouched_digest(place).filter(|&old| old == digest)?;
    old.contents(place).ok()
}
