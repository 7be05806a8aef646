//! Many agents in each other's way. All must arrive, keep apart, and come to rest.

use walkable_crowd::{AgentSettings, AgentState, Crowd};
use walkable_recast::TileSize;

use crate::support::*;

#[test]
fn rings_cross() {
    let (solo, tiled) = (Level::plain().bake(), Level::plain().bake_tiled());
    for (mesh, count, dt, seconds) in [
        (&solo, 2, DT, 13.0),
        (&solo, 4, DT, 14.0),
        (&solo, 40, DT, 30.0),
        (&tiled, 80, 0.1, 45.0),
        (&tiled, 24, 1.0, 35.0),
    ] {
        assert_arrive(&mut crowd_of(mesh, &ring(count, 20.0), &person()), mesh, dt, seconds);
    }
}

#[test]
fn groups_swap_rooms_through_doorways_and_passages() {
    for (width, depth, seconds) in [
        (5.0, 0.1, 45.0),
        (3.5, 0.1, 60.0),
        (2.2, 0.4, 120.0),
        (3.5, 10.0, 90.0),
        (2.2, 10.0, 150.0),
    ] {
        let mesh = Level::rooms(width, depth).bake_tiled();
        assert_arrive(&mut crowd_of(&mesh, &swap(4, 5), &person()), &mesh, 0.1, seconds);
    }
}

#[test]
fn groups_pass_in_a_corridor_that_is_exactly_two_agents_wide() {
    let rooms = Level::default().floor([-30.0, -15.0], [-4.0, 15.0], 0.0).floor(
        [4.0, -15.0],
        [30.0, 15.0],
        0.0,
    );
    let mesh = rooms.floor([-4.0, -1.5], [4.0, 1.5], 0.0).bake();
    assert!((at(&mesh, [0.0, 0.0, 1.4]).point()[2] - 0.6).abs() < 1e-3);
    for (columns, rows) in [(1, 2), (1, 3), (2, 5)] {
        assert_arrive(&mut crowd_of(&mesh, &swap(columns, rows), &person()), &mesh, DT, 90.0);
    }
}

#[test]
fn the_unit_of_length_makes_no_difference() {
    for unit in [0.01, 100.0] {
        let mesh = Level::rooms(5.0, 0.1).bake_as(unit, TileSize::Cells(64));
        let scale = |point: Point| point.map(|part| part * unit);
        let trips: Vec<_> = swap(3, 4).into_iter().map(|(a, b)| (scale(a), scale(b))).collect();
        let settings = AgentSettings::new(0.6 * unit, 2.0 * unit, 3.5 * unit);
        assert_arrive(&mut crowd_of(&mesh, &trips, &settings), &mesh, DT, 35.0);
    }
}

#[test]
fn agents_of_all_sizes_and_speeds_mix() {
    let (mesh, mut dice) = (Level::rooms(5.0, 0.1).bake_tiled(), fastrand::Rng::with_seed(3));
    // With priorities, all must fit between those that have arrived and will not step aside.
    for (largest, priorities) in [(1.25, 1), (0.7, 3)] {
        let mut crowd = Crowd::new();
        for trip in swap(3, 5) {
            let radius = 0.25 + (largest - 0.25) * dice.f32();
            let settings = AgentSettings::new(radius, 2.0, 2.0 + 4.0 * dice.f32());
            send(&mut crowd, &mesh, trip, &settings.with_priority(dice.u8(..priorities)));
        }
        assert_arrive(&mut crowd, &mesh, DT, 90.0);
    }
}

#[test]
fn an_agent_finds_its_way_round_a_row_of_posts() {
    let (mesh, mut crowd) = (Level::plain().bake(), Crowd::new());
    for z in [-3.5, -2.1, -0.7, 0.7, 2.1, 3.5] {
        crowd.add(&mesh, at(&mesh, [0.0, 0.0, z]), &person().with_speed(0.0)).unwrap();
    }
    send(&mut crowd, &mesh, ([-2.0, 0.0, 0.0], [9.0, 0.0, 0.0]), &person());
    assert_arrive(&mut crowd, &mesh, DT, 20.0);
}

#[test]
fn two_files_pass_on_the_stairs() {
    let up = (0..6)
        .map(|index| 2.0 * index as f32)
        .map(|at| ([at - 20.0, 0.0, 8.0], [-15.0, 3.6, at - 14.0]));
    let trips: Vec<_> = up.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    for mesh in ["keep.bin", "keep-tiled.bin"].map(golden) {
        assert_arrive(&mut crowd_of(&mesh, &trips, &person()), &mesh, DT, 45.0);
    }
}

