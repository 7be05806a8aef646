//! Two squads swap ends of a hall. On the way a crate drops in front of them, and they plan again.
//!
//! ```text
//! cargo run --release --example crowd
//! ```

use walkable::{AgentState, Crowd, Level, Obstacle, Settings};

const TICK: f32 = 0.05;

fn main() -> walkable::Result<()> {
    let floor = [[-30.0, 0.0, -8.0], [-30.0, 0.0, 8.0], [30.0, 0.0, 8.0], [30.0, 0.0, -8.0]];
    let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?;
    let nav = walkable::bake(&level, &Settings::default())?;
    let mut editor = nav.edit();
    // On a server the editor has a thread of its own, and the tick only ever sees this.
    let reader = editor.reader();

    let mut crowd = nav.crowd();
    let soldier = nav.agent_settings(3.5);
    for x in [-26.0, -23.0, -20.0, 20.0, 23.0, 26.0] {
        for z in [-4.5, -1.5, 1.5, 4.5] {
            let id = crowd.add(&nav, [x, 0.0, z], &soldier)?;
            crowd.set_target(&nav, id, [-x, 0.0, z])?;
        }
    }

    for tick in 1..=1200 {
        if tick == 40 {
            editor.add_obstacle(1, Obstacle::cuboid([0.0, 1.0, 2.0], [1.0, 1.0, 6.0], 0.0))?;
            println!("a crate drops; {} tiles are baked again", editor.commit()?);
        }
        crowd.tick(&reader.snapshot(), TICK)?;

        let arrived = crowd.agents().filter(|agent| agent.state() == AgentState::Arrived).count();
        let is_over = arrived == crowd.agents().len();
        if tick % 100 == 0 || is_over {
            println!("after {:.1} s, {arrived} have arrived", tick as f32 * TICK);
            draw(&crowd);
        }
        if is_over {
            break;
        }
    }
    Ok(())
}

/// Prints the hall from above, with an arrow for each agent that is walking.
fn draw(crowd: &Crowd) {
    let mut rows = [['.'; 60]; 8];
    for agent in crowd.agents() {
        let [x, _, z] = agent.position();
        let [speed, _, _] = agent.velocity();
        rows[(z / 2.0 + 4.0) as usize][(x + 30.0) as usize] = match speed {
            ..0.0 => '<',
            0.0 => 'o',
            _ => '>',
        };
    }
    for row in rows {
        println!("{}", String::from_iter(row));
    }
}
