//! Finds the triangles that are the sides of closed solids.
//!
//! A *shell* is a set of triangles that hang together. It is closed if each edge is used as often
//! one way as the other, and solid if it also faces outwards. Files do not say what hangs together,
//! so three meanings are tried in turn, each on the triangles that are left:
//!
//! 1. They share a numbered vertex. This is quick, and keeps apart solids that only touch.
//! 2. They share an edge that no third one has. This frees a box from the floor whose rim it stands on.
//! 3. They share a place. This joins solids that have a whole side in common.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::detour::collections::DisjointSets;

/// A shell with this share of the other floors inside it is the sky or the room around them.
const ENCLOSING: f64 = 0.75;
/// Only the largest shells are looked at for that.
const MOST_ENCLOSING: usize = 4;

/// Each triangle's shell, and how many shells there are.
type Labels = (Box<[u32]>, usize);

#[derive(Clone, Copy)]
struct Shell {
    /// Six times over, and negative if it faces inwards.
    volume: f64,
    bounds: [Vec3; 2],
}

struct Finder<'a> {
    vertices: &'a [[f32; 3]],
    triangles: &'a [[u32; 3]],
    /// For each triangle, its solid, counted from 1.
    solid_of: Vec<u32>,
    solids: Vec<Shell>,
}

/// For each triangle, whether it is a side of a closed solid. One that holds the level does not
/// count, unless it comes from `first_sure` on.
pub(crate) fn solid_triangles(
    vertices: &[[f32; 3]],
    triangles: &[[u32; 3]],
    first_sure: usize,
) -> Vec<bool> {
    solid_numbers(vertices, triangles, first_sure).into_iter().map(|solid| solid > 0).collect()
}

/// Marks all the sides of each solid that has a marked one. A part of a solid would be hollow.
pub fn mark_whole_solids(vertices: &[[f32; 3]], triangles: &[[u32; 3]], is_marked: &mut [bool]) {
    let solids = solid_numbers(vertices, triangles, usize::MAX);
    let marked =
        solids.iter().zip(&*is_marked).filter(|&(&solid, &is_marked)| solid > 0 && is_marked);
    let marked = FxHashSet::from_iter(marked.map(|it| it.0));
    for (solid, is_marked) in solids.iter().zip(is_marked) {
        *is_marked |= marked.contains(solid);
    }
}

/// Each triangle's solid, counted from 1.
fn solid_numbers(vertices: &[[f32; 3]], triangles: &[[u32; 3]], first_sure: usize) -> Vec<u32> {
    let mut finder =
        Finder { vertices, triangles, solid_of: vec![0; triangles.len()], solids: Vec::new() };
    let mut open = Vec::from_iter(0..triangles.len() as u32);
    let mut numbered = triangles.to_vec();
    finder.take_closed(&mut open, &mut numbered, sharing_vertices(vertices.len(), triangles));
    // Terrain has no underside, which spares it the rest.
    if open.iter().any(|&triangle| upward_area(finder.corners(triangle)) < 0.0) {
        let count = weld(vertices, &mut numbered);
        for sharing in [sharing_edges, sharing_vertices] {
            let shells = sharing(count, &numbered);
            finder.take_closed(&mut open, &mut numbered, shells);
        }
    }
    let enclosing = finder.enclosing();
    let counts = |(at, solid)| at >= first_sure || !enclosing.contains(solid);
    finder.solid_of.iter().enumerate().map(|it| if counts(it) { *it.1 } else { 0 }).collect()
}

/// Gives corners that are in one place the same number, and tells how many numbers there are then.
fn weld(vertices: &[[f32; 3]], triangles: &mut [[u32; 3]]) -> usize {
    let mut by_place = FxHashMap::default();
    by_place.reserve(vertices.len().min(triangles.len()));
    let mut by_vertex = vec![u32::MAX; vertices.len()];
    for corner in triangles.as_flattened_mut() {
        let known = &mut by_vertex[*corner as usize];
        if *known == u32::MAX {
            let place = vertices[*corner as usize].map(|it| (it + 0.0).to_bits());
            let count = by_place.len() as u32;
            *known = *by_place.entry(place).or_insert(count);
        }
        *corner = *known;
    }
    by_place.len()
}

fn sharing_vertices(count: usize, triangles: &[[u32; 3]]) -> Labels {
    let mut sets = DisjointSets::new(count);
    for [a, b, c] in triangles.iter().map(|it| it.map(|vertex| vertex as usize)) {
        sets.join(a, b);
        sets.join(a, c);
    }
    let (labels, count) = sets.into_labels();
    (triangles.iter().map(|it| labels[it[0] as usize]).collect(), count)
}

