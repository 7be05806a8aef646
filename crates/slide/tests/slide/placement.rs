//! Movers whose navmesh has changed, or that come from elsewhere.

use fastrand::Rng;
use walkable_detour::{Link, Location, NavMesh, TileCoord};
use walkable_recast::TileSize;
use walkable_slide::{ErrorKind, Mode, Mover, SlideTrace};

use crate::checker::place;
use crate::meshes::{Frame, OPEN, Ring, bake, mover_at, rectangle, tile};

const STILL: [f32; 3] = [0.0; 3];

/// Where a mover at (20, 0, 20) is, once the floors `before` are replaced by those `after`.
fn placed_among(before: &[Ring], after: &[Ring]) -> Option<[f32; 3]> {
    let before = NavMesh::from(tile(before));
    let (mut mover, mut mesh) = (mover_at(&before, [20.0, 0.0, 20.0]), before.clone());
    mesh.replace_tile(tile(after)).unwrap();
    assert_eq!(mover.clone().slide(&mesh, STILL, &OPEN).unwrap_err().kind(), ErrorKind::OffMesh);
    assert!(mover.place_from(&before, &mesh, &OPEN).ok()?);
    assert!(!mover.slide(&mesh, STILL, &OPEN).unwrap().placed_again());
    Some(mover.position())
}

#[test]
fn a_tile_that_is_replaced_by_its_like_changes_no_route() {
    let floor = || tile(&[rectangle([0, 0], [10, 10], 0)]);
    let (mut mesh, by) = (NavMesh::from(floor()), [0.1, 0.0, 0.3]);
    let mut mover = mover_at(&mesh, [3.0, 0.0, 3.0]);
    mover.slide(&mesh, by, &OPEN).unwrap();
    let mut undisturbed = mover;
    undisturbed.slide(&mesh, by, &OPEN).unwrap();
    mesh.replace_tile(floor()).unwrap();
    assert!(mover.slide(&mesh, by, &OPEN).unwrap().placed_again());
    assert_eq!(mover.exact_position(), undisturbed.exact_position());
}

#[test]
fn a_mover_ends_beside_a_new_obstacle_and_not_on_top() {
    let (top, beside) = (rectangle([19, 19], [21, 21], 1), rectangle([23, 0], [40, 40], 0));
    let floor = rectangle([0, 0], [150, 150], 0);
    assert_eq!(placed_among(&[floor], &[top, beside]), Some([23.0, 0.0, 20.0]));
}

#[test]
fn a_mover_is_put_neither_through_a_wall_nor_on_another_storey() {
    let (room, vault) = (rectangle([0, 0], [21, 40], 0), rectangle([23, 0], [40, 40], 0));
    let (before, upstairs) = ([room, vault.clone()], rectangle([0, 0], [40, 40], 3));
    let left = rectangle([0, 0], [5, 40], 0);
    assert_eq!(placed_among(&before, &[vault.clone(), left]), Some([5.0, 0.0, 20.0]));
    assert_eq!(placed_among(&before, &[vault, upstairs]), None);
}

#[test]
fn a_mover_waits_for_a_tile_that_is_removed() {
    let mut mesh = bake("levels/hills.obj", Frame::PLAIN, TileSize::Cells(24));
    let mut mover = mover_at(&mesh, [0.0; 3]);
    let (start, coord) = (place(&mover), mesh.grid().coord_at(mover.position()));
    let tile = mesh.remove_tile(coord).unwrap();
    assert_eq!(mover.place(&mesh, &OPEN).unwrap_err().kind(), ErrorKind::OffMesh);
    mesh.add_tile(tile).unwrap();
    assert_eq!((mover.place(&mesh, &OPEN), place(&mover)), (Ok(true), start));
}

#[test]
fn without_a_floor_it_waits_for_one() {
    let mut mesh = NavMesh::from(tile(&[rectangle([0, 0], [10, 10], 0)]));
    let (mut mover, mut trace) = (mover_at(&mesh, [3.0, 0.0, 3.0]), SlideTrace::new());
    mover.trace(&mesh, STILL, &OPEN, Mode::Slide, &mut trace).unwrap();
    let (before, floor) = (mover, mesh.remove_tile(TileCoord::new(0, 0)).unwrap());
    let error = mover.trace(&mesh, [1.0; 3], &OPEN, Mode::Slide, &mut trace).unwrap_err();
    assert_eq!((error.kind(), mover, trace), (ErrorKind::OffMesh, before, SlideTrace::new()));
    assert!(error.to_string().contains("[3.0, 0.0, 3.0]; load the tiles"), "{error}");
    mesh.add_tile(floor).unwrap();
    assert_eq!(mover.slide(&mesh, [1.0; 3], &OPEN).unwrap().position(), [4.0, 0.0, 4.0]);
}

