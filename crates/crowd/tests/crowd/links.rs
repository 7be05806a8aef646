//! Links, crossed by the crowd or by the game.

use walkable_crowd::{AgentState, Crowd, EventKind, LinkMode};
use walkable_detour::{Link, NavMesh};

use crate::support::*;

const OVER: Trip = ([-10.0, 0.0, 5.0], [10.0, 0.0, 5.0]);

/// Two banks, and the link with id 7 between them.
fn chasm(far_height: f32) -> NavMesh {
    let near = Level::default().floor([-30.0, -15.0], [-3.0, 15.0], 0.0);
    let mut mesh = near.floor([3.0, -15.0], [30.0, 15.0], far_height).bake();
    mesh.add_link(Link::new(7, [-4.5, 0.0, 0.0], [4.5, far_height, 0.0], 1.0)).unwrap();
    mesh
}

fn tick_until_on_link(crowd: &mut Crowd, mesh: &NavMesh) {
    let is_on_link = (0..100).any(|_| {
        crowd.tick(mesh, DT).unwrap();
        crowd.agents().all(|agent| agent.state() == AgentState::OnLink)
    });
    assert!(is_on_link);
}

#[test]
fn groups_take_turns_on_a_link() {
    let mesh = chasm(0.0);
    for (columns, rows, dt) in [(2, 4, DT), (1, 5, DT), (3, 3, DT), (2, 4, 0.02), (2, 3, 0.1)] {
        assert_arrive(&mut crowd_of(&mesh, &swap(columns, rows), &person()), &mesh, dt, 45.0);
    }
}

#[test]
fn a_file_climbs_a_ladder() {
    let level = Level::plain().floor([-30.0, -30.0], [30.0, 30.0], 8.0);
    let mut mesh = level.bake();
    mesh.add_link(Link::new(1, [0.0; 3], [0.0, 8.0, 0.0], 1.0)).unwrap();
    let trips: Vec<_> =
        ring(6, 9.0).into_iter().map(|(from, [x, _, z])| (from, [x, 8.0, z])).collect();
    assert_arrive(&mut crowd_of(&mesh, &trips, &person()), &mesh, DT, 30.0);
}

#[test]
fn the_game_takes_an_agent_across() {
    let (mesh, mut crowd) = (chasm(2.0), Crowd::new());
    let id = send(&mut crowd, &mesh, OVER, &person().with_link_mode(LinkMode::Manual));
    tick_until_on_link(&mut crowd, &mesh);
    let (link, waiting) = (crowd.agent(id).unwrap().link().unwrap(), positions(&crowd));
    assert_eq!((link.id(), link.from().point()[0], link.to().point()[0]), (7, -4.5, 4.5));
    (0..100).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    assert_eq!(positions(&crowd), waiting);
    crowd.finish_link(&mesh, id).unwrap();
    assert_eq!(positions(&crowd), [link.to().point()]);
    assert_arrive(&mut crowd, &mesh, DT, 3.0);
}

#[test]
fn links_come_and_go() {
    let mut mesh = chasm(0.0);
    let (link, mut crowd) = (*mesh.link(7).unwrap(), crowd_of(&mesh, &[OVER], &person()));
    crowd.tick(&mesh, DT).unwrap();
    mesh.remove_link(7).unwrap();
    crowd.tick(&mesh, DT).unwrap();
    assert!(crowd.agents().all(|agent| agent.state() == AgentState::Unreachable));
    mesh.add_link(link).unwrap();
    tick_until_on_link(&mut crowd, &mesh);
    // One who has set out finishes the crossing.
    mesh.remove_link(7).unwrap();
    assert_arrive(&mut crowd, &mesh, DT, 6.0);
}

#[test]
fn an_agent_that_is_called_back_on_a_link_lands_first() {
    let (mesh, mut crowd) = (chasm(0.0), Crowd::new());
    let id = send(&mut crowd, &mesh, OVER, &person());
    tick_until_on_link(&mut crowd, &mesh);
    crowd.set_target(&mesh, id, at(&mesh, OVER.0)).unwrap();
    let track = assert_arrive(&mut crowd, &mesh, DT, 10.0).moments.concat();
    assert!(track.iter().any(|point| point[0] >= 4.5));
}

