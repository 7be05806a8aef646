//! What a zone's server asks all day: nobody passes a wall, moves are judged, and a crowd is changed and saved.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use walkable::{
    AgentId, AgentState, Crowd, Door, ErrorKind, EventKind, Frame, Link, Nav, Obstacle, Order,
    PathOptions, Quarry, Settings, StandardFilter,
};

use crate::cuts::random_nav;
use crate::levels::{Shapes, assert_near, open, tiled};

/// A street 4 m wide along x, with a sealed hall beyond its wall and a floor over both.
fn street() -> Shapes {
    let wall =
        |z| Shapes::default().solid(Vec3::new(15.0, 0.0, z), Vec3::new(30.0, 4.0, 0.2), 0.0, 0.0);
    let floors =
        Shapes::default().floor([0.0; 2], [30.0, 16.0], 0.0).floor([0.0; 2], [30.0, 16.0], 4.0);
    floors.and(&wall(4.1))
}

fn changed(nav: &Nav, id: u32, obstacle: Obstacle) -> Nav {
    let mut nav = nav.clone();
    nav.change(|editor| editor.add_obstacle(id, obstacle)).unwrap();
    nav
}

/// The kinds of an agent's events in some seconds.
fn tick(crowd: &mut Crowd, nav: &Nav, id: AgentId, seconds: f32) -> Vec<EventKind> {
    let mut kinds = Vec::new();
    for _ in 0..(seconds * 20.0) as usize {
        crowd.tick(nav, 0.05).unwrap();
        kinds.extend(crowd.events().iter().filter(|it| it.agent == id).map(|it| it.kind));
    }
    kinds
}

fn one_agent(nav: &Nav, at: [f32; 3]) -> (Crowd, AgentId) {
    let mut crowd = nav.crowd();
    let id = crowd.add(nav, at, &nav.agent_settings(3.5)).unwrap();
    (crowd, id)
}

/// Where an agent and a mover at a point are after a change, which must be the same. `None` if they wait.
fn displaced(before: &Nav, after: &Nav, at: [f32; 3]) -> Option<Vec3> {
    let ((mut crowd, id), mut mover) = (one_agent(before, at), before.mover(at).unwrap());
    let start = mover.position();
    let events = tick(&mut crowd, after, id, 0.1);
    let end = crowd.agent(id).unwrap().position();
    let slide = after.slide(&mut mover, [0.0; 3]);
    assert_near(mover.position(), end, 0.15);
    if let Err(error) = slide {
        assert_eq!((error.kind(), &events[..]), (ErrorKind::OffMesh, &[EventKind::LostGround][..]));
        assert_near(end, start, 0.05);
        return None;
    }
    let has_moved = Vec3::from(start).xz().distance(Vec3::from(end).xz()) > 0.02;
    assert!(!has_moved || (events == [EventKind::Displaced] && slide.unwrap().placed_again()));
    Some(end.into())
}

#[test]
fn a_cart_puts_nobody_through_a_wall_a_fence_a_door_or_the_ceiling() {
    for settings in [Settings::default(), tiled(8), Settings::default().with_like_recast(true)] {
        let nav = street().bake(&settings);
        let cart = |half| Obstacle::cuboid([15.0, 1.0, 2.0], [half, 1.0, 2.0], 0.0);
        let end = displaced(&nav, &changed(&nav, 1, cart(4.0)), [14.0, 0.0, 3.0]).unwrap();
        assert_near(end.into(), [10.4, 0.0, 3.0], 0.25);
        assert_eq!(displaced(&nav, &changed(&nav, 1, cart(20.0)), [14.0, 0.0, 3.0]), None);

        let fence = Obstacle::cuboid([12.0, 1.0, 2.0], [0.05, 1.0, 2.5], 0.0);
        for fence in [fence.clone(), fence.with_door(Door::SHUT)] {
            let nav = changed(&nav, 2, fence);
            let end = displaced(&nav, &changed(&nav, 1, cart(3.0)), [12.66, 0.0, 3.0]).unwrap();
            assert_near(end.into(), [18.6, 0.0, 3.0], 0.25);
        }
    }
}

