//! Telling from its first bytes and its extension what a file is.

use std::io::Read;
use std::path::Path;

use crate::Format;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{self, Statements};

pub(crate) const HEAD_SIZE: u64 = 4096;
pub(crate) const EXPORT: &str = "export the level as OBJ, glTF or GLB";

/// Something that people pass for a level.
struct Foreign {
    what: &'static str,
    starts: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    kind: ErrorKind,
    remedy: &'static str,
}

impl Foreign {
    const fn model(
        what: &'static str,
        starts: &'static [&[u8]],
        extensions: &'static [&str],
    ) -> Self {
        Self { what, starts, extensions, kind: ErrorKind::Unsupported, remedy: EXPORT }
    }

    const fn other(what: &'static str, starts: &'static [&[u8]], remedy: &'static str) -> Self {
        Self { what, starts, extensions: &[], kind: ErrorKind::NotALevel, remedy }
    }

    fn error(&self) -> Error {
        let verdict = if self.kind == ErrorKind::Unsupported {
            "which is not read"
        } else {
            "not an OBJ or glTF level"
        };
        Error::new(self.kind, format!("this is {}, {verdict}", self.what), self.remedy)
    }
}

const LFS_POINTER: Foreign = Foreign::other(
    "a Git LFS pointer",
    &[b"version https://git-lfs"],
    "run `git lfs pull` to fetch the real file",
);

const FOREIGN: &[Foreign] = &[
    LFS_POINTER,
    Foreign::other(
        "a web page",
        &[b"<!doctype html", b"<html", b"<head", b"<body"],
        "download the raw file, not the page that shows it",
    ),
    Foreign::other(
        "a compressed archive",
        &[b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ"],
        "unpack it first",
    ),
    Foreign {
        extensions: &["nav", "navmesh", "mmap", "mmtile"],
        ..Foreign::other(
            "a baked navmesh",
            &[b"TESM", b"MSET\0", b"TEST\x01", b"VAND", b"DNAV\0", b"PAMM", b"EQNAVMESH"],
            "query it as it is, or give the level that it was baked from",
        )
    },
    Foreign {
        extensions: &["mtl"],
        ..Foreign::other("a material library", &[b"newmtl "], "give the .obj file of the same name")
    },
    Foreign::model("an FBX file", &[b"Kaydara FBX", b"; FBX"], &["fbx"]),
    Foreign::model("a Blender file", &[b"BLENDER-", b"BLENDER_", b"BLENDER17"], &["blend"]),
    Foreign::model(
        "an Unreal asset",
        &[b"\xc1\x83\x2a\x9e", b"Begin Map"],
        &["umap", "uasset", "t3d"],
    ),
    Foreign::model("a Unity asset", &[b"UnityFS"], &["unity", "prefab", "asset"]),
    Foreign::model("a Godot scene", &[b"[gd_scene"], &["tscn", "scn"]),
    Foreign {
        remedy: "export the scene as glTF; to keep a NavigationMesh, export its polygons and build them as they are",
        ..Foreign::model("a Godot resource", &[b"RSRC", b"RSCC", b"[gd_resource"], &["res", "tres"])
    },
    Foreign::model("a USD file", &[b"#usda", b"PXR-USDC"], &["usd", "usda", "usdc", "usdz"]),
    Foreign::model("an STL file", &[b"solid "], &["stl"]),
    Foreign::model("a PLY file", &[b"ply\n", b"ply\r"], &["ply"]),
    Foreign::model("a COLLADA file", &[], &["dae"]),
    Foreign::model("a 3ds Max file", &[], &["3ds", "max"]),
    Foreign::model("a Maya file", &[b"//Maya"], &["ma", "mb"]),
    Foreign::model("an XML file", &[b"<?xml"], &[]),
];

/// Content that can be only one thing decides first, then the extension. Any other text is tried as OBJ.
pub(crate) fn recognize(head: &[u8], path: Option<&Path>) -> Result<Format> {
    if head.starts_with(b"glTF") {
        return Ok(Format::Gltf);
    }
    let mut decoded = Vec::new();
    text::decode(head).read_to_end(&mut decoded).map_err(Error::io)?;
    let start = decoded.strip_prefix(text::BYTE_ORDER_MARK).unwrap_or(&decoded).trim_ascii_start();
    let extension = path
        .and_then(Path::extension)
        .and_then(|found| found.to_str())
        .unwrap_or("")
        .to_ascii_lowercase();

    let starts_with = |magic: &&[u8]| {
        start.get(..magic.len()).is_some_and(|found| found.eq_ignore_ascii_case(magic))
    };
    let by_extension =
        FOREIGN.iter().find(|foreign| foreign.extensions.contains(&extension.as_str()));
    if let Some(foreign) =
        FOREIGN.iter().find(|foreign| foreign.starts.iter().any(starts_with)).or(by_extension)
    {
        return Err(foreign.error());
    }
    if start.is_empty() && (head.len() as u64) < HEAD_SIZE {
        return Err(Error::new(ErrorKind::Empty, "the file is empty", "export the level again"));
    }
    if is_binary(start) {
        return Err(Error::new(
            ErrorKind::NotALevel,
            "this is binary data, or text that is neither UTF-8 nor UTF-16 with a byte order mark",
            format!("{EXPORT}, in UTF-8"),
        ));
    }
    Ok(match extension.as_str() {
        _ if start.starts_with(b"{") => Format::Gltf,
        "gltf" | "glb" => Format::Gltf,
        "gset" => Format::Gset,
        _ if names_a_mesh(start) => Format::Gset,
        _ => Format::Obj,
    })
}

/// For a file that a level refers to, and which has no format of its own.
#[cfg(feature = "gltf")]
pub(crate) fn check_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(LFS_POINTER.starts[0]) { Err(LFS_POINTER.error()) } else { Ok(()) }
}

/// Text can end in padding, and hold a stray control character, but not many.
fn is_binary(start: &[u8]) -> bool {
    let end = start.iter().rposition(|&byte| byte != 0).map_or(start.len(), |last| last + 1);
    let controls =
        start[..end].iter().filter(|&&byte| byte < b' ' && !byte.is_ascii_whitespace()).count();
    controls > 1 + end / 50
}

/// In a `.gset`, `f` is followed by a file name; in an OBJ, by numbers.
fn names_a_mesh(start: &[u8]) -> bool {
    let mut statements = Statements::new(start);
    while let Ok(Some(statement)) = statements.next() {
        if statement.keyword == b"f" {
            let name = statement.name().to_ascii_lowercase();
            return [".obj", ".gltf", ".glb"].iter().any(|extension| name.ends_with(extension));
        }
    }
    false
}
