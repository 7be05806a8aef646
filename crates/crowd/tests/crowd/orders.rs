//! What one agent does when it is told something, and what the crowd refuses.

use walkable_crowd::{AgentId, AgentState, Crowd, ErrorKind};
use walkable_detour::{Location, PolyRef};

use crate::support::*;

const ACROSS: Trip = ([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]);

#[test]
fn an_agent_keeps_to_its_acceleration_and_does_not_overshoot() {
    let mesh = Level::plain().bake_tiled();
    let mut crowd = crowd_of(&mesh, &[ACROSS], &person().with_acceleration(2.0));
    let track = assert_arrive(&mut crowd, &mesh, DT, 11.5).moments.concat();
    let speeds: Vec<f32> = track.windows(2).map(|pair| (pair[1][0] - pair[0][0]) / DT).collect();
    assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 2.0 * DT * 1.01));
    assert!(speeds.iter().all(|&speed| speed >= 0.0) && speeds.iter().any(|&speed| speed > 3.49));
    assert!(track.iter().all(|point| point[2].abs() < 1e-3), "it did not go straight");
}

#[test]
fn tiles_do_not_bend_a_straight_way() {
    let mesh = Level::plain().bake_tiled();
    for trip in ring(7, 27.0) {
        let track = assert_arrive(&mut crowd_of(&mesh, &[trip], &person()), &mesh, DT, 17.0)
            .moments
            .concat();
        let length: f32 = track.windows(2).map(|pair| flat_distance(pair[0], pair[1])).sum();
        assert!(length < 54.0 * 1.01, "{trip:?} took {length}");
    }
}

#[test]
fn a_fast_agent_brakes_for_a_hairpin() {
    let mesh = Level::plain().block([-30.0, -0.1], [10.0, 0.1]).bake();
    let trip = ([-27.0, 0.0, -3.0], [-27.0, 0.0, 3.0]);
    let mut crowd = crowd_of(&mesh, &[trip], &person().with_speed(10.0).with_acceleration(10.0));
    let track = assert_arrive(&mut crowd, &mesh, DT, 12.0).moments.concat();
    assert!(track.iter().all(|point| point[0] < 12.5));
}

#[test]
fn states_follow_orders() {
    let (mesh, mut crowd) = (Level::rooms(0.0, 1.0).bake(), Crowd::new());
    let id = crowd.add(&mesh, at(&mesh, ACROSS.0), &person()).unwrap();
    let state = |crowd: &Crowd| crowd.agent(id).unwrap().state();
    assert_eq!(state(&crowd), AgentState::Idle);
    crowd.set_target(&mesh, id, at(&mesh, [-15.0, 0.0, 9.0])).unwrap();
    assert_eq!(state(&crowd), AgentState::Planning);
    crowd.tick(&mesh, DT).unwrap();
    assert_eq!(state(&crowd), AgentState::Moving);
    assert_arrive(&mut crowd, &mesh, DT, 4.0);

    crowd.teleport(&mesh, id, at(&mesh, [-15.0, 0.0, -9.0])).unwrap();
    assert!(assert_arrive(&mut crowd, &mesh, DT, 7.0).seconds > 5.0);

    crowd.set_target(&mesh, id, at(&mesh, ACROSS.1)).unwrap();
    assert!(run(&mut crowd, &mesh, DT, 15.0).seconds < 15.0);
    assert_eq!(state(&crowd), AgentState::Unreachable);
    assert!(positions(&crowd)[0][0] > -2.0, "it did not go as near as it could");
    crowd.stop(id).unwrap();
    assert_eq!((state(&crowd), crowd.agent(id).unwrap().target()), (AgentState::Idle, None));
}

#[test]
fn a_player_slides_along_a_wall_and_others_make_way() {
    let (mesh, mut crowd) = (Level::plain().bake(), Crowd::new());
    let player =
        crowd.add(&mesh, at(&mesh, [26.0, 0.0, -20.0]), &person().with_avoidance(false)).unwrap();
    for z in [-12.0, -10.0, -8.0] {
        crowd.add(&mesh, at(&mesh, [29.0, 0.0, z]), &person()).unwrap();
    }
    crowd.set_velocity(player, [30.0, 7.0, 40.0]).unwrap();
    assert!(run(&mut crowd, &mesh, DT, 9.0).spacing > 0.95);
    let [x, _, z] = crowd.agent(player).unwrap().position();
    assert!(x > 27.0 && z > 5.0, "the player is at {x}, {z}");
}

