//! Best routes with the index, against those without.

use std::cell::Cell;

use glam::Vec3;
use walkable::detour::{
    BlockIndex, Location, Method, NavMesh, Path, Polygon, Search, SearchState, SlicedSearch,
};
use walkable::{
    Bake, Filter, Link, Nav, Obstacle, PathOptions, PathStatus, Settings, StandardFilter,
};

use crate::levels::{Shapes, tiled};

const SIDE: f32 = 180.0;

fn place(dice: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(dice.f32() * SIDE, 0.0, dice.f32() * SIDE)
}

/// Scattered walls, with patches of other areas and some links.
fn town(dice: &mut fastrand::Rng, settings: &Settings) -> Nav {
    let is_square = dice.bool();
    let walls = (0..dice.u32(150..400)).fold(Shapes::room(SIDE), |shapes, _| {
        let size = Vec3::new(2.0 + 14.0 * dice.f32(), 1.5, 1.0);
        if is_square {
            shapes.block(place(dice).round(), size.round(), 0.0, 0.0)
        } else {
            shapes.block(place(dice), size, 3.0 * dice.f32(), 0.0)
        }
    });
    let level = walls.level();
    let mut bake = Bake::new(&level, settings).unwrap();
    for area in 6..9 {
        let corner = place(dice);
        let [along, across] = [Vec3::X, Vec3::Z].map(|it| it * (3.0 + 30.0 * dice.f32()));
        let outline = [corner, corner + across, corner + across + along, corner + along];
        bake = bake.with_volume(outline, -1.0, 1.0, area).unwrap();
    }
    for id in 0..12 {
        let from = place(dice);
        let to = if id < 2 { place(dice) } else { from + place(dice) / 15.0 };
        bake = bake.with_link(Link::new(id, from, to, 1.0).with_both_ways(dice.bool())).unwrap();
    }
    bake.run().unwrap()
}

fn costs(dice: &mut fastrand::Rng) -> StandardFilter {
    let ground = StandardFilter::new().with_area_cost(0, [1.0, 1.0, 2.5][dice.usize(..3)]).unwrap();
    (5..9).fold(ground, |filter, area| {
        filter.with_area_cost(area, [0.0, 0.5, 1.0, 1.0, 4.0][dice.usize(..5)]).unwrap()
    })
}

fn trip(mesh: &NavMesh, dice: &mut fastrand::Rng) -> [Location; 2] {
    [(); 2].map(|()| mesh.random_point(&StandardFilter::new(), || dice.f32()).unwrap())
}

fn best(mesh: &NavMesh, [from, to]: [Location; 2], filter: &impl Filter) -> Path {
    let mut path = Path::new();
    Search::new().best_path(mesh, from, to, filter, PathOptions::new(), &mut path).unwrap();
    path
}

#[track_caller]
fn assert_can_be_walked(mesh: &NavMesh, path: &Path, filter: &StandardFilter) {
    for pair in path.polygons().windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|id| mesh.polygon(id).unwrap());
        let is_joined =
            from.is_link() || to.is_link() || from.neighbors().any(|it| it.id() == to.id());
        assert!(is_joined && filter.passes(to), "{from:?} to {to:?}");
    }
    for leg in path.waypoints().windows(2).filter(|leg| leg[0].link_id().is_none()) {
        let ray = mesh.raycast(leg[0].location(), leg[1].point(), filter).unwrap();
        assert!(ray.hit().is_none_or(|hit| hit.t() > 0.999), "{leg:?}");
    }
}

