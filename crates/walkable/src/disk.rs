//! Reads files, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| failed("read", path, &error))
}

/// Windows tools save UTF-16. Stray bytes of another encoding can only be in comments and names.
#[cfg(feature = "toml")]
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut text = encoding_rs_io::DecodeReaderBytes::new(open(path)?);
    io::copy(&mut text, &mut bytes).map_err(|error| failed("read", path, &error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| failed("read", path, &error))
}

/// Forked processes share a file's offset, and would move it under each other's reads.
#[cfg(unix)]
pub(crate) fn with_own_offset(file: File) -> impl Read + Seek + Send {
    positioned_io::SizeCursor::new(file)
}

#[cfg(not(unix))]
pub(crate) fn with_own_offset(file: File) -> impl Read + Seek + Send {
    file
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

/// Writes a file whole or not at all. One that is there keeps its owner and its mode.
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
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let check = |target: PathBuf| match fs::metadata(&target) {
        Ok(earlier) if earlier.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(earlier) if !earlier.is_file() => Ok(()),
        Ok(earlier) if earlier.permissions().readonly() => Err(read_only()),
        _ => begin(&target).map(drop),
    };
    target_of(path).and_then(check).map_err(|error| failed("write", path, &error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|earlier| !earlier.is_file()) {
        // A pipe or a device cannot be replaced, and holds nothing to lose.
        return write(&mut File::create(path)?);
    }
    if fs::metadata(path).is_ok_and(|earlier| earlier.permissions().readonly()) {
        return Err(read_only());
    }
    let mut output = BufWriter::new(begin(path)?);
    write(&mut output)?;
    finish(output.into_inner().map_err(io::IntoInnerError::into_error)?, path)
}

fn read_only() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only")
}

/// An empty file to take the place of `path`. On Linux it has no name yet, so a kill leaves nothing.
#[cfg(unix)]
fn begin(path: &Path) -> io::Result<atomic_write_file::AtomicWriteFile> {
    atomic_write_file::AtomicWriteFile::open(path)
}

#[cfg(unix)]
fn finish(file: atomic_write_file::AtomicWriteFile, _: &Path) -> io::Result<()> {
    // The commit names the file before it waits for the disk, so that wait comes first.
    file.sync_all()?;
    file.commit()
}

#[cfg(windows)]
fn begin(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))
}

#[cfg(windows)]
fn finish(file: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    let new = file.into_temp_path();
    if fs::rename(&new, path).is_ok() {
        return Ok(());
    }
    // Not every file system lets an open file be replaced, but each lets it be moved, and deleted once it is closed.
    let aside = new.with_extension("earlier");
    fs::rename(path, &aside)?;
    fs::rename(&new, path).inspect_err(|_| _ = fs::rename(&aside, path))?;
    _ = fs::remove_file(aside);
    Ok(())
}

#[cfg(not(any(unix, windows)))]
fn begin(_: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(any(unix, windows)))]
fn finish(_: File, _: &Path) -> io::Result<()> {
    Ok(())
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
