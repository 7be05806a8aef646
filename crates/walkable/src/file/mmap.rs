//! Gathers the tiles of a MaNGOS, TrinityCore or AzerothCore map from the files beside its `.mmap`.

use std::path::Path;

use crate::detour::{FileFormat, NavMesh, Tile, TileGrid};
use crate::{Error, ErrorKind, Result, disk, parallel};

/// Most have no magic number, so they are known by their size and their grid, or by their name.
pub(super) fn is_map(path: &Path, bytes: &[u8]) -> bool {
    match FileFormat::of(bytes) {
        Some(FileFormat::Mangos) => !bytes.windows(4).take(256).any(|it| it == b"VAND"),
        Some(_) => false,
        None if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mmap")) => {
            !bytes.starts_with(super::MAGIC) && !bytes.starts_with(super::LFS_POINTER)
        }
        None => !bytes.is_ascii() && TileGrid::from_mmap(bytes).is_ok(),
    }
}

pub(super) fn open(path: &Path, bytes: &[u8]) -> Result<NavMesh> {
    let grid = TileGrid::from_mmap(bytes)?;
    let map = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut files = disk::files_beside(path)?;
    files.retain(|file| is_tile_of(&map, &file.file_name().unwrap_or_default().to_string_lossy()));
    if files.is_empty() {
        return Err(ErrorKind::InvalidData.because(format_args!(
            "this {} holds only a grid, and no tile is beside it; put the files \
             {map}????.mmtile or {map}_??_??.mmtile in its folder, or for a child map, copies of its parent's",
            FileFormat::Mangos
        )));
    }
    let read = parallel::try_map(&files, |file| {
        Tile::from_bytes(&disk::read(file)?)
            .map_err(|error| Error::from(error).within(FileFormat::Mangos).within(file.display()))
    })?;
    let (tiles, links): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    let assemble = || {
        let mut mesh = NavMesh::from_tiles(grid, tiles)?;
        mesh.add_links(links.into_iter().flatten()).map(|()| mesh)
    };
    assemble().map_err(|error| ErrorKind::InvalidData.because(error).within(FileFormat::Mangos))
}

/// One folder holds many maps, and one's number may start another's.
fn is_tile_of(map: &str, name: &str) -> bool {
    let place = name.strip_prefix(map).unwrap_or_default().to_ascii_lowercase();
    let shape = place.replace(|letter: char| letter.is_ascii_digit(), "0");
    shape == "0000.mmtile" || shape == "_00_00.mmtile"
}