#[test]
fn routes_cost_about_the_same_under_any_costs_and_with_doors_shut() {
    let mut excesses = Vec::new();
    for seed in 0..8 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let nav = town(dice, &tiled([400, 24, 64, 200][seed as usize % 4]).with_cell_size(0.5));
        let [mut plain, mut indexed] = [(); 2].map(|()| nav.mesh().clone());
        plain.remove_index();
        indexed.build_index();
        for _ in 0..60 {
            let filter = costs(dice);
            let trip = trip(&plain, dice);
            let [slow, fast] = [&plain, &indexed].map(|mesh| best(mesh, trip, &filter));
            assert_eq!(slow.status(), fast.status(), "seed {seed}");
            assert_can_be_walked(&indexed, &fast, &filter);
            let cost = |path: &Path| path.cost(&plain, &filter) + 0.01;
            excesses.push(cost(&fast) / cost(&slow) - 1.0);
            if dice.u8(..8) == 0 {
                let door = fast.polygons()[fast.polygons().len() / 2];
                [&mut plain, &mut indexed]
                    .into_iter()
                    .for_each(|it| it.set_flags(door, 0).unwrap());
            }
        }
    }
    let mean = excesses.iter().sum::<f32>() / excesses.len() as f32;
    let worst = excesses.iter().copied().fold(0.0, f32::max);
    assert!(mean < 0.003 && worst < 0.025, "{mean}, {worst}");
}

/// Counts the polygons that a search looks at.
#[derive(Default)]
struct Counting(Cell<usize>);

impl Filter for Counting {
    fn passes(&self, _: Polygon<'_>) -> bool {
        self.0.set(self.0.get() + 1);
        true
    }

    fn as_standard(&self) -> Option<&StandardFilter> {
        static ALL: StandardFilter = StandardFilter::new();
        Some(&ALL)
    }
}

/// The length of a long route through the maze, and how many polygons the search looks at.
fn through_maze(nav: &Nav) -> (f32, usize) {
    let filter = Counting::default();
    let route = nav.query().with_filter(&filter).path([208.5, 0.0, 31.5], [31.5, 0.0, 208.5]);
    (route.unwrap().length(), filter.0.get())
}

#[test]
fn the_saved_index_spares_most_of_the_first_search_also_when_streamed() {
    let baked = Shapes::maze(70).bake(&tiled(64));
    let slow = through_maze(&Shapes::maze(70).bake(&tiled(64).with_index(false)));
    let fast = through_maze(&baked);
    assert!((fast.0 / slow.0 - 1.0).abs() < 0.01 && fast.1 < slow.1 / 3, "{fast:?}, {slow:?}");

    let bytes = baked.to_bytes();
    assert_eq!(through_maze(&Nav::from_bytes(&bytes).unwrap()), fast);
    let mut editor = Nav::stream(std::io::Cursor::new(bytes.clone())).unwrap().edit();
    for radius in [30.0, 100.0, 1000.0] {
        editor.load([100.0, 0.0, 100.0], radius).unwrap();
        editor.unload([20.0, 0.0, 20.0], 10.0).unwrap();
        assert!(editor.nav().clone().with_index().to_bytes() == bytes);
    }
    editor.load([20.0, 0.0, 20.0], 100.0).unwrap();
    assert_eq!(through_maze(editor.nav()), fast);
}

#[test]
fn changed_ground_goes_without_it_until_that_is_undone_or_indexed() {
    let baked = Shapes::maze(70).bake(&tiled(64));
    let rooms = (0..49).map(|at| [at % 7, at / 7].map(|it| 30.0 * it as f32 + 16.5));
    let mut nav = baked.clone();
    nav.change(|editor| {
        let mut posts = (0..).zip(rooms.map(|[x, z]| Obstacle::cylinder([x, 0.0, z], 0.05, 2.0)));
        posts.try_for_each(|(id, post)| editor.add_obstacle(id, post))
    })
    .unwrap();
    let [changed, indexed] = [nav.clone(), nav.clone().with_index()].map(|it| through_maze(&it));
    assert!((indexed.0 / changed.0 - 1.0).abs() < 0.01 && indexed.1 < changed.1 / 2);
    nav.change(|editor| (0..49).try_for_each(|id| editor.remove_obstacle(id))).unwrap();
    assert_eq!(through_maze(&nav), through_maze(&baked));
    assert!(nav.to_bytes() == baked.to_bytes());
}

