//! Makes a tile of the pieces and of the polygons that were not cut.

use glam::{DVec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::cutter::{Across, Cutter};
use super::heights;
use super::join::Part;
use crate::tile::data::{Attributes, EdgeRecord, TileData};
use crate::{Neighbor, Result, Tile};

/// A polygon is convex enough if no corner is over this many units outside the line of an edge.
const HARMLESS: f64 = 8.0;

pub(super) struct Assembly<'a> {
    pub(super) cutter: Cutter<'a>,
    pub(super) vertices: Vec<Vec3>,
    /// For each vertex, the one that stands for it.
    pub(super) welded: Vec<usize>,
    /// For each old polygon that stays, its new number. The pieces come after those.
    pub(super) numbers: Vec<usize>,
    pub(super) first_piece: usize,
}

/// A polygon of the new tile.
#[derive(Clone)]
struct Draft {
    /// Each is a vertex, and what is across the edge from there to the next.
    corners: SmallVec<[(u32, Neighbor); 8]>,
    surface: Attributes,
    heights: Heights,
}

#[derive(Clone, Copy, PartialEq)]
enum Heights {
    Flat,
    /// It is this old polygon, with the same corners.
    Of(usize),
    /// It lies on this one.
    Within(usize),
    /// It lies on the plate that grew from this one.
    OnPlate(usize),
}

impl Cutter<'_> {
    /// `None` if no ground is left.
    pub(super) fn finish(self) -> Result<Option<Tile>> {
        if !self.is_cut.contains(&true) && std::ptr::eq(self.outlines, self.tile.data()) {
            return Ok(Some(self.tile.clone()));
        }
        let mut first_piece = 0;
        let number = |&is_cut: &bool| {
            first_piece += usize::from(!is_cut);
            first_piece - usize::from(!is_cut)
        };
        let numbers = self.is_cut.iter().map(number).collect();
        let vertices = [&self.outlines.vertices[..], &self.new_vertices].concat();
        let mut assembly = Assembly {
            welded: (0..vertices.len()).collect(),
            vertices,
            numbers,
            first_piece,
            cutter: self,
        };
        let parts = assembly.join();
        let mut drafts = assembly.drafts(&parts);
        assembly.make_convex(&mut drafts);
        (!drafts.is_empty()).then(|| assembly.to_tile(&drafts)).transpose()
    }
}