#[test]
fn whoever_is_displaced_could_have_walked_there() {
    let mut counts = [0; 2];
    for seed in 0..30 {
        let dice = &mut Rng::with_seed(seed);
        let (nav, _) = random_nav(dice);
        for _ in 0..8 {
            let at = nav.query().random_point(|| dice.f32()).unwrap();
            let base = Vec3::from(at) + Vec3::new(dice.f32() - 0.5, -0.5, dice.f32() - 0.5);
            let after = changed(&nav, 1, Obstacle::cylinder(base, 0.5 + 4.0 * dice.f32(), 2.0));
            let end = displaced(&nav, &after, at);
            assert!(end.is_none_or(|end| nav.query().reachable(at, end).unwrap()), "{seed} {at:?}");
            counts[usize::from(end.is_some())] += 1;
        }
    }
    assert!(counts[0] > 0 && counts[1] > 150, "{counts:?}");
}

#[test]
fn an_agent_waits_for_its_tile_even_at_its_border() {
    let whole = Shapes::room(40.0).bake(&tiled(32));
    let (mut crowd, id) = one_agent(&whole, [9.5, 0.0, 5.0]);
    let mut part = whole.clone();
    part.change(|editor| editor.unload([5.0, 0.0, 5.0], 0.0).map(drop)).unwrap();
    assert_eq!(tick(&mut crowd, &part, id, 0.5), [EventKind::LostGround]);
    assert_eq!(tick(&mut crowd, &whole, id, 0.5), []);
    assert_eq!(crowd.agent(id).unwrap().position(), [9.5, 0.0, 5.0]);

    let near = [9.0, 0.0, 12.0];
    assert_eq!(
        part.query().flee(near, [9.0, 0.0, 20.0], 8.0).unwrap_err().kind(),
        ErrorKind::NotLoaded
    );
    let short = part.query().with_path_options(PathOptions::new().with_max_length(7.5));
    assert!(short.path([5.0, 0.0, 10.0], [10.0, 0.0, 5.0]).unwrap().needs_loading());
}

#[test]
fn an_agent_that_grows_keeps_its_order_and_its_street() {
    let nav = street().bake(&Settings::default());
    let (mut crowd, id) = one_agent(&nav, [15.0, 0.0, 3.3]);
    crowd.set_target(&nav, id, [25.0, 0.0, 2.0]).unwrap();
    let sized = |radius| nav.agent_settings(3.5).with_radius(radius);
    crowd.set_settings(id, &sized(2.5)).unwrap();
    assert_eq!(tick(&mut crowd, &nav, id, 0.5), [EventKind::LostGround]);
    crowd.set_settings(id, &sized(1.4)).unwrap();
    assert_near(crowd.agent(id).unwrap().position(), [15.0, 0.0, 2.55], 0.1);
    assert_eq!(tick(&mut crowd, &nav, id, 5.0), [EventKind::Displaced, EventKind::Arrived]);
}

#[test]
fn every_slide_is_an_allowed_move_and_no_cheat_is() {
    for seed in 0..20 {
        let dice = &mut Rng::with_seed(seed);
        let (nav, _) = random_nav(dice);
        let query = nav.query();
        for _ in 0..10 {
            let mut mover = nav.mover(query.random_point(|| dice.f32()).unwrap()).unwrap();
            let by = Vec3::new(dice.f32() - 0.5, 0.0, dice.f32() - 0.5);
            for _ in 0..40 {
                let from = mover.position();
                nav.slide(&mut mover, by).unwrap();
                let checked = query.check_move(from, mover.position(), by.length()).unwrap();
                assert!(
                    checked.allowed && checked.point == mover.position(),
                    "{seed} {from:?} {by}"
                );
            }
        }
    }
    let mut nav = street().bake(&Settings::default());
    nav.change(|editor| editor.add_link(Link::new(1, [15.0, 0.0, 3.0], [15.0, 0.0, 5.5], 0.5)))
        .unwrap();
    for (to, most, end) in [
        ([16.0, 0.0, 3.0], 0.3, [15.3, 0.0, 3.0]),
        ([15.0, 1.5, 3.0], 0.3, [15.0, 0.0, 3.0]),
        ([15.0, 4.0, 3.0], 9.0, [15.0, 0.0, 3.0]),
        ([15.0, 0.0, 3.6], 1.0, [15.0, 0.0, 3.4]),
        ([15.0, 0.0, 5.5], 3.0, [15.0, 0.0, 3.4]),
    ] {
        let checked = nav.query().check_move([15.0, 0.0, 3.0], to, most).unwrap();
        assert!(!checked.allowed, "{to:?}");
        assert_near(checked.point, end, 0.02);
    }
}

