//! Moves whose answers are known from the geometry.

use glam::Vec3;
use walkable_detour::{Link, NavMesh};
use walkable_recast::TileSize;
use walkable_slide::{ErrorKind, Mode, Outcome, SlideTrace, project_on_plane, slide_all};

use crate::checker::place;
use crate::meshes::{DOOR, Frame, OPEN, SHUT, bake, mover_at, rectangle, tile};

fn room() -> NavMesh {
    tile(&[rectangle([0, 0], [10, 10], 0)]).into()
}

/// Three squares in an L, round a pillar whose corner is at (10, 10).
fn bend() -> NavMesh {
    let corners = [[10, 0], [0, 0], [0, 10]];
    tile(&corners.map(|[x, z]| rectangle([x, z], [x + 10, z + 10], 0))).into()
}

fn assert_near(got: [f32; 3], want: [f32; 3]) {
    assert!(Vec3::from(got).abs_diff_eq(want.into(), 1e-5), "{got:?} is not {want:?}");
}

#[test]
fn it_slides_into_a_corner_rests_and_leaves() {
    let (mesh, mut trace) = (room(), SlideTrace::new());
    let mut mover = mover_at(&mesh, [8.0, 0.0, 2.0]);
    let slide = mover.trace(&mesh, [40.0, 0.0, 20.0], &OPEN, Mode::Slide, &mut trace).unwrap();
    assert_eq!((slide.position(), slide.outcome()), ([10.0, 0.0, 10.0], Outcome::Blocked));
    let walls: Vec<_> =
        trace.walls().iter().map(|it| (it.location().point(), it.normal())).collect();
    assert_eq!(
        walls,
        [([10.0, 0.0, 3.0], [-1.0, 0.0, 0.0]), ([10.0, 0.0, 10.0], [0.0, 0.0, -1.0])]
    );
    assert_eq!(slide.normals().len(), 2);
    assert_eq!(slide.clip([2.0, -9.0, 1.0]), [0.0, -9.0, 0.0]);
    assert_eq!(slide.clip([2.0, 0.0, -1.0]), [0.0, 0.0, -1.0]);
    assert_eq!(slide.clip([-2.0, 0.0, 1.0]), [-2.0, 0.0, 0.0]);
    assert_eq!(slide.clip([-2.0, 0.0, -1.0]), [-2.0, 0.0, -1.0]);

    let slide = mover.slide(&mesh, [-1.0, 0.0, 1.0], &OPEN).unwrap();
    assert_eq!((slide.position(), slide.outcome()), ([9.0, 0.0, 10.0], Outcome::Slid));
    assert_eq!(slide.clip([3.0, 0.0, -1.0]), [3.0, 0.0, -1.0]);
}

#[test]
fn the_second_wall_gets_the_original_displacement() {
    let mesh = tile(&[vec![[0, 0, 0], [0, 0, 20], [10, 0, 10], [10, 0, 0]]]).into();
    let mut mover = mover_at(&mesh, [10.0, 0.0, 6.0]);
    // Half the time on the first wall at (0, 8), and half on the slanted one at (-3, 3).
    assert_near(mover.slide(&mesh, [2.0, 0.0, 8.0], &OPEN).unwrap().position(), [8.5, 0.0, 11.5]);
}

#[test]
fn a_push_against_the_normal_of_a_slanted_wall_does_not_creep() {
    let mesh = tile(&[vec![[0, 0, 0], [0, 0, 17], [10, 0, 0]]]).into();
    let mut mover = mover_at(&mesh, [4.0, 0.0, 9.0]);
    let normal = mover.slide(&mesh, [2.0, 0.0, 0.0], &OPEN).unwrap().normals().next().unwrap();
    let slide = mover.clone().slide(&mesh, normal.map(|value| -value), &OPEN).unwrap();
    assert_eq!((slide.location(), slide.outcome()), (mover.location(), Outcome::Blocked));
}

#[test]
fn it_goes_straight_again_past_the_end_of_a_wall() {
    let (mesh, mut trace) = (bend(), SlideTrace::new());
    let mut mover = mover_at(&mesh, [14.0, 0.0, 9.0]);
    let slide = mover.trace(&mesh, [-8.0, 0.0, 8.0], &OPEN, Mode::Slide, &mut trace).unwrap();
    assert_eq!((slide.position(), slide.outcome()), ([6.0, 0.0, 14.0], Outcome::Slid));
    assert_eq!((slide.normals().len(), trace.walls().len()), (0, 1));
    assert_eq!(trace.polygons(), Vec::from_iter(mesh.polygons().map(|it| it.id())));
}

#[test]
fn a_head_on_hit_at_a_pillar_goes_the_same_way_from_every_polygon() {
    let mesh = bend();
    let ends = mesh.polygons().map(|polygon| {
        let mut mover = walkable_slide::Mover::new(polygon.closest_point([10.0, 0.0, 10.0]));
        mover.slide(&mesh, [2.0, 0.0, 2.0], &OPEN).unwrap().position()
    });
    assert_eq!(Vec::from_iter(ends), [[12.0, 0.0, 10.0]; 3]);
}

