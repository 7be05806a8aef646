//! The navmesh changes under a crowd.

use walkable_crowd::{AgentState, Crowd};
use walkable_detour::{NavMesh, TileCoord};

use crate::support::*;

fn tick_for(crowd: &mut Crowd, mesh: &NavMesh, seconds: usize) {
    (0..seconds * 20).for_each(|_| crowd.tick(mesh, DT).unwrap());
}

fn all_are(crowd: &Crowd, state: AgentState) -> bool {
    crowd.agents().all(|agent| agent.state() == state)
}

#[test]
fn a_wall_rises_in_the_way() {
    let mut mesh = Level::plain().block([-29.0, -29.0], [-28.0, -28.0]).bake_tiled();
    let mut crowd = crowd_of(&mesh, &swap(2, 3), &person());
    tick_for(&mut crowd, &mesh, 1);
    let walled = Level::plain().block([-0.5, -30.0], [0.5, 20.0]).bake_tiled();
    mesh.update_tiles([], walled.tiles().cloned()).unwrap();
    assert!(assert_arrive(&mut crowd, &mesh, DT, 40.0).seconds > 12.0);
}

#[test]
fn a_door_shuts_and_opens() {
    let mut mesh = Level::rooms(5.0, 4.0).bake_tiled();
    let in_doorway = |polygon: &walkable_detour::Polygon<'_>| {
        [-1.0, 1.0].iter().all(|side| polygon.vertices().any(|[x, _, _]| x * side >= 0.0))
    };
    let door: Vec<_> = mesh.polygons().filter(in_doorway).map(|polygon| polygon.id()).collect();
    let mut crowd = crowd_of(&mesh, &swap(1, 2), &person());
    crowd.tick(&mesh, DT).unwrap();
    door.iter().for_each(|&polygon| mesh.set_flags(polygon, 0).unwrap());
    tick_for(&mut crowd, &mesh, 5);
    assert!(all_are(&crowd, AgentState::Unreachable));
    door.iter().for_each(|&polygon| mesh.set_flags(polygon, 1).unwrap());
    assert_arrive(&mut crowd, &mesh, DT, 20.0);
}

#[test]
fn tiles_that_are_rebuilt_on_every_tick_stop_nobody_and_wake_nobody() {
    let mut mesh = Level::rooms(5.0, 0.1).bake_tiled();
    let (tiles, mut dice) = (Vec::from_iter(mesh.tiles().cloned()), fastrand::Rng::with_seed(2));
    let mut crowd = crowd_of(&mesh, &swap(2, 3), &person());
    let mut churn = |crowd: &mut Crowd| {
        mesh.replace_tile(tiles[dice.usize(..tiles.len())].clone()).unwrap();
        crowd.tick(&mesh, DT).unwrap();
    };
    (0..600).for_each(|_| churn(&mut crowd));
    let places = positions(&crowd);
    for _ in 0..200 {
        churn(&mut crowd);
        assert!(all_are(&crowd, AgentState::Arrived) && positions(&crowd) == places);
    }
}

#[test]
fn agents_wait_while_their_ground_is_gone() {
    let mut mesh = Level::plain().bake_tiled();
    let mut crowd = crowd_of(&mesh, &ring(5, 15.0), &person());
    tick_for(&mut crowd, &mesh, 1);
    let (tiles, places) = (Vec::from_iter(mesh.tiles().cloned()), positions(&crowd));
    let coords: Vec<TileCoord> = tiles.iter().map(|tile| tile.coord()).collect();
    mesh.update_tiles(coords, []).unwrap();
    tick_for(&mut crowd, &mesh, 1);
    assert!(all_are(&crowd, AgentState::OffMesh) && positions(&crowd) == places);
    mesh.update_tiles([], tiles).unwrap();
    assert_arrive(&mut crowd, &mesh, DT, 12.0);
}

#[test]
fn a_target_that_is_built_over_is_unreachable_until_it_is_cleared() {
    let plain = Level::plain().block([-29.0, -29.0], [-28.0, -28.0]).bake_tiled();
    let mut mesh = plain.clone();
    let mut crowd = crowd_of(&mesh, &[([-15.0, 0.0, 0.0], [5.0, 0.0, 5.0])], &person());
    tick_for(&mut crowd, &mesh, 1);
    let built = Level::plain().block([4.5, 4.5], [5.5, 5.5]).bake_tiled();
    mesh.update_tiles([], built.tiles().cloned()).unwrap();
    tick_for(&mut crowd, &mesh, 8);
    assert!(all_are(&crowd, AgentState::Unreachable));
    assert!(flat_distance(positions(&crowd)[0], [5.0, 0.0, 5.0]) < 2.0);
    mesh.update_tiles([], plain.tiles().cloned()).unwrap();
    assert_arrive(&mut crowd, &mesh, DT, 2.0);
}
