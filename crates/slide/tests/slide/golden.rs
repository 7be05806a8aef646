//! The recorded answers of a double-precision model of the rule.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::meshes::{OPEN, golden_files, load, mover_at};

fn point(value: &Value) -> [f32; 3] {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32)
}

/// Returns how many slides the file holds.
fn check_file(file: &Path) -> usize {
    let mesh = load(&file.with_extension("bin"));
    let tolerance = mesh.agent_size().unwrap().height() / 1000.0;
    let text = fs::read_to_string(file).unwrap();
    let rows = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows: Vec<_> = rows.filter(|row| row["request"]["op"] == "slide").collect();
    for row in &rows {
        let (request, want) = (&row["request"], point(&row["reply"]["point"]));
        let (by, steps) = (point(&request["by"]), request["steps"].as_u64().unwrap());
        let mut stepped = mover_at(&mesh, point(&request["from"]));
        let mut whole = stepped;
        for _ in 0..steps {
            stepped.slide(&mesh, by, &OPEN).unwrap();
        }
        whole.slide(&mesh, by.map(|value| value * steps as f32), &OPEN).unwrap();
        // Far out, a wall met nearly head-on magnifies the rounding of its ends: allow 2 cm at 5 km.
        let tolerance = tolerance + 30.0 * f32::EPSILON * want[0].abs().max(want[2].abs());
        for got in [stepped.position(), whole.position()] {
            let agrees = got.iter().zip(want).all(|(got, want)| (got - want).abs() <= tolerance);
            assert!(agrees, "{}: {row} gave {got:?}", file.display());
        }
    }
    rows.len()
}

#[test]
fn every_recorded_slide_ends_where_it_should() {
    let count: usize = golden_files("jsonl").iter().map(|file| check_file(file)).sum();
    println!("{count} slides");
    assert!(count >= 100, "only {count} slides were found");
}
