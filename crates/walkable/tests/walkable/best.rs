//! The best route, against a slow and plain search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::Vec3;
use walkable::detour::{
    Location, Method, NavMesh, Path, PolyRef, Polygon, Search, SearchState, SlicedSearch,
};
use walkable::{
    Bake, ErrorKind, Filter, Link, Nav, Obstacle, PathOptions, PathStatus, Settings, StandardFilter,
};

use crate::levels::{Shapes, assert_near, tiled};

/// The length of a straight walk over a polygon's detail mesh.
fn walk(polygon: Polygon<'_>, from: Vec3, to: Vec3) -> f32 {
    let steps = 4;
    let at = |step: u8| {
        let point = from + (to - from) * f32::from(step) / f32::from(steps);
        point.with_y(polygon.height(point))
    };
    (0..steps).map(|step| at(step).distance(at(step + 1))).sum()
}

/// Dijkstra's search over points along each portal, so many to a unit.
fn cheapest(
    mesh: &NavMesh,
    filter: &StandardFilter,
    [from, to]: [Location; 2],
    density: f32,
) -> Option<f32> {
    let mut points: Vec<(Vec3, Vec<PolyRef>)> =
        [from, to].map(|it| (it.point().into(), vec![it.polygon()])).into();
    for polygon in mesh.polygons() {
        for edge in polygon.edges() {
            let Some(other) = edge.neighbor.filter(|it| it.id() > polygon.id()) else { continue };
            let [start, end] = [edge.start, edge.end].map(Vec3::from);
            let steps = (start.distance(end) * density).ceil();
            let point = |step: u32| {
                (start + (end - start) * step as f32 / steps, vec![polygon.id(), other.id()])
            };
            points.extend((0..=steps as u32).map(point));
        }
    }
    let mut jumps = BTreeMap::new();
    for link in mesh.link_polygons() {
        let Some(ends) = link.link_ends() else { continue };
        let first = points.len();
        points.extend(ends.map(|it| (it.point().into(), vec![it.polygon()])));
        let cost = link.unit_cost(filter) * points[first].0.distance(points[first + 1].0);
        jumps.insert(first, (first + 1, cost));
        if link.link().unwrap().both_ways() {
            jumps.insert(first + 1, (first, cost));
        }
    }
    let mut on = BTreeMap::<_, Vec<_>>::new();
    (0..points.len())
        .for_each(|at| points[at].1.iter().for_each(|id| on.entry(*id).or_default().push(at)));
    let mut costs = vec![f32::INFINITY; points.len()];
    let mut open = BinaryHeap::from([Reverse((0_u32, 0))]);
    while let Some(Reverse((cost, at))) = open.pop() {
        let cost = f32::from_bits(cost);
        if at == 1 {
            return Some(cost);
        }
        let walks = points[at].1.iter().flat_map(|id| {
            let polygon = mesh.polygon(*id).unwrap();
            let unit_cost = polygon.unit_cost(filter);
            let is_level = polygon.detail_triangles().flatten().all(|it| it[1] == points[at].0.y);
            let points = &points;
            on[id].iter().map(move |&next| {
                let [from, to] = [at, next].map(|it| points[it].0);
                (
                    next,
                    unit_cost
                        * if is_level {
                            from.distance(to.with_y(from.y))
                        } else {
                            walk(polygon, from, to)
                        },
                )
            })
        });
        for (next, step) in walks.chain(jumps.get(&at).copied()) {
            if cost + step < costs[next] {
                costs[next] = cost + step;
                open.push(Reverse((costs[next].to_bits(), next)));
            }
        }
    }
    None
}

fn costed_field(dice: &mut fastrand::Rng) -> (Nav, StandardFilter) {
    let place = |dice: &mut fastrand::Rng| Vec3::new(dice.f32() * 30.0, 0.0, dice.f32() * 30.0);
    let walls = (0..dice.u8(..8)).fold(Shapes::room(30.0), |shapes, _| {
        shapes.block(
            place(dice),
            Vec3::new(1.0 + 10.0 * dice.f32(), 1.5, 1.0),
            3.0 * dice.f32(),
            0.0,
        )
    });
    let level = walls.level();
    let settings = if dice.bool() { tiled(32) } else { Settings::default() };
    let mut bake = Bake::new(&level, &settings).unwrap();
    let mut filter = StandardFilter::new();
    for area in 6..dice.u8(6..11) {
        let [a, b, c] = [(); 3].map(|()| place(dice));
        let fourth = if dice.bool() { a + (c - b) } else { a + (c - b).normalize_or_zero() * 2.0 };
        bake = bake.with_volume([a, b, b + (fourth - a), fourth], -1.0, 1.0, area).unwrap();
        filter =
            filter.with_area_cost(area, [0.0, 0.25, 0.7, 1.5, 4.0, 20.0][dice.usize(..6)]).unwrap();
    }
    for id in 0..dice.u32(..4) {
        bake = bake
            .with_link(Link::new(id, place(dice), place(dice), 1.0).with_both_ways(dice.bool()))
            .unwrap();
    }
    (bake.run().unwrap(), filter.with_area_cost(5, [0.0, 0.3, 1.0, 2.0][dice.usize(..4)]).unwrap())
}

