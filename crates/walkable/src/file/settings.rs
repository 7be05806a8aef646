//! The settings in a `.nav`, as names and texts.

use crate::places::Bounds;
use crate::wire::{Wire, put_each, take};
use crate::{ErrorKind, Result, Settings, TileSize};

/// Versions 1 and 2 hold only the settings that differ from these, so these must never change.
const DEFAULTS_BEFORE_VERSION_3: &str = "\
    cell-size=0.3 cell-height=0.2 agent-height=2 agent-radius=0.6 agent-climb=0.9 agent-slope=45 \
    jump-down=0 jump-up=0 jump-across=0 region-min=8 region-merge=20 edge-max-length=12 \
    edge-max-error=1.3 verts-per-poly=6 detail-distance=6 detail-error=1 partition=watershed \
    tile-size=auto low-obstacle-filter=true ledge-filter=true low-ceiling-filter=true \
    median-filter=false exact-radius=false exact-heights=false min-island=0 max-cells=4294967296 \
    frame=y-up scale=1 flip-winding=false double-sided=false as-is=false level-settings=false \
    fan-faces=false keep-ground=false dynamic=false index=false ledges=false like-recast=false";

pub(super) fn to_bytes(settings: &Settings) -> Vec<u8> {
    let mut bytes = Vec::new();
    put_each(settings.named(), &mut bytes, |(name, text), output| {
        (name.to_owned(), text).put(output)
    });
    bytes
}

pub(super) fn read(input: &mut &[u8], version: u32) -> Result<Settings> {
    let stored: Vec<(String, String)> = take(input)?;
    let implied = if version < 3 { DEFAULTS_BEFORE_VERSION_3 } else { "" };
    let implied = implied.split(' ').filter_map(|setting| setting.split_once('='));
    let mut settings = Settings::default();
    for (name, text) in implied.chain(stored.iter().map(|(name, text)| (&**name, &**text))) {
        settings = settings.with_named(name, text).map_err(|_| {
            ErrorKind::InvalidData.because(format_args!(
                "the file has the setting {name} = {text}, from a later version; upgrade Walkable"
            ))
        })?;
    }
    Ok(settings)
}

/// In versions 1 and 2, `exact-radius` is RecastDemo's bake with cells a sixth of the size. These
/// are the settings that its tiles and its voxels really have.
pub(super) fn in_sixths(settings: Settings, [low, high]: Bounds) -> Settings {
    const PARTS: u32 = 6;
    const AUTO_TILE: u32 = 128 * PARTS;
    let parts = PARTS as f32;
    let cell_size = settings.cell_size() / parts;
    let is_large =
        [0, 2].iter().any(|&axis| ((high[axis] - low[axis]) / cell_size + 0.5) as u32 > AUTO_TILE);
    let tile_size = match settings.tile_size() {
        TileSize::Cells(side) => TileSize::Cells(side.saturating_mul(PARTS)),
        TileSize::Auto if is_large => TileSize::Cells(AUTO_TILE),
        _ => TileSize::Single,
    };
    let detail_distance = Some(settings.detail_distance()).filter(|&it| it >= 0.9).unwrap_or(0.0);
    settings
        .clone()
        .with_exact_radius(false)
        .with_agent_radius(settings.agent_radius())
        .with_edge_max_length(settings.edge_max_length())
        .with_region_min(settings.region_min() * parts)
        .with_region_merge(settings.region_merge() * parts)
        .with_detail_distance(detail_distance * parts)
        .with_cell_size(cell_size)
        .with_tile_size(tile_size)
}