#[test]
fn distances_are_the_costs_of_the_routes() {
    let filter = StandardFilter::new().with_area_cost(7, 3.0).unwrap();
    let (mut counts, mut worst) = ([0; 2], 0.0_f32);
    for seed in 0..12 {
        let dice = &mut Rng::with_seed(seed);
        let (nav, origin) = random_nav(dice);
        let nav = changed(
            &nav,
            1,
            Obstacle::cylinder(origin + Vec3::new(20.0, -9.0, 20.0), 7.0, 20.0).with_area(7),
        );
        let query = nav.query().with_filter(&filter);
        let points = Vec::from_iter((0..80).map(|_| query.random_point(|| dice.f32()).unwrap()));
        for (distance, &goal) in
            query.distances(points[0], points.clone()).unwrap().into_iter().zip(&points)
        {
            let route = query.path(points[0], goal).unwrap();
            assert_eq!(distance.is_some(), route.is_complete());
            counts[usize::from(distance.is_some())] += 1;
            let cost = query.cost(&route);
            worst = worst.max(distance.map_or(0.0, |it| (it - cost).abs() / (cost + 5.0)));
        }
        assert_eq!(query.distances(points[0], [[1e6; 3]]).unwrap(), [None]);
    }
    assert!(worst < 0.04 && counts.iter().all(|&count| count > 40), "{worst} {counts:?}");
}

#[test]
fn random_points_from_a_place_cover_just_what_it_leads_to_evenly() {
    let level =
        Shapes::default().floor([0.0; 2], [11.2; 2], 0.0).floor([20.0, 0.0], [41.2, 11.2], 0.0);
    let mut nav = level.floor([50.0, 0.0], [150.0, 30.0], 0.0).bake(&tiled(32));
    let link = Link::new(1, [9.0, 0.0, 5.0], [22.0, 0.0, 5.0], 1.0).with_both_ways(false);
    nav.change(|editor| editor.add_link(link)).unwrap();
    let mut dice = Rng::with_seed(1);
    for (x, wanted) in [(5.0, [1000, 2000, 0]), (30.0, [0, 3000, 0]), (60.0, [0, 0, 3000])] {
        let mut counts = [0_i32; 3];
        for _ in 0..3000 {
            let [x, ..] = nav.query().random_point_from([x, 0.0, 5.0], || dice.f32()).unwrap();
            counts[usize::from(x > 15.0) + usize::from(x > 45.0)] += 1;
        }
        let is_right = |(got, wanted): (i32, i32)| (got - wanted).abs() <= wanted / 10;
        assert!(counts.into_iter().zip(wanted).all(is_right), "{counts:?}");
    }
}

