//! Triangles, and the solids that levels are made of.

use std::f32::consts::TAU;
use std::io::{self, Write};

/// The triangles of a generated level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soup {
    /// Points in meters, rounded to millimeters as an exporter would write them.
    pub vertices: Vec<[f32; 3]>,
    /// Corners, counter-clockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// A local origin, turned about Y.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) origin: [f32; 3],
    pub(crate) yaw: f32,
}

impl Pose {
    fn place(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let (sin, cos) = libm::sincosf(self.yaw);
        let origin = self.origin;
        [origin[0] + x * cos + z * sin, origin[1] + y, origin[2] + z * cos - x * sin]
    }
}

impl Soup {
    /// Writes the level as OBJ text, which reads back to the same bits.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_obj(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        for [x, y, z] in &self.vertices {
            writeln!(out, "v {x} {y} {z}")?;
        }
        for [a, b, c] in &self.triangles {
            writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1)?;
        }
        out.flush()
    }

    pub(crate) fn add_vertex(&mut self, point: [f32; 3]) -> u32 {
        self.vertices.push(point.map(|value| (value * 1000.0).round() / 1000.0));
        self.vertices.len() as u32 - 1
    }

    pub(crate) fn add_face(&mut self, corners: &[u32]) {
        self.triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    /// A box between two corners. `lean` lifts its +x end by that much.
    pub(crate) fn add_box(&mut self, pose: Pose, low: [f32; 3], high: [f32; 3], lean: f32) {
        let outline = [
            [low[0], 0.0, low[2]],
            [low[0], 0.0, high[2]],
            [high[0], lean, high[2]],
            [high[0], lean, low[2]],
        ];
        let posts = outline.map(|[x, lift, z]| [low[1], high[1]].map(|y| [x, y + lift, z]));
        self.add_solid(pose, &posts);
    }

    /// An eight-sided trunk that narrows to half its radius.
    pub(crate) fn add_trunk(&mut self, pose: Pose, radius: f32, height: f32) {
        let posts: [_; 8] = std::array::from_fn(|side| {
            let (sin, cos) = libm::sincosf(TAU * side as f32 / 8.0);
            [(radius, 0.0), (radius / 2.0, height)].map(|(reach, y)| [reach * sin, y, reach * cos])
        });
        self.add_solid(pose, &posts);
    }

    /// A closed solid from the foot and head of each upright edge, counter-clockwise from above.
    fn add_solid(&mut self, pose: Pose, posts: &[[[f32; 3]; 2]]) {
        let [mut feet, heads]: [Vec<u32>; 2] = [0, 1]
            .map(|end| posts.iter().map(|post| self.add_vertex(pose.place(post[end]))).collect());
        for (this, next) in (0..posts.len()).zip((1..posts.len()).chain([0])) {
            self.add_face(&[feet[this], feet[next], heads[next], heads[this]]);
        }
        self.add_face(&heads);
        feet.reverse();
        self.add_face(&feet);
    }
}
