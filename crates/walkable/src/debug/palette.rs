//! The colors, and what they mean.

use glam::Vec3;

pub(super) type Color = [u8; 3];

/// A color with its label for the legend.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) struct Swatch(pub(super) &'static str, pub(super) Color);

pub(super) const FLAT: Swatch = Swatch("flat enough", [190, 196, 205]);
pub(super) const STEEP: Swatch = Swatch("too steep", [200, 174, 142]);
pub(super) const WALKABLE_VOXEL: Swatch = Swatch("walkable voxels", [104, 176, 214]);
pub(super) const FLOOR: Swatch = Swatch("floor with headroom", WALKABLE_VOXEL.1);
pub(super) const SOLID_VOXEL: Swatch = Swatch("other voxels", [150, 154, 164]);
pub(super) const DROPPED: Swatch = Swatch("eroded or dropped", [84, 90, 104]);
pub(super) const REPAIRED: Swatch = Swatch("tile that needs repair", [232, 72, 72]);
pub(super) const NEAR: Swatch = Swatch("at an edge", [58, 40, 128]);
pub(super) const FAR: Swatch = Swatch("farthest from one", [250, 232, 96]);
pub(super) const NAVMESH: Swatch = Swatch("navmesh", [36, 168, 208]);
pub(super) const WALL: Swatch = Swatch("wall", [8, 50, 78]);
pub(super) const DETAIL: Swatch = Swatch("detail edge", [236, 250, 255]);
pub(super) const TILE: Swatch = Swatch("tile", [255, 255, 255]);
pub(super) const LINK: Swatch = Swatch("link", [255, 138, 48]);
pub(super) const DROP: Swatch = Swatch("drop", [250, 214, 60]);
pub(super) const JUMP: Swatch = Swatch("jump", [232, 92, 220]);
pub(super) const CLIMB: Swatch = Swatch("climb", [96, 226, 110]);
pub(super) const LOOSE_LINK: Swatch = Swatch("loose link", [240, 48, 64]);
pub(super) const OBSTACLE: Swatch = Swatch("obstacle", [226, 88, 78]);
pub(super) const DOOR: Swatch = Swatch("door", [236, 176, 64]);
pub(super) const EXACT: Swatch = Swatch("exact outline", [60, 220, 50]);
pub(super) const RECAST_DEMO: Swatch = Swatch("RecastDemo's outline", [226, 40, 110]);

/// Unlike one another, and unlike the level and the plain navmesh.
pub(super) const DISTINCT: [Color; 13] = [
    [66, 110, 226],
    [150, 112, 72],
    [176, 104, 220],
    [92, 186, 96],
    [238, 128, 72],
    [232, 104, 160],
    [46, 184, 166],
    [214, 190, 70],
    [128, 132, 240],
    [206, 78, 84],
    [160, 204, 84],
    [96, 196, 240],
    [40, 132, 110],
];

/// A color that tells apart things with nearby numbers.
pub(super) fn numbered(number: usize) -> Color {
    DISTINCT[number % DISTINCT.len()]
}

/// The color of an area from 1 up. Water, area 1, is blue.
pub(super) fn area(area: u8) -> Color {
    numbered(usize::from(area.saturating_sub(1)))
}

pub(super) fn mix(from: Color, to: Color, share: f32) -> Color {
    let [from, to] = [from, to].map(|color| Vec3::from(color.map(f32::from)));
    (from + (to - from) * share).to_array().map(|channel| channel.round() as u8)
}

/// From [`NEAR`] at 0 to [`FAR`] at 1.
pub(super) fn ramp(share: f32) -> Color {
    const MIDDLE: Color = [32, 164, 150];
    if share < 0.5 {
        mix(NEAR.1, MIDDLE, share * 2.0)
    } else {
        mix(MIDDLE, FAR.1, share * 2.0 - 1.0)
    }
}