#[test]
fn it_is_nearly_the_cheapest_under_any_costs() {
    let mut excesses = Vec::new();
    let mut search = Search::new();
    let mut path = Path::new();
    for seed in 0..120 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let (nav, filter) = costed_field(dice);
        let mesh = nav.mesh();
        for _ in 0..5 {
            let [from, to] = [(); 2].map(|()| mesh.random_point(&filter, || dice.f32()).unwrap());
            let status =
                search.best_path(mesh, from, to, &filter, PathOptions::new(), &mut path).unwrap();
            let least = cheapest(mesh, &filter, [from, to], 4.0);
            assert_eq!(status == PathStatus::Complete, least.is_some(), "seed {seed}");
            let mut walked = 0.0;
            for leg in path.waypoints().windows(2) {
                if leg[0].link_id().is_none() {
                    let ray = mesh.raycast(leg[0].location(), leg[1].point(), &filter).unwrap();
                    assert!(ray.hit().is_none_or(|hit| hit.t() > 0.999), "seed {seed}: {leg:?}");
                }
                walked += Vec3::from(leg[0].point()).distance(leg[1].point().into());
            }
            assert!((walked - path.length()).abs() < 1e-3);
            let Some(mut least) = least else { continue };
            // A thin strip of dear ground is crossed at a slant between coarse points.
            if path.cost(mesh, &filter) < 0.95 * least {
                least = cheapest(mesh, &filter, [from, to], 16.0).unwrap();
            }
            let excess = (path.cost(mesh, &filter) + 0.01) / (least + 0.01) - 1.0;
            assert!(
                excess < 0.03 && (excess > -0.05 || least < 3.0),
                "seed {seed}: {excess} over {least}"
            );
            excesses.push(excess.max(0.0));
        }
    }
    let mean = excesses.iter().sum::<f32>() / excesses.len() as f32;
    assert!(excesses.len() > 400 && mean < 0.005, "{mean}");
}

#[test]
fn slices_give_the_same_path_and_a_warm_search_allocates_nothing() {
    let (mut search, mut sliced) = (Search::new(), SlicedSearch::by(Method::Best));
    let [mut whole, mut path] = [Path::new(), Path::new()];
    for seed in 0..20 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let (nav, filter) = costed_field(dice);
        let mesh = nav.mesh();
        let [from, to] = [(); 2].map(|()| mesh.random_point(&filter, || dice.f32()).unwrap());
        let options = PathOptions::new().with_follow_ground(seed % 2 == 0);
        let mut find =
            || _ = search.best_path(mesh, from, to, &filter, options, &mut whole).unwrap();
        (0..2).for_each(|_| find());
        assert_eq!(allocation_counter::measure(find).count_total, 0);
        sliced.start(mesh, from, to, options).unwrap();
        while sliced.advance(mesh, &filter, 3).unwrap() == SearchState::Searching {}
        sliced.finish(mesh, &filter, &mut path).unwrap();
        assert_eq!(path, whole);
    }
}

/// Counts how much of the navmesh a search looks at, and keeps out of area 7.
#[derive(Default)]
struct Counting(std::cell::Cell<usize>);

impl Filter for Counting {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        self.0.set(self.0.get() + 1);
        polygon.area() != 7
    }
}

#[test]
fn a_goal_that_is_shut_off_gives_the_nearest_point_without_a_search_of_everything() {
    let level = Shapes::room(600.0).level();
    let square = |half: f32| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
            .map(|[x, z]| [300.0 + x * half, 0.0, 300.0 + z * half])
    };
    for moat in [0, 7] {
        let bake = Bake::new(&level, &tiled(8).with_cell_size(0.5))
            .unwrap()
            .with_volume(square(6.0), -1.0, 1.0, 7)
            .unwrap();
        let mut nav = bake.with_volume(square(3.0), -1.0, 1.0, 63).unwrap().run().unwrap();
        if moat == 0 {
            let mut mesh = nav.mesh().clone();
            let wet: Vec<_> = mesh
                .polygons()
                .filter(|it| it.area() == 7)
                .filter_map(|it| it.tile())
                .map(|it| it.coord())
                .collect();
            mesh.update_tiles(
                wet.into_iter()
                    .filter(|it| !(74..76).contains(&it.x()) || !(74..76).contains(&it.z())),
                [],
            )
            .unwrap();
            nav = Nav::from_mesh(mesh, nav.frame());
        }
        let filter = Counting::default();
        let route = nav
            .query()
            .with_filter(&filter)
            .with_best(true)
            .path([280.0, 0.0, 300.0], [302.0, 0.0, 301.0])
            .unwrap();
        assert_eq!(route.status(), PathStatus::Partial);
        assert_near(
            *route.points().last().unwrap(),
            [if moat == 0 { 308.0 } else { 306.0 }, 0.0, 301.0],
            0.1,
        );
        assert!(filter.0.get() < nav.mesh().polygon_count() / 2, "{}", filter.0.get());
    }
}