#[test]
fn an_archer_keeps_its_range_and_its_sight() {
    let wall =
        Shapes::room(40.0).solid(Vec3::new(20.0, 0.0, 20.0), Vec3::new(0.4, 4.0, 12.0), 0.0, 0.0);
    let nav = wall.bake(&Settings::default());
    let (mut crowd, prey) = one_agent(&nav, [24.0, 0.0, 20.0]);
    let archers = [17.0, 20.0, 23.0]
        .map(|z| crowd.add(&nav, [16.0, 0.0, z], &nav.agent_settings(5.0)).unwrap());
    archers.iter().for_each(|&id| crowd.keep_range(id, prey, 6.0..=10.0).unwrap());
    for goal in [[24.0, 0.0, 20.0], [22.0, 0.0, 29.0], [16.0, 0.0, 19.0], [2.0, 0.0, 2.0]] {
        crowd.set_target(&nav, prey, goal).unwrap();
        for _ in 0..300 {
            crowd.tick(&nav, 0.05).unwrap();
            let mark = Vec3::from(crowd.agent(prey).unwrap().position()) + Vec3::Y * 1.5;
            for archer in archers
                .map(|id| crowd.agent(id).unwrap())
                .iter()
                .filter(|it| it.state() == AgentState::Arrived)
            {
                let eye = Vec3::from(archer.position()) + Vec3::Y * 1.5;
                assert!((5.7..10.3).contains(&eye.distance(mark)), "{eye} {mark}");
                let is_still = crowd.agent(prey).unwrap().state() == AgentState::Arrived;
                assert!(!is_still || nav.sight(eye, mark).unwrap().is_none(), "{eye} {mark}");
            }
        }
        assert!(crowd.agents().all(|it| it.state() == AgentState::Arrived), "{goal:?}");
    }
    let order = Order::KeepRange { target: Quarry::Agent(prey), range: [6.0, 10.0] };
    assert_eq!(crowd.agent(archers[0]).unwrap().order(), order);
    crowd.remove(prey).unwrap();
    assert_eq!(tick(&mut crowd, &nav, archers[0], 0.1), [EventKind::LostTarget]);
    crowd.keep_range(archers[0], [20.0, 30.0, 20.0], 1.0..=5.0).unwrap();
    assert_eq!(tick(&mut crowd, &nav, archers[0], 1.0), [EventKind::Unreachable]);
}

/// Agents of three sizes with every kind of order, whose searches take many ticks.
fn busy_crowd(nav: &Nav, dice: &mut Rng) -> Crowd {
    let mut crowd = nav.crowd().with_search_budget(150);
    let mut ids = Vec::new();
    for number in 0..40 {
        let mut settings =
            nav.agent_settings(2.0 + 3.0 * dice.f32()).with_radius([0.4, 0.6, 0.9][number % 3]);
        if number % 4 == 0 {
            settings = settings.with_filter(StandardFilter::new().with_area_cost(5, 2.0).unwrap());
        }
        let wide = nav.for_radius(0.9).unwrap();
        let [from, to] = [(); 2].map(|()| wide.query().random_point(|| dice.f32()).unwrap());
        let id = crowd.add(nav, from, &settings.with_tag(number as u64)).unwrap();
        match number % 8 {
            5 => crowd.follow(nav, id, ids[0], 2.0),
            6 => crowd.keep_range(id, ids[1], 4.0..=9.0),
            7 => {
                crowd.set_velocity(id, [1.0, 0.0, 2.0]).and_then(|()| crowd.push(id, [9.0; 3], 3.0))
            }
            _ => crowd.set_target(nav, id, to),
        }
        .unwrap();
        ids.push(id);
    }
    crowd.remove(ids[9]).unwrap();
    crowd
}

fn keep_with_jumps() -> Nav {
    walkable::bake(&open("levels/keep.obj"), &tiled(24).with_jump_down(4.0).with_jump_across(3.0))
        .unwrap()
}

#[test]
fn a_restored_crowd_carries_on_with_the_same_bits() {
    let dice = &mut Rng::with_seed(3);
    let mut editor = keep_with_jumps().edit();
    let mut crowd = busy_crowd(editor.nav(), dice);
    for round in 0..12 {
        // Another process has the same navmesh under other references.
        let mut other = Nav::from_bytes(&editor.nav().to_bytes()).unwrap().edit();
        let mut restored = Crowd::from_bytes(other.nav(), &crowd.to_bytes().unwrap()).unwrap();
        for step in 0..1 + 5 * round {
            let cart = Obstacle::cylinder(
                editor.nav().query().random_point(|| dice.f32()).unwrap(),
                1.5,
                2.0,
            );
            for (editor, crowd) in [(&mut editor, &mut crowd), (&mut other, &mut restored)] {
                if step % 7 == 3 {
                    editor
                        .add_obstacle(1, cart.clone())
                        .or_else(|_| editor.move_obstacle(1, cart.clone()))
                        .unwrap();
                    editor.commit().unwrap();
                }
                crowd.tick(editor.nav(), 0.1).unwrap();
            }
            assert!(restored.to_bytes() == crowd.to_bytes(), "round {round}, step {step}");
        }
    }
    assert!(crowd.agents().filter(|it| it.state() == AgentState::Arrived).count() > 3);
}

