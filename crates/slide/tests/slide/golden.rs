//! The recorded answers of a double-precision model of the rule.

use std::fs;
use std::path::Path;

use serde_json::Value;
use walkable_detour::{NavMesh, StandardFilter};
use walkable_slide::Mover;

fn point(value: &Value) -> [f32; 3] {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32)
}

/// Returns how many slides the file holds.
fn check_file(file: &Path) -> usize {
    let mesh = NavMesh::from_bytes(&fs::read(file.with_extension("bin")).unwrap()).unwrap();
    let (filter, tolerance) = (StandardFilter::new(), mesh.agent().unwrap().height() / 1000.0);
    let text = fs::read_to_string(file).unwrap();
    let rows = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows: Vec<_> = rows.filter(|row| row["request"]["op"] == "slide").collect();
    for row in &rows {
        let (request, want) = (&row["request"], point(&row["reply"]["point"]));
        let (by, steps) = (point(&request["by"]), request["steps"].as_u64().unwrap());
        let mut stepped = Mover::new(mesh.snap(point(&request["from"]), &filter).unwrap());
        let mut whole = stepped;
        for _ in 0..steps {
            stepped.slide(&mesh, by, &filter).unwrap();
        }
        whole.slide(&mesh, by.map(|value| value * steps as f32), &filter).unwrap();
        // The model's mesh is rounded in its own way, which shows kilometers out: 2 cm at 5 km.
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
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut count = 0;
    for folder in ["fixtures/golden", "../shared/corpus/golden"] {
        let Ok(entries) = fs::read_dir(root.join(folder)) else {
            println!("skipped {folder}: it is absent");
            continue;
        };
        let files = entries.map(|entry| entry.unwrap().path());
        let recorded = files.filter(|file| file.extension().is_some_and(|it| it == "jsonl"));
        count += recorded.map(|file| check_file(&file)).sum::<usize>();
    }
    println!("{count} slides");
    assert!(count >= 100, "only {count} slides were found");
}
