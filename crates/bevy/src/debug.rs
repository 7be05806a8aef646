//! Lines that show the navmesh and the agents' ways.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::AppGizmoBuilder;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use walkable::debug::{Drawing, Layer, Line};

use crate::{Navigation, WalkableSystems};

const CORNERS_SHOWN: usize = 32;
const WAY: Color = Color::srgb(1.0, 0.84, 0.25);
/// Lines lie this share of the agent's height above the floor, which would else hide them.
const LIFT: f32 = 0.02;

/// Draws the navmesh with its obstacles and links, and the way that each agent has left to go.
#[derive(Default)]
pub struct WalkableDebugPlugin;

/// Turn the lines on and off, or set their width, with this group's `GizmoConfig`.
#[derive(Default, GizmoConfigGroup, Reflect)]
pub struct NavGizmos;

impl Plugin for WalkableDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<NavGizmos>()
            .add_systems(PostUpdate, draw.after(WalkableSystems::Navmesh));
    }
}

/// The navmesh's lines, with the revision that they show.
type Drawn = Option<(u64, Vec<Line>)>;

fn draw(mut gizmos: Gizmos<NavGizmos>, navigation: Res<Navigation>, mut drawn: Local<Drawn>) {
    let Some(nav) = navigation.nav().filter(|_| gizmos.config.enabled) else { return };
    drawn.take_if(|(revision, _)| *revision != nav.mesh().revision());
    let (_, lines) = drawn.get_or_insert_with(|| {
        let mut drawing = Drawing::new(nav.settings());
        for layer in [Layer::Polygons, Layer::Links, Layer::Obstacles] {
            drawing.add_layer(nav, layer);
        }
        (nav.mesh().revision(), drawing.lines().collect())
    });
    let lifted = |point: [f32; 3]| Vec3::from(point) + Vec3::Y * LIFT * nav.agent_size().height();
    for &Line { ends: [start, end], color: [red, green, blue], .. } in &*lines {
        gizmos.line(lifted(start), lifted(end), Color::srgb_u8(red, green, blue));
    }
    for agent in navigation.crowd.iter().flat_map(walkable::Crowd::agents) {
        let corners = agent.corners(CORNERS_SHOWN).unwrap_or_default();
        gizmos.linestrip(std::iter::once(agent.position()).chain(corners).map(lifted), WAY);
    }
}
