//! The entities that the navmesh is baked from.

use std::collections::{BTreeMap, HashMap};

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_transform::prelude::*;
use walkable::Collider;

use crate::{NavAgent, NavDoor, NavObstacle};

/// Has the `Mesh3d` of an entity and those of its descendants baked, as for a glTF scene. An agent,
/// an obstacle or a door among those is left out, with its own descendants.
#[derive(Clone, Copy, Component, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct NavSource {
    /// From 1 to 62, or 0 for unwalkable. `None` is plain ground.
    pub area: Option<u8>,
}

/// Has a shape baked where the entity is, in place of its mesh.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform)]
pub struct NavCollider(pub Collider);

impl NavCollider {
    /// A solid box of this size, as `Cuboid::new` takes it.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self(Collider::cuboid(Vec3::new(x, y, z) / 2.0))
    }
}

/// The level as the entities make it up.
#[derive(Default, Resource)]
pub(crate) struct Sources {
    /// In the order of the entities, so that the same level has the same tiles.
    pub(crate) placed: BTreeMap<Entity, Collider>,
    pub(crate) has_changed: bool,
    /// A mesh is kept here, since the renderer may take its vertices away.
    meshes: HashMap<AssetId<Mesh>, Option<Collider>>,
    cursor: MessageCursor<AssetEvent<Mesh>>,
}

type Moving = Or<(With<NavAgent>, With<NavObstacle>, With<NavDoor>)>;
type Changing = Or<(
    Changed<GlobalTransform>,
    Changed<Mesh3d>,
    Changed<NavCollider>,
    Changed<NavSource>,
    Changed<ChildOf>,
    Added<NavAgent>,
    Added<NavObstacle>,
    Added<NavDoor>,
)>;

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    shapes:
        Query<'w, 's, (&'static GlobalTransform, AnyOf<(&'static NavCollider, &'static Mesh3d)>)>,
    marks: Query<'w, 's, &'static NavSource>,
    moving: Query<'w, 's, (), Moving>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    assets: Option<Res<'w, Assets<Mesh>>>,
}

/// What tells which entities may have changed.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    changed: Query<'w, 's, Entity, Changing>,
    marks: RemovedComponents<'w, 's, NavSource>,
    colliders: RemovedComponents<'w, 's, NavCollider>,
    meshes: RemovedComponents<'w, 's, Mesh3d>,
    parents: RemovedComponents<'w, 's, ChildOf>,
    users: Query<'w, 's, (Entity, &'static Mesh3d)>,
    assets: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
}

pub(crate) fn follow(mut sources: ResMut<Sources>, scene: Scene, mut changes: Changes) {
    let Sources { placed, has_changed, meshes, cursor } = &mut *sources;
    let Changes { changed, marks, colliders, meshes: removed, parents, users, assets } =
        &mut changes;
    let gone = marks.read().chain(colliders.read()).chain(removed.read()).chain(parents.read());
    let mut entities = Vec::from_iter(changed.iter().chain(gone));
    if let Some(events) = assets {
        use AssetEvent::{Added, Modified, Unused};
        for event in cursor.read(events) {
            if let Added { id } | Modified { id } | Unused { id } = event {
                meshes.remove(id);
            }
        }
    }
    if assets.as_ref().is_some_and(DetectChanges::is_changed) {
        let unknown = users.iter().filter(|(_, mesh)| !meshes.contains_key(&mesh.id()));
        entities.extend(unknown.map(|(entity, _)| entity));
    }
    entities.sort_unstable();
    entities.dedup();
    // A mark bears on all that is under it.
    let is_top = |&it: &Entity| {
        scene.parents.get(it).ok().is_none_or(|up| entities.binary_search(&up.0).is_err())
    };
    let under = |it| std::iter::once(it).chain(scene.children.iter_descendants(it));
    for entity in entities.iter().copied().filter(is_top).flat_map(under) {
        let now = scene.collider(entity, meshes);
        if now.as_ref() != placed.get(&entity) {
            *has_changed = true;
            match now {
                Some(collider) => placed.insert(entity, collider),
                None => placed.remove(&entity),
            };
        }
    }
}

impl Scene<'_, '_> {
    fn collider(
        &self,
        entity: Entity,
        meshes: &mut HashMap<AssetId<Mesh>, Option<Collider>>,
    ) -> Option<Collider> {
        let (transform, (collider, mesh)) = self.shapes.get(entity).ok()?;
        let own = match collider {
            Some(NavCollider(collider)) => collider.clone(),
            None => {
                let line = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
                let mark = line
                    .take_while(|&it| !self.moving.contains(it))
                    .find_map(|it| self.marks.get(it).ok())?;
                let id = mesh?.id();
                if let Some(asset) = self.assets.as_ref()?.get(id) {
                    meshes.entry(id).or_insert_with(|| triangles_of(asset, entity));
                }
                let collider = meshes.get(&id)?.clone()?;
                match mark.area {
                    Some(area) => collider.with_area(area),
                    None => collider,
                }
            }
        };
        Some(own.with_matrix(transform.to_matrix().to_cols_array()))
    }
}

/// `None` for points and lines, and for a mesh that cannot be read.
fn triangles_of(mesh: &Mesh, entity: Entity) -> Option<Collider> {
    let read = || -> Result<_> {
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?;
        let vertices = positions.as_float3().ok_or("its positions are not three f32")?;
        let indices = match mesh.try_indices_option()? {
            Some(indices) => Vec::from_iter(indices.iter().map(|it| it as u32)),
            None => Vec::from_iter(0..vertices.len() as u32),
        };
        let triangles = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => {
                let turn = |(at, it): (usize, &[u32])| [it[at % 2], it[1 - at % 2], it[2]];
                indices.windows(3).enumerate().map(turn).collect()
            }
            _ => return Ok(None),
        };
        Ok(Some(Collider::mesh(vertices, &triangles)?))
    };
    read().inspect_err(|error| log::warn!("the mesh of {entity} is not baked: {error}")).ok()?
}
