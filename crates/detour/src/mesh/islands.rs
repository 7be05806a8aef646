//! Which polygons can be reached from which.

use smallvec::{SmallVec, smallvec};

use super::NavMesh;
use crate::disjoint::DisjointSets;
use crate::{Location, PolyRef, Result};

/// Worked out from the connected parts of each tile, which are far fewer than its polygons.
#[derive(Default)]
pub(super) struct Islands {
    /// For each slot, where its tile's parts start in `labels`.
    first_component: Vec<usize>,
    labels: Box<[u32]>,
    count: usize,
    /// The one-way links between islands, sorted.
    one_way: Vec<(u32, u32)>,
}

impl Islands {
    pub(super) fn new(mesh: &NavMesh) -> Self {
        let mut islands = Self { first_component: vec![0; mesh.slots.len()], ..Self::default() };
        let mut total = 0;
        for tile in &mesh.index.summaries {
            islands.first_component[tile.entry.slot] = total;
            total += tile.component_count;
        }
        let mut connected = DisjointSets::new(total);
        for (slot, first) in mesh.slots.iter().zip(&islands.first_component) {
            for bridge in &slot.patch.bridges {
                let other = islands.first_component[bridge.other_slot as usize]
                    + bridge.other_component as usize;
                connected.join(first + bridge.component as usize, other);
            }
        }
        let mut one_way = Vec::new();
        for polygon in mesh.link_polygons() {
            let (Some(link), Some(ends)) = (polygon.link(), polygon.link_ends()) else { continue };
            let [Some(start), Some(end)] = ends.map(|end| islands.component(mesh, end.polygon))
            else {
                continue;
            };
            if link.both_ways() { connected.join(start, end) } else { one_way.push((start, end)) }
        }
        (islands.labels, islands.count) = connected.into_labels();
        let between =
            one_way.into_iter().map(|(start, end)| (islands.labels[start], islands.labels[end]));
        islands.one_way = between.filter(|(start, end)| start != end).collect();
        islands.one_way.sort_unstable();
        islands.one_way.dedup();
        islands
    }

    fn component(&self, mesh: &NavMesh, polygon: PolyRef) -> Option<usize> {
        Some(
            self.first_component[polygon.slot()]
                + mesh.tile_of(polygon)?.shape.components[polygon.index()] as usize,
        )
    }

    /// Where the one-way links that leave an island start in their list, if any do.
    fn first_link_from(&self, island: u32) -> Option<usize> {
        let first = self.one_way.partition_point(|&(start, _)| start < island);
        self.one_way.get(first).is_some_and(|&(start, _)| start == island).then_some(first)
    }

    /// Whether `island`, or any that one-way links lead to from it, is `wanted`.
    pub(super) fn any_from(&self, island: u32, mut wanted: impl FnMut(u32) -> bool) -> bool {
        if wanted(island) {
            return true;
        }
        let Some(first) = self.first_link_from(island) else { return false };
        let mut seen: SmallVec<[u64; 64]> = smallvec![0; self.one_way.len().div_ceil(64)];
        let mut pending: SmallVec<[usize; 128]> = smallvec![first];
        while let Some(first) = pending.pop() {
            for &(_, end) in
                self.one_way[first..].iter().take_while(|link| link.0 == self.one_way[first].0)
            {
                if wanted(end) {
                    return true;
                }
                if let Some(next) =
                    self.first_link_from(end).filter(|next| seen[next / 64] >> (next % 64) & 1 == 0)
                {
                    seen[next / 64] |= 1 << (next % 64);
                    pending.push(next);
                }
            }
        }
        false
    }
}

impl NavMesh {
    /// How many islands there are. An island is as much ground as edges and two-way links join,
    /// whatever its flags.
    pub fn island_count(&self) -> usize {
        self.islands.count
    }

    /// Whether a complete path exists for a filter that passes everything.
    ///
    /// So `false` holds for every filter, while `true` may not for one that shuts a door. One-way
    /// links count in their own direction only. It takes constant time, unless such links leave
    /// the first island: then it follows them from island to island.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link.
    pub fn reachable(&self, from: Location, to: Location) -> Result<bool> {
        Ok(self.connects(self.resolve(from)?.0.id, self.resolve(to)?.0.id))
    }

    pub(crate) fn connects(&self, from: PolyRef, to: PolyRef) -> bool {
        let islands = self.island_of(from).zip(self.island_of(to));
        islands.is_some_and(|(from, to)| self.islands.any_from(from, |island| island == to))
    }

    /// The island of a current polygon of the ground.
    pub(crate) fn island_of(&self, polygon: PolyRef) -> Option<u32> {
        Some(self.islands.labels[self.islands.component(self, polygon)?])
    }
}
