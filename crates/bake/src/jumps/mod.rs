//! Finds ledges, and the drops, climbs and jumps that lead from them.
//!
//! A navmesh ends at walls and at cliffs alike, and knows nothing of the air between its islands.
//! The solid voxels do. So from points along each open edge of the navmesh:
//!
//! 1. `probe` walks outwards through the voxels until the floor rises (a wall) or falls away (a
//!    ledge), and from a ledge looks for ground below and across.
//! 2. `linker` passes over a candidate if there is a link much like it already, or if walking
//!    is about as short.
//! 3. `sweep` moves the agent's whole body along the arc, and must meet nothing.
//!
//! ```text
//!      mesh   lip          jump     . - - - .
//!     ======o---+ .               '           ' o======
//!     ##########|   '.                       +---------
//!     ##########|     : drop, climb          |#########
//!     ##########+-----o=================-----+#########
//! ```
//!
//! What is found belongs to the tile of its ledge, and depends only on what lies within
//! [`Jumper::reach`] of that. So a change has it found again in the tiles nearby.

mod jumper;
mod ledges;
mod linker;
mod outline;
mod probe;
mod solids;
mod sweep;

use std::collections::BTreeSet;

pub use jumper::{Jumper, Jumps};
use ledges::Stretches;
pub use ledges::{Ledges, Stretch};
use linker::Linker;
pub use probe::Footing;
use probe::Probe;
use solids::Terrain;
pub use solids::{Solids, SolidsByPlace};

use crate::detour::{Link, NavMesh};
use crate::places::Place;
use crate::{Layouts, Result, parallel};

/// The ledges of an agent's tiles in each of `places`, and the links from them. `mesh` has every tile
/// within reach of those. `solids` are the ones at hand, and `fetch` gives any other that is needed.
///
/// # Errors
/// That of `fetch`.
pub fn find(
    layouts: &Layouts,
    jumper: &Jumper,
    mesh: &NavMesh,
    places: &[Place],
    mut solids: SolidsByPlace,
    fetch: impl Fn(Place) -> Result<Option<Solids>> + Sync + Send,
) -> Result<Vec<(Ledges, Vec<Link>)>> {
    let tiling = &layouts.tiling;
    let baked = places.iter().filter(|&&place| mesh.tile(place).is_some());
    let around = baked.flat_map(|&place| tiling.grown(place.into(), jumper.flight()).places());
    let missing = BTreeSet::from_iter(around.filter(|place| !solids.contains_key(place)));
    let missing = Vec::from_iter(missing);
    let fetched = parallel::try_map(&missing, |&place| fetch(place))?;
    solids.extend(missing.into_iter().zip(fetched));

    parallel::try_map_with(places, |search, &place| {
        let terrain = Terrain::new(&layouts.agents[jumper.agent], &solids, place);
        let probe = Probe { terrain: &terrain, jumper };
        let mut linker = Linker::new(probe, mesh, search);
        let mut stretches = Stretches::default();
        let edges = outline::open_edges(mesh, place);
        for sample in edges.iter().flat_map(|edge| edge.samples(jumper.sample_spacing())) {
            let Some(takeoff) = probe.takeoff(sample.middle, sample.outward, false) else {
                continue;
            };
            let fall = probe.fall(&takeoff);
            stretches.push(sample.ends, fall, jumper);
            linker.link(&takeoff, fall)?;
        }
        for (corner, outward) in outline::corners(&edges).filter(|_| jumper.jumps.across > 0.0) {
            if let Some(takeoff) = probe.takeoff(corner, outward, true) {
                linker.link(&takeoff, None)?;
            }
        }
        Ok((stretches.finish(), linker.finish()))
    })
}
