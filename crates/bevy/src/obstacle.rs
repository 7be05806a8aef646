//! Obstacles, doors and links, which follow their entities with no bake.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Mat3, Vec3};
use bevy_transform::prelude::*;
use walkable::{Door, Editor, Link, Obstacle};

use crate::Navigation;

/// A frame cuts no more tiles than this.
const TILES_IN_A_FRAME: usize = 16;
/// Those of a `.nav`'s own obstacles and links are most likely lower.
const FIRST_ID: u32 = 1 << 31;

/// Is cut out of the navmesh, around its entity's position. One that is tilted counts as the upright box around it.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct NavObstacle {
    /// Its whole size along each of its entity's axes.
    pub size: Vec3,
    /// Whether it is the cylinder in that box.
    pub is_round: bool,
    /// If it is set, the ground gets this area from 1 to 62, such as mud, and is not blocked.
    pub area: Option<u8>,
}

impl NavObstacle {
    /// A box of this size, as `Cuboid::new` takes it.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self { size: Vec3::new(x, y, z), is_round: false, area: None }
    }

    /// A cylinder, as `Cylinder::new` takes it.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self { is_round: true, ..Self::cuboid(2.0 * radius, height, 2.0 * radius) }
    }

    fn placed(self, transform: &GlobalTransform) -> Obstacle {
        let half = Mat3::from(transform.affine().matrix3) * Mat3::from_diagonal(self.size / 2.0);
        let levelness = |axis: &Vec3| axis.normalize_or_zero().y.abs();
        let along = if levelness(&half.x_axis) <= levelness(&half.z_axis) {
            half.x_axis
        } else {
            half.z_axis
        };
        let yaw = (-along.z).atan2(along.x);
        let extents = (Mat3::from_rotation_y(-yaw) * half).abs() * Vec3::ONE;
        let center = transform.translation();
        let obstacle = if self.is_round && levelness(&half.y_axis) > 0.999 {
            Obstacle::cylinder(
                center - Vec3::Y * extents.y,
                extents.x.max(extents.z),
                2.0 * extents.y,
            )
        } else {
            Obstacle::cuboid(center, extents, yaw.to_degrees())
        };
        match self.area {
            Some(area) => obstacle.with_area(area),
            None => obstacle,
        }
    }
}

/// Is a wall while it is shut. Put it on the doorway, around its entity's position, and not on a leaf that swings.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct NavDoor {
    /// The whole size of its leaf.
    pub size: Vec3,
    /// Set it to open and shut the door.
    pub is_open: bool,
    /// From 1 to 63. An agent whose filter has it passes the shut door.
    pub key: Option<u8>,
}

impl NavDoor {
    /// A shut door of this size, as `Cuboid::new` takes it.
    pub fn shut(x: f32, y: f32, z: f32) -> Self {
        Self { size: Vec3::new(x, y, z), is_open: false, key: None }
    }

    fn placed(self, transform: &GlobalTransform) -> Obstacle {
        let door = if self.is_open { Door::OPEN } else { Door::SHUT };
        let leaf = NavObstacle { size: self.size, is_round: false, area: None };
        leaf.placed(transform).with_door(self.key.map_or(door, |key| door.with_key(key)))
    }
}

/// A way from its entity's position that does not follow the ground, such as a ladder or a jump.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct NavLink {
    /// Its other end, in its entity's own coordinates.
    pub to: Vec3,
    /// How far each end may be from the navmesh.
    pub radius: f32,
    /// Whether it can also be taken back.
    pub both_ways: bool,
}

impl NavLink {
    /// One that can be taken both ways, with a radius of 1.
    pub fn to(to: Vec3) -> Self {
        Self { to, radius: 1.0, both_ways: true }
    }

    fn placed(self, id: u32, transform: &GlobalTransform) -> Link {
        Link::new(id, transform.translation(), transform.transform_point(self.to), self.radius)
            .with_both_ways(self.both_ways)
    }
}