#[test]
fn many_goals_and_a_limit_work_with_every_search() {
    let nav = Shapes::room(30.0).wall([10.1, 0.0], [10.1, 25.0], 0.0, 3.0).bake(&tiled(32));
    let [from, behind_the_wall, in_sight] = [[8.0, 0.0, 2.0], [13.0, 0.0, 2.0], [2.0, 0.0, 20.0]];
    for query in [nav.query(), nav.query().with_shortest(true), nav.query().with_best(true)] {
        let route = query.path_to_any(from, [behind_the_wall, in_sight]).unwrap();
        assert_eq!(route.goal(), Some(1));
        assert!((query.cost(&route) - route.length()).abs() < 1e-3);
        let length = query.path(from, behind_the_wall).unwrap().length();
        let within = |limit| {
            query
                .with_path_options(PathOptions::new().with_max_length(limit))
                .path(from, behind_the_wall)
        };
        assert!(within(length * 1.01).unwrap().is_complete());
        let too_far = within(length * 0.98).unwrap();
        assert_eq!((too_far.status(), too_far.points().len()), (PathStatus::TooFar, 1));
        assert_eq!(within(f32::NAN).unwrap_err().kind(), ErrorKind::InvalidArgument);
        assert_eq!(
            query.path_to_any(from, [[0.0; 3]; 0]).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
    let hurried = nav.query().with_best(true).with_path_options(PathOptions::new().with_budget(2));
    assert_eq!(hurried.path(from, behind_the_wall).unwrap().status(), PathStatus::OutOfBudget);
}

#[test]
fn a_cost_that_is_not_a_cost_is_an_error() {
    struct Paying;
    impl Filter for Paying {
        fn passes(&self, _: Polygon<'_>) -> bool {
            true
        }
        fn cost(&self, step: &walkable::detour::Step<'_>) -> f32 {
            -step.length()
        }
    }
    let nav = Shapes::room(20.0).bake(&Settings::default());
    let error =
        nav.query().with_filter(&Paying).with_best(true).path([2.0, 0.0, 2.0], [9.0, 0.0, 9.0]);
    assert_eq!(error.unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn places_to_wander_and_to_flee_to_can_be_reached() {
    let nav = Shapes::room(40.0).wall([20.1, 0.0], [20.1, 40.0], 0.0, 3.0).bake(&tiled(32));
    let here = Vec3::new(17.0, 0.2, 20.0);
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let found =
            Vec3::from(nav.query().random_point_around(here, 9.0..=10.0, || dice.f32()).unwrap());
        assert!((8.99..10.01).contains(&found.distance(here)) && found.x < 20.0, "{found}");
    }
    assert_eq!(
        nav.query().random_point_around(here, 60.0..=70.0, || 0.5).unwrap_err().kind(),
        ErrorKind::OffMesh
    );
    // Straight away is a wall, so it runs along that.
    let refuge = Vec3::from(nav.query().flee(here, [14.0, 0.2, 19.0], 10.0).unwrap());
    assert!(refuge.z > 29.0 && refuge.x < 20.0 && refuge.distance(here) < 10.01, "{refuge}");
    let corridor = Shapes::default().floor([0.0; 2], [40.0, 3.0], 0.0).bake(&Settings::default());
    assert!(corridor.query().flee([2.0, 0.2, 1.5], [6.0, 0.2, 1.5], 12.0).unwrap()[0] <= 2.0);
}

#[test]
fn a_point_under_an_obstacle_can_stay_on_its_storey() {
    let mut nav =
        Shapes::room(20.0).floor([0.0; 2], [20.0; 2], 2.8).bake(&tiled(32).with_dynamic(true));
    nav.change(|it| it.add_obstacle(1, Obstacle::cuboid([10.0, 3.8, 10.0], [1.8, 1.0, 1.8], 0.0)))
        .unwrap();
    let height = |it| {
        nav.query().with_extents([4.0; 3]).with_prefer_level(it).nearest([10.0, 2.8, 10.0]).unwrap()
            [1]
    };
    assert!(height(false) < 1.0 && height(true) > 2.7);
}

#[test]
fn the_level_way_is_taken_where_the_way_over_a_hump_is_longer() {
    // Seen from above the hump is 58 long, and the level way 60.
    let level = |top: f32| {
        let ends = Shapes::default().floor([-30.0, -2.0], [-20.0, 8.0], 0.0).floor(
            [20.0, -2.0],
            [30.0, 8.0],
            0.0,
        );
        (ends.floor([-20.0, 4.0], [20.0, 8.0], 0.0))
            .quad([[-20.0, 0.0, -2.0], [-20.0, 0.0, 2.0], [0.0, top, 2.0], [0.0, top, -2.0]])
            .quad([[0.0, top, -2.0], [0.0, top, 2.0], [20.0, 0.0, 2.0], [20.0, 0.0, -2.0]])
    };
    for settings in
        [Settings::default(), tiled(16).with_index(true), Settings::default().with_as_is(true)]
    {
        for (top, goes_over) in [(12.0, false), (2.0, true)] {
            let nav = level(top).bake(&settings);
            for nav in [Nav::from_mesh(nav.mesh().clone(), nav.frame()), nav] {
                let route = nav.path([-29.0, 0.0, 0.0], [29.0, 0.0, 0.0]).unwrap();
                let highest = route.points().iter().fold(0.0_f32, |most, point| most.max(point[1]));
                assert!(
                    route.is_complete() && (highest > 1.0) == goes_over,
                    "{top}: {:?}",
                    route.points()
                );
            }
        }
    }
}

#[test]
fn on_steep_hills_it_is_nearly_the_shortest_walk() {
    let ground = |x: f32, z: f32| [x, 2.2 * (x * 0.33).sin() * (z * 0.29).cos(), z];
    let cells = (0..400).map(|cell| ((cell % 20 * 2) as f32, (cell / 20 * 2) as f32));
    let hills = cells.fold(Shapes::default(), |shapes, (x, z)| {
        shapes.quad([
            ground(x, z),
            ground(x, z + 2.0),
            ground(x + 2.0, z + 2.0),
            ground(x + 2.0, z),
        ])
    });
    let nav = hills.bake(&Settings::default().with_as_is(true));
    let filter = StandardFilter::new();
    let mut dice = fastrand::Rng::with_seed(3);
    let mut excesses = [0.0; 2];
    for _ in 0..12 {
        let ends = [(); 2].map(|()| nav.mesh().random_point(&filter, || dice.f32()).unwrap());
        let least = cheapest(nav.mesh(), &filter, [ends[0], ends[1]], 4.0).unwrap();
        let excess = |shortest: bool| {
            let mut path = Path::new();
            let options = PathOptions::new().with_follow_ground(true);
            let find = if shortest { Search::shortest_path } else { Search::best_path };
            find(&mut Search::new(), nav.mesh(), ends[0], ends[1], &filter, options, &mut path)
                .unwrap();
            path.length() / least - 1.0
        };
        assert!(excess(false) < 0.03, "{ends:?}: {}", excess(false));
        excesses = [excesses[0] + excess(false), excesses[1] + excess(true)];
    }
    assert!(excesses[0] < 0.7 * excesses[1], "{excesses:?}");
}

#[test]
fn options_that_cannot_both_hold_are_refused() {
    let nav = Shapes::room(20.0).bake(&Settings::default());
    let costs = StandardFilter::new().with_area_cost(1, 5.0).unwrap();
    let shortest = nav.query().with_shortest(true);
    for (query, is_refused) in [
        (shortest, false),
        (shortest.with_best(false), false),
        (shortest.with_best(true), true),
        (shortest.with_filter(&costs), true),
    ] {
        let kind = query.path([2.0, 0.0, 2.0], [9.0, 0.0, 9.0]).err().map(|it| it.kind());
        assert_eq!(kind, is_refused.then_some(ErrorKind::InvalidArgument));
    }
}

#[test]
fn reachable_agrees_with_path_under_any_filter() {
    let mut answers = [0; 2];
    for seed in 0..12 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let mut editor = costed_field(dice).0.edit();
        let mesh = editor.mesh_mut();
        for id in Vec::from_iter(mesh.polygons().chain(mesh.link_polygons()).map(|it| it.id())) {
            mesh.set_flags(id, [0, 1, 1, 1, 2, 3][dice.usize(..6)]).unwrap();
        }
        for filter in [StandardFilter::new(), StandardFilter::new().with_exclude(2)] {
            let query = editor.nav().query().with_filter(&filter);
            // Enough questions that the searches give way to zones.
            for _ in 0..150 {
                let [from, to] = [(); 2].map(|()| query.random_point(|| dice.f32()).unwrap());
                let is_complete = query.path(from, to).unwrap().is_complete();
                assert_eq!(query.reachable(from, to).unwrap(), is_complete, "seed {seed}");
                answers[usize::from(is_complete)] += 1;
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 500), "{answers:?}");
}
