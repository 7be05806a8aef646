//! Writes the bytes of a bake, paths, slides and a crowd. Each language has the same program, and
//! `.ci/bindings` compares what they write.

use std::io::Write;

use walkable::{Level, Settings};
use walkable_requests::shared::{Among, random_point};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level =
        Level::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/yard.obj"))?;
    let nav = walkable::bake(&level, &Settings::unreal().with_jump_down(300.0))?;
    let mut bytes = nav.to_bytes();
    let mut add = |point: [f32; 3]| bytes.extend(point.map(f32::to_le_bytes).as_flattened());
    let mut crowd = nav.crowd();
    let mut agents = Vec::new();
    for seed in 0..40 {
        let from = random_point(nav.query(), seed, Among::All)?;
        let to = random_point(nav.query(), seed + 100, Among::All)?;
        nav.query()
            .with_best(seed % 2 == 1)
            .path(from, to)?
            .points()
            .iter()
            .copied()
            .for_each(&mut add);
        let mut mover = nav.mover(from)?;
        for _ in 0..10 {
            nav.slide(&mut mover, [90.0, -40.0, 0.0])?;
            add(mover.position());
        }
        agents.push(crowd.add(&nav, nav.nearest(from)?, &nav.agent_settings(350.0))?);
        crowd.set_target(&nav, agents[seed as usize], to)?;
    }
    for _ in 0..100 {
        crowd.tick(&nav, 0.0625)?;
        agents.iter().try_for_each(|&id| crowd.agent(id).map(|agent| add(agent.position())))?;
    }
    Ok(std::io::stdout().write_all(&bytes)?)
}
