//! Triangles in a tree of boxes, for segments to be cast against.
//!
//! A sight line or a wall's shadow can reach far, and a level's triangles differ greatly in size, which
//! suits no grid. So they are sorted into halves again and again, and the boxes are made on first use.

use std::hash::Hash;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::FloorFacet;
use super::facet::{EVERYWHERE, Facet, Window};
use super::floor_grid::{FloorGrid, Listed};
use crate::detour::collections::Sort;
use crate::recast::WALKABLE;
use crate::wire::{Wire, damaged, put_each, take, take_each};
use crate::{Result, parallel};

const LEAF: usize = 8;
/// Below this, sorting the two halves on two threads costs more than it saves.
const WORTH_A_THREAD: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Triangle {
    corners: [u32; 3],
    /// 0 for everywhere, and else one more than its place among the windows.
    window: u32,
    area: u8,
    is_solid: bool,
}

/// Where a segment meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) fraction: f64,
    /// Not of unit length, and on the side that the winding gives.
    pub(crate) normal: DVec3,
}

/// Each node halves its triangles, so the order of the triangles is the whole tree, and a file
/// need not hold more.
pub(super) struct Tree {
    vertices: Vec<[f32; 3]>,
    windows: Vec<Window>,
    triangles: Vec<Triangle>,
    /// Node n has the children 2n and 2n + 1, and the root is 1. Most tiles never need them.
    boxes: OnceLock<Vec<[Vec3; 2]>>,
    floors: Option<FloorGrid>,
}

/// Numbers values in the order in which they first come, and lists each once.
#[derive(Default)]
struct Numbering<K, V> {
    numbers: FxHashMap<K, u32>,
    values: Vec<V>,
}

impl<K: Eq + Hash, V> Numbering<K, V> {
    #[inline]
    fn number(&mut self, key: K, value: V) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

impl Tree {
    pub(super) fn new(facets: impl Iterator<Item = Facet>) -> Self {
        let mut vertices = Numbering::default();
        vertices.numbers.reserve(facets.size_hint().1.unwrap_or(0) * 2 / 3);
        let mut windows = Numbering::default();
        let mut unsorted = Vec::new();
        let place = |(facet, number): (Facet, u64)| {
            let [low, high] = facet.bounds().map(Vec3::from);
            let mut corners = [0; 3];
            for (corner, at @ [x, y, z]) in corners.iter_mut().zip(facet.corners) {
                *corner = vertices.number((x.to_bits(), y.to_bits(), z.to_bits()), at);
            }
            let window = match facet.window {
                EVERYWHERE => 0,
                window => 1 + windows.number(window.map(|at| at.map(f32::to_bits)), window),
            };
            unsorted.push(Triangle { corners, window, area: facet.area, is_solid: facet.is_solid });
            Unsorted { middle: low + high, rank: number }
        };
        let mut placed: Vec<_> = facets.zip(0..).map(place).collect();
        sort(&mut placed);
        let triangles = placed.iter().map(|placed| unsorted[placed.rank as u32 as usize]).collect();
        Self::from_sorted(vertices.values, windows.values, triangles)
    }

    fn from_sorted(
        mut vertices: Vec<[f32; 3]>,
        windows: Vec<Window>,
        mut triangles: Vec<Triangle>,
    ) -> Self {
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        let mut tree = Self { vertices, windows, triangles, boxes: OnceLock::new(), floors: None };
        tree.floors = tree.floor_grid();
        tree
    }

    /// `None` unless an entry of the grid has room for all that a triangle has.
    fn floor_grid(&self) -> Option<FloorGrid> {
        if self.vertices.len() > u16::MAX.into() || !self.windows.is_empty() {
            return None;
        }
        let mut floors = Vec::with_capacity(self.triangles.len());
        for triangle @ &Triangle { corners: [a, b, c], area, .. } in &self.triangles {
            let facet = self.facet(triangle);
            if facet.as_floor().is_some() {
                let corners = [a as u16, b as u16, c as u16];
                floors.push((Listed { corners, area }, facet.whole_bounds()));
            }
        }
        FloorGrid::new(&floors)
    }

