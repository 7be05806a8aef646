//! Shapes that give the ground inside them an area.

use std::borrow::Cow;
use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::PI;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::lattice::{crosses_ray, edges, squared_distance_to_segment};
use crate::{CompactHeightfield, Error, Grid, Result, UNWALKABLE};

#[derive(Clone, Debug, PartialEq)]
enum Footprint {
    Rectangle,
    Circle { center: Vec2, radius: f32 },
    Outline(Vec<Vec2>),
}

/// An upright shape with an area. Area 0, [`UNWALKABLE`], cuts a hole.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    footprint: Footprint,
    low: Vec3,
    high: Vec3,
    area: u8,
}

impl Volume {
    /// A box along the axes, from its lowest to its highest corner.
    ///
    /// # Errors
    /// A number is not finite, the corners are the wrong way round, or the area is above 63.
    #[doc(alias = "rcMarkBoxArea")]
    pub fn aligned_box(
        low: impl Into<[f32; 3]>,
        high: impl Into<[f32; 3]>,
        area: u8,
    ) -> Result<Self> {
        Self::new(Footprint::Rectangle, low.into().into(), high.into().into(), area)
    }

    /// A cylinder standing on `base`.
    ///
    /// # Errors
    /// A number is not finite, a size is negative, or the area is above 63.
    #[doc(alias = "rcMarkCylinderArea")]
    pub fn cylinder(base: impl Into<[f32; 3]>, radius: f32, height: f32, area: u8) -> Result<Self> {
        let base = Vec3::from(base.into());
        let low = base - Vec3::new(radius, 0.0, radius);
        let high = base + Vec3::new(radius, height, radius);
        Self::new(Footprint::Circle { center: base.xz(), radius }, low, high, area)
    }

    /// The space over a convex or concave outline between two heights. The points' own heights are ignored.
    ///
    /// # Errors
    /// There are fewer than three points, a number is not finite, `top` is under `bottom`, or the
    /// area is above 63.
    #[doc(alias = "rcMarkConvexPolyArea")]
    pub fn prism(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        bottom: f32,
        top: f32,
        area: u8,
    ) -> Result<Self> {
        let outline: Vec<Vec2> =
            points.into_iter().map(|point| Vec3::from(point.into()).xz()).collect();
        if outline.len() < 3 || !outline.iter().all(|point| point.is_finite()) {
            return Err(Error::invalid_argument(format!(
                "a prism needs at least 3 points, all finite; it has {}",
                outline.len()
            )));
        }
        let (low, high) = outline
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        Self::new(
            Footprint::Outline(outline),
            Vec3::new(low.x, bottom, low.y),
            Vec3::new(high.x, top, high.y),
            area,
        )
    }

    fn new(footprint: Footprint, low: Vec3, high: Vec3, area: u8) -> Result<Self> {
        super::check(area)?;
        if !(low.is_finite() && high.is_finite() && low.cmple(high).all()) {
            return Err(Error::invalid_argument(format!(
                "a volume from {low} to {high} is not valid: its sizes must be finite and not negative"
            )));
        }
        Ok(Self { footprint, low, high, area })
    }

