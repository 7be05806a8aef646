//! A heightmap whose triangles are made only where and when they are asked for.

use std::ops::Range;

use glam::{DAffine3, DMat2, DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Mesh;
use crate::level::Level;
use crate::places::Bounds;
use crate::{Marked, Result, mark};

/// In place of an area.
const HOLE: u8 = u8::MAX;

/// Of columns, and of rows.
type Squares = [Range<u32>; 2];

/// A heightmap in the navmesh's axes, or a rectangle of one. A rectangle has the very same triangles.
#[derive(Clone)]
pub struct Terrain {
    /// The x and z of the whole heightmap's first point, of a step to the next column, and of one to the next row.
    pub placement: [[f32; 2]; 3],
    /// The column and the row that its own first point has there.
    pub first: [u32; 2],
    /// How many points a row has.
    pub columns: u32,
    /// Row by row.
    pub heights: Vec<f32>,
    /// Two for each square: the areas of its triangles, or 255 for a hole.
    pub areas: Vec<u8>,
}

impl Terrain {
    pub(super) fn new(
        heights: &[f32],
        columns: usize,
        [across, down]: [f32; 2],
        holes: &[bool],
        area: u8,
    ) -> Self {
        let squares = 0..(columns - 1) * (heights.len() / columns - 1);
        let areas =
            squares.flat_map(|it| [if holes.get(it) == Some(&true) { HOLE } else { area }; 2]);
        let placement = [[0.0; 2], [across, 0.0], [0.0, down]];
        let columns = columns as u32;
        Self { placement, first: [0; 2], columns, heights: heights.into(), areas: areas.collect() }
    }

    /// The transform keeps the up axis upright.
    pub(super) fn placed(mut self, transform: &DAffine3) -> Self {
        let lift = |[x, z]: [f32; 2]| DVec3::new(x.into(), 0.0, z.into());
        let [across, down] = [1, 2].map(|it| transform.matrix3 * lift(self.placement[it]));
        let (origin, scale) = (transform.translation, transform.matrix3.y_axis.y);
        for (heights, row) in self.heights.chunks_mut(self.columns as usize).zip(0..) {
            for (height, column) in heights.iter_mut().zip(0..) {
                let base = origin.y + across.y * f64::from(column) + down.y * f64::from(row);
                *height = (base + scale * f64::from(*height)) as f32;
            }
        }
        self.placement = [origin, across, down].map(|it| it.xz().as_vec2().into());
        self
    }

    /// Takes their area from the triangles that are steeper than `slope` degrees.
    ///
    /// # Errors
    /// A point is not finite.
    pub fn mark_slopes(&mut self, slope: f32) -> Result<()> {
        let [columns, rows] = self.all_squares();
        for row in rows {
            let own = self.triangles_in([columns.clone(), row..row + 1]);
            let marked = mark(own.map(|it| (it.corners, it.area)), slope)?;
            let areas = &mut self.areas[2 * columns.len() * row as usize..];
            for (area, marked) in areas.iter_mut().filter(|it| **it != HOLE).zip(marked) {
                *area = marked.area;
            }
        }
        Ok(())
    }

    /// Whether its numbers fit each other, as those from a file may not.
    pub fn is_sound(&self) -> bool {
        let (count, columns) = (self.heights.len(), self.columns as usize);
        columns >= 2
            && count.is_multiple_of(columns)
            && count / columns >= 2
            && self.areas.len() == 2 * (columns - 1) * (count / columns - 1)
            && self.areas.iter().all(|&area| area <= crate::recast::WALKABLE || area == HOLE)
            && self.heights.iter().all(|height| height.is_finite())
            && self.corners().as_flattened().iter().all(|number| number.is_finite())
    }

    /// Of the box around it.
    pub fn corners(&self) -> Bounds {
        let heights = self.heights.iter().copied();
        let range = [heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max)];
        self.box_around(&self.all_squares(), range).map(Into::into)
    }

    /// All its triangles.
    pub fn triangles(&self) -> impl Iterator<Item = Marked> {
        self.triangles_in(self.all_squares())
    }

    /// Those that reach into a rectangle of x and z, and a few more.
    #[inline]
    pub fn triangles_over(&self, rectangle: [DVec2; 2]) -> impl Iterator<Item = Marked> {
        self.triangles_in(self.squares_over(rectangle))
    }

    /// Those whose boxes do.
    pub fn triangles_near(&self, rectangle: [DVec2; 2]) -> impl Iterator<Item = Marked> {
        self.triangles_in(self.squares_near(rectangle))
    }

    /// The part of it that has [those](Self::triangles_near), if there are any.
    pub fn part(&self, rectangle: [DVec2; 2]) -> Option<Self> {
        let [columns, rows] =
            self.squares_near(rectangle).map(|it| it.start as usize..it.end as usize);
        let width = self.columns as usize;
        let areas = self.areas.chunks(2 * (width - 1)).skip(rows.start).take(rows.len());
        let areas =
            Vec::from_iter(areas.flat_map(|row| &row[2 * columns.start..2 * columns.end]).copied());
        areas.iter().any(|&area| area != HOLE).then(|| {
            let heights = self.heights.chunks(width).skip(rows.start).take(rows.len() + 1);
            Self {
                placement: self.placement,
                first: [self.first[0] + columns.start as u32, self.first[1] + rows.start as u32],
                columns: columns.len() as u32 + 1,
                heights: heights
                    .flat_map(|row| &row[columns.start..=columns.end])
                    .copied()
                    .collect(),
                areas,
            }
        })
    }

    /// Visits the triangles in the boxes that are `wanted`. All boxes reach between two `heights`, which hold it.
    pub fn for_each(
        &self,
        heights: [f32; 2],
        wanted: &dyn Fn([Vec3; 2]) -> bool,
        visit: &mut dyn FnMut(Marked),
    ) {
        self.for_each_in(self.all_squares(), heights, wanted, visit);
    }

    fn for_each_in(
        &self,
        squares: Squares,
        heights: [f32; 2],
        wanted: &dyn Fn([Vec3; 2]) -> bool,
        visit: &mut dyn FnMut(Marked),
    ) {
        if !wanted(self.box_around(&squares, heights)) {
            return;
        }
        let axis = usize::from(squares[1].len() > squares[0].len());
        let Range { start, end } = squares[axis];
        if end - start <= 2 {
            return self.triangles_in(squares).for_each(visit);
        }
        for half in [start..start.midpoint(end), start.midpoint(end)..end] {
            let mut part = squares.clone();
            part[axis] = half;
            self.for_each_in(part, heights, wanted, visit);
        }
    }

    pub(super) fn triangle_count(&self) -> u64 {
        self.areas.len() as u64
    }

    pub(super) fn mesh(&self) -> Mesh<'static> {
        let [columns, rows] = self.all_squares();
        let points =
            (0..=rows.end).flat_map(|row| (0..=columns.end).map(move |it| UVec2::new(it, row)));
        let number = |at: UVec2| at.y * self.columns + at.x;
        let triangles = self.halves(self.all_squares()).map(|(corners, _)| corners.map(number));
        (points.map(|at| self.point(at)).collect(), triangles.collect())
    }

    /// All that is walkable has one area, and a bake marks the slopes again.
    pub(super) fn add_to(&self, level: &mut Level) -> Result<()> {
        let (vertices, triangles) = self.mesh();
        let area = self.areas.iter().copied().filter(|&area| area != HOLE).max();
        Ok(level.add_triangles(&vertices, &triangles, area)?)
    }

    fn all_squares(&self) -> Squares {
        [0..self.columns - 1, 0..self.heights.len() as u32 / self.columns - 1]
    }

    #[inline]
    fn steps(&self) -> DMat2 {
        let [_, across, down] = self.placement.map(|it| Vec2::from(it).as_dvec2());
        DMat2::from_cols(across, down)
    }

    /// The x and z of one of its own points, before they are rounded.
    #[inline]
    fn place(&self, at: UVec2) -> DVec2 {
        let at = at.as_dvec2() + UVec2::from(self.first).as_dvec2();
        Vec2::from(self.placement[0]).as_dvec2() + self.steps() * at
    }

    #[inline]
    fn point(&self, at: UVec2) -> [f32; 3] {
        let Vec2 { x, y: z } = self.place(at).as_vec2();
        [x, self.heights[(at.y * self.columns + at.x) as usize], z]
    }

    fn box_around(&self, [columns, rows]: &Squares, [bottom, top]: [f32; 2]) -> [Vec3; 2] {
        let corner = |column, row| self.place(UVec2::new(column, row)).as_vec2();
        let [a, b] = [rows.start, rows.end].map(|row| corner(columns.start, row));
        let [c, d] = [rows.start, rows.end].map(|row| corner(columns.end, row));
        let [low, high] = [a.min(b).min(c).min(d), a.max(b).max(c).max(d)];
        [Vec3::new(low.x, bottom, low.y), Vec3::new(high.x, top, high.y)]
    }

    #[inline]
    fn squares_over(&self, [low, high]: [DVec2; 2]) -> Squares {
        let inverse = self.steps().inverse();
        let rounding = low.abs().max(high.abs()) * f64::from(f32::EPSILON);
        let middle = inverse * (low.midpoint(high) - self.place(UVec2::ZERO));
        let half = inverse.abs() * ((high - low) / 2.0 + rounding) + 1e-6;
        let all = self.all_squares();
        [0, 1].map(|axis| {
            let end = ((middle[axis] + half[axis] + 1.0) as u32).min(all[axis].end);
            ((middle[axis] - half[axis]) as u32).min(end)..end
        })
    }

    fn squares_near(&self, [low, high]: [DVec2; 2]) -> Squares {
        // A turned square does not fill its box.
        let DMat2 { x_axis, y_axis } = self.steps().abs();
        let is_turned = x_axis.min(y_axis) != DVec2::ZERO;
        let more = if is_turned { x_axis + y_axis } else { DVec2::ZERO };
        self.squares_over([low - more, high + more])
    }

    /// The corners of each triangle, wound to face up, and its area.
    #[inline]
    fn halves(&self, [columns, rows]: Squares) -> impl Iterator<Item = ([UVec2; 3], u8)> {
        let is_mirrored = self.steps().determinant() < 0.0;
        let halves = rows
            .flat_map(move |row| (2 * columns.start..2 * columns.end).map(move |half| (half, row)));
        halves.filter_map(move |(half, row)| {
            let area = self.areas[(2 * (self.columns - 1) * row + half) as usize];
            let first = UVec2::new(half / 2, row);
            let [b, c] =
                if half % 2 == 0 { [UVec2::Y, UVec2::ONE] } else { [UVec2::ONE, UVec2::X] };
            let [b, c] = if is_mirrored { [c, b] } else { [b, c] };
            (area != HOLE).then_some(([first, first + b, first + c], area))
        })
    }

    #[inline]
    fn triangles_in(&self, squares: Squares) -> impl Iterator<Item = Marked> {
        self.halves(squares).map(|([a, b, c], area)| Marked {
            corners: [self.point(a), self.point(b), self.point(c)],
            area,
            is_solid: false,
        })
    }
}