#[test]
fn agents_queue_for_a_lift_that_the_game_runs() {
    let mesh = chasm(2.0);
    let trips = swap(2, 3).into_iter().filter(|(from, _)| from[0] < 0.0);
    let trips: Vec<_> = trips.map(|(from, [x, _, z])| (from, [x, 2.0, z])).collect();
    let mut crowd = crowd_of(&mesh, &trips, &person().with_link_mode(LinkMode::Manual));
    crowd.set_link_capacity(7, Some(0));
    assert!(run(&mut crowd, &mesh, DT, 15.0).seconds < 15.0, "the queue does not stand still");
    assert!(crowd.agents().all(|agent| agent.is_queuing() && agent.link().is_none()));

    crowd.set_link_capacity(7, Some(2));
    for _ in 0..3 {
        let mut riders = Vec::new();
        for _ in 0..120 {
            crowd.tick(&mesh, DT).unwrap();
            let entered = crowd.events().iter().filter(|it| it.kind == EventKind::EnteredLink);
            riders.extend(entered.map(|event| event.agent));
        }
        assert_eq!(riders.len(), 2);
        riders.into_iter().for_each(|id| crowd.finish_link(&mesh, id).unwrap());
    }
    run(&mut crowd, &mesh, DT, 15.0);
    assert!(crowd.agents().all(|agent| agent.state() == AgentState::Arrived));
}

#[test]
fn a_cheap_link_within_one_polygon_is_taken_either_way() {
    let mut mesh = Level::default().floor([-5.0, -2.0], [5.0, 2.0], 0.0).bake();
    assert_eq!(mesh.polygon_count(), 1);
    mesh.add_link(Link::new(7, [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], 1.0)).unwrap();
    let settings = person().with_filter(ALL.with_area_cost(5, 0.0).unwrap());
    for x in [-4.0, 4.0] {
        let mut crowd = crowd_of(&mesh, &[([x, 0.0, 0.0], [-x, 0.0, 0.0])], &settings);
        tick_until_on_link(&mut crowd, &mesh);
        assert!(crowd.agents().all(|agent| agent.link().unwrap().to().point()[0] * x < 0.0));
        assert_arrive(&mut crowd, &mesh, DT, 4.0);
    }
}

#[test]
fn a_chaser_does_not_arrive_while_its_prey_is_on_a_link() {
    let mesh = chasm(0.0);
    let mut crowd = crowd_of(&mesh, &[([6.0, 0.0, 0.0], [-20.0, 0.0, 0.0])], &person());
    let prey = crowd.agents().next().unwrap().id();
    let wolf = crowd.add(&mesh, at(&mesh, [-6.0, 0.0, 2.0]), &person()).unwrap();
    crowd.follow(&mesh, wolf, prey, 3.0).unwrap();
    let mut bites = 0;
    for _ in 0..200 {
        crowd.tick(&mesh, DT).unwrap();
        let [wolf, prey] = [wolf, prey].map(|id| crowd.agent(id).unwrap());
        if wolf.state() == AgentState::Arrived {
            assert!(flat_distance(wolf.position(), prey.position()) < 3.5);
            bites += 1;
        }
    }
    assert!(bites > 0);
}

#[test]
fn at_a_full_platform_each_agent_arrives_or_is_blocked() {
    let bank = Level::default().floor([-30.0, -20.0], [-3.0, 20.0], 0.0);
    let mut mesh = bank.floor([3.0, -2.5], [8.0, 2.5], 0.0).bake();
    mesh.add_link(Link::new(7, [-4.5, 0.0, 0.0], [4.5, 0.0, 0.0], 1.0)).unwrap();
    let trips = swap(5, 6).into_iter().filter(|it| it.0[0] < 0.0).map(|it| (it.0, [6.0, 0.0, 0.0]));
    let mut crowd = crowd_of(&mesh, &Vec::from_iter(trips), &person());
    (0..3600).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    let count = |state| crowd.agents().filter(|it| it.state() == state).count();
    let counts = [AgentState::Arrived, AgentState::Blocked].map(count);
    assert!(
        counts[0] >= 6 && counts[0] + counts[1] == 30 && spacing(&crowd) > 0.9,
        "{counts:?} {}",
        spacing(&crowd)
    );
}
