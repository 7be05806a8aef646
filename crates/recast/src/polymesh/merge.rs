//! Merges triangles into convex polygons, across the longest shared edge first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::{Face, Vertex, is_convex};
use crate::region::NO_REGION;

/// A polygon, kept under the number of the triangle that it grew from.
struct Piece {
    face: Face,
    /// Its place in the output, which breaks ties and changes as other pieces go.
    place: usize,
    merged_into: usize,
    version: u32,
    /// The triangles that share an edge with one of its own.
    partners: SmallVec<[u32; 8]>,
}

/// Two pieces that can merge, valid while neither has changed.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Candidate {
    squared_length: i64,
    places: Reverse<[u32; 2]>,
    pieces: [u32; 2],
    versions: [u32; 2],
    edges: [u8; 2],
}

/// Reusable memory for merging.
#[derive(Default)]
pub(super) struct Merger {
    pieces: Vec<Piece>,
    order: Vec<usize>,
    candidates: BinaryHeap<Candidate>,
    edges: Vec<(u64, u32)>,
}

impl Merger {
    /// Merges `triangles` as far as they go, and appends the polygons to `output`.
    pub(super) fn merge(
        &mut self,
        triangles: impl Iterator<Item = Face>,
        vertices: &[Vertex],
        max_corners: usize,
        output: &mut Vec<Face>,
    ) {
        self.load(triangles);
        for piece in 0..self.pieces.len() {
            self.offer(piece, piece, vertices, max_corners);
        }
        while let Some(candidate) = self.candidates.pop() {
            let [kept, gone] = candidate.pieces.map(|piece| piece as usize);
            if candidate.versions == [self.pieces[kept].version, self.pieces[gone].version] {
                let moved = self.join(kept, gone, candidate.edges);
                for changed in [Some(kept), moved].into_iter().flatten() {
                    self.offer(changed, 0, vertices, max_corners);
                }
            }
        }
        output.extend(self.order.iter().map(|&piece| self.pieces[piece].face));
    }

    fn load(&mut self, triangles: impl Iterator<Item = Face>) {
        self.pieces.clear();
        self.pieces.extend(triangles.enumerate().map(|(place, face)| Piece {
            face,
            place,
            merged_into: place,
            version: 0,
            partners: SmallVec::new(),
        }));
        self.order.clear();
        self.order.extend(0..self.pieces.len());
        self.edges.clear();
        for (number, piece) in (0..).zip(&self.pieces) {
            self.edges.extend(piece.face.edges().map(|edge| (undirected(edge), number)));
        }
        self.edges.sort_unstable();
        for sharers in self.edges.chunk_by(|a, b| a.0 == b.0).filter(|sharers| sharers.len() > 1) {
            for &(_, piece) in sharers {
                self.pieces[piece as usize].partners.extend(
                    sharers.iter().map(|&(_, other)| other).filter(|&other| other != piece),
                );
            }
        }
    }

    /// Queues the merges of `piece` with its partners numbered `least` or higher.
    fn offer(&mut self, piece: usize, least: usize, vertices: &[Vertex], max_corners: usize) {
        for &partner in &self.pieces[piece].partners {
            let mut other = partner as usize;
            while self.pieces[other].merged_into != other {
                other = self.pieces[other].merged_into;
            }
            if other == piece || other < least {
                continue;
            }
            let pair = if self.pieces[piece].place < self.pieces[other].place {
                [piece, other]
            } else {
                [other, piece]
            };
            let (first, second) = (&self.pieces[pair[0]], &self.pieces[pair[1]]);
            if let Some((squared_length, edges)) =
                shared_edge(&first.face, &second.face, vertices, max_corners)
            {
                let places = Reverse([first.place as u32, second.place as u32]);
                let versions = [first.version, second.version];
                self.candidates.push(Candidate {
                    squared_length,
                    places,
                    pieces: pair.map(|piece| piece as u32),
                    versions,
                    edges,
                });
            }
        }
    }

    /// Merges `gone` into `kept`, and returns the last piece if that moved into its place.
    fn join(&mut self, kept: usize, gone: usize, edges: [u8; 2]) -> Option<usize> {
        let (first, second) = (self.pieces[kept].face, self.pieces[gone].face);
        let mut face = Face {
            len: 0,
            label: if first.label == second.label { first.label } else { NO_REGION },
            ..first
        };
        for (half, edge) in [first, second].iter().zip(edges) {
            for step in 1..half.len {
                face.corners[usize::from(face.len)] = half.corner((edge + step).into());
                face.len += 1;
            }
        }
        let partners = std::mem::take(&mut self.pieces[gone].partners);
        let place = self.pieces[gone].place;
        (self.pieces[kept].face, self.pieces[gone].merged_into) = (face, kept);
        self.pieces[kept].partners.extend(partners);
        self.order.swap_remove(place);
        let moved = self.order.get(place).copied();
        if let Some(moved) = moved {
            self.pieces[moved].place = place;
        }
        [Some(kept), Some(gone), moved]
            .into_iter()
            .flatten()
            .for_each(|changed| self.pieces[changed].version += 1);
        moved
    }
}

fn undirected((from, to): (u32, u32)) -> u64 {
    u64::from(from.min(to)) << 32 | u64::from(from.max(to))
}

/// The shared edge's squared length and its place in each face, if the two make a convex polygon.
fn shared_edge(
    first: &Face,
    second: &Face,
    vertices: &[Vertex],
    max_corners: usize,
) -> Option<(i64, [u8; 2])> {
    let (first_len, second_len) = (usize::from(first.len), usize::from(second.len));
    if first_len + second_len - 2 > max_corners {
        return None;
    }
    let find_in_second = |(place, edge)| {
        Some((place, second.edges().position(|other| undirected(other) == undirected(edge))?))
    };
    let (a, b) = first.edges().enumerate().rev().find_map(find_in_second)?;
    let convex =
        is_convex(vertices, first.corner(a + first_len - 1), first.corner(a), second.corner(b + 2))
            && is_convex(
                vertices,
                second.corner(b + second_len - 1),
                second.corner(b),
                first.corner(a + 2),
            );
    let squared_length = vertices[first.corner(a) as usize]
        .point
        .squared_distance(vertices[first.corner(a + 1) as usize].point);
    (convex && squared_length > 0).then_some((squared_length, [a as u8, b as u8]))
}
