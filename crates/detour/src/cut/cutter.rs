//! Makes convex pieces of a tile's plates.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use walkable_cut::{Edge, Triangulation};

use super::figure::Figure;
use super::plate::{Plane, Plate};
use super::scale::Scale;
use crate::collections::Sort;
use crate::geometry::{Bounds, ring_area};
use crate::tile::data::{Attributes, TileData, vertices_of};
use crate::{Neighbor, Tile};

/// As many as Detour's own polygons have.
const MOST_CORNERS: usize = 6;
const NO_PLATE: usize = usize::MAX;

/// A polygon, and one of its edges.
pub(super) type EdgeId = (usize, usize);

/// What is across an edge of a piece.
#[derive(Clone, Copy)]
pub(super) enum Across {
    Wall,
    Piece(usize),
    /// Whatever is now across this edge of the uncut tile, of which it is a part.
    Uncut(EdgeId),
}

pub(super) struct Piece {
    /// Its share of [`Cutter::corners`].
    pub(super) corners: Range<usize>,
    pub(super) surface: Attributes,
    /// The first polygon of its plate, unless that is flat.
    pub(super) uneven: Option<usize>,
}

pub(super) struct Cutter<'a> {
    pub(super) tile: &'a Tile,
    /// Those of the tile's polygons. They may have more corners, along the same lines.
    pub(super) outlines: &'a TileData,
    pub(super) scale: Scale,
    /// For each polygon, the first one of its plate.
    pub(super) plates: Vec<usize>,
    /// For each polygon, whether pieces have taken its place.
    pub(super) is_cut: Vec<bool>,
    /// They are numbered on from those of the outlines.
    pub(super) new_vertices: Vec<Vec3>,
    pub(super) pieces: Vec<Piece>,
    /// Each is a vertex, and what is across the edge from there to the next.
    pub(super) corners: Vec<(usize, Across)>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(tile: &'a Tile, outlines: &'a TileData, scale: Scale) -> Self {
        Self {
            tile,
            outlines,
            scale,
            plates: vec![NO_PLATE; tile.polygon_count()],
            is_cut: vec![false; tile.polygon_count()],
            new_vertices: Vec::new(),
            pieces: Vec::new(),
            corners: Vec::new(),
        }
    }

    /// The order in which to grow plates, since a sliver's plane says little about the ground round it.
    pub(super) fn largest_first(&self, polygons: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut sized =
            Vec::from_iter(polygons.map(|it| (ring_area(&self.tile.data().ring(it)), it)));
        sized.order_by(|a, b| b.0.total_cmp(&a.0));
        sized.into_iter().map(|it| it.1).collect()
    }

    /// The plate of a polygon and of those that `may_join` it, unless it is in one already.
    pub(super) fn take_plate(
        &mut self,
        first: usize,
        may_join: impl Fn(usize) -> bool,
    ) -> Option<Plate> {
        if self.plates[first] != NO_PLATE {
            return None;
        }
        let tile = self.tile;
        let plane = Plane::of(tile, first).filter(|it| it.is_near(tile, first));
        self.plates[first] = first;
        let mut polygons = vec![first];
        let mut done = 0;
        while let Some((plane, &polygon)) = plane.zip(polygons.get(done)) {
            done += 1;
            for edge in self.outlines.edges_of(polygon) {
                if let Neighbor::Polygon(other) = edge.across
                    && let other = usize::from(other)
                    && self.plates[other] == NO_PLATE
                    && tile.surfaces[other] == tile.surfaces[first]
                    && may_join(other)
                    && plane.is_near(tile, other)
                {
                    self.plates[other] = first;
                    polygons.push(other);
                }
            }
        }
        let bounds = polygons
            .iter()
            .map(|&it| tile.shape.polygon_bounds[it])
            .fold(Bounds::EMPTY, Bounds::union);
        polygons.sort_unstable();
        let plane = plane.filter(|plane| polygons.iter().all(|&it| plane.holds(tile, it)));
        Some(Plate { first, polygons, plane, bounds })
    }

    pub(super) fn is_in(&self, plate: &Plate, polygon: usize) -> bool {
        self.plates[polygon] == plate.first
    }

    pub(super) fn across(&self, (polygon, edge): EdgeId) -> Neighbor {
        self.outlines.edges_of(polygon)[edge].across
    }

    pub(super) fn ends(&self, (polygon, edge): EdgeId) -> [Vec3; 2] {
        self.outlines.ends(polygon, edge)
    }

    /// The same edge as the neighbor has it.
    pub(super) fn twin(&self, id: EdgeId) -> Option<EdgeId> {
        let Neighbor::Polygon(other) = self.across(id) else { return None };
        let [from, to] = self.ends(id).map(|it| it.xz());
        let mut edges =
            (0..self.outlines.edges_of(other.into()).len()).map(|edge| (other.into(), edge));
        edges.find(|&it| {
            self.across(it) == Neighbor::Polygon(id.0 as u16)
                && self.ends(it).map(|it| it.xz()) == [to, from]
        })
    }

    /// The edges round a plate.
    pub(super) fn rim<'b>(&'b self, plate: &'b Plate) -> impl Iterator<Item = EdgeId> + 'b {
        let edges = |&polygon: &usize| {
            (0..self.outlines.edges_of(polygon).len()).map(move |edge| (polygon, edge))
        };
        let is_inner = |id| match self.across(id) {
            Neighbor::Polygon(other) => self.is_in(plate, other.into()) && self.twin(id).is_some(),
            _ => false,
        };
        plate.polygons.iter().flat_map(edges).filter(move |&id| !is_inner(id))
    }

    /// Puts pieces in place of a plate, if the figures change any of it or it gets new `walls`. Those
    /// close its outline in place of the ones that it has.
    pub(super) fn cut(&mut self, plate: &Plate, walls: Option<&[Edge]>, figures: &[Figure]) {
        let (tile, scale) = (self.tile, self.scale);
        let rim = Vec::from_iter(
            self.rim(plate).filter(|&it| walls.is_none() || self.across(it) != Neighbor::Wall),
        );
        let mut edges = Vec::from_iter(
            rim.iter().map(|&it| Edge { ends: self.ends(it).map(|it| scale.point(it)), weight: 1 }),
        );
        edges.extend(walls.unwrap_or_default());
        let figures = Vec::from_iter(figures.iter().filter(|it| it.bounds.overlaps(&plate.bounds)));
        for figure in &figures {
            edges.extend(figure.edges());
            plate.add_contours(tile, scale, &figure.bounds, &mut edges);
        }

        let uncut = tile.surfaces[plate.first];
        let mut surfaces = Vec::new();
        let mut is_changed = walls.is_some();
        let mut overlay = Triangulation::new(&edges);
        overlay.relabel(|winding, place| {
            if winding < 1 {
                return 0;
            }
            let at = plate.vertex(tile, scale, place);
            let mut over = figures.iter().filter(|it| it.bounds.contains(at) && it.covers(place));
            let surface = over.try_fold(uncut, |surface, figure| figure.effect.applied_to(surface));
            is_changed |= surface != Some(uncut);
            let Some(surface) = surface else { return 0 };
            let known = surfaces.iter().take_while(|&&it| it != surface).count();
            if known == surfaces.len() {
                surfaces.push(surface);
            }
            known as i32 + 1
        });
        if is_changed {
            overlay.release(rim.len());
            self.add_pieces(plate, &rim, overlay, &surfaces);
        }
    }

    /// The overlay's first edges are those of the `rim`, and its labels count through the `surfaces` from 1.
    fn add_pieces(
        &mut self,
        plate: &Plate,
        rim: &[EdgeId],
        mut overlay: Triangulation,
        surfaces: &[Attributes],
    ) {
        let old = rim
            .iter()
            .flat_map(|&(polygon, edge)| vertices_of(self.outlines.edges_of(polygon), edge));
        let mut old =
            Vec::from_iter(old.map(|it| (self.scale.point(self.outlines.vertices[it]), it)));
        old.order_by(Ord::cmp);
        let mut vertices = vec![None; overlay.points().len()];
        let first_piece = self.pieces.len();
        for polygon in overlay.merge(MOST_CORNERS, |_| true) {
            let first = self.corners.len();
            for (&from, &to) in polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1)) {
                let vertex = *vertices[from as usize].get_or_insert_with(|| {
                    let point = overlay.points()[from as usize];
                    if let Some(known) =
                        old.get(old.partition_point(|it| it.0 < point)).filter(|it| it.0 == point)
                    {
                        return known.1;
                    }
                    self.new_vertices.push(plate.vertex(self.tile, self.scale, point.place()));
                    self.outlines.vertices.len() + self.new_vertices.len() - 1
                });
                let (source, label) = overlay.side([from, to]);
                let across = match source.and_then(|it| rim.get(it)) {
                    Some(&edge) => Across::Uncut(edge),
                    None if label > 0 => Across::Piece(first_piece + label as usize - 1),
                    None => Across::Wall,
                };
                self.corners.push((vertex, across));
            }
            self.pieces.push(Piece {
                corners: first..self.corners.len(),
                surface: surfaces[polygon.label as usize - 1],
                uneven: plate.plane.is_none().then_some(plate.first),
            });
        }
        plate.polygons.iter().for_each(|&polygon| self.is_cut[polygon] = true);
    }
}