    #[inline]
    fn boxes(&self) -> &[[Vec3; 2]] {
        self.boxes.get_or_init(|| {
            let leaves = self.triangles.len().div_ceil(LEAF).next_power_of_two();
            let mut boxes = vec![[Vec3::ZERO; 2]; 2 * leaves];
            self.measure(1, 0..self.triangles.len(), &mut boxes);
            boxes
        })
    }

    fn measure(&self, node: usize, triangles: Range<usize>, boxes: &mut [[Vec3; 2]]) {
        let union = |a: [Vec3; 2], b: [Vec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        boxes[node] = if let Some([first, second]) = halves(&triangles) {
            self.measure(2 * node, first, boxes);
            self.measure(2 * node + 1, second, boxes);
            union(boxes[2 * node], boxes[2 * node + 1])
        } else {
            let each = self.triangles[triangles].iter().map(|triangle| self.loose_bounds(triangle));
            each.fold([Vec3::MAX, Vec3::MIN], union)
        };
    }

    /// A point is rounded before it is held to a window, so the window's box is a step wider.
    #[inline]
    fn loose_bounds(&self, triangle: &Triangle) -> [Vec3; 2] {
        let facet = self.facet(triangle);
        if triangle.window == 0 {
            return facet.whole_bounds();
        }
        let [low, high] = facet.window;
        let window = [low.map(f32::next_down), high.map(f32::next_up)];
        Facet { window, ..facet }.bounds().map(Vec3::from)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub(super) fn facets(&self) -> impl Iterator<Item = Facet> {
        self.triangles.iter().map(|triangle| self.facet(triangle))
    }

    #[inline]
    fn facet(&self, triangle: &Triangle) -> Facet {
        let Triangle { corners: [a, b, c], area, is_solid, .. } = *triangle;
        let vertex = |number: u32| self.vertices[number as usize];
        let corners = [vertex(a), vertex(b), vertex(c)];
        Facet { corners, area, is_solid, window: self.window(triangle) }
    }

    #[inline]
    fn window(&self, triangle: &Triangle) -> Window {
        triangle.window.checked_sub(1).map_or(EVERYWHERE, |window| self.windows[window as usize])
    }

    /// Visits the facets that face up and reach into a box, some more than once, and perhaps a few more.
    pub(super) fn for_each_floor(
        &self,
        [low, high]: [Vec3; 2],
        visit: &mut dyn FnMut(FloorFacet<'_>),
    ) {
        if let Some(grid) = &self.floors {
            return grid.for_each([low, high], |listed| visit(self.floor(listed)));
        }
        let overlaps = |own: [Vec3; 2]| own[0].cmple(high).all() & own[1].cmpge(low).all();
        self.for_each(&overlaps, &mut |facet| {
            if let Some(floor) = facet.as_floor() {
                visit(floor);
            }
        });
    }

    /// The same for a box of these half sizes that is moved between two points, and so meets the boxes that are `wanted`.
    #[inline]
    pub(super) fn for_each_floor_along(
        &self,
        ends: [Vec3; 2],
        half: Vec3,
        wanted: &impl Fn([Vec3; 2]) -> bool,
        visit: &mut impl FnMut(FloorFacet<'_>),
    ) {
        if let Some(grid) = &self.floors {
            return grid.for_each_along(ends, half, |listed| visit(self.floor(listed)));
        }
        self.for_each(wanted, &mut |facet| {
            if let Some(floor) = facet.as_floor() {
                visit(floor);
            }
        });
    }

    #[inline]
    fn floor(&self, Listed { corners: [a, b, c], area }: Listed) -> FloorFacet<'_> {
        let vertex = |number: u16| &self.vertices[usize::from(number)];
        FloorFacet { corners: [vertex(a), vertex(b), vertex(c)], area, window: None }
    }

    /// Visits the facets in the boxes that are `wanted`, and perhaps a few more.
    #[inline]
    pub(super) fn for_each(
        &self,
        wanted: &impl Fn([Vec3; 2]) -> bool,
        visit: &mut impl FnMut(Facet),
    ) {
        self.for_each_in(1, 0..self.triangles.len(), wanted, visit);
    }

    fn for_each_in(
        &self,
        node: usize,
        triangles: Range<usize>,
        wanted: &impl Fn([Vec3; 2]) -> bool,
        visit: &mut impl FnMut(Facet),
    ) {
        if !wanted(self.boxes()[node]) {
            return;
        }
        if let Some([first, second]) = halves(&triangles) {
            self.for_each_in(2 * node, first, wanted, visit);
            return self.for_each_in(2 * node + 1, second, wanted, visit);
        }
        for triangle in &self.triangles[triangles] {
            let facet = self.facet(triangle);
            if wanted(facet.whole_bounds()) {
                visit(facet);
            }
        }
    }

    /// Replaces `best` with any earlier hit that `accept` allows, given the hit and its point.
    pub(super) fn cast(
        &self,
        from: DVec3,
        along: DVec3,
        accept: &impl Fn(&Hit, [f32; 3]) -> bool,
        best: &mut Option<Hit>,
    ) {
        self.cast_in(1, 0..self.triangles.len(), (from, along), accept, best);
    }

    fn cast_in(
        &self,
        node: usize,
        triangles: Range<usize>,
        ray @ (from, along): (DVec3, DVec3),
        accept: &impl Fn(&Hit, [f32; 3]) -> bool,
        best: &mut Option<Hit>,
    ) {
        if !meets_box(from, along, self.boxes()[node], best.map_or(1.0, |hit| hit.fraction)) {
            return;
        }
        if let Some([first, second]) = halves(&triangles) {
            self.cast_in(2 * node, first, ray, accept, best);
            return self.cast_in(2 * node + 1, second, ray, accept, best);
        }
        for triangle in &self.triangles[triangles] {
            Hit::try_facet(&self.facet(triangle), ray, accept, best);
        }
    }
}

impl Hit {
    /// Replaces `best` with an earlier hit on this facet, if `accept` allows that.
    #[inline]
    pub(super) fn try_facet(
        facet: &Facet,
        (from, along): (DVec3, DVec3),
        accept: &impl Fn(&Self, [f32; 3]) -> bool,
        best: &mut Option<Self>,
    ) {
        let ([low, high], end) = (facet.whole_bounds(), from + along);
        if low.as_dvec3().cmpgt(from.max(end)).any() | high.as_dvec3().cmplt(from.min(end)).any() {
            return;
        }
        let Some(hit) = meet_triangle(from, along, facet.exact_corners()) else { return };
        let point @ [x, _, z] = (from + along * hit.fraction).as_vec3().into();
        let [low, high] = facet.window;
        if best.is_none_or(|best| hit.fraction < best.fraction)
            && (low[0]..=high[0]).contains(&x)
            && (low[1]..=high[1]).contains(&z)
            && accept(&hit, point)
        {
            *best = Some(hit);
        }
    }
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start + range.len() / 2;
    (range.len() > LEAF).then_some([range.start..middle, middle..range.end])
}

/// A triangle's corners and window are numbers of 16 bits where they all fit, and else of 32.
impl Wire for Tree {
    fn put(&self, output: &mut Vec<u8>) {
        self.vertices.put(output);
        self.windows.put(output);
        let width = number_width(self.vertices.len(), self.windows.len());
        put_each(&self.triangles, output, |triangle, output| {
            let window = (!self.windows.is_empty()).then_some(triangle.window);
            for number in triangle.corners.into_iter().chain(window) {
                output.extend(&number.to_le_bytes()[..width]);
            }
            (swap_plain(triangle.area) | u8::from(triangle.is_solid) << 7).put(output);
        });
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let vertices: Vec<[f32; 3]> = take(input)?;
        let windows: Vec<Window> = take(input)?;
        let is_short = number_width(vertices.len(), windows.len()) == 2;
        let below = |input: &mut &[u8], end: usize| {
            let number: u32 = if is_short { take::<u16>(input)?.into() } else { take(input)? };
            Some(number)
                .filter(|&number| (number as usize) < end)
                .ok_or_else(|| damaged("a ground triangle has no valid corner"))
        };
        let triangles = take_each(input, |input| {
            let count = vertices.len();
            let corners = [below(input, count)?, below(input, count)?, below(input, count)?];
            let window = if windows.is_empty() { 0 } else { below(input, windows.len() + 1)? };
            let kind: u8 = take(input)?;
            if kind & 0x7f > WALKABLE {
                return Err(damaged("a ground triangle has no valid area"));
            }
            Ok(Triangle {
                corners,
                window,
                area: swap_plain(kind & 0x7f),
                is_solid: kind >> 7 == 1,
            })
        })?;
        if !vertices.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(damaged("a corner of the ground is not finite"));
        }
        Ok(Self::from_sorted(vertices, windows, triangles))
    }
}

/// A file has 1 for plain ground, as when it only told what is walkable, and that ground's number for area 1.
fn swap_plain(area: u8) -> u8 {
    match area {
        1 => WALKABLE,
        WALKABLE => 1,
        other => other,
    }
}

fn number_width(vertices: usize, windows: usize) -> usize {
    if vertices.max(windows) <= u16::MAX.into() { 2 } else { 4 }
}

#[derive(Clone, Copy)]
struct Unsorted {
    /// Twice the middle of its box.
    middle: Vec3,
    /// The triangle's number, under its place along the axis that is being sorted by.
    rank: u64,
}

/// Numbers break every tie, so that the order does not depend on the standard library's sorting.
fn sort(placed: &mut [Unsorted]) {
    let Some([first, _]) = halves(&(0..placed.len())) else {
        return placed.order_by_key(|placed| placed.rank as u32);
    };
    let (low, high) = placed.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), placed| {
        (low.min(placed.middle), high.max(placed.middle))
    });
    let axis = (high - low).max_position();
    // Whole numbers are quicker to compare, and these are in the order of the coordinates.
    for placed in &mut *placed {
        let offset = (placed.middle[axis] - low[axis]).abs().to_bits();
        placed.rank = u64::from(offset) << 32 | placed.rank & u64::from(u32::MAX);
    }
    placed.select_nth_unstable_by_key(first.end, |placed| placed.rank);
    let (first, second) = placed.split_at_mut(first.end);
    if first.len() > WORTH_A_THREAD {
        parallel::join(|| sort(first), || sort(second));
    } else {
        sort(first);
        sort(second);
    }
}

#[inline]
pub(super) fn meets_box(from: DVec3, along: DVec3, [low, high]: [Vec3; 2], limit: f64) -> bool {
    let low = low.as_dvec3() - from;
    let high = high.as_dvec3() - from;
    let mut enter = 0.0f64;
    let mut leave = limit;
    for axis in 0..3 {
        if along[axis] != 0.0 {
            let (a, b) = (low[axis] / along[axis], high[axis] / along[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low[axis] > 0.0 || high[axis] < 0.0 {
            return false;
        }
    }
    enter <= leave + 1e-12
}

/// Two triangles compute exactly opposite numbers for the edge that they share, so nothing slips between them.
fn meet_triangle(from: DVec3, along: DVec3, corners: [DVec3; 3]) -> Option<Hit> {
    let [a, b, c] = [corners[0] - from, corners[1] - from, corners[2] - from];
    let sides = DVec3::new(along.dot(a.cross(b)), along.dot(b.cross(c)), along.dot(c.cross(a)));
    let normal = (b - a).cross(c - a);
    let fraction = normal.dot(a) / normal.dot(along);
    ((sides.min_element() >= 0.0 || sides.max_element() <= 0.0) && (0.0..=1.0).contains(&fraction))
        .then_some(Hit { fraction, normal })
}
