//! Bakes in the background, whenever the level or the settings have changed.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use walkable::{Bake, Collider, Error, Level, Nav, Result, Settings, TileSize};

use crate::Navigation;
use crate::obstacle::{Marks, Wanted};
use crate::source::Sources;

/// A level of one tile would be baked whole for each change.
const TILE_CELLS: u32 = 96;
/// The box that is baked has this share of the level's size to spare on each side.
const SPARE: f32 = 0.1;

/// What the navmesh is baked with. A change bakes it again.
#[derive(Clone, Debug, Default, Resource)]
pub struct NavSettings(pub Settings);

/// Is triggered when a navmesh has been baked or loaded, and is in use.
#[derive(Clone, Copy, Debug, Event)]
pub struct NavReady {
    /// How many tiles had changed, and so were baked.
    pub tiles_baked: usize,
}

/// Is triggered when a bake has failed. An earlier navmesh stays in use.
#[derive(Debug, Event)]
pub struct NavFailed(pub Error);

#[derive(Default, Resource)]
pub(crate) struct Baking {
    task: Option<Task<Result<(Baked, Nav)>>>,
    last: Option<Baked>,
}

#[derive(Clone)]
struct Baked {
    /// Without obstacles.
    nav: Nav,
    bounds: [Vec3; 2],
}

pub(crate) fn bake(
    mut commands: Commands,
    mut baking: ResMut<Baking>,
    mut sources: ResMut<Sources>,
    mut navigation: ResMut<Navigation>,
    settings: Res<NavSettings>,
    wanted: Res<Wanted>,
) {
    sources.has_changed |= settings.is_changed();
    if let Some(task) = &mut baking.task {
        let Some(outcome) = check_ready(task) else { return };
        baking.task = None;
        match outcome {
            Ok((baked, nav)) => {
                navigation.replace(&nav);
                commands.trigger(NavReady { tiles_baked: baked.nav.tiles_baked() });
                baking.last = Some(baked);
            }
            Err(error) => {
                log::error!("the navmesh is not baked: {error}");
                commands.trigger(NavFailed(error));
            }
        }
    }
    if !std::mem::take(&mut sources.has_changed) {
        return;
    }
    if sources.placed.is_empty() {
        baking.last = None;
        return navigation.clear();
    }
    let colliders = Vec::from_iter(sources.placed.values().cloned());
    let (settings, last, marks) = (settings.0.clone(), baking.last.clone(), wanted.marks.clone());
    let work = async move { with_marks(bake_level(colliders, settings, last)?, &marks) };
    baking.task = Some(AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(work));
}

fn bake_level(
    colliders: Vec<Collider>,
    mut settings: Settings,
    last: Option<Baked>,
) -> Result<Baked> {
    if settings.tile_size() == TileSize::Auto {
        settings = settings.with_tile_size(TileSize::Cells(TILE_CELLS));
    }
    let mut level = Level::from_colliders(colliders)?;
    let [low, high] = Bake::new(&level, &settings)?.level().bounds().map(Vec3::from);
    // Tiles count from the bounds, so those stay while they hold the level and are not far too large.
    let spare = Vec3::splat(SPARE * (high - low).max_element());
    let fits = |Baked { bounds: [first, end], .. }: &Baked| {
        (first.cmple(low) & end.cmpge(high)).all()
            && (end - first).cmple(high - low + 8.0 * spare).all()
    };
    let last = last.filter(fits);
    let bounds = last.as_ref().map_or([low - spare, high + spare], |it| it.bounds);
    level.add_collider(Collider::mesh(&bounds.map(|it| settings.frame().to_user(it)), &[])?)?;

    let bake = Bake::new(&level, &settings)?;
    if last.is_none() {
        bake.warnings().for_each(|warning| log::warn!("{warning}"));
    }
    let nav = last.iter().map(|it| &it.nav).fold(bake, Bake::with_reuse).run()?;
    Ok(Baked { nav, bounds })
}

/// Cutting the obstacles here spares the frame in which the navmesh is replaced.
fn with_marks(baked: Baked, marks: &Marks) -> Result<(Baked, Nav)> {
    let mut editor = baked.nav.edit();
    marks.give_all(&mut editor);
    editor.commit()?;
    Ok((baked, editor.nav().clone()))
}
