//! Loading and unloading regions.

use std::io::Cursor;

use walkable::{ErrorKind, Link, Nav, Obstacle, RefWidth};

use crate::changes::dynamic;
use crate::levels::{Shapes, fixture, tiled};

fn streamed(nav: &Nav) -> Nav {
    Nav::stream(Cursor::new(nav.to_bytes())).unwrap()
}

fn with_loaded(mut nav: Nav, at: [f32; 3], radius: f32) -> Nav {
    nav.change(|editor| editor.load(at, radius).map(drop)).unwrap();
    nav
}

#[test]
fn every_answer_is_the_whole_worlds_or_says_that_it_is_not_loaded() {
    let mut counts = [0; 2];
    for seed in 0..6 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let whole = Shapes::random(&mut dice).bake(&tiled(16));
        let part = with_loaded(streamed(&whole), [20.0, 0.0, 20.0], 9.0);
        for _ in 0..300 {
            let from = [4.0 + dice.f32() * 32.0, dice.f32() * 4.0, 4.0 + dice.f32() * 32.0];
            let by = [dice.f32() * 16.0 - 8.0, dice.f32() - 0.5, dice.f32() * 16.0 - 8.0];
            let to = [0, 1, 2].map(|axis| from[axis] + by[axis]);
            let ask = |nav: &Nav| {
                let query = nav.query();
                [
                    nav.nearest(from).map(|it| format!("{it:?}")),
                    nav.ground(from).map(|it| format!("{it:?}")),
                    query.raycast(from, to).map(|it| format!("{it:?}")),
                    query
                        .nearest_wall(from, 3.0)
                        .map(|it| format!("{:?}", it.map(|it| it.distance))),
                    query.reachable(from, to).map(|it| format!("{it:?}")),
                    nav.sight(from, to).map(|it| format!("{it:?}")),
                    nav.path(from, to)
                        .map(|it| format!("{:?}", it.is_complete() || it.needs_loading())),
                ]
                .map(|answer| answer.map_err(|error| error.kind()))
            };
            for (number, (got, wanted)) in ask(&part).into_iter().zip(ask(&whole)).enumerate() {
                let is_refused = got == Err(ErrorKind::NotLoaded);
                let may_be_cut_short = number == 6 && got.as_deref() == Ok("true");
                assert!(
                    is_refused || may_be_cut_short || got == wanted,
                    "{seed} {number} {from:?} {to:?}: {got:?}, not {wanted:?}"
                );
                counts[usize::from(is_refused)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
}

#[test]
fn a_route_and_a_mover_say_when_the_ground_ahead_is_not_loaded() {
    let banks =
        Shapes::default().floor([0.0; 2], [60.0, 9.0], 0.0).floor([0.0, 20.0], [60.0, 29.0], 0.0);
    let nav = with_loaded(streamed(&banks.bake(&tiled(16))), [2.0, 0.0, 4.0], 5.0);
    let nav = with_loaded(nav, [58.0, 0.0, 4.0], 5.0);
    let route = nav.path([2.0, 0.0, 4.0], [58.0, 0.0, 4.0]).unwrap();
    assert!(!route.is_complete() && route.needs_loading());
    assert_eq!(nav.nearest([200.0, 0.0, 4.0]).unwrap_err().kind(), ErrorKind::OffMesh);

    let mut mover = nav.mover([2.0, 0.0, 4.0]).unwrap();
    assert_eq!(nav.slide(&mut mover, [30.0, 0.0, 0.0]).unwrap_err().kind(), ErrorKind::NotLoaded);
    let mut gone = nav.clone();
    gone.change(|editor| editor.unload(mover.position(), 0.0).map(drop)).unwrap();
    assert_eq!(gone.slide(&mut mover, [0.0; 3]).unwrap_err().kind(), ErrorKind::NotLoaded);
    assert_eq!(mover.position()[0], 2.0);

    // Now all of the near bank is loaded, and a corner of the far one.
    let mut nav = (0..13).fold(nav, |nav, x| with_loaded(nav, [x as f32 * 4.8, 0.0, 4.0], 5.0));
    nav = with_loaded(nav, [2.0, 0.0, 25.0], 3.0);
    let across = |nav: &Nav| nav.path([2.0, 0.0, 4.0], [2.0, 0.0, 25.0]).unwrap().needs_loading();
    assert!(!across(&nav));
    nav.change(|editor| editor.add_link(Link::new(1, [50.0, 0.0, 4.0], [50.0, 0.0, 25.0], 1.0)))
        .unwrap();
    assert!(across(&nav));
}

#[test]
fn changes_to_ground_that_is_not_loaded_are_those_to_the_whole() {
    let whole = Shapes::room(30.0).bake(&dynamic(16));
    let patch = Shapes::default().floor([18.0; 2], [28.0; 2], 0.4).level();
    let [mut whole, mut part] = [whole.clone(), streamed(&whole)];
    let fetched = part.fetch([15.0, 0.0, 15.0], 50.0).unwrap();
    for nav in [&mut whole, &mut part] {
        nav.change(|editor| {
            editor.set_flags([[0.0; 3], [6.0; 3]], 0, 16)?;
            editor.add_obstacle(1, Obstacle::cylinder([5.0, 0.0, 5.0], 1.0, 2.0))?;
            editor.add_link(Link::new(1, [2.0, 0.0, 2.0], [25.0, 0.0, 25.0], 1.0))?;
            editor.replace_geometry([[20.0; 3], [26.0; 3]], &patch)
        })
        .unwrap();
    }
    assert!(part.mesh().tile_count() == 0 && part.to_bytes() == whole.to_bytes());
    let folder = tempfile::tempdir().unwrap();
    part.export(folder.path().join("part.bin"), RefWidth::Bits32).unwrap();
    assert_eq!(
        Nav::open(folder.path().join("part.bin")).unwrap().mesh().tile_count(),
        whole.mesh().tile_count()
    );

    // What was fetched before the changes must not undo them.
    part.change(|editor| editor.load_fetched(fetched).map(drop)).unwrap();
    assert!(part.unloaded_tile_count() == 0 && part.mesh().tiles().eq(whole.mesh().tiles()));
    assert!(part.is_link_attached(1) && part.ground([23.0, 0.0, 23.0]) == Ok([23.0, 0.4, 23.0]));
}

#[test]
fn a_damaged_block_fails_its_own_tile_alone() {
    let mut bytes = Shapes::room(30.0).bake(&dynamic(16)).to_bytes();
    *bytes.last_mut().unwrap() ^= 1;
    let mut editor = Nav::stream(Cursor::new(bytes)).unwrap().edit();
    assert_eq!(editor.load([2.0, 0.0, 2.0], 1.0), Ok(1));
    let error = editor.load([15.0, 0.0, 15.0], 50.0).unwrap_err();
    assert!(
        error.kind() == ErrorKind::InvalidData && error.to_string().contains("tile (6, 6)"),
        "{error}"
    );
    assert_eq!(editor.nav().mesh().tile_count(), 1);
    assert_eq!(editor.nav().write_to(Vec::new()).unwrap_err().kind(), ErrorKind::InvalidData);
    assert!(Nav::from_bytes(&editor.nav().to_bytes()).is_err());
}

#[test]
fn any_navmesh_file_streams_and_can_be_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.nav");
    for name in ["formats/1/changed.nav", "formats/2/grown.nav", "golden/keep-tiled.bin"] {
        std::fs::copy(fixture(name), &path).unwrap();
        let whole = Nav::open(&path).unwrap();
        let empty = Nav::stream_file(&path).unwrap();
        assert_eq!(empty.mesh().tile_count(), 0);
        empty.save(&path).unwrap();
        assert!(std::fs::read(&path).unwrap() == whole.to_bytes(), "{name}");
        assert!(with_loaded(empty, [0.0; 3], 1e4).mesh().tiles().eq(whole.mesh().tiles()));
    }
}

#[test]
fn unloading_gives_the_memory_back() {
    let nav = Shapes::random(&mut fastrand::Rng::with_seed(1)).bake(&dynamic(32));
    let mut editor = streamed(&nav).edit();
    crate::levels::on_threads(1, || {
        let loaded = allocation_counter::measure(|| _ = editor.load([0.0; 3], 99.0)).bytes_current;
        let freed =
            -allocation_counter::measure(|| _ = editor.unload([0.0; 3], 99.0)).bytes_current;
        assert!(freed > loaded * 8 / 10, "{freed} of {loaded} bytes");
    });
}

#[test]
fn a_change_that_meets_a_damaged_block_names_its_tile() {
    for settings in [dynamic(16), tiled(16)] {
        let whole = Shapes::room(30.0).bake(&settings).to_bytes();
        let deck = Shapes::default().floor([20.0; 2], [30.0; 2], 3.0).geometry();
        let mut errors = 0;
        for at in (whole.len() - 600..whole.len()).step_by(15) {
            let mut bytes = whole.clone();
            bytes[at] ^= 1;
            let mut nav = Nav::stream(Cursor::new(bytes)).unwrap();
            if let Err(error) = nav.change(|editor| editor.add_geometry(1, deck.clone())) {
                assert!(error.to_string().contains("tile ("), "{error}");
                errors += 1;
            }
        }
        assert!(errors > 0);
    }
}
