//! Chasing, shoving, and what a tick reports.

use walkable_crowd::{AgentId, AgentSettings, AgentState, Crowd, ErrorKind, EventKind};
use walkable_detour::NavMesh;

use crate::support::*;

fn spawn(crowd: &mut Crowd, mesh: &NavMesh, point: Point) -> AgentId {
    crowd.add(mesh, at(mesh, point), &person()).unwrap()
}

fn place(crowd: &Crowd, id: AgentId) -> Point {
    crowd.agent(id).unwrap().position()
}

/// What happens to one agent in this many seconds.
fn events(crowd: &mut Crowd, mesh: &NavMesh, id: AgentId, seconds: usize) -> Vec<EventKind> {
    let mut kinds = Vec::new();
    for _ in 0..20 * seconds {
        crowd.tick(mesh, DT).unwrap();
        kinds.extend(crowd.events().iter().filter(|it| it.agent == id).map(|it| it.kind));
    }
    kinds
}

#[test]
fn monsters_that_are_sent_at_a_player_on_every_tick_do_not_move_them() {
    let mesh = Level::plain().bake();
    let mut crowd = Crowd::new();
    let player = spawn(&mut crowd, &mesh, [5.0, 0.0, 0.0]);
    let home = place(&crowd, player);
    let pack = [-3.0, 0.0, 3.0, 6.0].map(|z| spawn(&mut crowd, &mesh, [-9.0, 0.0, z]));
    for _ in 0..400 {
        pack.iter().for_each(|&id| crowd.set_target(&mesh, id, at(&mesh, home)).unwrap());
        crowd.tick(&mesh, DT).unwrap();
    }
    assert_eq!(place(&crowd, player), home);
    assert!(run(&mut crowd, &mesh, DT, 1.0).seconds < 1.0);
    assert!(pack.iter().all(|&id| flat_distance(place(&crowd, id), home) < 2.5));
}

#[test]
fn a_chaser_keeps_up_without_searching_on_every_tick() {
    let mesh = Level::rooms(3.0, 1.0).bake_tiled();
    let mut crowd = Crowd::new();
    let prey =
        send(&mut crowd, &mesh, ([-10.0, 0.0, 20.0], [15.0, 0.0, 20.0]), &person().with_speed(3.0));
    let hunter = spawn(&mut crowd, &mesh, [-25.0, 0.0, 20.0]);
    crowd.follow(&mesh, hunter, prey, 2.0).unwrap();
    let searching =
        (0..500).filter(|_| crowd.tick(&mesh, DT).is_ok() && crowd.searched() > 0).count();
    assert!(searching < 80, "{searching}");
    let gap = |crowd: &Crowd| flat_distance(place(crowd, prey), place(crowd, hunter));
    assert!((1.9..2.1).contains(&gap(&crowd)));

    crowd.teleport(&mesh, prey, at(&mesh, [-20.0, 0.0, -20.0])).unwrap();
    crowd.stop(prey).unwrap();
    assert_eq!(events(&mut crowd, &mesh, hunter, 25), [EventKind::Arrived]);
    assert!((1.9..2.1).contains(&gap(&crowd)));
    crowd.remove(prey).unwrap();
    assert_eq!(events(&mut crowd, &mesh, hunter, 1), [EventKind::LostTarget]);
    assert_eq!(crowd.agent(hunter).unwrap().state(), AgentState::Idle);
}

#[test]
fn a_stopping_distance_is_not_measured_through_a_wall() {
    let mesh = Level::rooms(3.0, 0.2).bake();
    let mut crowd = Crowd::new();
    let id = spawn(&mut crowd, &mesh, [-1.5, 0.0, 12.0]);
    crowd.set_target(&mesh, id, walkable_crowd::Within(at(&mesh, [1.5, 0.0, 12.0]), 4.0)).unwrap();
    assert_eq!(events(&mut crowd, &mesh, id, 10), [EventKind::Arrived]);
    let [x, _, z] = place(&crowd, id);
    assert!(x > 0.0 && (7.8..8.2).contains(&z), "{x}, {z}");
}