#[test]
fn an_agent_in_a_doorway_makes_way_unless_it_has_priority() {
    let mesh = Level::rooms(2.2, 0.4).bake();
    for (priority, state) in [(0, AgentState::Arrived), (1, AgentState::Blocked)] {
        let mut crowd = Crowd::new();
        let guard =
            send(&mut crowd, &mesh, ([0.0; 3], [0.0; 3]), &person().with_priority(priority));
        let visitor = send(&mut crowd, &mesh, ACROSS, &person());
        assert!(run(&mut crowd, &mesh, DT, 20.0).spacing > 0.95);
        assert_eq!(crowd.agent(visitor).unwrap().state(), state);
        assert!(flat_distance(crowd.agent(guard).unwrap().position(), [0.0; 3]) < 0.1);
    }
}

#[test]
fn a_dead_handle_stays_dead() {
    let mesh = Level::plain().bake();
    let (mut crowd, place) = (crowd_of(&mesh, &ring(3, 9.0), &person()), at(&mesh, [0.0; 3]));
    let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
    crowd.remove(ids[0]).unwrap();
    let newcomer = crowd.add(&mesh, at(&mesh, [20.0, 0.0, 20.0]), &person()).unwrap();
    assert_eq!((newcomer.index(), AgentId::from(u64::from(newcomer))), (ids[0].index(), newcomer));
    for dead in [ids[0], AgentId::from(0), AgentId::from(u64::MAX)] {
        let results = [
            crowd.agent(dead).map(drop),
            crowd.remove(dead),
            crowd.set_target(&mesh, dead, place),
            crowd.set_velocity(dead, [0.0; 3]),
            crowd.stop(dead),
            crowd.teleport(&mesh, dead, place),
            crowd.set_settings(dead, &person()),
            crowd.replan(dead),
            crowd.finish_link(&mesh, dead),
        ];
        assert!(
            results.into_iter().all(|result| result.unwrap_err().kind() == ErrorKind::NotFound)
        );
    }
    assert_eq!(crowd.agent(ids[2]).unwrap().id(), ids[2]);
    assert_arrive(&mut crowd, &mesh, DT, 8.0);
}

#[test]
fn bad_values_are_refused_and_change_nothing() {
    let (mesh, mut crowd) = (Level::plain().bake(), Crowd::new());
    let (id, place) = (send(&mut crowd, &mesh, ACROSS, &person()), at(&mesh, [0.0; 3]));
    let before = format!("{:?}", crowd.agent(id));
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let nowhere = Location::new(place.polygon(), [0.0, bad, 0.0]);
        let results = [
            crowd.add(&mesh, nowhere, &person()).map(drop),
            crowd.add(&mesh, place, &person().with_radius(bad)).map(drop),
            crowd.add(&mesh, place, &person().with_height(bad)).map(drop),
            crowd.set_settings(id, &person().with_speed(bad)),
            crowd.set_settings(id, &person().with_acceleration(bad)),
            crowd.set_target(&mesh, id, nowhere),
            crowd.teleport(&mesh, id, nowhere),
            crowd.set_velocity(id, [bad, 0.0, 0.0]),
            crowd.finish_link(&mesh, id),
            crowd.tick(&mesh, bad),
            crowd.tick(&mesh, 3600.0),
        ];
        assert!(
            results
                .into_iter()
                .all(|result| result.unwrap_err().kind() == ErrorKind::InvalidArgument)
        );
    }
    let stale = crowd.set_target(&mesh, id, Location::new(PolyRef::from(0), [0.0; 3]));
    assert_eq!(stale.unwrap_err().kind(), ErrorKind::StaleReference);
    assert_eq!((crowd.len(), format!("{:?}", crowd.agent(id))), (1, before));
}

#[test]
fn extreme_settings_leave_every_number_finite() {
    let (mesh, mut dice) = (golden("keep-tiled.bin"), fastrand::Rng::with_seed(5));
    for _ in 0..60 {
        let mut crowd = Crowd::new();
        let mut pick = |values: &[f32]| values[dice.usize(..values.len())];
        for _ in 0..6 {
            let settings =
                person().with_radius(pick(&[1e-6, 0.6, 1e7])).with_height(pick(&[1e-6, 1e7]));
            let settings = settings.with_speed(pick(&[0.0, 1e-30, 3.5, 3.5, 1e7]));
            let acceleration = pick(&[0.0, 1e-6, f32::MAX]);
            let settings = if acceleration > 0.0 {
                settings.with_acceleration(acceleration)
            } else {
                settings
            };
            send(
                &mut crowd,
                &mesh,
                ([pick(&[0.0, 1.0]), 0.0, 8.0], [-15.0, 3.6, -14.0]),
                &settings,
            );
        }
        for dt in [0.0, 1e-30, 1e-6, DT, 1e7].repeat(4) {
            assert_eq!(crowd.tick(&mesh, dt).is_ok(), crowd.steps_in(dt).is_ok());
            let mut numbers = crowd.agents().flat_map(|agent| [agent.position(), agent.velocity()]);
            assert!(
                numbers.all(|vector| vector.iter().all(|part| part.is_finite())),
                "{:?}",
                Vec::from_iter(crowd.agents())
            );
        }
    }
}
