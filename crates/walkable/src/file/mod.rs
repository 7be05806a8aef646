//! Saving and loading: our `.nav`, RecastDemo's `.bin`, and the files of other programs.

mod directory;
mod head;
#[cfg(feature = "foreign")]
mod mmap;
mod settings;
#[cfg(feature = "foreign")]
mod tile_cache;
mod version_1;

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use directory::Output;
use head::MAGIC;

use crate::block::{Block, Source};
use crate::detour::collections::Map;
use crate::detour::{FileFormat, NavMesh, RefWidth};
use crate::places::PlaceRange;
use crate::wire::{damaged, take};
use crate::world::World;
use crate::{ErrorKind, Frame, Nav, Result, Warning, WarningKind, disk};

const LFS_POINTER: &[u8] = b"version https://git-lfs";

impl Nav {
    /// Reads any navmesh file that [`Self::from_bytes`] does, or a `.mmap` with the `.mmtile`
    /// files beside it.
    ///
    /// # Errors
    /// The file cannot be read, or is damaged or not a navmesh.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path)?;
        let nav = match () {
            #[cfg(feature = "foreign")]
            () if mmap::is_map(path, &bytes) => {
                mmap::open(path, &bytes).map(|mesh| Self::imported(mesh, FileFormat::Mangos))
            }
            () => Self::from_bytes(&bytes),
        };
        nav.map_err(|error| error.within(path.display()))
    }

    /// Reads the bytes of a `.nav`, of a set that RecastDemo saved, of one Detour tile, or of
    /// [another program's navmesh](FileFormat). The contents tell which. All but a `.nav` are in
    /// [`Frame::YUp`]; [`Self::in_frame`] gives them another.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidData`] if they are cut short, damaged or not a navmesh.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let nav = match FileFormat::of(bytes) {
            _ if bytes.starts_with(MAGIC) => read_whole(bytes).map(Self::new),
            #[cfg(feature = "foreign")]
            Some(format @ FileFormat::TileCache) => tile_cache::build(bytes)
                .map(|mesh| Self::imported(mesh, format))
                .map_err(|error| error.within(format)),
            Some(format) => Ok(Self::imported(NavMesh::from_bytes(bytes)?, format)),
            None if bytes.starts_with(LFS_POINTER) => Err(ErrorKind::InvalidData.because(
                "this is a Git LFS pointer, not a navmesh; fetch the file with `git lfs pull`",
            )),
            None => Err(ErrorKind::InvalidData.because(
                "this is not a navmesh file, or its start is damaged; bake a level into a .nav first",
            )),
        };
        nav.map_err(|error| error.with_kind(ErrorKind::InvalidData))
    }

    fn imported(mesh: NavMesh, format: FileFormat) -> Self {
        let mut nav = Self::from_mesh(mesh, Frame::YUp);
        Arc::make_mut(&mut nav.world_mut().origin).format = Some(format);
        nav
    }

    /// Which program's file it was read from, unless that was a `.nav`.
    pub fn file_format(&self) -> Option<FileFormat> {
        self.world().origin.format
    }

    /// Opens a `.nav` with no tile loaded. See [`Self::stream`].
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn stream_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = disk::open(path)?;
        let mut magic = [0; MAGIC.len()];
        if (&file).read_exact(&mut magic).is_err() || magic != *MAGIC {
            return Self::open(path)?.unloaded();
        }
        Self::stream(disk::with_own_offset(file)).map_err(|error| error.within(path.display()))
    }

    fn unloaded(mut self) -> Result<Self> {
        let places = self.world().places_in(PlaceRange::EVERYWHERE);
        self.world_mut().unload(places).map(|_| self)
    }

    /// Reads only the head of a `.nav`, and keeps `input` to read tiles from when
    /// [`Editor::load`](crate::Editor::load) asks for them. No tile is loaded yet.
    ///
    /// Files that have no directory, those of version 1 and of other programs, are read whole and kept packed.
    ///
    /// # Errors
    /// `input` cannot be read, or its head is damaged or not a navmesh's.
    pub fn stream(input: impl Read + Seek + Send + 'static) -> Result<Self> {
        let source = Arc::new(Source::new(input));
        let length = source.length()?;
        let start = source.read(0, length.min(directory::HEADER as u64))?;
        if !start.starts_with(MAGIC) || version_of(&start, length)? == 1 {
            return Self::from_bytes(&source.read(0, length)?)?.unloaded();
        }
        let head = source.read(0, directory::head_length(&start, length)?)?;
        let block =
            |offset, length, checksum| Ok(Block::in_file(&source, offset, length, checksum));
        let world = directory::read(&head, length, block);
        world.map(Self::new).map_err(|error| error.with_kind(ErrorKind::InvalidData))
    }

    /// Whether a file that starts with these bytes is a navmesh. The first 64 are enough.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC) || NavMesh::recognizes(bytes)
    }

    /// The whole state, for all agents and loaded or not, as a `.nav` that every later version reads.
    ///
    /// A tile that has to be copied from a [streamed](Self::stream) file, and cannot be, is left
    /// as a damaged one. [`Self::write_to`] and [`Self::save`] fail instead.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        _ = Output::new(self.world()).write(&mut bytes, |_| None);
        bytes
    }

    /// Writes the bytes of [`Self::to_bytes`], without holding tiles that are not loaded.
    ///
    /// # Errors
    /// `output` fails, or a tile that is not loaded cannot be read or is damaged.
    pub fn write_to(&self, mut output: impl Write) -> Result<()> {
        Output::new(self.world()).write(&mut output, Some).map_err(|error| {
            let failed =
                |error| ErrorKind::Io.because(format_args!("cannot write the navmesh: {error}"));
            error.downcast().unwrap_or_else(failed)
        })
    }

    /// Writes a `.nav`, whole or not at all. It may be the file that this one is streamed from.
    ///
    /// # Errors
    /// As for [`Self::write_to`]. An earlier file is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        disk::write_with(path.as_ref(), |output| Output::new(self.world()).write(output, Some))
    }

    /// Writes this agent's navmesh as RecastDemo's `.bin`, for C++ Detour with references of
    /// `width`, and says what did not carry over.
    ///
    /// # Errors
    /// The references do not fit in `width`, or the file cannot be written.
    pub fn export(&self, path: impl AsRef<Path>, width: RefWidth) -> Result<Vec<Warning>> {
        let (bytes, warnings) = self.export_bytes(width)?;
        disk::write_whole(path, &bytes).map(|()| warnings)
    }

    /// What [`Self::export`] writes, and what it says.
    ///
    /// # Errors
    /// The references do not fit in `width`.
    pub fn export_bytes(&self, width: RefWidth) -> Result<(Vec<u8>, Vec<Warning>)> {
        let export = self
            .in_state_of(&Self::new(self.world().whole()?.into_owned()))?
            .mesh()
            .to_bytes(width)?;
        let mut warnings: Vec<_> =
            export.warnings.iter().map(|warning| WarningKind::Export.because(warning)).collect();
        let settings = self.settings();
        let lost = [
            (self.agent_names().len() > 1, "the other agents"),
            (settings.dynamic() && !settings.exact_radius(), "the voxels"),
            (self.frame() != Frame::YUp, "the frame (it has Y up)"),
        ];
        let lost: Vec<_> =
            lost.iter().filter(|(applies, _)| *applies).map(|(_, what)| *what).collect();
        if !lost.is_empty() {
            warnings.push(WarningKind::Export.because(format_args!(
                "Detour's format has no room for {}; a .nav keeps everything",
                lost.join(" or ")
            )));
        }
        Ok((export.bytes, warnings))
    }
}

/// Checks the start of a `.nav` of this length.
fn version_of(start: &[u8], length: u64) -> Result<u32> {
    let (version, stated): (u32, u64) =
        take(&mut &start[MAGIC.len()..]).map_err(|_| damaged("it is cut short"))?;
    if !(1..=directory::VERSION).contains(&version) {
        return Err(head::from_later_version(format_args!("format version {version}")));
    }
    if stated != length {
        return Err(damaged(&format!("it has {length} bytes, but should have {stated}")));
    }
    Ok(version)
}

fn read_whole(bytes: &[u8]) -> Result<World> {
    if version_of(bytes, bytes.len() as u64)? == 1 {
        version_1::read(bytes)
    } else {
        read_blocks(bytes)
    }
}

fn read_blocks(bytes: &[u8]) -> Result<World> {
    let length = bytes.len() as u64;
    let head = &bytes[..directory::head_length(bytes, length)? as usize];
    let block = |offset, length, checksum| {
        Block::checked(&bytes[offset as usize..][..length as usize], checksum)
    };
    let mut world = directory::read(head, length, block)?.whole()?.into_owned();
    // There is no file to go back to.
    Arc::make_mut(&mut world.origin).on_file = Map::default();
    Ok(world)
}