#[test]
fn a_push_slides_along_a_wall_and_the_agent_goes_back() {
    let mesh = Level::rooms(3.0, 0.2).bake();
    let mut crowd = Crowd::new();
    let id = send(&mut crowd, &mesh, ([-4.0, 0.0, 10.0], [-4.0, 0.0, 10.0]), &person());
    let idle = spawn(&mut crowd, &mesh, [9.0, 0.0, 9.0]);
    crowd.tick(&mesh, DT).unwrap();
    crowd.push(id, [8.0, 0.0, 6.0], 0.5).unwrap();
    (0..2).for_each(|_| crowd.push(idle, [1.5, 0.0, 0.0], 0.12).unwrap());
    (0..10).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    let [x, _, z] = place(&crowd, id);
    assert!((-1.3..-0.6).contains(&x) && (z - 16.0).abs() < 0.01, "{x}, {z}");
    assert_eq!(events(&mut crowd, &mesh, id, 4), [EventKind::Arrived]);
    assert!(flat_distance(place(&crowd, id), [-4.0, 0.0, 10.0]) < 0.1);
    assert!(flat_distance(place(&crowd, idle), [12.0, 0.0, 9.0]) < 1e-3);
}

#[test]
fn a_hard_push_takes_nobody_through_another() {
    let mesh = Level::plain().bake();
    let mut crowd = Crowd::new();
    let id = spawn(&mut crowd, &mesh, [-9.0, 0.0, 0.0]);
    crowd.add(&mesh, at(&mesh, [0.0; 3]), &person().with_pushable(false)).unwrap();
    crowd.push(id, [20.0, 0.0, 0.0], 0.1).unwrap();
    (0..5).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    assert!((-5.0..-1.15).contains(&place(&crowd, id)[0]), "{:?}", place(&crowd, id));
}

#[test]
fn an_unpushable_agent_walks_but_is_not_moved_by_a_player() {
    let mesh = Level::rooms(2.2, 4.0).bake();
    let mut crowd = Crowd::new();
    let guard =
        send(&mut crowd, &mesh, ([6.0, 0.0, 0.0], [0.0; 3]), &person().with_pushable(false));
    assert_arrive(&mut crowd, &mesh, DT, 4.0);
    let post = place(&crowd, guard);
    let player = spawn(&mut crowd, &mesh, [-6.0, 0.0, 0.0]);
    crowd.set_velocity(player, [3.5, 0.0, 0.0]).unwrap();
    let visitor = send(&mut crowd, &mesh, ([9.0, 0.0, 0.0], [-9.0, 0.0, 5.0]), &person());
    assert_eq!(events(&mut crowd, &mesh, visitor, 8), [EventKind::Blocked]);
    assert_eq!(place(&crowd, guard), post);
}

#[test]
fn agents_on_two_navmeshes_avoid_and_follow_each_other() {
    let meshes = [Level::plain().bake_tiled(), Level::rooms(6.0, 1.0).bake()];
    let mut crowd = Crowd::new();
    let ogre = AgentSettings::new(1.5, 3.0, 3.0);
    let ogre =
        crowd.add(&meshes[1], at(&meshes[1], [-9.0, 0.0, 15.0]), &ogre.with_navmesh(1)).unwrap();
    let rats = [12.0, 14.0, 16.0].map(|z| {
        send(
            &mut crowd,
            &meshes[0],
            ([-14.0, 0.0, z], [9.0, 0.0, z]),
            &AgentSettings::new(0.3, 0.5, 5.0),
        )
    });
    crowd.follow(&meshes[1], ogre, rats[1], 2.5).unwrap();
    assert_eq!(crowd.tick(&meshes[0], DT).unwrap_err().kind(), ErrorKind::InvalidArgument);
    let mut southmost = [f32::MAX; 2];
    for _ in 0..500 {
        crowd.tick(&meshes.each_ref()[..], DT).unwrap();
        assert!(spacing(&crowd) > 0.95);
        southmost = [0, 1].map(|it| southmost[it].min(place(&crowd, [rats[1], ogre][it])[2]));
    }
    assert!(southmost[0] > 9.0 && southmost[1] < 3.0, "{southmost:?}");
    assert!(flat_distance(place(&crowd, ogre), [9.0, 0.0, 14.0]) < 4.0);
}

