//! Damaged files are refused, or else survive every query.

use std::fs;

use fastrand::Rng;
use walkable_detour::{ErrorKind, NavMesh, RefWidth};

use crate::allocation::Memory;
use crate::support::{ALL, kind_of, root};

fn golden(name: &str) -> Vec<u8> {
    fs::read(root().join(format!("fixtures/golden/{name}.bin"))).unwrap()
}

fn hurt(bytes: &mut [u8], rng: &mut Rng) {
    const EXTREMES: [f32; 7] = [0.0, f32::NAN, f32::INFINITY, 1e18, -1e17, 1e-30, f32::MAX];
    let at = rng.usize(..bytes.len() - 4);
    match rng.u8(..5) {
        0 => bytes[at] ^= 1 << rng.u8(..8),
        1 => bytes[at & !3..][..4]
            .copy_from_slice(&EXTREMES[rng.usize(..EXTREMES.len())].to_le_bytes()),
        2 => bytes[at & !1] = rng.u8(..8),
        // A number from close by is likely to pass every check, and to tangle the polygons.
        _ => {
            let from = (at & !3).saturating_sub(4 * rng.usize(1..16));
            bytes.copy_within(from..from + 4, at & !3);
        }
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = golden("yard-tiled");
    for length in (0..600).chain((600..whole.len()).step_by(97)) {
        assert_eq!(kind_of(NavMesh::from_bytes(&whole[..length])), ErrorKind::InvalidData);
    }
}

#[test]
fn a_mutated_file_is_refused_or_survives_every_query() {
    let (mut memory, mut loaded, mut unsound) = (Memory::default(), 0, 0);
    let files = ["yard", "yard-tiled", "keep-marked", "keep-marked-tiled"].map(golden);
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = files[rng.usize(..files.len())].clone();
        (0..rng.u8(1..12)).for_each(|_| hurt(&mut bytes, &mut rng));
        let Ok(mut mesh) = NavMesh::from_bytes(&bytes) else { continue };
        let defects = mesh.validate();
        (loaded, unsound) = (loaded + 1, unsound + usize::from(!defects.is_empty()));
        let polygons: Vec<_> = mesh.polygons().map(|polygon| polygon.id()).collect();
        let mut pick = |index: usize| {
            let id = defects
                .get(index)
                .map_or_else(|| polygons[rng.usize(..polygons.len())], |defect| defect.polygon());
            let polygon = mesh.polygon(id).unwrap();
            polygon.closest_point(if rng.bool() {
                polygon.center()
            } else {
                polygon.vertex(rng.usize(..6))
            })
        };
        let places = [0, 9, 9, 1].map(&mut pick);
        for pair in places.windows(2) {
            // An error is a fair answer here; a panic or a hang is not.
            _ = memory.ask_everything(&mesh, pair[0], pair[1], &ALL);
        }
        assert!(NavMesh::from_bytes(&mesh.to_bytes(RefWidth::Bits64).unwrap().bytes).is_ok());
        _ = mesh.keep_reachable([places[0]]);
    }
    assert!(loaded > 200 && unsound > 100, "{loaded} loaded, {unsound} of them unsound");
}
