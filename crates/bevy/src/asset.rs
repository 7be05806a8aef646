//! A navmesh that was baked beforehand.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetEvent, AssetLoader, Assets, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use walkable::Nav;

use crate::{NavReady, Navigation};

/// A `.nav`, or another program's navmesh.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct NavAsset(pub Nav);

/// While there is this resource, its navmesh is used and nothing is baked. It follows changes to the asset.
#[derive(Clone, Debug, Resource)]
pub struct NavFile(pub Handle<NavAsset>);

#[derive(Default, TypePath)]
pub(crate) struct NavLoader;

impl AssetLoader for NavLoader {
    type Asset = NavAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavAsset(Nav::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}

pub(crate) fn follow(
    mut commands: Commands,
    mut navigation: ResMut<Navigation>,
    mut events: MessageReader<AssetEvent<NavAsset>>,
    file: Res<NavFile>,
    assets: Res<Assets<NavAsset>>,
) {
    let is_new =
        events.read().filter(|it| it.is_added(&file.0) || it.is_modified(&file.0)).count() > 0;
    if let Some(NavAsset(nav)) = assets.get(&file.0).filter(|_| is_new || file.is_changed()) {
        navigation.replace(nav);
        commands.trigger(NavReady { tiles_baked: 0 });
    }
}