#[test]
fn lost_ground_and_a_lost_way_are_reported() {
    let mut mesh = Level::rooms(0.0, 1.0).bake_tiled();
    let mut crowd = Crowd::new();
    let id = send(&mut crowd, &mesh, ([-9.0, 0.0, 0.0], [9.0, 0.0, 0.0]), &person());
    assert_eq!(events(&mut crowd, &mesh, id, 4), [EventKind::Unreachable]);
    mesh.update_tiles(Vec::from_iter(mesh.tiles().map(|tile| tile.coord())), []).unwrap();
    assert_eq!(events(&mut crowd, &mesh, id, 1), [EventKind::LostGround]);
}

#[test]
fn bad_chases_and_pushes_are_refused() {
    let mesh = Level::plain().bake();
    let mut crowd = Crowd::new();
    let [a, b] = [0.0, 5.0].map(|x| spawn(&mut crowd, &mesh, [x, 0.0, 0.0]));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let results = [
            crowd.follow(&mesh, a, b, bad),
            crowd.follow(&mesh, a, a, 1.0),
            crowd.set_target(&mesh, a, walkable_crowd::Within(at(&mesh, [9.0, 0.0, 0.0]), bad)),
            crowd.push(a, [1.0, 0.0, 0.0], bad),
            crowd.push(a, [bad * 1e30, 0.0, 0.0], 1.0),
        ];
        assert!(results.into_iter().all(|it| it.unwrap_err().kind() == ErrorKind::InvalidArgument));
    }
    assert_eq!(run(&mut crowd, &mesh, DT, 1.0).moments[9][0], place(&crowd, a));
}

#[test]
fn a_push_is_turned_only_by_those_that_it_meets_and_tells_of_them() {
    let mesh = Level::plain().bake();
    for (z, seconds, is_met) in [
        (3.0, 0.0, false),
        (1.3, 0.0, false),
        (1.3, 1.0, false),
        (0.0, 0.0, true),
        (0.0, 1.0, true),
    ] {
        let mut crowd = Crowd::new();
        let id = spawn(&mut crowd, &mesh, [-5.0, 0.0, 0.0]);
        let post = crowd.add(&mesh, at(&mesh, [0.0, 0.0, z]), &person().with_speed(0.0)).unwrap();
        crowd.push(id, [10.0, 0.0, 0.0], seconds).unwrap();
        let mut met = Vec::new();
        for _ in 0..30 {
            crowd.tick(&mesh, DT).unwrap();
            met.extend(crowd.events().iter().map(|it| (it.kind, it.other)));
        }
        assert_eq!(met, Vec::from_iter(is_met.then_some((EventKind::Collided, Some(post)))));
        let end = [if is_met { -1.2 } else { 5.0 }, 0.0, 0.0];
        assert!(
            flat_distance(place(&crowd, id), end) < 0.01,
            "{z} {seconds}: {:?}",
            place(&crowd, id)
        );
    }
}

#[test]
fn one_that_is_absurdly_fast_arrives_and_costs_the_others_little() {
    let mesh = Level::rooms(5.0, 0.1).bake();
    let mut crowd = crowd_of(&mesh, &swap(1, 2), &person());
    send(&mut crowd, &mesh, ([-20.0, 0.0, 20.0], [20.0, 0.0, 20.0]), &person().with_speed(5000.0));
    assert_eq!(crowd.steps_in(DT), Ok(4));
    assert_arrive(&mut crowd, &mesh, DT, 15.0);
}

#[test]
fn a_player_makes_the_slides_that_a_client_predicts() {
    let mesh = Level::rooms(5.0, 0.1).bake();
    let mut crowd = Crowd::new();
    let start = at(&mesh, [-3.0, 0.0, 4.0]);
    let player = crowd.add(&mesh, start, &person().with_avoidance(false).with_speed(7.0)).unwrap();
    spawn(&mut crowd, &mesh, [-3.0, 0.0, 7.0]);
    let mut mover = walkable_slide::Mover::new(start);
    for velocity in [[6.0, 0.0, 3.0]; 30].into_iter().chain([[-2.0, 0.0, 5.0]; 10]) {
        crowd.set_velocity(player, velocity).unwrap();
        crowd.tick(&mesh, DT).unwrap();
        mover.slide(&mesh, velocity.map(|it| it * DT), &ALL).unwrap();
        assert_eq!(place(&crowd, player), mover.position());
    }
}
