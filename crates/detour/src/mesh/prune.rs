//! Drops whole islands: those that cannot be reached, or that are small.

use rustc_hash::{FxHashMap, FxHashSet};

use super::NavMesh;
use crate::connectivity::VertexId;
use crate::error::check_size;
use crate::geometry::{Bounds, ring_area};
use crate::tile::data::TileData;
use crate::{Error, Location, Neighbor, Polygon, Result, Tile};

impl NavMesh {
    /// Drops every polygon that no path from `starts` can reach, such as roofs and the insides of
    /// solids, and the links attached to them. Flags play no part. Returns how many polygons went.
    ///
    /// Tiles that lose polygons are replaced, so references into them become stale.
    ///
    /// # Errors
    /// If there is no start, or one is stale, not finite, or on a link. Nothing is changed then.
    pub fn keep_reachable(&mut self, starts: impl IntoIterator<Item = Location>) -> Result<usize> {
        let mut reached = FxHashSet::default();
        for start in starts {
            self.any_island_from(self.resolve(start)?.0, |island| {
                reached.insert(island);
                false
            });
        }
        if reached.is_empty() {
            return Err(Error::argument(
                "no start was given, so nothing would be kept; give at least one",
            ));
        }
        self.keep_islands(|island| reached.contains(&island))
    }

    /// Drops the islands of less than this area, seen from above, unless a placed link is attached
    /// to them or a generated one leads to them from another that stays. Returns how many polygons went. References become stale as for [`Self::keep_reachable`].
    ///
    /// # Errors
    /// If the area is negative or not finite.
    pub fn drop_small_islands(&mut self, least_area: f32) -> Result<usize> {
        let least = f64::from(check_size("the least area", least_area)?);
        let mut areas = FxHashMap::<_, f64>::default();
        for polygon in self.polygons() {
            let outline = polygon.tile().map(|tile| tile.data().ring(polygon.id.index()));
            *areas.entry(self.island_of(polygon)).or_default() +=
                outline.map_or(0.0, |it| ring_area(&it));
        }
        let mut jumps = FxHashMap::<_, Vec<_>>::default();
        for (link, ends) in self.link_polygons().filter_map(|it| it.link().zip(it.link_ends())) {
            let [from, to] = [self.polygon(ends[0].polygon)?, self.polygon(ends[1].polygon)?]
                .map(|it| self.island_of(it));
            if link.is_generated() {
                jumps.entry(from).or_default().push(to);
                if link.both_ways() {
                    jumps.entry(to).or_default().push(from);
                }
            } else {
                areas.extend([(from, f64::INFINITY), (to, f64::INFINITY)]);
            }
        }
        let mut waiting =
            Vec::from_iter(areas.into_iter().filter(|it| it.1 >= least).map(|it| it.0));
        let mut kept = FxHashSet::default();
        while let Some(island) = waiting.pop() {
            kept.insert(island);
            waiting.extend(jumps.remove(&island).unwrap_or_default());
        }
        self.keep_islands(|island| kept.contains(&Some(island)))
    }

    fn keep_islands(&mut self, is_kept: impl Fn(VertexId) -> bool) -> Result<usize> {
        let stays = |polygon: Polygon<'_>| self.island_of(polygon).is_none_or(&is_kept);
        let links: Vec<_> =
            self.link_polygons().filter(|&link| !stays(link)).map(|link| link.id.slot()).collect();
        let mut remove = Vec::new();
        let mut insert = Vec::new();
        for tile in self.tiles() {
            let kept: Vec<_> = self.tile_polygons(tile.coord()).map(stays).collect();
            if !kept.contains(&true) {
                remove.push(tile.coord());
            } else if kept.contains(&false) {
                insert.push(subset(tile, &kept)?);
            }
        }
        let before = self.polygon_count();
        self.remove_link_slots(&links);
        self.apply(&remove, insert);
        Ok(before - self.polygon_count())
    }
}

impl Tile {
    /// The boxes around its *parts*, which are not joined within it. Each comes with the number of one of its polygons.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<([[f32; 3]; 2], usize)> {
        let mut parts = vec![(Bounds::EMPTY, 0); self.shape.component_count];
        for (polygon, &part) in self.shape.components.iter().enumerate() {
            let part = &mut parts[part as usize];
            *part = (part.0.union(self.shape.polygon_bounds[polygon]), polygon);
        }
        parts.into_iter().map(|(bounds, polygon)| (bounds.to_arrays(), polygon)).collect()
    }

    /// The tile with only those [parts](Self::parts) whose boxes pass, unless that is none.
    #[doc(hidden)]
    pub fn with_parts(&self, passes: impl Fn([[f32; 3]; 2]) -> bool) -> Result<Option<Self>> {
        let parts = Vec::from_iter(self.parts().into_iter().map(|part| passes(part.0)));
        let kept = Vec::from_iter(self.shape.components.iter().map(|&part| parts[part as usize]));
        kept.contains(&true).then(|| subset(self, &kept)).transpose()
    }
}

/// The tile with only the `kept` polygons, which have no neighbors among the rest.
fn subset(tile: &Tile, kept: &[bool]) -> Result<Tile> {
    let old = tile.data();
    let polygons = || (0..kept.len()).filter(|&polygon| kept[polygon]);
    let mut used = vec![false; old.vertices.len()];
    for edge in polygons().flat_map(|polygon| old.edges_of(polygon)) {
        used[usize::from(edge.vertex)] = true;
    }
    let polygon_numbers = renumber(kept);
    let vertex_numbers = renumber(&used);

    let mut data = TileData::empty(old.header);
    data.vertices = old
        .vertices
        .iter()
        .zip(&used)
        .filter_map(|(&vertex, &used)| used.then_some(vertex))
        .collect();
    for polygon in polygons() {
        data.push_polygon(old.edges_of(polygon).iter().map(|&edge| {
            let mut edge = edge;
            edge.vertex = vertex_numbers[usize::from(edge.vertex)];
            if let Neighbor::Polygon(other) = &mut edge.across {
                *other = polygon_numbers[usize::from(*other)];
            }
            edge
        }));
        let detail = &old.details[polygon];
        data.spikes.copy_from(&old.spikes, detail.vertices(), data.detail_vertices.len());
        data.push_detail(
            &old.detail_vertices[detail.vertices()],
            &old.detail_triangles[detail.triangles()],
        );
    }
    Tile::new(data, polygons().map(|polygon| tile.surfaces[polygon]).collect())
}

/// For each item, how many are kept before it.
fn renumber(kept: &[bool]) -> Vec<u16> {
    kept.iter()
        .scan(0, |next, &kept| Some(std::mem::replace(next, *next + u16::from(kept))))
        .collect()
}