#[test]
fn agents_with_one_goal_gather_round_it_and_stand_still() {
    let (mesh, goal) = (Level::plain().bake(), [3.0, 0.0, 1.0]);
    let trips: Vec<_> = ring(30, 20.0).into_iter().map(|(from, _)| (from, goal)).collect();
    let mut crowd = crowd_of(&mesh, &trips, &person());
    let run = run(&mut crowd, &mesh, DT, 25.0);
    assert!(run.seconds < 25.0 && run.spacing > 0.95, "{} s, {}", run.seconds, run.spacing);
    for agent in crowd.agents() {
        assert_eq!(agent.state(), AgentState::Arrived);
        assert!(flat_distance(agent.position(), goal) < 6.0, "{agent:?}");
    }
}

#[test]
fn a_heap_of_idle_agents_spreads_out() {
    let (mesh, mut crowd) = (Level::plain().bake(), Crowd::new());
    for _ in 0..30 {
        crowd.add(&mesh, at(&mesh, [0.0; 3]), &person()).unwrap();
    }
    assert!(run(&mut crowd, &mesh, DT, 30.0).seconds < 30.0);
    assert!(spacing(&crowd) > 0.95, "{}", spacing(&crowd));
}

#[test]
fn storeys_take_no_notice_of_each_other() {
    let mesh = Level::plain().floor([-30.0, -30.0], [30.0, 30.0], 3.0).bake();
    let below = ([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    let last_track = |trips: &[Trip]| -> Vec<Point> {
        let run = assert_arrive(&mut crowd_of(&mesh, trips, &person()), &mesh, DT, 7.0);
        run.moments.iter().map(|moment| moment[trips.len() - 1]).collect()
    };
    assert_eq!(last_track(&[([10.0, 3.0, 0.0], [-10.0, 3.0, 0.0]), below]), last_track(&[below]));
}

#[test]
fn the_thread_count_makes_no_difference() {
    let mesh = Level::rooms(5.0, 0.1).bake_tiled();
    let crowd = crowd_of(&mesh, &ring(400, 26.0), &person().with_radius(0.2));
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let mut crowd = crowd.clone();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..200).for_each(|_| crowd.tick(&mesh, DT).unwrap()));
        positions(&crowd)
    });
    assert!(one == two && one == five && one != positions(&crowd));
}

#[test]
fn a_heap_on_its_goal_spreads_out() {
    let mesh = Level::plain().bake();
    let mut crowd = crowd_of(&mesh, &[([0.0; 3], [0.0; 3]); 150], &person());
    (0..600).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    assert!(spacing(&crowd) > 0.95, "{}", spacing(&crowd));
    assert!(run(&mut crowd, &mesh, DT, 5.0).seconds < 5.0);
}

#[test]
fn crowds_on_many_storeys_stay_apart() {
    let floors = (1..30).map(|storey| 4.0 * storey as f32);
    let mesh = floors.fold(Level::plain(), |level, y| level.floor([-12.0; 2], [12.0; 2], y)).bake();
    let trip = |at: usize| {
        let [x, z] = [at % 10, at / 10 % 10].map(|it| 2.0 * it as f32 - 9.0);
        let y = 4.0 * (at / 100) as f32;
        ([x, y, z], [0.0, y, 0.0])
    };
    let mut crowd = crowd_of(&mesh, &Vec::from_iter((0..3000).map(trip)), &person());
    (0..40).for_each(|_| crowd.tick(&mesh, DT).unwrap());
    assert!(spacing(&crowd) > 0.95, "{}", spacing(&crowd));
}

#[test]
fn a_heap_of_hundreds_spreads_out_in_the_open_and_in_a_corner() {
    let mesh = Level::plain().bake();
    for (place, seconds) in [([0.0; 3], 20), ([28.0, 0.0, 28.0], 40)] {
        let mut crowd = Crowd::new();
        (0..600).for_each(|_| _ = crowd.add(&mesh, at(&mesh, place), &person()).unwrap());
        (0..20 * seconds).for_each(|_| crowd.tick(&mesh, DT).unwrap());
        assert!(spacing(&crowd) > 0.95, "{place:?}: {}", spacing(&crowd));
    }
}