#[test]
fn a_wider_navmesh_has_no_sliver_where_a_wall_crosses_into_another_tile() {
    let wide = keep_with_jumps().for_radius(0.9).unwrap();
    for polygon in wide.mesh().polygons() {
        assert!(polygon.edges().all(|edge| edge.start != edge.end), "{polygon:?}");
    }
}

#[test]
fn a_cart_that_moves_on_every_tick_starves_no_search() {
    let mut nav = keep_with_jumps();
    let mut crowd = nav.crowd().with_search_budget(20);
    let [from, to] = [[27.9, 0.0, -4.4], [-12.8, 14.4, -5.9]];
    let id = crowd.add(&nav, from, &nav.agent_settings(0.01)).unwrap();
    crowd.set_target(&nav, id, to).unwrap();
    let cart = |step: u8| Obstacle::cylinder([27.0, 0.0, -8.0 + 0.1 * f32::from(step)], 0.5, 2.0);
    nav.change(|editor| editor.add_obstacle(1, cart(0))).unwrap();
    let ticks = (1..20).position(|step| {
        nav.change(|editor| editor.move_obstacle(1, cart(step))).unwrap();
        crowd.tick(&nav, 0.1).unwrap();
        crowd.agent(id).unwrap().state() != AgentState::Planning
    });
    assert!(ticks.is_some_and(|ticks| ticks > 2), "{ticks:?}");
}

#[test]
fn a_crowd_is_restored_onto_a_level_that_has_changed_and_damage_is_an_error() {
    let nav = Shapes::room(30.0).bake(&tiled(24));
    let (mut crowd, id) = one_agent(&nav, [3.0, 0.0, 15.0]);
    crowd.set_target(&nav, id, [27.0, 0.0, 15.0]).unwrap();
    tick(&mut crowd, &nav, id, 1.0);
    let bytes = crowd.to_bytes().unwrap();
    let walled = changed(&nav, 1, Obstacle::cuboid([15.0, 1.0, 10.0], [0.5, 1.0, 12.0], 0.0));
    assert_eq!(
        tick(&mut Crowd::from_bytes(&walled, &bytes).unwrap(), &walled, id, 12.0),
        [EventKind::Arrived]
    );
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped, &bytes[..at]] {
            assert_eq!(
                Crowd::from_bytes(&nav, damaged).unwrap_err().kind(),
                ErrorKind::InvalidData
            );
        }
    }
}

#[test]
fn the_largest_cost_is_a_number() {
    let nav = Shapes::room(30.0).bake(&Settings::default());
    let filter = StandardFilter::new().with_area_cost(0, 3e38).unwrap();
    let query = nav.query().with_filter(&filter);
    assert_eq!(query.cost(&query.path([2.0, 0.0, 2.0], [20.0, 0.0, 2.0]).unwrap()), f32::MAX);
}

#[test]
fn in_a_frame_with_y_down_a_box_stands_on_the_floor() {
    let nav = Shapes::default()
        .floor([0.0; 2], [20.0; 2], 2.0)
        .bake(&Settings::default().with_frame(Frame::Ffxi));
    let nav = changed(&nav, 1, Obstacle::cuboid([10.0, -3.0, -10.0], [4.0, 1.0, 1.0], 0.0));
    assert_near(nav.nearest([10.0, -2.0, -10.5]).unwrap(), [10.0, -2.0, -11.6], 0.02);
}