/// What each entity puts on the navmesh, by its id there.
#[derive(Clone, Default)]
pub(crate) struct Marks(BTreeMap<u32, (Option<Obstacle>, Option<Link>)>);

impl Marks {
    /// Also takes away what an earlier state of them has left.
    pub(crate) fn give_all(&self, editor: &mut Editor) {
        let nav = editor.nav().clone();
        let known = nav.obstacles().map(|it| it.0).chain(nav.links().map(|it| it.id()));
        let ids = known.filter(|&id| id >= FIRST_ID).chain(self.0.keys().copied());
        for id in BTreeSet::from_iter(ids) {
            self.give(editor, id, true);
        }
    }

    /// Nothing waits in an editor that `is_fresh`, so what its navmesh has already can stay.
    fn give(&self, editor: &mut Editor, id: u32, is_fresh: bool) {
        let (obstacle, link) = self.0.get(&id).cloned().unwrap_or_default();
        let mut outcome = Ok(());
        if !is_fresh || editor.nav().obstacle(id) != obstacle.as_ref() {
            // It is no fault that there was none.
            _ = editor.remove_obstacle(id);
            outcome = obstacle.map_or(Ok(()), |it| editor.add_obstacle(id, it));
        }
        _ = editor.remove_link(id);
        if let Err(error) = outcome.and(link.map_or(Ok(()), |it| editor.add_link(it))) {
            log::warn!("an obstacle, a door or a link is left out: {error}");
        }
    }
}

#[derive(Default, Resource)]
pub(crate) struct Wanted {
    pub(crate) marks: Marks,
    ids: EntityHashMap<u32>,
    next_id: u32,
    changed: BTreeSet<u32>,
}

type Placed<'a> = (&'a GlobalTransform, AnyOf<(&'a NavObstacle, &'a NavDoor, &'a NavLink)>);
type Marked = Or<(With<NavObstacle>, With<NavDoor>, With<NavLink>)>;
type Changing =
    Or<(Changed<GlobalTransform>, Changed<NavObstacle>, Changed<NavDoor>, Changed<NavLink>)>;

pub(crate) fn follow(
    mut wanted: ResMut<Wanted>,
    placed: Query<Placed<'static>>,
    changed: Query<Entity, (Marked, Changing)>,
    mut obstacles: RemovedComponents<NavObstacle>,
    mut doors: RemovedComponents<NavDoor>,
    mut links: RemovedComponents<NavLink>,
) {
    let Wanted { marks: Marks(marks), ids, next_id, changed: news } = &mut *wanted;
    for entity in changed.iter().chain(obstacles.read()).chain(doors.read()).chain(links.read()) {
        let Ok((transform, (obstacle, door, link))) = placed.get(entity) else {
            news.extend(ids.remove(&entity).inspect(|id| _ = marks.remove(id)));
            continue;
        };
        let id = *ids.entry(entity).or_insert_with(|| {
            *next_id = next_id.wrapping_add(1);
            FIRST_ID | *next_id
        });
        let obstacle =
            door.map(|it| it.placed(transform)).or(obstacle.map(|it| it.placed(transform)));
        let now = (obstacle, link.map(|it| it.placed(id, transform)));
        if marks.insert(id, now.clone()) != Some(now) {
            news.insert(id);
        }
    }
}

pub(crate) fn apply(mut navigation: ResMut<Navigation>, mut wanted: ResMut<Wanted>) {
    let changed = std::mem::take(&mut wanted.changed);
    let is_due = navigation.is_replaced || !changed.is_empty();
    if navigation.editor.as_ref().is_none_or(|editor| !is_due && editor.pending() == 0) {
        return;
    }
    let Navigation { editor: Some(editor), is_replaced, .. } = &mut *navigation else { return };
    let rebuilt = if std::mem::take(is_replaced) {
        wanted.marks.give_all(editor);
        editor.commit()
    } else {
        for id in changed {
            wanted.marks.give(editor, id, false);
        }
        editor.update(TILES_IN_A_FRAME)
    };
    if let Err(error) = rebuilt {
        log::error!("the obstacles are not cut: {error}");
    }
}
