#![doc = include_str!("../README.md")]

mod agent;
mod asset;
mod baking;
#[cfg(feature = "debug")]
mod debug;
mod navigation;
mod obstacle;
mod query;
mod source;

pub use agent::{AgentEvent, NavAgent, NavAgentState, NavDesiredVelocity, NavTarget, Steering};
pub use asset::{NavAsset, NavFile};
pub use baking::{NavFailed, NavReady, NavSettings};
use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
#[cfg(feature = "debug")]
pub use debug::{NavGizmos, WalkableDebugPlugin};
pub use navigation::Navigation;
pub use obstacle::{NavDoor, NavLink, NavObstacle};
pub use query::NavQuery;
pub use source::{NavCollider, NavSource};
pub use walkable;

/// What most games need.
pub mod prelude {
    pub use walkable::{AgentState, EventKind};

    #[cfg(feature = "debug")]
    pub use crate::WalkableDebugPlugin;
    pub use crate::{
        AgentEvent, NavAgent, NavAgentState, NavCollider, NavDesiredVelocity, NavDoor, NavFailed,
        NavFile, NavLink, NavObstacle, NavQuery, NavReady, NavSettings, NavSource, NavTarget,
        Navigation, Steering, WalkablePlugin, WalkableSystems,
    };
}

/// Bakes a navmesh from the entities that are marked, keeps it up to date, and moves agents over it.
///
/// Add it after `AssetPlugin`, if the app has meshes or `.nav` files.
pub struct WalkablePlugin {
    schedule: InternedScheduleLabel,
}

impl Default for WalkablePlugin {
    fn default() -> Self {
        Self::in_schedule(PreUpdate)
    }
}

impl WalkablePlugin {
    /// Moves the agents in this schedule, such as `FixedUpdate`, and not in `PreUpdate`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

/// To order your own systems by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
pub enum WalkableSystems {
    /// Bakes and obstacles follow their entities. It is in `PostUpdate`, once transforms are propagated.
    Navmesh,
    /// Agents hear their targets, and move.
    Agents,
}

impl Plugin for WalkablePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Navigation>()
            .init_resource::<NavSettings>()
            .init_resource::<source::Sources>()
            .init_resource::<baking::Baking>()
            .init_resource::<obstacle::Wanted>();
        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<NavAsset>().init_asset_loader::<asset::NavLoader>();
        }
        let navmesh = (
            source::follow,
            obstacle::follow,
            asset::follow.run_if(resource_exists::<NavFile>),
            baking::bake.run_if(not(resource_exists::<NavFile>)),
            obstacle::apply,
        );
        let set =
            WalkableSystems::Navmesh.after(TransformSystems::Propagate).after(AssetEventSystems);
        app.configure_sets(PostUpdate, set)
            .add_systems(PostUpdate, navmesh.chain().in_set(WalkableSystems::Navmesh));
        let agents = (agent::enroll, agent::give_orders, agent::tick);
        app.add_systems(self.schedule, agents.chain().in_set(WalkableSystems::Agents));
    }
}

/// Compiles the code in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
