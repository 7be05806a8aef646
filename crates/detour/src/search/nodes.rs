//! The polygons that a search has reached, and those that it has yet to expand.

use std::iter;
use std::ops::{Index, IndexMut};

use glam::Vec3;

use super::graph::NodeId;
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
    /// Whether it is waiting to be expanded.
    is_open: bool,
    key: Key,
}

/// A place in the table.
#[derive(Clone, Copy)]
pub(crate) struct Key(u32);

impl Node {
    #[inline]
    pub(crate) fn new(polygon: PolyRef, position: Vec3) -> Self {
        Self {
            polygon,
            position,
            cost: f32::INFINITY,
            estimate: 0.0,
            parent: NO_PARENT,
            is_open: false,
            key: Key(0),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    list: Vec<Node>,
    /// For every polygon and quarter of the navmesh, its node's number plus 1, or 0.
    table: Vec<u32>,
    /// The length of one quarter's part of the table.
    stride: usize,
    open: Heap,
}

impl Nodes {
    /// Forgets the last search and starts with node 0, which is not yet open.
    pub(crate) fn start(&mut self, polygon: Polygon<'_>, position: Vec3) {
        self.wipe_table(polygon.mesh);
        self.list.clear();
        self.open.clear();
        self.reach(polygon, position);
        self.list[0].cost = 0.0;
    }

    /// Numbers the polygons as `mesh` does, which has changed elsewhere.
    pub(crate) fn renumber(&mut self, mesh: &NavMesh) {
        let old_stride = self.stride;
        self.wipe_table(mesh);
        for number in 0..self.list.len() {
            let Node { polygon, key, .. } = self.list[number];
            let Some(polygon) = mesh.find(polygon) else { continue };
            let key = self.key(NodeId::new(polygon, (key.0 as usize / old_stride) as u8));
            self.list[number].key = Key(key as u32);
            self.table[key] = number as u32 + 1;
        }
    }

    /// Takes time in proportion to the last search, not to the navmesh.
    fn wipe_table(&mut self, mesh: &NavMesh) {
        let count = mesh.slots.node_count();
        if self.stride < count {
            // Fresh zeroed pages cost nothing until they are touched. The spare room is for growth.
            self.stride = count + count / 8;
            self.table = vec![0; self.stride * QUARTERS];
        } else {
            self.list.iter().for_each(|node| self.table[node.key.0 as usize] = 0);
        }
    }

    #[inline(always)]
    fn key(&self, node: NodeId) -> usize {
        // Most nodes are of quarter 0, so those lie together.
        node.quarter() * self.stride + node.number()
    }

    /// A polygon's node, and whether it is new. A new one has no parent and an infinite cost.
    #[inline]
    pub(crate) fn reach(&mut self, polygon: Polygon<'_>, position: Vec3) -> (u32, bool) {
        match self.find(NodeId::new(polygon, 0)) {
            Ok(node) => (node, false),
            Err(key) => (self.add(key, Node::new(polygon.id, position)), true),
        }
    }

    /// The node of a current polygon, or else the key to add one under.
    #[inline(always)]
    pub(crate) fn find(&self, node: NodeId) -> Result<u32, Key> {
        let key = self.key(node);
        self.table[key].checked_sub(1).ok_or(Key(key as u32))
    }

    /// Adds a node, and queues it by its cost and estimate.
    #[inline(always)]
    pub(crate) fn add_open(&mut self, key: Key, node: Node) -> u32 {
        let number = self.add(key, Node { is_open: true, ..node });
        self.open.push(number, node.cost + node.estimate);
        number
    }

    /// Takes the way in that `offer` has, if it is cheaper, and then queues the node again.
    #[inline(always)]
    pub(crate) fn improve(&mut self, number: u32, offer: Node) {
        let node = &mut self[number];
        let total = offer.cost + node.estimate;
        if total < node.cost + node.estimate {
            node.cost = offer.cost;
            node.parent = offer.parent;
            self.open(number, total);
        }
    }

    #[inline(always)]
    fn add(&mut self, key: Key, node: Node) -> u32 {
        let number = self.list.len();
        self.list.push(Node { key, ..node });
        self.table[key.0 as usize] = number as u32 + 1;
        number as u32
    }

    /// The cheapest node of a polygon, if it has been reached.
    pub(crate) fn best_of(&self, polygon: Polygon<'_>) -> Option<u32> {
        let entries = (0..QUARTERS)
            .filter_map(|quarter| self.table.get(self.key(NodeId::new(polygon, quarter as u8))));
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
    #[inline(always)]
    pub(crate) fn open(&mut self, node: u32, priority: f32) {
        if std::mem::replace(&mut self[node].is_open, true) {
            self.open.promote(node, priority);
        } else {
            self.open.push(node, priority);
        }
    }

    #[inline]
    pub(crate) fn is_open(&self, node: u32) -> bool {
        self[node].is_open
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u32> {
        self.open.pop().inspect(|&node| self[node].is_open = false)
    }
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
