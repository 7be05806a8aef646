//! The bytes behind a glTF: its GLB chunk, data URIs and files beside it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index, Root};

use super::{damaged, get};
use crate::error::{Error, ErrorKind, Result};
use crate::recognize::check_lfs_pointer;
use crate::text::excerpt;

/// Loads a buffer when it is first needed, so that one of textures or animations may be missing.
pub(super) struct Buffers<'a> {
    pub(super) root: &'a Root,
    binary_chunk: Option<&'a [u8]>,
    /// Where the glTF is, unless it came from memory.
    folder: Option<&'a Path>,
    loaded: Vec<OnceCell<Vec<u8>>>,
    /// By buffer view.
    #[cfg(feature = "gltf-compression")]
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        root: &'a Root,
        binary_chunk: Option<&'a [u8]>,
        folder: Option<&'a Path>,
    ) -> Self {
        Self {
            root,
            binary_chunk,
            folder,
            loaded: vec![OnceCell::new(); root.buffers.len()],
            #[cfg(feature = "gltf-compression")]
            unpacked: vec![OnceCell::new(); root.buffer_views.len()],
        }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>)> {
        let view = get(self.root, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        #[cfg(feature = "gltf-compression")]
        if let Some(extension) = view.extensions.as_ref().and_then(|all| {
            super::compression::MESHOPT.iter().find_map(|&name| all.others.get(name))
        }) {
            let decode = || super::compression::meshopt::decode(self, extension);
            return Ok((get_or_load(&self.unpacked[index.value()], decode)?, stride));
        }
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        Ok((self.range(view.buffer, offset, view.byte_length.0)?, stride))
    }

    pub(super) fn range(&self, index: Index<Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        let buffer = self.buffer(index)?;
        let end = offset.saturating_add(length);
        if end > buffer.len() as u64 {
            let size = buffer.len();
            return Err(damaged(format!("a buffer view ends at byte {end} of a buffer of {size}")));
        }
        Ok(&buffer[offset as usize..end as usize])
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8]> {
        let buffer = get(self.root, index, "buffer")?;
        let Some(uri) = &buffer.uri else {
            let chunk = self.binary_chunk.filter(|_| index.value() == 0);
            return chunk.ok_or_else(|| damaged(format!("buffer {index} has no data")));
        };
        get_or_load(&self.loaded[index.value()], || match uri.strip_prefix("data:") {
            Some(data) => decode_data_uri(data)
                .ok_or_else(|| damaged(format!("buffer {index} is not valid base64"))),
            None => self.read_file(uri, buffer.byte_length.0),
        })
    }

    fn read_file(&self, uri: &str, length: u64) -> Result<Vec<u8>> {
        let shown = excerpt(uri.as_bytes());
        let Some(folder) = self.folder.filter(|_| !uri.contains("://")) else {
            let problem = format!("the geometry is elsewhere, in `{shown}`");
            return Err(Error::new(
                ErrorKind::Unsupported,
                problem,
                "export one .glb, or open a .gltf beside its .bin",
            ));
        };
        // Not every exporter escapes a name, or uses forward slashes.
        let names = [unescape(uri), uri.replace('\\', "/")];
        let path =
            names.iter().map(|name| folder.join(name)).find(|path| path.is_file()).ok_or_else(
                || {
                    Error::new(
                        ErrorKind::Io,
                        format!("the buffer `{shown}` was not found"),
                        "put it beside the .gltf",
                    )
                },
            )?;
        let mut bytes = Vec::new();
        let read = File::open(&path).and_then(|file| file.take(length).read_to_end(&mut bytes));
        read.map_err(Error::io)
            .and(check_lfs_pointer(&bytes))
            .map_err(|error| error.in_file(path.display()))?;
        Ok(bytes)
    }
}

fn get_or_load(slot: &OnceCell<Vec<u8>>, load: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match slot.get() {
        Some(bytes) => Ok(bytes),
        None => load().map(|bytes| &slot.get_or_init(|| bytes)[..]),
    }
}

fn decode_data_uri(data: &str) -> Option<Vec<u8>> {
    STANDARD_NO_PAD.decode(data.split_once(";base64,")?.1.trim_end_matches('=')).ok()
}

/// Undoes a URI's `%XX` escapes.
fn unescape(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escaped = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if escaped.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
