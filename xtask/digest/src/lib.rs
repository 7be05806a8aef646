//! Bakes, asks, changes and walks a level, and sums up every bit of the results.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::io::Cursor;

use fastrand::Rng;
use walkable::{Geometry, Level, Link, Nav, Obstacle, Settings, TileSize};

type Outcome = Result<(), Box<dyn Error>>;
type Work = fn(&Nav, &mut Rng, &mut DefaultHasher) -> Outcome;

/// In the order in which `cargo xtask same-bits` names them.
pub const WORK: [Work; 5] = [bake, paths, slides, changes, crowd];

/// The digest of one of [`WORK`]. It panics if that fails.
// Sound, as nothing else has this name.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn digest(work: u32) -> u64 {
    let soup = walkable_benches::generate("village").expect("there is such a level");
    let level = Level::from_triangles(soup.vertices, soup.triangles).expect("it is valid");
    let settings = Settings::default().with_tile_size(TileSize::Cells(48));
    let settings = settings.with_dynamic(true).with_index(true);
    let settings = settings.with_jump_down(4.0).with_jump_up(1.5).with_jump_across(3.0);
    let nav = walkable::bake(&level, &settings).expect("it bakes");
    // Its keys are fixed, and it is given only bytes, so one compiler gives one hash everywhere.
    let mut hasher = DefaultHasher::new();
    WORK[work as usize](&nav, &mut Rng::with_seed(1), &mut hasher).expect("the work succeeds");
    hasher.finish()
}

fn add_points(points: &[[f32; 3]], hasher: &mut DefaultHasher) {
    points.as_flattened().iter().for_each(|number| hasher.write(&number.to_le_bytes()));
}

fn anywhere(nav: &Nav, rng: &mut Rng) -> walkable::Result<[f32; 3]> {
    nav.query().random_point(|| rng.f32())
}

fn bake(nav: &Nav, _: &mut Rng, hasher: &mut DefaultHasher) -> Outcome {
    hasher.write(&nav.to_bytes());
    Ok(())
}

fn paths(nav: &Nav, rng: &mut Rng, hasher: &mut DefaultHasher) -> Outcome {
    for turn in 0..400 {
        let from = anywhere(nav, rng)?;
        let to = anywhere(nav, rng)?;
        let query = nav.query().with_shortest(turn % 4 == 0).with_best(turn % 4 == 1);
        add_points(query.path(from, to)?.points(), hasher);
        let hits = [nav.query().raycast(from, to)?, nav.sight(from, to)?];
        hits.iter().flatten().for_each(|hit| add_points(&[hit.point, hit.normal], hasher));
    }
    Ok(())
}

fn slides(nav: &Nav, rng: &mut Rng, hasher: &mut DefaultHasher) -> Outcome {
    for _ in 0..200 {
        let mut mover = nav.mover(anywhere(nav, rng)?)?;
        for _ in 0..20 {
            nav.slide(&mut mover, [rng.f32() * 6.0 - 3.0, 0.0, rng.f32() * 6.0 - 3.0])?;
            hasher.write(&mover.to_bytes());
        }
    }
    Ok(())
}

fn changes(nav: &Nav, rng: &mut Rng, hasher: &mut DefaultHasher) -> Outcome {
    let mut editor = Nav::stream(Cursor::new(nav.to_bytes()))?.edit();
    for id in 0..20 {
        let at @ [x, y, z] = anywhere(nav, rng)?;
        editor.load(at, 10.0)?;
        editor.add_obstacle(id, Obstacle::cuboid(at, [2.0, 1.0, 0.5], rng.f32() * 360.0))?;
        editor.add_geometry(id, Geometry::new([[at, [x, y, z + 9.0], [x + 30.0, y - 12.0, z]]]))?;
        editor.add_link(Link::new(id, at, anywhere(nav, rng)?, 3.0))?;
        editor.commit()?;
        hasher.write(&editor.nav().mesh().revision().to_le_bytes());
        hasher.write(&editor.nav().mover(anywhere(editor.nav(), rng)?)?.to_bytes());
    }
    hasher.write(&editor.nav().to_bytes());
    hasher.write(&editor.nav().changes().to_bytes());
    Ok(())
}

fn crowd(nav: &Nav, rng: &mut Rng, hasher: &mut DefaultHasher) -> Outcome {
    let mut crowd = nav.crowd();
    let square = anywhere(nav, rng)?;
    for _ in 0..150 {
        let mut near = || nav.query().random_point_around(square, 25.0, || rng.f32());
        let id = crowd.add(nav, near()?, &nav.agent_settings(3.5))?;
        crowd.set_target(nav, id, near()?)?;
    }
    for _ in 0..200 {
        crowd.tick(nav, 0.05)?;
        crowd.agents().for_each(|agent| add_points(&[agent.position(), agent.velocity()], hasher));
    }
    Ok(())
}