#[test]
fn parts_and_reused_tiles_get_the_index_of_a_whole_bake() {
    let settings = tiled(64);
    let level = Shapes::maze(70).level();
    let whole = walkable::bake(&level, &settings).unwrap();
    let parts = [[[0, 0], [4, 99]], [[5, 0], [99, 99]]].map(|[first, last]| {
        walkable::bake(&level, &settings.clone().with_tiles(first, last)).unwrap()
    });
    assert!(walkable::merge(parts).unwrap().to_bytes() == whole.to_bytes());

    let earlier =
        Shapes::maze(70).block([76.5, 0.0, 76.5].into(), Vec3::ONE, 0.0, 0.0).bake(&settings);
    let again = |settings| Bake::new(&level, settings).unwrap().with_reuse(&earlier).run().unwrap();
    assert!(again(&settings).tiles_baked() < 10 && again(&settings).to_bytes() == whole.to_bytes());
    assert!(!again(&settings.clone().with_index(false)).mesh().has_index());
}

#[test]
fn a_damaged_index_gives_an_error_or_a_route() {
    let dice = &mut fastrand::Rng::with_seed(5);
    let nav = town(dice, &tiled(400).with_cell_size(0.5));
    let home = nav.mesh().tiles().next().unwrap().coord();
    let bytes = nav.mesh().block_index(home).unwrap().to_bytes();
    let mut read = 0;
    for _ in 0..200 {
        let mut damaged = bytes.clone();
        (0..3).for_each(|_| damaged[dice.usize(8..bytes.len())] = dice.u8(..));
        let Ok(index) = BlockIndex::from_bytes(&damaged) else { continue };
        let mut mesh = nav.mesh().clone();
        mesh.set_block_indices(vec![(home, Some(index))]);
        let [from, to] = trip(&mesh, dice);
        let (filter, mut path) = (StandardFilter::new(), Path::new());
        if Search::new().best_path(&mesh, from, to, &filter, PathOptions::new(), &mut path).is_ok()
        {
            assert_eq!(path.polygons()[0], from.polygon());
        }
        read += 1;
    }
    assert!((1..200).contains(&read), "{read}");
}

#[test]
fn a_goal_that_is_farther_than_it_looks_costs_little_more() {
    let dice = &mut fastrand::Rng::with_seed(4);
    let goal = Vec3::new(150.0, 0.0, 90.0);
    let mut shapes = Shapes::room(SIDE);
    for post in (0..900).map(|_| place(dice)).filter(|it| it.distance(goal) > 15.0) {
        shapes = shapes.block(post, Vec3::new(1.0, 1.5, 1.0), 0.0, 0.0);
    }
    // Two courts, one in the other, whose gates are on opposite sides.
    for (half, gate) in [(9.0, Vec3::X), (5.0, Vec3::NEG_X)] {
        for side in [Vec3::Z, Vec3::NEG_Z, -gate] {
            let size = Vec3::new(side.z.abs(), 0.0, side.x.abs()) * 2.0 * half + 0.5;
            shapes = shapes.block(goal + side * half, size.with_y(1.5), 0.0, 0.0);
        }
    }
    let nav = shapes.bake(&tiled(64));
    let filter = StandardFilter::new();
    let [from, to] = [Vec3::new(5.0, 0.0, 80.0), goal]
        .map(|point| nav.mesh().nearest(point, [3.0; 3], &filter).unwrap());
    // Only a search for one goal looks round it first.
    let [probed, plain] = [1, 2].map(|goals| {
        let mut search = SlicedSearch::by(Method::Best);
        let mut path = Path::new();
        search.start_to_any(nav.mesh(), from, &vec![to; goals], PathOptions::new()).unwrap();
        search.advance(nav.mesh(), &filter, usize::MAX).unwrap();
        assert_eq!(search.finish(nav.mesh(), &filter, &mut path).unwrap(), PathStatus::Complete);
        (path.length(), search.expanded())
    });
    let is_as_short = probed.0 < 1.01 * plain.0;
    assert!(is_as_short && probed.1 < plain.1 / 2, "{probed:?}, {plain:?}");
}

