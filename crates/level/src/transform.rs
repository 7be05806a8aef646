//! Moving a whole level.

use crate::error::{Error, Result};
use crate::marks::check_points;
use crate::{Level, Link, Volume, geometry};

impl Level {
    /// Multiplies every coordinate by a factor, and with them the links' radii and the recorded lengths.
    ///
    /// # Errors
    /// If the factor is not above 0, or takes a number out of the range of `f32`.
    pub fn scale(&mut self, factor: f32) -> Result<()> {
        if !(factor.is_finite() && factor > 0.0) {
            let remedy = "use a factor above 0, such as 0.01 for centimeters to meters";
            return Err(Error::invalid(format!("a level cannot be scaled by {factor}"), remedy));
        }
        let overflow = || {
            Error::invalid(format!("scaling by {factor:e} overflows f32"), "use a smaller factor")
        };
        if !self.lengths_mut().all(|length| (*length * factor).is_finite()) {
            return Err(overflow());
        }
        self.map_points(|point| point.map(|value| value * factor)).map_err(|_| overflow())?;
        self.lengths_mut().for_each(|length| *length *= factor);
        Ok(())
    }

    fn lengths_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let radii = self.links.iter_mut().map(|link| &mut link.radius);
        let settings = self.recorded.iter_mut().chain(&mut self.exported);
        radii.chain(&mut self.meter).chain(settings.flat_map(|settings| settings.lengths_mut()))
    }

    /// Turns every triangle over, for a level whose floors run clockwise.
    pub fn flip_winding(&mut self) {
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
    }

    /// Turns over the triangles that face down, so that a floor is one however it is wound.
    pub fn turn_faces_up(&mut self) {
        for triangle in &mut self.triangles {
            if geometry::normal(geometry::corners(&self.vertices, *triangle))[1] < 0.0 {
                triangle.swap(1, 2);
            }
        }
    }

    /// Moves every point: the vertices, the volumes, the ends of the links and the recorded bounds.
    ///
    /// A volume's bottom and top are taken to lie along the axis that the map turns into Y. Lengths stay as they are,
    /// and so does the order of corners: follow a mirror with [`flip_winding`](Self::flip_winding).
    ///
    /// ```
    /// # let mut level = walkable_level::Level::from_triangles([[0.0, 0.0, 5.0], [1.0, 0.0, 5.0], [0.0, 1.0, 5.0]], [[0, 1, 2]])?;
    /// level.map_points(|[x, y, z]| [x, z, -y])?; // Z up to Y up
    /// # assert_eq!(level.bounds(), [[0.0, 5.0, -1.0], [1.0, 5.0, 0.0]]);
    /// # Ok::<(), walkable_level::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a point is mapped to one that is not finite.
    pub fn map_points(&mut self, map: impl Fn([f32; 3]) -> [f32; 3]) -> Result<()> {
        let vertices: Vec<_> = self.vertices.iter().map(|&vertex| map(vertex)).collect();
        let volumes: Vec<_> = self.volumes.iter().map(|volume| map_volume(volume, &map)).collect();
        let mut links = self.links.clone();
        links.iter_mut().for_each(|link| link.ends = link.ends.map(&map));
        let settings = self.recorded.iter().chain(&self.exported);
        let boxes: Vec<_> = settings.map(|it| box_corners(it.bounds).map(&map)).collect();

        check_points("moved level", &vertices)?;
        check_points("moved level", boxes.as_flattened())?;
        volumes.iter().try_for_each(Volume::check)?;
        links.iter().try_for_each(Link::check)?;

        self.bounds = geometry::bounds(vertices.iter().copied());
        (self.vertices, self.volumes, self.links) = (vertices, volumes, links);
        for (settings, corners) in self.recorded.iter_mut().chain(&mut self.exported).zip(boxes) {
            settings.bounds = geometry::bounds(corners);
        }
        Ok(())
    }
}

fn box_corners(bounds: [[f32; 3]; 2]) -> [[f32; 3]; 8] {
    std::array::from_fn(|corner| std::array::from_fn(|axis| bounds[corner >> axis & 1][axis]))
}

fn map_volume(volume: &Volume, map: impl Fn([f32; 3]) -> [f32; 3]) -> Volume {
    let height_at = |axis: usize, value: f32| {
        let mut point = volume.points[0];
        point[axis] = value;
        map(point)[1]
    };
    let up = geometry::main_axis(
        [0, 1, 2].map(|axis| f64::from(height_at(axis, 1.0) - height_at(axis, 0.0))),
    );
    let (first, second) = (height_at(up, volume.bottom), height_at(up, volume.top));
    let (bottom, top) = if first <= second { (first, second) } else { (second, first) };
    Volume::new(volume.points().map(&map), bottom, top, volume.area())
}