    /// The lowest and highest corner of the box around the shape.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        [self.low.into(), self.high.into()]
    }

    /// The area that the shape gives the ground.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The columns of a grid that the shape touches, and some that it nearly does, row by row.
    pub fn columns(&self, grid: &Grid) -> Vec<[u32; 2]> {
        let volume = self.near(grid);
        let size = grid.settings.cell_size();
        let [low, high] = [volume.low, volume.high].map(|corner| grid.cell_of(corner));
        let within = |low: i32, high: i32, count: usize| {
            low.saturating_sub(1).max(0)..=high.saturating_add(1).min(count as i32 - 1)
        };
        let rows = within(low.z, high.z, grid.depth);
        let cells = rows.flat_map(|z| within(low.x, high.x, grid.width).map(move |x| [x, z]));
        let is_touched = |&[x, z]: &[i32; 2]| {
            let middle = grid.low.xz() + (Vec2::new(x as f32, z as f32) + 0.5) * size;
            volume.comes_within(size * FRAC_1_SQRT_2, middle)
        };
        cells.filter(is_touched).map(|cell| cell.map(i32::cast_unsigned)).collect()
    }

    /// The corners, in x and z, of the part of the shape that can bear on a grid. A cylinder's
    /// sides are outside its circle, by at most `roundness`.
    pub fn outline(&self, grid: &Grid, roundness: f32) -> Vec<[f32; 2]> {
        let volume = self.near(grid);
        let [low, high] = [volume.low.xz(), volume.high.xz()];
        let corners = match volume.footprint {
            Footprint::Rectangle => vec![low, low.with_y(high.y), high, high.with_y(low.y)],
            Footprint::Outline(ref outline) => outline.clone(),
            Footprint::Circle { center, radius } => {
                let share = f64::from(radius) / (f64::from(radius) + f64::from(roundness));
                let sides = ((PI / libm::acos(share)) as u32).clamp(7, 1 << 16) + 1;
                let angle = PI / f64::from(sides);
                let corner = |number: u32| {
                    let (sine, cosine) = libm::sincos(angle * f64::from(2 * number + 1));
                    let spoke = DVec2::new(cosine, sine) * f64::from(radius) / libm::cos(angle);
                    (center.as_dvec2() + spoke).as_vec2()
                };
                (0..sides).map(corner).collect()
            }
        };
        clip_to_box(&corners, surroundings(grid)).iter().map(|it| it.as_vec2().into()).collect()
    }

    /// The same shape as far as a grid can tell, with corners near enough to it for `f32`.
    fn near(&self, grid: &Grid) -> Cow<'_, Self> {
        /// In cells. Rounding at this size moves an edge by about a tenth of one.
        const ENORMOUS: f32 = (1 << 20) as f32;
        let cell = grid.settings.cell_size();
        if (self.high - self.low).xz().max_element() < ENORMOUS * cell {
            return Cow::Borrowed(self);
        }
        let [low, high] = surroundings(grid);
        let outline = match self.footprint {
            Footprint::Rectangle => return Cow::Borrowed(self),
            Footprint::Outline(ref outline) => clip_to_box(outline, [low, high]),
            // So large a circle is straight within a tile.
            Footprint::Circle { center, radius } => {
                let square = [low, low.with_y(high.y), high, high.with_y(low.y)];
                clip(&square, |it| it.distance(center.as_dvec2()) - f64::from(radius))
            }
        };
        let outline = outline.into_iter().map(|point| point.as_vec2()).collect();
        Cow::Owned(Self { footprint: Footprint::Outline(outline), ..*self })
    }

    fn holds(&self, point: Vec2) -> bool {
        match &self.footprint {
            Footprint::Rectangle => true,
            Footprint::Circle { center, radius } => {
                center.distance_squared(point) < radius * radius
            }
            Footprint::Outline(outline) => {
                edges(outline).filter(|&(from, to)| crosses_ray(point, from, to)).count() % 2 == 1
            }
        }
    }

    /// Whether it is nearer than `reach` to a place in x and z, seen from above.
    pub fn comes_within(&self, reach: f32, place: impl Into<[f32; 2]>) -> bool {
        let point = Vec2::from(place.into());
        match &self.footprint {
            Footprint::Rectangle => {
                point.clamp(self.low.xz(), self.high.xz()).distance(point) < reach
            }
            Footprint::Circle { center, radius } => center.distance(point) < radius + reach,
            Footprint::Outline(outline) => {
                self.holds(point)
                    || edges(outline).any(|(from, to)| {
                        squared_distance_to_segment(point, from, to) < reach * reach
                    })
            }
        }
    }
}

/// A box around a grid, beyond which nothing bears on it.
fn surroundings(grid: &Grid) -> [DVec2; 2] {
    let margin = 16.0 * grid.settings.cell_size() + 2.0 * grid.settings.agent_radius();
    [grid.low.xz() - margin, grid.high.xz() + margin].map(|it| it.as_dvec2())
}

fn clip_to_box(outline: &[Vec2], [low, high]: [DVec2; 2]) -> Vec<DVec2> {
    (0..2).fold(outline.iter().map(|point| point.as_dvec2()).collect(), |outline: Vec<_>, axis| {
        clip(&clip(&outline, |it| low[axis] - it[axis]), |it| it[axis] - high[axis])
    })
}

/// The part of an outline where `outside` is not above 0.
fn clip(outline: &[DVec2], outside: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut clipped = Vec::new();
    for (from, to) in edges(outline) {
        let [here, there] = [from, to].map(&outside);
        if (here > 0.0) != (there > 0.0) {
            // Measured from the nearer end, and then once more, to lose as few digits as can be.
            let [near, far] = if here.abs() < there.abs() { [from, to] } else { [to, from] };
            let slope = (far - near) / (outside(far) - outside(near));
            clipped.push((0..2).fold(near, |point, _| point - slope * outside(point)));
        }
        if there <= 0.0 {
            clipped.push(to);
        }
    }
    clipped
}

impl CompactHeightfield {
    /// Gives the walkable ground inside `volume` its area. A cell is inside if its middle is.
    ///
    /// After [`Self::erode`], as in RecastDemo, the area's boundary is the volume's own.
    pub fn mark(&mut self, volume: &Volume) {
        let floors = self.grid.cell_of(volume.low).y..=self.grid.cell_of(volume.high).y;
        let volume = &*volume.near(&self.grid);
        let (low, high) = (self.grid.cell_of(volume.low), self.grid.cell_of(volume.high));
        let within = |low: i32, high: i32, count: usize| {
            let end = (high.saturating_add(1) as usize).min(count);
            (high >= 0 && low < count as i32).then(|| low.max(0) as usize..end)
        };
        let (Some(columns), Some(rows)) =
            (within(low.x, high.x, self.grid.width), within(low.z, high.z, self.grid.depth))
        else {
            return;
        };
        let cell_size = self.grid.settings.cell_size();
        for z in rows {
            for span in self.seek(columns.start, z)..self.seek(columns.end, z) {
                let middle = self.grid.low.xz()
                    + (Vec2::new(self.xs[span].into(), z as f32) + 0.5) * cell_size;
                if self.areas[span] != UNWALKABLE
                    && floors.contains(&self.floors[span].into())
                    && volume.holds(middle)
                {
                    self.areas[span] = volume.area;
                }
            }
        }
    }
}
