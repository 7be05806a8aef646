//! Queries allocate nothing once their memory is warm.

use fastrand::Rng;
use walkable_detour::{
    Crossings, Location, NavMesh, Path, PathOptions, PolyRef, RayTrace, Result, Search,
    SearchState, SlicedSearch, StandardFilter, Surroundings,
};

use crate::support::{ALL, anywhere, fixture};

#[derive(Default)]
pub(crate) struct Memory {
    search: Search,
    sliced: SlicedSearch,
    path: Path,
    trace: RayTrace,
    found: Surroundings,
    corridor: Vec<PolyRef>,
}

impl Memory {
    pub(crate) fn ask_everything(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &StandardFilter,
    ) -> Result<()> {
        let Self { search, sliced, path, trace, found, corridor } = self;
        let plain = PathOptions::new();
        for options in [plain, plain.with_crossings(Crossings::All), plain.with_follow_ground(true)]
        {
            search.find_path(mesh, from, to, filter, options, path)?;
            search.shortest_path(mesh, from, to, filter, options, path)?;
        }
        sliced.start(mesh, from, to, plain)?;
        while sliced.advance(mesh, filter, 10)? == SearchState::Searching {}
        sliced.finish(mesh, filter, path)?;
        mesh.reachable(from, to)?;
        mesh.trace_ray(from, to.point(), filter, trace)?;
        search.move_along_surface(mesh, from, to.point(), filter, corridor)?;
        mesh.straight_path(from.point(), to.point(), corridor, plain, path)?;

        let ([x, y, z], radius) = (from.point(), 4.0 * mesh.agent_size().unwrap().height());
        search.nearest_wall(mesh, from, radius, filter)?;
        search.local_neighborhood(mesh, from, radius, filter, found)?;
        search.polygons_around_circle(mesh, from, radius, filter, found)?;
        found.corridor_to(to.polygon(), corridor);
        search.random_point_around(mesh, from, radius, filter, || 0.3)?;
        mesh.random_point(filter, || 0.7)?;
        mesh.polygons_in_box(from.point(), [radius; 3], filter, drop)?;
        // These may find nothing, which must not allocate either.
        _ = mesh.nearest([x + 1.0, y + 1.0, z], [0.9; 3], filter);
        _ = mesh.snap([x, y, z + radius], filter);
        search.polygons_around_shape(
            mesh,
            from,
            &[[x, y, z], [x + radius, y, z], [x, y, z + radius]],
            filter,
            found,
        )
    }
}

#[test]
fn warm_queries_allocate_nothing() {
    for mesh in ["keep-marked-tiled", "hills"].map(fixture) {
        let (mut memory, mut rng) = (Memory::default(), Rng::with_seed(1));
        let places: Vec<_> = (0..60).map(|_| anywhere(&mesh, &mut rng)).collect();
        let mut allocations = || {
            let ask =
                |pair: &[Location]| memory.ask_everything(&mesh, pair[0], pair[1], &ALL).unwrap();
            allocation_counter::measure(|| places.windows(2).for_each(ask)).count_total
        };
        assert!(allocations() > 0);
        assert_eq!(allocations(), 0);
    }
}