#[test]
fn a_filter_of_ones_own_is_asked_about_every_polygon() {
    struct Moat;
    impl Filter for Moat {
        fn passes(&self, polygon: Polygon<'_>) -> bool {
            let [x, _, z] = polygon.center();
            (x - 90.0).hypot(z - 90.0) > 20.0
        }
    }
    let dice = &mut fastrand::Rng::with_seed(1);
    let nav = town(dice, &tiled(32).with_cell_size(0.5));
    assert!(nav.mesh().has_index());
    for _ in 0..50 {
        let trip = [(); 2].map(|()| nav.mesh().random_point(&Moat, || dice.f32()).unwrap());
        let path = best(nav.mesh(), trip, &Moat);
        assert!(path.polygons().iter().all(|&id| Moat.passes(nav.mesh().polygon(id).unwrap())));
    }
}

#[test]
fn after_any_changes_routes_are_those_of_the_saved_state() {
    let dice = &mut fastrand::Rng::with_seed(2);
    let mut nav = town(dice, &tiled(24).with_cell_size(0.5).with_dynamic(true));
    assert!(nav.mesh().has_index());
    for id in 100..110 {
        let [a, b, c] = [(); 3].map(|()| place(dice));
        nav.change(|editor| {
            editor.add_obstacle(id, Obstacle::cuboid(a, [9.0, 2.0, 0.5], dice.f32() * 3.0))?;
            editor.add_link(Link::new(id, b, b + Vec3::X * 9.0, 1.0))?;
            editor.set_flags([c - 2.0, c + 2.0], 0, 1)
        })
        .unwrap();
        let fresh = Nav::from_bytes(&nav.to_bytes()).unwrap();
        for _ in 0..15 {
            let [from, to] = trip(nav.mesh(), dice).map(|it| it.point());
            let [old, new] = [&nav, &fresh].map(|it| it.query().with_best(true).path(from, to));
            assert_eq!(old.unwrap().points(), new.unwrap().points());
        }
    }
}

#[test]
fn slices_limits_and_warm_memory_work_as_without_it() {
    let dice = &mut fastrand::Rng::with_seed(3);
    let mut mesh = town(dice, &tiled(24).with_cell_size(0.5)).mesh().clone();
    mesh.build_index();
    let filter = StandardFilter::new();
    let mut search = Search::new();
    let mut sliced = SlicedSearch::by(Method::Best);
    let mut path = Path::new();
    for _ in 0..30 {
        let trip @ [from, to] = trip(&mesh, dice);
        let whole = best(&mesh, trip, &filter);
        let mut within = |share: f32| {
            let options = PathOptions::new().with_max_length(share * whole.length());
            search.best_path(&mesh, from, to, &filter, options, &mut path).unwrap()
        };
        if whole.status() != PathStatus::Complete || whole.polygons().len() < 10 {
            continue;
        }
        assert_eq!([within(1.02), within(0.96)], [PathStatus::Complete, PathStatus::TooFar]);
        within(1.02);
        assert_eq!(allocation_counter::measure(|| _ = within(1.02)).count_total, 0);

        // A door that shuts in a cell that has been skipped is noticed.
        sliced.start(&mesh, from, to, PathOptions::new()).unwrap();
        while sliced.advance(&mesh, &filter, 3).unwrap() == SearchState::Searching {}
        mesh.set_flags(whole.polygons()[whole.polygons().len() / 2], 0).unwrap();
        while sliced.advance(&mesh, &filter, 3).unwrap() == SearchState::Searching {}
        sliced.finish(&mesh, &filter, &mut path).unwrap();
        assert_eq!(path, best(&mesh, trip, &filter));
    }
}
