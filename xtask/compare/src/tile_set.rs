//! Splits a file of RecastDemo's into its tiles, without any of Walkable's own reading code.

use anyhow::{Context, Result, ensure};
use walkable_detour::RefWidth;

pub struct TileSet<'a> {
    pub origin: [f32; 3],
    pub tile_size: [f32; 2],
    pub max_tiles: i32,
    pub max_polygons: i32,
    /// Each tile's reference and bytes.
    pub tiles: Vec<(u64, &'a [u8])>,
}

impl<'a> TileSet<'a> {
    pub fn parse(mut bytes: &'a [u8], width: RefWidth) -> Result<Self> {
        let [magic, version, count, x, y, z, across, down, max_tiles, max_polygons] =
            words(&mut bytes)?;
        ensure!(magic.to_be_bytes() == *b"MSET" && version == 1, "the export has a wrong header");
        let mut tiles = Vec::new();
        for _ in 0..count {
            let [low, high, size, _padding] = if width == RefWidth::Bits64 {
                words(&mut bytes)?
            } else {
                words(&mut bytes).map(|[reference, size]| [reference, 0, size, 0])?
            };
            let tile = bytes.split_off(..size as usize).context("the export ends within a tile")?;
            tiles.push((u64::from(high) << 32 | u64::from(low), tile));
        }
        Ok(Self {
            origin: [x, y, z].map(f32::from_bits),
            tile_size: [across, down].map(f32::from_bits),
            max_tiles: max_tiles as i32,
            max_polygons: max_polygons as i32,
            tiles,
        })
    }
}

fn words<const N: usize>(bytes: &mut &[u8]) -> Result<[u32; N]> {
    let taken = bytes.split_off(..4 * N).context("the export ends within a header")?;
    Ok(std::array::from_fn(|word| u32::from_le_bytes(taken.as_chunks().0[word])))
}
