//! The search budget, filters, and targets on the run.

use walkable_crowd::{AgentSettings, AgentState, Crowd};
use walkable_detour::StandardFilter;

use crate::support::*;

const UPSTAIRS: Trip = ([20.0, 0.0, 8.0], [-15.0, 3.6, -8.0]);

#[test]
fn searches_share_the_budget_and_all_get_their_turn() {
    let mesh = Level::rooms(5.0, 0.1).bake_tiled();
    for budget in [1, 7, 100] {
        let mut crowd = crowd_of(&mesh, &swap(1, 4), &person()).with_search_budget(budget);
        let mut ticks = 0;
        while crowd.agents().any(|agent| agent.state() == AgentState::Planning) {
            crowd.tick(&mesh, DT).unwrap();
            assert!((1..=budget).contains(&crowd.searched()), "{} of {budget}", crowd.searched());
            ticks += 1;
        }
        assert!(ticks > 20 / budget);
        assert_arrive(&mut crowd, &mesh, DT, 25.0);
    }
}

#[test]
fn a_long_search_does_not_hold_up_a_short_one() {
    let (mesh, mut crowd) = (golden("keep-tiled.bin"), Crowd::new().with_search_budget(4));
    let far = send(&mut crowd, &mesh, UPSTAIRS, &person());
    crowd.tick(&mesh, DT).unwrap();
    let near = send(&mut crowd, &mesh, ([0.0, 0.0, 8.0], [0.3, 0.0, 8.0]), &person());
    crowd.tick(&mesh, DT).unwrap();
    let states = [far, near].map(|id| crowd.agent(id).unwrap().state());
    assert_eq!(states, [AgentState::Planning, AgentState::Moving]);
    assert_arrive(&mut crowd, &mesh, DT, 60.0);
}

#[test]
fn a_target_that_moves_on_every_tick_is_caught() {
    let (mesh, mut crowd) = (golden("keep-tiled.bin"), Crowd::new().with_search_budget(16));
    let id = send(&mut crowd, &mesh, UPSTAIRS, &person());
    let caught = (0..1200).any(|tick| {
        let prey = at(&mesh, [-15.0 + (tick as f32 * DT).sin(), 3.6, -8.0]);
        crowd.set_target(&mesh, id, prey).unwrap();
        crowd.tick(&mesh, DT).unwrap();
        let position = crowd.agent(id).unwrap().position();
        flat_distance(position, prey.point()) < 0.5 && position[1] > 3.0
    });
    assert!(caught, "{:?}", crowd.agent(id));
}

#[test]
fn each_agent_heeds_its_own_filter() {
    let mut mesh = Level::plain().bake_tiled();
    let is_pond = |[x, _, z]: Point| x.abs() < 8.0 && z.abs() < 8.0;
    let pond: Vec<_> = mesh
        .polygons()
        .filter(|polygon| is_pond(polygon.center()))
        .map(|polygon| polygon.id())
        .collect();
    for &polygon in &pond {
        mesh.set_area(polygon, 1).unwrap();
        mesh.set_flags(polygon, 2).unwrap();
    }
    let gets_wet = |filter: StandardFilter| {
        let mut crowd = Crowd::new();
        let id = send(&mut crowd, &mesh, ([-25.0, 0.0, 1.0], [25.0, 0.0, 1.0]), &person());
        crowd.tick(&mesh, DT).unwrap();
        crowd.set_settings(id, &person().with_filter(filter)).unwrap();
        let track = assert_arrive(&mut crowd, &mesh, DT, 22.0).moments.concat();
        track.iter().filter(|&&point| pond.contains(&at(&mesh, point).polygon())).count() > 10
    };
    assert!(gets_wet(ALL));
    assert!(!gets_wet(ALL.with_exclude(2)));
    assert!(!gets_wet(ALL.with_area_cost(1, 20.0).unwrap()));
}

#[test]
fn agents_with_one_goal_share_the_search() {
    let posts = (0..400).map(|at| [at % 20, at / 20].map(|it| 2.9 * it as f32 - 28.0));
    let mesh = posts
        .fold(Level::plain(), |level, [x, z]| level.block([x, z], [x + 0.2, z + 0.2]))
        .bake_tiled();
    let searched = |settings: &dyn Fn() -> AgentSettings| {
        let mut crowd = Crowd::new();
        for at in 0..40 {
            let from = [-26.5 + 0.5 * (at % 8) as f32, 0.0, -26.5 + 0.5 * (at / 8) as f32];
            send(&mut crowd, &mesh, (from, [26.0, 0.0, 9.0]), &settings().with_radius(0.2));
        }
        let ticks = (0..40).map(|_| crowd.tick(&mesh, DT).map(|()| crowd.searched()).unwrap());
        let total: usize = ticks.sum();
        let has_path = |state| matches!(state, AgentState::Moving | AgentState::Blocked);
        assert!(crowd.agents().all(|agent| has_path(agent.state())));
        total
    };
    let shared = searched(&person);
    assert_eq!(searched(&|| person().with_filter(ALL)), shared);
    // Filters that differ, if only in a flag that no ground has.
    let count = std::cell::Cell::new(0);
    let alone =
        searched(&|| person().with_filter(ALL.with_exclude(count.replace(count.get() + 1) << 8)));
    assert!(shared * 2 < alone, "{shared} against {alone}");
}
