//! Files damaged at random give an error or a sound level, and never a panic.

use fastrand::Rng;
use walkable_level::{Error, Level};

use crate::{SQUARE, fixture, folder, read};

const SPLICES: [&str; 16] = [
    "\n",
    "\r",
    " ",
    "\\",
    "#",
    "/",
    ",",
    "-",
    "0",
    "9",
    "e38",
    "nan",
    "\0",
    "\u{feff}",
    "4294967296",
    "\nf 1 3 2 4 1\n",
];

fn mutate(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let end = bytes.len().min(at + random.usize(..4));
        match random.u8(..10) {
            0 => bytes.truncate(at),
            1..4 => bytes[at..end].fill_with(|| random.u8(..)),
            _ => drop(bytes.splice(at..end, SPLICES[random.usize(..SPLICES.len())].bytes())),
        }
    }
    bytes
}

fn assert_survives(rounds: usize, mut attempt: impl FnMut(&mut Rng) -> Result<Level, Error>) {
    let mut random = Rng::with_seed(11);
    let mut accepted = 0;
    for level in (0..rounds).filter_map(|_| attempt(&mut random).ok()) {
        Level::from_triangles(level.vertices().iter().copied(), level.triangles().iter().copied())
            .unwrap();
        assert!(level.parts().flat_map(|part| part.triangles()).eq(0..level.triangles().len()));
        level.survey();
        accepted += 1;
    }
    assert!(
        (rounds / 50..rounds * 9 / 10).contains(&accepted),
        "{accepted} of {rounds} were accepted"
    );
}

#[test]
fn damaged_obj() {
    let text = format!(
        "o a\n{SQUARE}v 8 0 8.5\nusemtl b\nf 2 5 4 1\ng c d\nf 1/1 2//2 \\\n -1 3 4\nrd_cs 19\n"
    );
    assert_survives(5000, |random| read(mutate(text.as_bytes(), random)));
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_survives(1000, |random| read(mutate(&wide, random)));
}

#[test]
fn damaged_gset() {
    let text = std::fs::read_to_string(fixture("keep.gset")).unwrap() + crate::gset::SETTINGS;
    let folder = folder(&[("keep.obj", format!("{SQUARE}f 1 2 3").as_bytes())]);
    let path = folder.path().join("keep.gset");
    let (mesh, marks) = text.as_bytes().split_at("f keep.obj\n".len());
    assert_survives(1000, |random| {
        std::fs::write(&path, [mesh, &mutate(marks, random)].concat()).unwrap();
        Level::open(&path)
    });
}

#[cfg(feature = "gltf")]
#[test]
fn damaged_gltf() {
    use serde_json::{Value, json};

    use crate::gltf::{document, glb};

    let bytes = glb(&document(&[]));
    assert_survives(3000, |random| read(mutate(&bytes, random)));

    // Damage to the bytes seldom leaves valid JSON, so this changes its numbers.
    fn scramble(value: &mut Value, random: &mut Rng) {
        match value {
            Value::Object(members) => {
                members.values_mut().for_each(|member| scramble(member, random))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, random)),
            Value::Number(_) if random.u8(..20) == 0 => {
                *value = json!(random.choice([0, 1, 2, 3, 5, 47, 5120, 5125, 1 << 31, u64::MAX]));
            }
            _ => {}
        }
    }
    let sparse = json!({"count": 2, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0}});
    let original = document(&[("/accessors/0/sparse", sparse)]);
    assert_survives(3000, |random| {
        let mut document = original.clone();
        scramble(&mut document, random);
        read(glb(&document))
    });
}
