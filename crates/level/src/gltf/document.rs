//! From the file's bytes to the parts of its JSON that describe geometry.

use gltf::json::{Root, Value, deserialize};

use super::{compression, damaged};
use crate::error::{Error, ErrorKind, Result};
use crate::recognize::EXPORT;
use crate::text::{BYTE_ORDER_MARK, excerpt};

const GLB_HEADER_SIZE: usize = 12;

/// All else is dropped unparsed, so that a fault in a texture or an animation cannot stop a bake.
const NEEDED: [&str; 10] = [
    "accessors",
    "asset",
    "buffers",
    "bufferViews",
    "materials",
    "meshes",
    "nodes",
    "scene",
    "scenes",
    "skins",
];

/// The extensions that bear on geometry, and are read.
const READ: [&str; 3] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility"];

/// An extension whose name goes on like this after its vendor's has no bearing on geometry.
const UNRELATED: [&str; 14] = [
    "animation_",
    "audio",
    "behavior",
    "blend",
    "environment",
    "image",
    "interactivity",
    "light",
    "material",
    "node_hoverability",
    "node_selectability",
    "technique",
    "texture",
    "xmp",
];

/// Returns the document and a GLB's binary chunk.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (text, binary_chunk) =
        if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    // Some exporters pad with zeros where they should use spaces, and write names in a legacy code page.
    let text = String::from_utf8_lossy(text);
    let mut json: Value = deserialize::from_str(text.trim_end_matches('\0'))
        .map_err(|cause| damaged(format!("the JSON cannot be read: {cause}")))?;
    check_version(json["asset"]["version"].as_str())?;
    check_min_version(&json["asset"]["minVersion"])?;
    check_extensions(&json)?;
    prune(&mut json);
    simplify(&mut json);
    let root = deserialize::from_value(json)
        .map_err(|cause| damaged(format!("the JSON is not valid glTF: {cause}")))?;
    Ok((root, binary_chunk))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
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
    let mut rest = &bytes[GLB_HEADER_SIZE..length];
    let mut chunks = Vec::new();
    while let &[size, kind, ..] = rest.as_chunks().0 {
        rest = &rest[size.len() + kind.len()..];
        let data = rest.split_off(..u32::from_le_bytes(size) as usize);
        chunks.push((kind, data.ok_or_else(|| damaged("a chunk runs past the end of the GLB"))?));
    }
    let chunk = |wanted| chunks.iter().find(|(kind, _)| kind == wanted).map(|&(_, data)| data);
    Ok((chunk(b"JSON").ok_or_else(|| damaged("the GLB has no JSON chunk"))?, chunk(b"BIN\0")))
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

fn check_min_version(version: &Value) -> Result<()> {
    match version.as_str() {
        Some(version) if version.parse().is_ok_and(|version: f64| version > 2.0) => {
            Err(Error::new(
                ErrorKind::Unsupported,
                format!("its minVersion asks for a reader of glTF {}", excerpt(version.as_bytes())),
                "export the level as glTF 2.0",
            ))
        }
        _ => Ok(()),
    }
}

fn check_extensions(json: &Value) -> Result<()> {
    let required = json["extensionsRequired"].as_array().map_or(&[][..], Vec::as_slice);
    for name in required.iter().filter_map(Value::as_str) {
        let subject = name.split_once('_').map_or("", |(_vendor, subject)| subject);
        if name == compression::DRACO || compression::MESHOPT.contains(&name) {
            compression::require(name)?;
        } else if !READ.contains(&name) && !UNRELATED.iter().any(|it| subject.starts_with(it)) {
            let name = excerpt(name.as_bytes());
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!(
                    "it requires the extension {name}, which is not read and may change the geometry"
                ),
                "export the level without it",
            ));
        }
    }
    Ok(())
}

/// Takes out what the standard allows and the parser does not: `extras` of any type, and whole
/// numbers with a decimal point.
fn simplify(json: &mut Value) {
    match json {
        Value::Object(object) => {
            object.remove("extras");
            object.values_mut().for_each(simplify);
        }
        Value::Array(items) => items.iter_mut().for_each(simplify),
        _ => {
            let is_whole = |it: &f64| (*it as u64 as f64).to_bits() == it.to_bits();
            if let Some(it) = json.as_f64().filter(is_whole) {
                *json = (it as u64).into();
            }
        }
    }
}

fn prune(json: &mut Value) {
    let Some(root) = json.as_object_mut() else { return };
    root.retain(|key, _| NEEDED.contains(&key.as_str()));
    for (key, list) in root {
        for item in list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            match key.as_str() {
                "materials" => item.retain(|key, _| key == "name" || key == "doubleSided"),
                // The standard lets an empty scene omit its nodes, but the parser does not.
                "scenes" => _ = item.entry("nodes").or_insert(Value::Array(Vec::new())),
                // A fault in a skin counts only where the skin is used.
                "skins" => _ = item.entry("joints").or_insert(Value::Array(Vec::new())),
                _ => {}
            }
        }
    }
}
