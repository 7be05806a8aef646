//! Loads a navmesh that RecastDemo saved, finds a path and slides along a wall, with no baking code.
//!
//! `cargo run -p walkable-slide --example recast_demo_file [FILE.bin]`

use walkable_detour::{NavMesh, Path, PathOptions, Search, StandardFilter};
use walkable_slide::Mover;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let keep = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/golden/keep-tiled.bin");
    let mesh =
        NavMesh::from_bytes(&std::fs::read(std::env::args().nth(1).unwrap_or(keep.into()))?)?;
    let filter = StandardFilter::new();
    let mut dice = fastrand::Rng::with_seed(1);
    let (from, to) =
        (mesh.random_point(&filter, || dice.f32())?, mesh.random_point(&filter, || dice.f32())?);

    let mut search = Search::new();
    let mut path = Path::new();
    let status = search.find_path(&mesh, from, to, &filter, PathOptions::new(), &mut path)?;
    println!("{status:?} path of {} points, {:.1} long", path.points().len(), path.length());

    let mut mover = Mover::new(from);
    for _ in 0..8 {
        let slide = mover.slide(&mesh, [8.0, 0.0, 3.0], &filter)?;
        println!("{:?} to {:.2?}", slide.outcome(), mover.position());
    }
    Ok(())
}
