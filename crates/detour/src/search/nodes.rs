//! The polygons that a search has reached, and those that it has yet to expand.

use std::iter;
use std::ops::{Index, IndexMut};

use glam::Vec3;

use super::heap::Heap;
use crate::{NavMesh, PolyRef, Polygon};

const NO_PARENT: u32 = u32::MAX;
/// A polygon has a node for each side of its tile that it can be entered from.
const QUARTERS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) polygon: PolyRef,
    /// Where the polygon was first entered. It stays there when a cheaper way in turns up.
    pub(crate) position: Vec3,
    pub(crate) cost: f32,
    pub(crate) estimate: f32,
    pub(crate) parent: u32,
    /// Reached by a straight line from its parent, which need not be a neighbor.
    pub(crate) is_shortcut: bool,
    /// Its place in the table.
    key: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    list: Vec<Node>,
    /// For every polygon and quarter of the navmesh, its node's number plus 1, or 0.
    table: Vec<u32>,
    open: Heap,
}

impl Nodes {
    /// Forgets the last search and starts with node 0, which is not yet open.
    pub(crate) fn start(&mut self, polygon: Polygon<'_>, position: Vec3) {
        self.wipe_table(polygon.mesh);
        self.list.clear();
        self.open.clear();
        self.reach(polygon, 0, position);
        self.list[0].cost = 0.0;
    }

    /// Numbers the polygons as `mesh` does, after it has changed elsewhere.
    pub(crate) fn renumber(&mut self, mesh: &NavMesh) {
        self.wipe_table(mesh);
        for (node, number) in self.list.iter_mut().zip(1..) {
            node.key = key(mesh, node.polygon, node.key as usize % QUARTERS) as u32;
            self.table[node.key as usize] = number;
        }
    }

    /// Takes time in proportion to the last search, not to the navmesh.
    fn wipe_table(&mut self, mesh: &NavMesh) {
        let size = mesh.node_count * QUARTERS;
        if self.table.len() < size {
            // Fresh zeroed pages cost nothing until they are touched. The spare room is for growth.
            self.table = vec![0; size + size / 8];
        } else {
            self.list.iter().for_each(|node| self.table[node.key as usize] = 0);
        }
    }

    /// A polygon's node, and whether it is new. A new one has no parent and an infinite cost.
    #[inline]
    pub(crate) fn reach(
        &mut self,
        polygon: Polygon<'_>,
        quarter: u8,
        position: Vec3,
    ) -> (u32, bool) {
        let key = key(polygon.mesh, polygon.id, quarter.into());
        let entry = &mut self.table[key];
        if *entry != 0 {
            return (*entry - 1, false);
        }
        let (polygon, key) = (polygon.id, key as u32);
        self.list.push(Node {
            polygon,
            position,
            cost: f32::INFINITY,
            estimate: 0.0,
            parent: NO_PARENT,
            is_shortcut: false,
            key,
        });
        self.open.grow();
        *entry = self.list.len() as u32;
        (*entry - 1, true)
    }

    /// The cheapest node of a polygon, if it has been reached.
    pub(crate) fn best_of(&self, polygon: Polygon<'_>) -> Option<u32> {
        let entries = self.table.get(key(polygon.mesh, polygon.id, 0)..)?.iter().take(QUARTERS);
        entries
            .filter_map(|entry| entry.checked_sub(1))
            .min_by(|&a, &b| self[a].cost.total_cmp(&self[b].cost))
    }

    /// In the order in which they were reached.
    #[inline]
    pub(crate) fn all(&self) -> &[Node] {
        &self.list
    }

    #[inline]
    pub(crate) fn parent_of(&self, node: &Node) -> Option<&Node> {
        self.list.get(node.parent as usize)
    }

    /// A node, its parent, and so on back to the start.
    pub(crate) fn trail(&self, node: u32) -> impl Iterator<Item = &Node> {
        iter::successors(Some(&self[node]), |node| self.parent_of(node)).take(self.list.len())
    }

    /// Queues a node for expansion, or moves it forward. The priority is not negative.
    #[inline]
    pub(crate) fn open(&mut self, node: u32, priority: f32) {
        self.open.offer(node, priority);
    }

    #[inline]
    pub(crate) fn is_open(&self, node: u32) -> bool {
        self.open.contains(node)
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<u32> {
        self.open.pop()
    }
}

#[inline]
fn key(mesh: &NavMesh, polygon: PolyRef, quarter: usize) -> usize {
    (mesh.slots[polygon.slot()].first_node + polygon.index()) * QUARTERS + quarter
}

impl Index<u32> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, node: u32) -> &Node {
        &self.list[node as usize]
    }
}

impl IndexMut<u32> for Nodes {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut Node {
        &mut self.list[node as usize]
    }
}
