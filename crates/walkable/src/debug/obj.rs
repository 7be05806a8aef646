//! A drawing as a Wavefront OBJ.

use std::collections::HashMap;

use super::Drawing;
use super::palette::Color;

impl Drawing {
    /// The drawing as an OBJ with vertex colors, in the axes and units of the level file: imported
    /// with the same options as the level, it lies on top of it. Dots are left out.
    #[doc(alias = "duDumpPolyMeshToObj", alias = "duDumpPolyMeshDetailToObj")]
    pub fn to_obj(&self) -> String {
        let mut vertices = String::from("# Walkable debug geometry\no walkable\n");
        let mut numbers = HashMap::new();
        let mut number = |point: [f32; 3], color: Color| {
            let next = numbers.len() + 1;
            *numbers.entry((point.map(f32::to_bits), color)).or_insert_with(|| {
                let [x, y, z] = self
                    .settings
                    .frame()
                    .to_level(point)
                    .map(|value| value / self.settings.scale());
                let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
                vertices += &format!("v {x} {y} {z} {red:.3} {green:.3} {blue:.3}\n");
                next
            })
        };
        let mut elements = String::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.corners.map(|corner| number(corner, triangle.color));
            elements += &format!("f {a} {b} {c}\n");
        }
        for line in self.lines.iter().filter(|line| line.ends[0] != line.ends[1]) {
            let [start, end] = line.ends.map(|end| number(end, line.color));
            elements += &format!("l {start} {end}\n");
        }
        vertices + &elements
    }
}