fn sharing_edges(count: usize, triangles: &[[u32; 3]]) -> Labels {
    let edges = || {
        let sides = |(&[a, b, c], number): (&[u32; 3], u32)| {
            [[a, b], [b, c], [c, a]].map(|[from, to]| (from.min(to) as usize, from.max(to), number))
        };
        triangles.iter().zip(0..).flat_map(sides)
    };
    // By their lower vertex. Each count sits one place on, so that filling makes it an end.
    let mut ends = vec![0; count + 1];
    edges().for_each(|(lower, ..)| ends[lower + 1] += 1);
    (1..=count).for_each(|at| ends[at] += ends[at - 1]);
    let mut sorted = vec![(0, 0); 3 * triangles.len()];
    for (lower, higher, number) in edges() {
        sorted[ends[lower]] = (higher, number);
        ends[lower] += 1;
    }
    let mut sets = DisjointSets::new(triangles.len());
    let mut start = 0;
    for end in ends {
        let own = &mut sorted[std::mem::replace(&mut start, end)..end];
        own.sort_unstable();
        for pair in own.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() == 2) {
            sets.join(pair[0].1 as usize, pair[1].1 as usize);
        }
    }
    sets.into_labels()
}

impl Finder<'_> {
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|vertex| self.vertices[vertex as usize].into())
    }

    /// Notes the solids among some shells, and leaves only the triangles of those that are open.
    /// `numbered` are the triangles' corners.
    fn take_closed(
        &mut self,
        triangles: &mut Vec<u32>,
        numbered: &mut Vec<[u32; 3]>,
        (labels, count): Labels,
    ) {
        let mix = |from: u32, to: u32| {
            let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            mixed ^ mixed >> 32
        };
        // The hash of an edge and that of its reverse add up to nothing.
        let hash = |from: u32, to: u32| mix(from, to).wrapping_sub(mix(to, from));
        let mut imbalances = vec![0_u64; count];
        for (&[a, b, c], &label) in numbered.iter().zip(&labels) {
            let edges = [hash(a, b), hash(b, c), hash(c, a)];
            let sum = &mut imbalances[label as usize];
            *sum = edges.into_iter().fold(*sum, u64::wrapping_add);
        }
        let is_open = |label: &u32| imbalances[*label as usize] != 0;
        let closed = || triangles.iter().zip(&labels).filter(|it| !is_open(it.1));

        let mut shells = BTreeMap::new();
        for own in Vec::from_iter(closed()).chunk_by(|a, b| a.1 == b.1) {
            let empty = Shell { volume: 0.0, bounds: [Vec3::MAX, Vec3::MIN] };
            let (shell, _) = shells.entry(own[0].1).or_insert((empty, 0));
            for corners @ [a, b, c] in own.iter().map(|it| self.corners(*it.0)) {
                shell.volume +=
                    upward_area(corners) * (f64::from(a.y) + f64::from(b.y) + f64::from(c.y));
                shell.bounds =
                    [shell.bounds[0].min(a).min(b).min(c), shell.bounds[1].max(a).max(b).max(c)];
            }
        }
        for (shell, number) in shells.values_mut() {
            let box_volume = (shell.bounds[1] - shell.bounds[0]).as_dvec3().element_product();
            if box_volume > 0.0 && shell.volume > 1e-6 * box_volume {
                self.solids.push(*shell);
                *number = self.solids.len() as u32;
            }
        }
        for (&triangle, label) in closed() {
            self.solid_of[triangle as usize] = shells[label].1;
        }
        let [mut for_triangles, mut for_numbered] = [labels.iter(), labels.iter()];
        triangles.retain(|_| for_triangles.next().is_some_and(is_open));
        numbered.retain(|_| for_numbered.next().is_some_and(is_open));
    }

    /// The solids that are rather a sky box or a room that is wound the wrong way.
    fn enclosing(&self) -> Vec<u32> {
        let mut largest = Vec::from_iter(self.solids.iter().zip(1..));
        largest.sort_by(|a, b| b.0.volume.total_cmp(&a.0.volume));
        largest.truncate(MOST_ENCLOSING);
        // For each, the area of the other floors: within its box, and in all.
        let mut areas = vec![[0.0; 2]; largest.len()];
        for (triangle, &own) in (0..).zip(&self.solid_of).filter(|_| !largest.is_empty()) {
            let corners @ [a, b, c] = self.corners(triangle);
            let area = upward_area(corners).max(0.0);
            let [low, high] = [a.min(b).min(c), a.max(b).max(c)];
            for ((solid, _), areas) in largest.iter().zip(&mut areas).filter(|it| it.0.1 != own) {
                let [first, last] = solid.bounds;
                areas[0] +=
                    if low.cmpge(first).all() && high.cmple(last).all() { area } else { 0.0 };
                areas[1] += area;
            }
        }
        let shares = largest.into_iter().zip(areas);
        shares.filter(|(_, [within, all])| *within > ENCLOSING * all).map(|it| it.0.1).collect()
    }
}

/// Twice the area of a triangle seen from above; negative if it faces down.
fn upward_area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c]: [DVec3; 3] = corners.map(|corner| corner.as_dvec3());
    (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)
}
