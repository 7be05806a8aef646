//! Reads files, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, Result};

/// How the name of a file that is being written starts and ends.
const PREFIX: &str = ".walkable-";
const SUFFIX: &str = ".tmp";

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| failed("read", path, &error))
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| failed("read", path, &error))
}

/// What is in a file's folder, by name.
#[cfg(feature = "foreign")]
pub(crate) fn files_beside(path: &Path) -> Result<Vec<PathBuf>> {
    let folder = folder_of(path);
    let entries = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<_> = entries.map_err(|error| failed("read", folder, &error))?;
    files.sort();
    Ok(files)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, whether or not there is a file yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    match fs::metadata(path) {
        // The links to pipes that a system keeps lead to names that are no paths.
        Ok(found) if !found.is_file() => Ok(path.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(std::iter::successors(Some(path.into()), next)
            .take(MOST_LINKS)
            .last()
            .unwrap_or_default()),
    }
}

/// Writes a file whole or not at all: beside its place first, and then over it.
///
/// # Errors
/// The file cannot be written, or is read-only. An earlier one is then as it was.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_with(path.as_ref(), |output| output.write_all(bytes))
}

/// Like [`write_whole`], for what `write` writes. It may fail with an [`Error`] inside its own.
pub(crate) fn write_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    // A link stays a link, and its target is what gets replaced.
    target_of(path)
        .and_then(|target| replace(&target, write))
        .map_err(|error| error.downcast().unwrap_or_else(|error| failed("write", path, &error)))
}

/// Fails at once if [`write_whole`] would: the folder cannot be written, or the file is read-only.
///
/// # Errors
/// That error.
#[doc(hidden)]
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let check = |target: PathBuf| match fs::metadata(&target) {
        Ok(earlier) if earlier.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(earlier) if !earlier.is_file() => Ok(()),
        _ => begin(&target).map(drop),
    };
    target_of(path).and_then(check).map_err(|error| failed("write", path, &error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|earlier| !earlier.is_file()) {
        // A pipe or a device cannot be replaced, and holds nothing to lose.
        return write(&mut File::create(path)?);
    }
    remove_litter(folder_of(path));
    let temporary = begin(path)?;
    let mut output = BufWriter::new(temporary.as_file());
    write(&mut output)?;
    output.into_inner()?.sync_all()?;
    Ok(temporary.persist(path).map(drop)?)
}

/// An empty file to take the place of `path`. It is locked for as long as its writer lives.
fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path).ok().map(|earlier| earlier.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Created as any new file is, and not for its owner alone as a temporary one would be.
    let temporary = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder_of(path), |name| File::create_new(name))?;
    // Where there are no locks, nobody else gets one either, so nothing is removed.
    _ = temporary.as_file().lock();
    permissions.map_or(Ok(()), |permissions| temporary.as_file().set_permissions(permissions))?;
    Ok(temporary)
}

/// Removes what writes that were killed have left.
fn remove_litter(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        // An empty one may be about to be locked.
        let is_begun = || entry.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        if is_ours && is_begun() && File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn failed(verb: &str, path: &Path, error: &io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound if verb == "write" => "; make its folder first",
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem if verb == "write" => {
            "; make it and its folder writable, or choose another place"
        }
        io::ErrorKind::NotFound => "; check the path",
        io::ErrorKind::IsADirectory => "; name a file, not a folder",
        _ => "",
    };
    ErrorKind::Io.because(format_args!("cannot {verb} {}: {error}{remedy}", path.display()))
}
