//! A crate drops onto a path, a teleport opens, and the state is saved, while another thread queries.
//!
//! `cargo run --release -p walkable --example obstacles`

use walkable::{Level, Link, Nav, Obstacle, Result, Settings, TileSize};

const FROM: [f32; 3] = [-20.0, 0.0, 0.0];
const TO: [f32; 3] = [20.0, 0.0, 0.0];

fn report(when: &str, nav: &Nav) -> Result<()> {
    let route = nav.query().with_shortest(true).path(FROM, TO)?;
    println!(
        "{when}: {:?}, {:.1} long, {} links",
        route.status(),
        route.length(),
        route.crossings().len()
    );
    Ok(())
}

fn main() -> Result<()> {
    let corners = [[-30.0, 0.0, -30.0], [-30.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, -30.0]];
    let level = Level::from_triangles(corners, [[0, 1, 2], [0, 2, 3]])?;
    let mut nav = walkable::bake(&level, &Settings::default().with_tile_size(TileSize::Cells(48)))?;
    report("open ground", &nav)?;

    // One call changes the navmesh and rebuilds the tiles touched.
    let tiles = nav.change(|editor| {
        editor.add_obstacle(1, Obstacle::cuboid([0.0, 1.0, 0.0], [3.0, 1.0, 6.0], 20.0))
    })?;
    report(&format!("a crate ({tiles} tiles rebuilt)"), &nav)?;

    // A server keeps an editor, spends a little on each tick, and gives its other threads a reader.
    let mut editor = nav.edit();
    let reader = editor.reader();
    editor.move_obstacle(1, Obstacle::cuboid([0.0, 1.0, 0.0], [1.0, 1.0, 30.0], 0.0))?;
    while editor.pending() > 0 {
        editor.update(2)?;
        let when = format!("a wall, with {} tiles to go", editor.pending());
        std::thread::scope(|scope| {
            scope
                .spawn(|| report(&when, &reader.snapshot()))
                .join()
                .expect("a query does not panic")
        })?;
    }

    editor.add_link(Link::new(7, [-10.0, 0.0, 0.0], [10.0, 0.0, 0.0], 1.0))?;
    editor.commit()?;
    report("a teleport, after saving and loading", &Nav::from_bytes(&reader.snapshot().to_bytes())?)
}
