//! From the file's bytes to the parts of its JSON that describe geometry.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::{Root, Value, deserialize};

use super::damaged;
use crate::error::{Error, ErrorKind, Result};
use crate::recognize::EXPORT;
use crate::text::BYTE_ORDER_MARK;

const GLB_HEADER_SIZE: usize = 12;

/// All else is dropped unparsed, so that a fault in a texture or an animation cannot stop a bake.
const NEEDED: [&str; 9] = [
    "accessors",
    "asset",
    "buffers",
    "bufferViews",
    "materials",
    "meshes",
    "nodes",
    "scene",
    "scenes",
];

/// Extensions that, when required, hide the geometry, and what people know them as.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

/// Returns the document and a GLB's binary chunk.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<Cow<'_, [u8]>>)> {
    let (text, binary_chunk) =
        if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
    // Some exporters pad with zeros where they should use spaces, and write names in a legacy code page.
    let text = String::from_utf8_lossy(text);
    let mut json: Value = deserialize::from_str(text.trim_end_matches('\0'))
        .map_err(|cause| damaged(format!("the JSON cannot be read: {cause}")))?;
    check_version(json["asset"]["version"].as_str())?;
    check_compression(&json)?;
    prune(&mut json);
    let root = deserialize::from_value(json)
        .map_err(|cause| damaged(format!("the JSON is not valid glTF: {cause}")))?;
    Ok((root, binary_chunk))
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>> {
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(damaged("the GLB header is cut short"));
    };
    check_version(Some(&u32::from_le_bytes(version).to_string()))?;
    let length = u32::from_le_bytes(length) as usize;
    if !(GLB_HEADER_SIZE..=bytes.len()).contains(&length) {
        let problem =
            format!("the GLB header gives {length} bytes, but the file has {}", bytes.len());
        return Err(Error::malformed(
            problem,
            "the file was probably cut short, so copy or export it again",
        ));
    }
    let glb = Glb::from_slice(&bytes[..length])
        .map_err(|cause| damaged(format!("the GLB cannot be read: {cause}")))?;
    Ok((glb.json, glb.bin))
}

fn check_version(version: Option<&str>) -> Result<()> {
    match version {
        Some(version) if version.split('.').next() == Some("2") => Ok(()),
        Some(version) => Err(Error::new(
            ErrorKind::Unsupported,
            format!("this is glTF {version}"),
            "export the level as glTF 2.0",
        )),
        None => Err(Error::new(
            ErrorKind::NotALevel,
            "this is JSON, but not glTF: it has no asset version",
            EXPORT,
        )),
    }
}

fn check_compression(json: &Value) -> Result<()> {
    let required = json["extensionsRequired"].as_array().map_or(&[][..], Vec::as_slice);
    match COMPRESSIONS.iter().find(|(extension, _)| required.iter().any(|name| name == extension)) {
        Some((extension, name)) => Err(compressed(extension, name)),
        None => Ok(()),
    }
}

/// Fails if a primitive is compressed with Draco, for files that omit to require the extension.
pub(super) fn check_draco(primitive: &gltf::json::mesh::Primitive) -> Result<()> {
    let (extension, name) = COMPRESSIONS[0];
    match &primitive.extensions {
        Some(extensions) if extensions.others.contains_key(extension) => {
            Err(compressed(extension, name))
        }
        _ => Ok(()),
    }
}

fn compressed(extension: &str, name: &str) -> Error {
    let problem =
        format!("the geometry is compressed with {name} ({extension}), which is not read");
    Error::new(
        ErrorKind::Unsupported,
        problem,
        "export the level again with compression turned off",
    )
}

fn prune(json: &mut Value) {
    let Some(root) = json.as_object_mut() else { return };
    root.retain(|key, _| NEEDED.contains(&key.as_str()));
    for (key, list) in root {
        for item in list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            match key.as_str() {
                "materials" => item.retain(|key, _| key == "name"),
                // The standard lets an empty scene omit its nodes, but the parser does not.
                "scenes" => _ = item.entry("nodes").or_insert(Value::Array(Vec::new())),
                _ => {}
            }
        }
    }
}
