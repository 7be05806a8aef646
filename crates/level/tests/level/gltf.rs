use base64::Engine;
use serde_json::{Value, json};
use walkable_level::{Error, ErrorKind, Format, Level};

use crate::{assert_refused, corpus, describe_parts, open, plan_areas, read};

pub(crate) const CORNERS: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]];

/// View 0 holds the corners, view 1 two triangles, view 2 a strip and view 3 the corners as padded 16-bit numbers.
pub(crate) fn buffer() -> Vec<u8> {
    let mut bytes =
        Vec::from_iter(CORNERS.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    bytes.extend([0u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes));
    bytes.extend([0, 1, 3, 2]);
    let quantized =
        CORNERS.iter().flat_map(|&[x, y, z]| [x, y, z, 1.0]).map(|value| (value * -16384.0) as i16);
    bytes.extend(quantized.flat_map(i16::to_le_bytes));
    bytes
}

/// A square floor, with some values replaced or added by their JSON pointers.
pub(crate) fn document(changes: &[(&str, Value)]) -> Value {
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Yard", "mesh": 0}],
        "meshes": [{"name": "Plane", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "Grass"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
            {"buffer": 0, "byteOffset": 60, "byteLength": 4},
            {"buffer": 0, "byteOffset": 64, "byteLength": 30, "byteStride": 8},
        ],
        "buffers": [{"byteLength": 96}],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document
}

pub(crate) fn glb(document: &Value) -> Vec<u8> {
    let chunk =
        |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let text = document.to_string();
    let padded = format!("{text}{}", " ".repeat(text.len().next_multiple_of(4) - text.len()));
    let body = [chunk(b"JSON", padded.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

pub(crate) fn scene(changes: &[(&str, Value)]) -> Result<Level, Error> {
    read(glb(&document(changes)))
}

fn with_uri(uri: &str) -> Vec<u8> {
    document(&[("/buffers/0/uri", json!(uri))]).to_string().into()
}

#[test]
fn the_buffer_can_be_anywhere() {
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    let embedded = with_uri(&format!("data:application/octet-stream;base64,{data}"));
    for level in [
        scene(&[]),
        read(&embedded),
        open(&[("wrong.obj", &[b"\xef\xbb\xbf", &embedded[..]].concat())]),
        open(&[("a.GLTF", &with_uri("data/my%20floor.bin")), ("data/my floor.bin", &buffer())]),
        open(&[("a.gltf", &with_uri("100%25.bin")), ("100%25.bin", &buffer())]),
    ] {
        let level = level.unwrap();
        assert_eq!(
            (level.vertices(), level.triangles()),
            (&CORNERS[..], &[[0, 1, 2], [0, 2, 3]][..])
        );
        assert_eq!(
            (level.format(), describe_parts(&level)),
            (Some(Format::Gltf), vec!["0..2 Yard/Plane/Grass".into()])
        );
    }
}

#[test]
fn a_buffer_that_is_out_of_reach_is_named() {
    let (gltf, pointer) = (with_uri("a.bin"), b"version https://git-lfs.github.com/spec/v1\n");
    assert_refused(read(&gltf), ErrorKind::Unsupported, "`a.bin`");
    assert_refused(open(&[("a.gltf", &gltf)]), ErrorKind::Io, "put it beside");
    assert_refused(
        open(&[("a.gltf", &gltf), ("a.bin", pointer)]),
        ErrorKind::NotALevel,
        "a.bin: this is a Git LFS",
    );
    assert_refused(
        open(&[("a.gltf", &gltf), ("a.bin", &[0; 9])]),
        ErrorKind::Malformed,
        "a buffer of 9",
    );
}

#[test]
fn nodes_place_their_meshes_inside_their_parents() {
    let nodes = json!([
        {"name": "Props", "translation": [10, 0, 0], "scale": [2, 2, 2], "children": [1, 2]},
        {"name": "Turned", "mesh": 0, "rotation": [0, 1, 0, 0]},
        {"name": "Mirrored", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1]},
        {"name": "Yard", "mesh": 0},
        {"name": "In no scene", "mesh": 0},
    ]);
    let scenes = json!([{}, {"nodes": [0, 3]}]);
    let mut level = scene(&[("/nodes", nodes), ("/scenes", scenes), ("/scene", json!(1))]).unwrap();
    assert_eq!([level.vertices()[2], level.vertices()[6]], [[6.0, 0.0, -4.0], [6.0, 6.0, 4.0]]);
    assert_eq!(plan_areas(&level), [8.0, 8.0, 8.0, 8.0, 2.0, 2.0]);
    level.exclude("Props").unwrap();
    assert_eq!(describe_parts(&level), ["0..2 Yard/Plane/Grass"]);
}

#[test]
fn one_node_can_hold_many_instances() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let level = scene(&[("/nodes/0/extensions", instancing), ("/nodes/0/scale", json!([3, 1, 1]))])
        .unwrap();
    assert_eq!((level.triangles().len(), level.bounds()[1]), (8, [12.0, 0.0, 4.0]));
}

#[test]
fn a_deep_tree_does_not_overflow_the_stack() {
    let chain = (1..20_000).map(|next| json!({"children": [next], "translation": [0, 1, 0]}));
    let level = scene(&[("/nodes", chain.chain([json!({"mesh": 0})]).collect())]).unwrap();
    assert_eq!(level.bounds()[0], [0.0, 19_999.0, 0.0]);
}

#[test]
fn every_way_of_listing_a_floor_faces_up() {
    let strip = [
        ("/meshes/0/primitives/0/mode", json!(5)),
        ("/accessors/1/bufferView", json!(2)),
        ("/accessors/1/componentType", json!(5121)),
        ("/accessors/1/count", json!(4)),
    ];
    let fan = [("/meshes/0/primitives", json!([{"attributes": {"POSITION": 0}, "mode": 6}]))];
    let broken_textures = [
        ("/extensionsRequired", json!(["KHR_texture_basisu"])),
        ("/images", json!([{"uri": 7}])),
        ("/materials/0/normalTexture", json!({})),
    ];
    let no_scene = [("/scenes", json!([]))];
    let no_nodes = [("/scenes", json!([])), ("/nodes", json!([]))];
    for changes in [&strip[..], &fan, &broken_textures, &no_scene, &no_nodes] {
        assert_eq!(plan_areas(&scene(changes).unwrap()), [2.0, 2.0], "{changes:?}");
    }
}

#[test]
fn positions_may_be_quantized_sparse_or_partly_used() {
    let quantized =
        [("/accessors/0/bufferView", json!(3)), ("/accessors/0/componentType", json!(5122))];
    assert_eq!(scene(&quantized).unwrap().vertices()[2], [-32768.0, 0.0, -32768.0]);
    let normalized = [&quantized[..], &[("/accessors/0/normalized", json!(true))]].concat();
    assert_eq!(scene(&normalized).unwrap().vertices()[2], [-1.0, 0.0, -1.0]);

    let sparse = json!({"count": 4, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0}});
    let level = scene(&[("/accessors/0/sparse", sparse), ("/accessors/0/bufferView", json!(null))])
        .unwrap();
    assert_eq!(level.vertices(), [0, 1, 3, 2].map(|at| CORNERS[at]));

    let level =
        scene(&[("/accessors/1/byteOffset", json!(6)), ("/accessors/1/count", json!(3))]).unwrap();
    assert_eq!(
        (level.vertices(), level.triangles()),
        (&[0, 2, 3].map(|at| CORNERS[at])[..], &[[0, 1, 2]][..])
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    for (pointer, value, kind, words) in [
        ("/extensionsRequired", json!(["ACME_folds"]), ErrorKind::Unsupported, "ACME_folds"),
        ("/asset/minVersion", json!("2.7"), ErrorKind::Unsupported, "2.7"),
        ("/asset/version", json!("1.0"), ErrorKind::Unsupported, "glTF 2.0"),
        ("/asset", json!(null), ErrorKind::NotALevel, "not glTF"),
        (
            "/meshes/0/primitives",
            json!([{"attributes": {"POSITION": 0}, "mode": 1}]),
            ErrorKind::Empty,
            "no triangles",
        ),
        ("/nodes/0/children", json!([0]), ErrorKind::Malformed, "cycle"),
        ("/nodes/0/mesh", json!(7), ErrorKind::Malformed, "mesh 7"),
        ("/nodes/0/scale", json!([3e38, 1, 1]), ErrorKind::Malformed, "`Yard`"),
        ("/accessors/0/count", json!(3), ErrorKind::Malformed, "uses vertex 3"),
        ("/accessors/0/count", json!(u64::MAX), ErrorKind::Malformed, "do not fit"),
        ("/accessors/0/type", json!("VEC2"), ErrorKind::Malformed, "3 numbers"),
        ("/accessors/1/count", json!(u64::MAX), ErrorKind::TooLarge, "limit"),
        ("/bufferViews/0/byteStride", json!(4), ErrorKind::Malformed, "4 apart"),
        ("/buffers/0/uri", json!("data:;base64,?"), ErrorKind::Malformed, "base64"),
    ] {
        assert_refused(scene(&[(pointer, value)]), kind, words);
    }
    let draco =
        json!([{"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": {}}}]);
    let undeclared = [("/meshes/0/primitives", draco), ("/accessors/0/bufferView", json!(null))];
    assert_refused(scene(&undeclared), ErrorKind::Malformed, "Draco");
    assert_refused(read(&glb(&document(&[]))[..200]), ErrorKind::Malformed, "cut short");
    assert_refused(read(b"glTF\x02\0\0\0\x04\0\0\0"), ErrorKind::Malformed, "gives 4 bytes");
}

#[test]
fn a_real_export_has_its_triangles_and_bounds() {
    let Some(path) = corpus("levels/nav_test.glb") else { return };
    let level = Level::open(path).unwrap();
    let millimeters = level.bounds().map(|corner| corner.map(|value| (value * 1000.0).round()));
    assert_eq!(
        (level.triangles().len(), millimeters),
        (1612, [[-5778.0, -234.0, -9260.0], [12499.0, 4143.0, 6211.0]])
    );
}
