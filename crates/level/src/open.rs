//! From a path or from bytes to the reader for the format.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
#[cfg(feature = "gltf")]
use crate::gltf::read as read_gltf;
use crate::recognize::{HEAD_SIZE, recognize};
use crate::text::{Statements, decode};
use crate::{Format, Level, gset, obj};

/// How to read a level file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    fan_faces: bool,
}

impl ReadOptions {
    /// Splits every OBJ face as a fan from its first corner, as RecastDemo does, even where that covers a notch.
    #[must_use]
    pub fn with_fan_faces(mut self, fan_faces: bool) -> Self {
        self.fan_faces = fan_faces;
        self
    }

    /// Whether every OBJ face is split as a fan.
    pub fn fan_faces(&self) -> bool {
        self.fan_faces
    }
}

impl Level {
    /// Reads an OBJ, glTF, GLB or `.gset` file.
    ///
    /// # Errors
    /// If the file cannot be read, is not a level, is damaged or has no triangles.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default())
    }

    /// Reads an OBJ, glTF, GLB or `.gset` file, with options.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        open(path.as_ref(), options, Sets::Allowed)
    }

    /// Reads an OBJ, or a glTF or GLB that holds its own buffers. It never opens a file.
    ///
    /// # Errors
    /// If the bytes are not a level, are damaged, have no triangles or refer to another file.
    pub fn from_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        read(bytes, None, options, Sets::Refused)
    }
}

/// Whether the file may be a `.gset`. The mesh of one may not be, or it could name itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sets {
    Allowed,
    Refused,
}

pub(crate) fn open(path: &Path, options: &ReadOptions, sets: Sets) -> Result<Level> {
    let level =
        File::open(path).map_err(Error::io).and_then(|file| read(file, Some(path), options, sets));
    let name = path.display().to_string();
    Ok(Level { name: name.clone(), ..level.map_err(|error| error.in_file(name))? })
}

fn read(
    mut source: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
    sets: Sets,
) -> Result<Level> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_SIZE).read_to_end(&mut head).map_err(Error::io)?;
    let format = recognize(&head, path)?;
    // The head is put back, with no seek, so that a pipe can be read too.
    let mut text = decode(Cursor::new(head).chain(source));
    let level = match (format, path) {
        (Format::Obj, _) => obj::read(Statements::new(text), options)?,
        (Format::Gltf, _) => read_gltf(&mut text, path)?,
        (Format::Gset, Some(path)) if sets == Sets::Allowed => {
            gset::read(Statements::new(text), path, options)?
        }
        (Format::Gset, _) => {
            let problem = "this is a .gset, which only names a mesh";
            return Err(Error::new(
                ErrorKind::Unsupported,
                problem,
                "give the mesh here, or open the .gset by its path",
            ));
        }
    };
    Ok(Level { format: Some(format), ..level })
}

#[cfg(not(feature = "gltf"))]
fn read_gltf(_: &mut dyn Read, _: Option<&Path>) -> Result<Level> {
    let remedy = "turn on the `gltf` feature of walkable-level, or export the level as OBJ";
    Err(Error::new(ErrorKind::Unsupported, "this is glTF, which this build does not read", remedy))
}
