//! A building with a doorway, and stairs from the street to its roof.

use crate::Soup;
use crate::soup::Pose;

const STORY: f32 = 3.6;
const WALL: f32 = 0.4;
const SLAB: f32 = 0.2;
const DOORWAY: f32 = 3.2;
const STAIR_WIDTH: f32 = 3.4;
const STEPS: u32 = 12;
const TREAD: f32 = 0.5;

pub(crate) struct Building {
    pub(crate) pose: Pose,
    /// Half the width and half the depth.
    pub(crate) extents: [f32; 2],
    pub(crate) stories: u32,
}

impl Building {
    pub(crate) fn add_to(&self, soup: &mut Soup) {
        let [x, z] = self.extents;
        // The foundation is deep enough to meet sloping ground all round.
        soup.add_box(self.pose, [-x, -3.0, -z], [x, 0.1, z], 0.0);
        for story in 0..self.stories {
            let mut pose = self.pose;
            pose.origin[1] += story as f32 * STORY;
            self.add_walls(soup, pose);
            // Turning every other story round keeps each stair clear of the well below.
            pose.yaw += (story % 2) as f32 * std::f32::consts::PI;
            self.add_stair_and_ceiling(soup, pose);
        }
    }

    fn add_walls(&self, soup: &mut Soup, pose: Pose) {
        let [x, z] = self.extents;
        let jamb = DOORWAY / 2.0;
        let half = WALL / 2.0;
        let walls = [
            ([-x, -z], [-x, z]),
            ([x, -z], [x, z]),
            ([-x, -z], [x, -z]),
            ([-x, z], [-jamb, z]),
            ([jamb, z], [x, z]),
        ];
        for (from, to) in walls {
            let low = [from[0] - half, 0.0, from[1] - half];
            soup.add_box(pose, low, [to[0] + half, STORY, to[1] + half], 0.0);
        }
    }

    fn add_stair_and_ceiling(&self, soup: &mut Soup, pose: Pose) {
        let [x, z] = self.extents;
        let well = x - STAIR_WIDTH;
        let rise = STORY / STEPS as f32;
        let run = STEPS as f32 * TREAD;
        for step in 0..STEPS {
            let y = step as f32 * rise;
            let near = step as f32 * TREAD - run / 2.0;
            soup.add_box(pose, [well, y, near], [x, y + rise, near + TREAD], 0.0);
        }
        soup.add_box(pose, [-x, STORY - SLAB, -z], [well, STORY, z], 0.0);
        soup.add_box(pose, [well, STORY - SLAB, run / 2.0], [x, STORY, z], 0.0);
    }
}