#[test]
fn stop_at_wall_stops_at_the_first_and_still_lets_go() {
    let mesh = room();
    let mut mover = mover_at(&mesh, [8.0, 0.0, 2.0]);
    let mut charge = |by| mover.slide_with(&mesh, by, &OPEN, Mode::StopAtWall).unwrap();
    let hit = charge([40.0, 0.0, 20.0]);
    assert_eq!((hit.position(), hit.outcome()), ([10.0, 0.0, 3.0], Outcome::Blocked));
    assert_eq!(Vec::from_iter(hit.normals()), [[-1.0, 0.0, 0.0]]);
    assert_eq!(charge([0.0, 0.0, 2.0]).position(), [10.0, 0.0, 5.0]);
    assert_eq!(charge([-1.0, 0.0, 0.0]).outcome(), Outcome::Free);
}

#[test]
fn a_shut_door_is_a_wall_that_one_can_step_out_of() {
    let mut mesh = bend();
    let mut caught = mover_at(&mesh, [5.0, 0.0, 5.0]);
    mesh.set_flags(caught.polygon(), 1 | DOOR).unwrap();
    let push = |filter| mover_at(&mesh, [12.0, 0.0, 2.0]).slide(&mesh, [-4.0, 0.0, 1.0], filter);
    assert_eq!(push(&OPEN).unwrap().position(), [8.0, 0.0, 3.0]);
    assert_eq!(push(&SHUT).unwrap().position(), [10.0, 0.0, 3.0]);
    assert_eq!(caught.slide(&mesh, [8.0, 0.0, 0.0], &SHUT).unwrap().position(), [13.0, 0.0, 5.0]);
    assert_eq!(caught.slide(&mesh, [-8.0, 0.0, 0.0], &SHUT).unwrap().position(), [10.0, 0.0, 5.0]);
}

#[test]
fn links_are_not_taken() {
    let mut mesh: NavMesh =
        tile(&[rectangle([0, 0], [10, 10], 0), rectangle([12, 0], [20, 10], 0)]).into();
    mesh.add_link(Link::new(1, [10.0, 0.0, 5.0], [12.0, 0.0, 5.0], 1.0)).unwrap();
    let slide = mover_at(&mesh, [9.0, 0.0, 5.0]).slide(&mesh, [6.0, 0.0, 0.0], &OPEN).unwrap();
    assert_eq!((slide.position(), slide.outcome()), ([10.0, 0.0, 5.0], Outcome::Blocked));
}

#[test]
fn a_wall_on_a_tile_border_gives_even_steps() {
    let mesh = bake("faults/slide_jumps_at_tile_border.obj", Frame::PLAIN, TileSize::Cells(32));
    let mut mover = mover_at(&mesh, [9.0, 0.0, 9.5]);
    for _ in 0..100 {
        let before = place(&mover);
        mover.slide(&mesh, [0.1, 0.0, 0.05], &OPEN).unwrap();
        assert!((0.03..0.113).contains(&place(&mover).distance(before)), "{before} to {mover:?}");
    }
    assert!(mover.position()[0] > 10.0);
}

#[test]
fn the_projection_removes_either_sign() {
    assert_near(project_on_plane([5.0, 1.0, 0.0], [0.6, 0.0, 0.8]), [3.2, 1.0, -2.4]);
    assert_near(project_on_plane([5.0, 1.0, 0.0], [-0.6, 0.0, -0.8]), [3.2, 1.0, -2.4]);
}

#[test]
fn a_batch_is_its_single_moves_and_one_failure_stops_no_other() {
    let (mesh, mut slides) = (bend(), Vec::new());
    let displacements = [[1.0, 0.0, 30.0], [f32::NAN; 3], [-9.0, 0.0, 9.0]];
    let mut movers = [mover_at(&mesh, [14.0, 0.0, 9.0]); 3];
    let mut singles = movers;
    slide_all(&mesh, &mut movers, displacements, &OPEN, Mode::Slide, &mut slides).unwrap();
    for ((single, by), slide) in singles.iter_mut().zip(displacements).zip(&slides) {
        assert_eq!(single.slide(&mesh, by, &OPEN).ok(), slide.clone().ok());
    }
    assert_eq!(Vec::from_iter(slides.iter().map(Result::is_ok)), [true, false, true]);

    let error = slide_all(&mesh, &mut movers, [[1.0; 3]], &OPEN, Mode::Slide, &mut slides);
    assert_eq!(error.unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!((movers, slides.len()), (singles, 0));
}

#[test]
fn nothing_is_allocated_once_warm() {
    let mut mesh = bend();
    let stale = mover_at(&mesh, [14.0, 0.0, 9.0]);
    let same = mesh.tiles().next().unwrap().clone();
    mesh.replace_tile(same).unwrap();
    let (mut trace, mut slides) = (SlideTrace::new(), Vec::new());
    let displacements = [[-80.0, 0.0, 80.0], [0.1; 3], [f32::NAN; 3]];
    let mut tick = || {
        let mut movers = [stale; 3];
        slide_all(&mesh, &mut movers, displacements, &OPEN, Mode::Slide, &mut slides).unwrap();
        stale.clone().trace(&mesh, displacements[0], &OPEN, Mode::Slide, &mut trace).unwrap();
    };
    tick();
    assert_eq!(allocation_counter::measure(tick).count_total, 0);
}