#[test]
fn a_reference_that_names_something_else_here_is_not_believed() {
    let (upstairs, beside) = (rectangle([0, 0], [10, 10], 3), rectangle([20, 0], [30, 10], 0));
    let mut mesh = NavMesh::from(tile(&[upstairs, beside, rectangle([0, 0], [10, 10], 0)]));
    let link = mesh.add_link(Link::new(1, [5.0, 0.0, 5.0], [25.0, 0.0, 5.0], 1.0)).unwrap();
    let ids = Vec::from_iter(mesh.polygons().map(|polygon| polygon.id()));
    for wrong in [ids[0], ids[1], link, 0.into(), u64::MAX.into()] {
        let mut mover = Mover::new(Location::new(wrong, [5.0, 0.0, 5.0]));
        assert_eq!(mover.clone().place(&mesh, &OPEN), Ok(true));
        let mut trace = SlideTrace::new();
        let slide = mover.trace(&mesh, [1.0; 3], &OPEN, Mode::Slide, &mut trace).unwrap();
        assert_eq!((slide.position(), slide.placed_again()), ([6.0, 0.0, 6.0], true));
        assert_eq!(trace.polygons(), [ids[2]]);
    }
}

#[test]
fn a_position_that_is_not_finite_is_an_error() {
    let mesh = NavMesh::from(tile(&[rectangle([0, 0], [10, 10], 0)]));
    let id = mesh.polygons().next().unwrap().id();
    for (axis, bad) in (0..3).flat_map(|axis| [f32::NAN, f32::INFINITY, -1e30].map(|it| (axis, it)))
    {
        let mut point = [5.0, 0.0, 5.0];
        point[axis] = bad;
        let error = Mover::new(Location::new(id, point)).slide(&mesh, [1.0; 3], &OPEN).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{point:?}");
    }
}

#[test]
fn the_bytes_have_the_stated_layout() {
    let bytes = Mover::new(Location::new(0x0102.into(), [1.0, -2.0, 0.5])).to_bytes();
    let polygon = [2, 1, 0, 0, 0, 0, 0, 0];
    let place = [0, 0, 0, 0, 0, 0, 0xf0, 0x3f, 0, 0, 0, 0, 0, 0, 0xe0, 0x3f];
    let point = [0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0, 0, 0, 0, 0x3f];
    assert_eq!(bytes[..], [&polygon[..], &place, &point].concat());
    for wrong in [&bytes[..35], &[], &[0; 37]] {
        assert_eq!(Mover::from_bytes(wrong).unwrap_err().kind(), ErrorKind::InvalidData);
    }
    let mut elsewhere = bytes;
    elsewhere[8..16].copy_from_slice(&1.001_f64.to_le_bytes());
    assert_eq!(Mover::from_bytes(&elsewhere).unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn damaged_bytes_give_an_error_or_a_mover_on_the_ground() {
    let mesh = bake("levels/keep.obj", Frame::PLAIN, TileSize::Cells(24));
    let (sound, mut rng) = (mover_at(&mesh, [-15.0, 0.0, 3.0]).to_bytes(), Rng::with_seed(9));
    let (mut refused, mut placed) = (0, 0);
    for _ in 0..5000 {
        let mut bytes = sound;
        (0..2).for_each(|_| bytes[rng.usize(..Mover::BYTES)] = rng.u8(..));
        let slide = Mover::from_bytes(&bytes).and_then(|mut it| it.slide(&mesh, [0.3; 3], &OPEN));
        let Ok(slide) = slide.inspect_err(|_| refused += 1) else { continue };
        let polygon = mesh.polygon(slide.location().polygon()).unwrap();
        assert_eq!(polygon.closest_point(slide.position()), slide.location());
        placed += usize::from(slide.placed_again());
    }
    assert!(refused > 500 && placed > 500, "{refused} refused, {placed} placed again");
}
