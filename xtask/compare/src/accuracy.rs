//! How true each bake's edges are to the level's triangles, and what finer cells cost the C++.

#[expect(dead_code, reason = "the tests ask it more")]
#[path = "../../../crates/walkable/tests/walkable/judge.rs"]
mod judge;

use anyhow::Result;
use glam::Vec3;
use judge::Judge;
use walkable::Nav;

use crate::cpp;
use crate::scene::Scene;
use crate::timing::{Clock, Laps};

const SAMPLES: usize = 2000;
/// By how much RecastDemo's cells are divided, in each of their sizes.
const FINER: [f32; 3] = [1.0, 3.0, 6.0];

pub fn print(label: &str, scene: &Scene) -> Result<()> {
    let own = scene.settings();
    let exact = walkable::Settings::default()
        .with_agent_radius(own.agent_radius())
        .with_agent_height(own.agent_height())
        .with_agent_climb(own.agent_climb());
    let start = Clock::Processor.seconds();
    let nav = walkable::bake(&scene.level, &exact)?;
    let seconds = Clock::Processor.seconds() - start;
    println!("{label}, exact: {}; {:.0} ms", faults(scene, &nav), 1e3 * seconds);
    for parts in FINER {
        let settings = (own.clone().with_tile_size(walkable::TileSize::Auto))
            .with_cell_size(own.cell_size() / parts)
            .with_cell_height(own.cell_height() / parts.min(3.0))
            .with_detail_distance(own.detail_distance() * parts);
        let finer = Scene::load(&scene.source, &settings)?;
        let start = Clock::Processor.seconds();
        cpp::Baker::new(&finer).bake(&mut Laps::start())?;
        let seconds = Clock::Processor.seconds() - start;
        let faults = faults(&finer, finer.nav()?);
        println!("{label}, cells / {parts}: {faults}; the C++ {:.0} ms", 1e3 * seconds);
    }
    Ok(())
}

/// The shares of a navmesh's walls, by length, that are wrong in each way.
fn faults(scene: &Scene, nav: &Nav) -> String {
    let size = nav.agent_size();
    let edges = nav.mesh().polygons().flat_map(|it| it.edges().map(move |edge| (it, edge)));
    let walls = Vec::from_iter(edges.filter(|(_, edge)| edge.neighbor.is_none()));
    let along = |edge: &walkable_detour::Edge<'_>| Vec3::from(edge.end) - Vec3::from(edge.start);
    let spacing = walls.iter().map(|it| along(&it.1).length()).sum::<f32>() / SAMPLES as f32;
    let whole = Judge::new(&scene.level, size);
    let mut counts = [0_u16; 3];
    let mut next = spacing / 2.0;
    for (polygon, edge) in &walls {
        let (way, length) = along(edge).normalize_and_length();
        while next < length {
            let at = Vec3::from(edge.start) + way * next;
            let at = at.with_y(polygon.height(at));
            let judge = whole.around(at, 4.0 * size.radius());
            let feet = at.with_y(judge.floor(at, size.climb(), 0.05).unwrap_or(at.y));
            counts[0] += u16::from(judge.clearance(feet) < 0.95 * size.radius());
            counts[1] += u16::from(judge.overhangs(feet, size.radius() / 2.0));
            counts[2] += u16::from(judge.surely_fits(feet, 1.25));
            next += spacing;
        }
        next -= length;
    }
    let [clips, hangs, shy] = counts.map(|count| 100.0 * f32::from(count) / SAMPLES as f32);
    let polygons = nav.mesh().polygon_count();
    format!("clips {clips:.1}%, overhangs {hangs:.1}%, shy {shy:.1}%; {polygons} polygons")
}
