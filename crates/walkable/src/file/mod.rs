//! Saving and loading: our `.nav`, and RecastDemo's `.bin`.

mod records;
mod sections;
mod wire;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::detour::{NavMesh, RefWidth};
use crate::{Error, ErrorKind, Frame, Nav, Result, Warning, WarningKind};

impl Nav {
    /// Reads a `.nav`, or a file of Detour's. See [`Self::from_bytes`].
    ///
    /// # Errors
    /// The file cannot be read, or is damaged or not a navmesh.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&read(path)?).map_err(|error| error.within(path.display()))
    }

    /// Reads the bytes of a `.nav`, of a set that RecastDemo saved, or of one Detour tile. The
    /// contents tell which. Detour's files are in [`Frame::YUp`]; [`Self::from_mesh`] gives them another.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidData`] if they are cut short, damaged or not a navmesh.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(sections::MAGIC) {
            sections::read(bytes).map(Self::new)
        } else if NavMesh::recognizes(bytes) {
            Ok(Self::from_mesh(NavMesh::from_bytes(bytes)?, Frame::YUp))
        } else if bytes.starts_with(b"version https://git-lfs") {
            Err(ErrorKind::InvalidData.because(
                "this is a Git LFS pointer, not a navmesh; fetch the file with `git lfs pull`",
            ))
        } else {
            Err(ErrorKind::InvalidData.because("this is not a navmesh file, or its start is damaged; bake a level into a .nav first"))
        }
    }

    /// Whether a file that starts with these bytes is a navmesh. The first 16 are enough.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(sections::MAGIC) || NavMesh::recognizes(bytes)
    }

    /// The whole state, for all agents, as a `.nav` that every later version reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        sections::write(self.world())
    }

    /// Writes a `.nav`, whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written. An earlier one is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path, &self.to_bytes())
    }

    /// Writes this agent's navmesh as RecastDemo's `.bin`, for C++ Detour with references of
    /// `width`, and says what did not carry over.
    ///
    /// # Errors
    /// The references do not fit in `width`, or the file cannot be written.
    pub fn export(&self, path: impl AsRef<Path>, width: RefWidth) -> Result<Vec<Warning>> {
        let export = self.mesh().to_bytes(width)?;
        write_whole(path, &export.bytes)?;
        let mut warnings: Vec<_> =
            export.warnings.iter().map(|warning| WarningKind::Export.because(warning)).collect();
        let settings = self.settings();
        let lost = [
            (self.agent_names().len() > 1, "the other agents"),
            (settings.dynamic(), "the voxels"),
            (settings.keep_ground(), "the exact ground"),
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
        Ok(warnings)
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| failed("read", path, &error))
}

/// Writes a file whole or not at all: beside its place first, and then over it.
///
/// # Errors
/// The file cannot be written. An earlier one is then as it was.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    // A link stays a link, and its target is what gets replaced.
    replace(&fs::canonicalize(path).unwrap_or_else(|_| path.into()), bytes)
        .map_err(|error| failed("write", path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or a device cannot be replaced, and holds nothing to lose.
        return fs::write(path, bytes);
    }
    let temporary = path.with_file_name(format!(
        ".walkable-{}-{}.tmp",
        std::process::id(),
        SERIAL.fetch_add(1, Ordering::Relaxed)
    ));
    let mut file = File::create(&temporary)?;
    let written = file
        .write_all(bytes)
        .and_then(|()| {
            earlier.map_or(Ok(()), |earlier| file.set_permissions(earlier.permissions()))
        })
        .and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

fn failed(verb: &str, path: &Path, error: &io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound if verb == "write" => "; make its folder first",
        io::ErrorKind::NotFound => "; check the path",
        io::ErrorKind::IsADirectory => "; name a file, not a folder",
        _ => "",
    };
    ErrorKind::Io.because(format_args!("cannot {verb} {}: {error}{remedy}", path.display()))
}