impl Assembly<'_> {
    pub(super) fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.numbers.len()).filter(|&it| !self.cutter.is_cut[it])
    }

    /// The polygons that stay, and then the pieces, with their edges in the `parts` that joining has made of them.
    fn drafts(&self, parts: &[Part]) -> Vec<Draft> {
        let cutter = &self.cutter;
        let mut drafts = Vec::with_capacity(self.first_piece + cutter.pieces.len());
        // Any edge that leads to pieces is among the parts.
        let kept = |across| match across {
            Neighbor::Polygon(other) if cutter.is_cut[usize::from(other)] => Neighbor::Wall,
            Neighbor::Polygon(other) => Neighbor::Polygon(self.numbers[usize::from(other)] as u16),
            _ => across,
        };
        for polygon in self.kept() {
            let outline = cutter.outlines.edges_of(polygon);
            let is_same = outline.len() == cutter.tile.data().edges_of(polygon).len();
            drafts.push(Draft {
                corners: outline.iter().map(|it| (it.vertex.into(), kept(it.across))).collect(),
                surface: cutter.tile.surfaces[polygon],
                heights: if is_same { Heights::Of(polygon) } else { Heights::Within(polygon) },
            });
        }
        let neighbor = |across| match across {
            Across::Wall => Neighbor::Wall,
            Across::Piece(other) => Neighbor::Polygon((self.first_piece + other) as u16),
            Across::Uncut(old) => Some(cutter.across(old))
                .filter(|it| matches!(it, Neighbor::Tile(_)))
                .unwrap_or(Neighbor::Wall),
        };
        for piece in &cutter.pieces {
            let corners = cutter.corners[piece.corners.clone()].iter();
            drafts.push(Draft {
                corners: corners
                    .map(|&(vertex, across)| (self.welded[vertex] as u32, neighbor(across)))
                    .collect(),
                surface: piece.surface,
                heights: piece.uneven.map_or(Heights::Flat, Heights::OnPlate),
            });
        }
        // From the last on, so that the edges before keep their numbers.
        for own in parts.chunk_by(|a, b| a.0 == b.0).rev() {
            let (polygon, edge) = own[0].0;
            let Draft { corners, heights, .. } = &mut drafts[polygon];
            corners.remove(edge);
            corners.insert_many(
                edge,
                own.iter().map(|&(_, (vertex, across))| (self.welded[vertex] as u32, across)),
            );
            if let (Heights::Of(old), 2..) = (*heights, own.len()) {
                *heights = Heights::Within(old);
            }
        }
        drafts
    }

    /// A vertex from the other side of an edge is a hair off its line. Beside a short edge that is
    /// enough to bend a polygon, which is split there.
    fn make_convex(&self, drafts: &mut Vec<Draft>) {
        let mut polygon = 0;
        while let Some(draft) = drafts.get(polygon) {
            let places = || {
                SmallVec::<[_; 8]>::from_iter(
                    draft
                        .corners
                        .iter()
                        .map(|it| self.cutter.scale.place(self.vertices[it.0 as usize])),
                )
            };
            let is_new = !matches!(draft.heights, Heights::Of(_));
            match is_new.then(|| diagonal(&places())).flatten() {
                Some(ends) => split(drafts, &self.vertices, polygon, ends),
                None => polygon += 1,
            }
        }
    }

    fn to_tile(&self, drafts: &[Draft]) -> Result<Tile> {
        let Cutter { tile, outlines, scale, .. } = self.cutter;
        let mut data = TileData::empty(outlines.header);
        data.reserve_like(tile.data(), self.cutter.pieces.len());
        let mut numbers = vec![None; self.vertices.len()];
        for (polygon, draft) in drafts.iter().enumerate() {
            let record = |&(vertex, across): &(u32, Neighbor)| {
                let vertex = *numbers[vertex as usize].get_or_insert_with(|| {
                    data.vertices.push(self.vertices[vertex as usize]);
                    (data.vertices.len() - 1) as u16
                });
                EdgeRecord { vertex, across }
            };
            let records = SmallVec::<[_; 8]>::from_iter(draft.corners.iter().map(record));
            data.push_polygon(records);
            match draft.heights {
                Heights::Flat => data.push_fan(draft.corners.len()),
                Heights::Of(old) => heights::copy(tile.data(), old, &mut data),
                Heights::Within(old) => {
                    heights::clip(tile, |it| it == old, &data.ring(polygon), scale, &mut data)
                }
                Heights::OnPlate(first) => {
                    let is_under = |it: usize| self.cutter.plates[it] == first;
                    heights::clip(tile, is_under, &data.ring(polygon), scale, &mut data)
                }
            }
        }
        Tile::new(data, drafts.iter().map(|draft| draft.surface).collect())
    }
}

/// The corners between which to split a polygon that is not convex, the lower first.
fn diagonal(places: &[DVec2]) -> Option<[usize; 2]> {
    let count = places.len();
    (0..count).find_map(|corner| {
        let [before, at, after] = [count - 1, 0, 1].map(|step| places[(corner + step) % count]);
        let (first, second) = (at - before, after - at);
        let cuts_off =
            |way: DVec2| places.iter().any(|it| way.perp_dot(it - at) < -HARMLESS * way.length());
        if first.perp_dot(second) >= 0.0 || !(cuts_off(first) || cuts_off(second)) {
            return None;
        }
        let depth = |other: usize| {
            first.perp_dot(places[other] - at).min(second.perp_dot(places[other] - at))
        };
        let others =
            (2..count - 1).map(|step| (corner + step) % count).filter(|&it| depth(it) > 0.0);
        others
            .max_by(|&a, &b| depth(a).total_cmp(&depth(b)))
            .map(|other| [corner.min(other), corner.max(other)])
    })
}

/// Makes the part of a polygon from one corner to another a polygon of its own.
fn split(drafts: &mut Vec<Draft>, vertices: &[Vec3], polygon: usize, [first, last]: [usize; 2]) {
    let [old, new] = [polygon, drafts.len()].map(|it| Neighbor::Polygon(it as u16));
    let mut part = drafts[polygon].clone();
    part.corners = SmallVec::from_slice(&part.corners[first..=last]);
    part.corners[last - first].1 = old;
    drafts[polygon].corners.drain(first + 1..last);
    drafts[polygon].corners[first].1 = new;
    for edge in part.corners.windows(2) {
        if let Neighbor::Polygon(other) = edge[0].1 {
            let corners = drafts[usize::from(other)].corners.iter_mut();
            let place = |vertex: u32| vertices[vertex as usize].xz();
            corners
                .filter(|it| it.1 == old && place(it.0) == place(edge[1].0))
                .for_each(|it| it.1 = new);
        }
    }
    drafts.push(part);
}
