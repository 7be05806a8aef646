//! Follows a cone of sight from polygon to polygon.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec3};

use super::memory::Task;
use super::root::Hand;
use super::{Root, Sight};
use crate::geometry::{cross, flat};
use crate::mesh::patch::WALL;
use crate::path::trip::{GOALS_TOLD_APART, gap};
use crate::{Filter, Polygon};

/// The directions between two limits, which are included. A limit of zero is no limit.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    pub(super) left: DVec2,
    pub(super) right: DVec2,
}

impl View {
    #[inline]
    fn includes(&self, direction: DVec2) -> bool {
        cross(self.left, direction) >= 0.0 && cross(self.right, direction) <= 0.0
    }

    /// The part that looks through an edge with these ends, unless that has no width.
    #[inline]
    fn through(&self, left: DVec2, right: DVec2) -> Option<Self> {
        let left = select_unpredictable(cross(self.left, left) >= 0.0, left, self.left);
        let right = select_unpredictable(cross(self.right, right) <= 0.0, right, self.right);
        (cross(left, right) > 0.0).then_some(Self { left, right })
    }

    /// Where the limits meet the edge between these ends, relative to the root.
    #[inline]
    fn window(&self, left: DVec2, right: DVec2) -> [DVec2; 2] {
        let meet = |limit: DVec2, end: DVec2| {
            if limit == end {
                end
            } else {
                limit * (cross(left, right) / cross(limit, right - left))
            }
        };
        [meet(self.left, left), meet(self.right, right)]
    }
}

/// What a root sees of a polygon through one of its edges.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    root: Root,
    view: View,
    /// Ends in the polygon.
    trail: u32,
    edge: u32,
}

impl<'a, F: Filter + ?Sized> Sight<'a, F> {
    /// A cone that has just one way on is followed at once, which spares the queue.
    pub(super) fn follow(&mut self, mut cone: Cone) {
        while let Some(polygon) = self.mesh.find(self.memory.polygon_at(cone.trail)) {
            // Sight moves ever away from its root, so only a damaged navmesh makes a trail this long.
            if self.memory.depth(cone.trail) > 4 * self.mesh.slots.node_count() {
                return;
            }
            let Cone { root, view, trail, .. } = cone;
            let edge = cone.edge as usize;
            let offset = |corner: usize| flat(polygon.corner(corner).point) - root.place;
            let left = offset(edge + 1);
            let right = offset(edge);
            self.offer_targets(polygon, trail, |place| {
                // Out of sight a corner will offer something better, unless rounding has bent the polygon.
                let way = detour_through(view.window(left, right), place - root.place);
                way.map_or(root, |via| root.step_to(root.place + via)).step_to(place)
            });
            if view.left == left && cross(left, offset(edge + 2)) < 0.0 {
                self.offer_turn(root, polygon, edge + 1, Hand::Left, trail);
            }
            if view.right == right && cross(right, offset(edge + polygon.edge_count() - 1)) > 0.0 {
                self.offer_turn(root, polygon, edge, Hand::Right, trail);
            }
            match self.look_across(root, view, polygon, edge, trail) {
                Some(only) => cone = only,
                None => return,
            }
        }
    }

    /// Queues a cone through each portal that is seen through `entry`, but returns one that is the only one.
    #[inline]
    fn look_across(
        &mut self,
        root: Root,
        mut view: View,
        polygon: Polygon<'a>,
        entry: usize,
        trail: u32,
    ) -> Option<Cone> {
        let mut held = None;
        let mut is_only = true;
        let corners = polygon.corners();
        let after = |corner: usize| if corner + 1 == corners.len() { 0 } else { corner + 1 };
        let mut edge = after(entry);
        let mut left = flat(corners[edge].point) - root.place;
        while edge != entry {
            let right = flat(corners[after(edge)].point) - root.place;
            if let Some(cone) = self.look_at_edge(root, view, polygon, edge, [left, right], trail) {
                // Cones that overlapped, as they could in a damaged polygon, would multiply without end.
                view.left = cone.view.right;
                if let Some(earlier) = held.replace((cone, [left, right])) {
                    self.queue(earlier);
                    is_only = false;
                }
            }
            (edge, left) = (after(edge), right);
        }
        if !is_only && let Some(last) = held.take() {
            self.queue(last);
        }
        held.map(|(cone, _)| cone)
    }

    /// Queues a cone through each portal of a polygon that `root` is in or on, and so sees all of.
    pub(super) fn look_from(&mut self, root: Root, view: View, polygon: Polygon<'a>, trail: u32) {
        self.offer_targets(polygon, trail, |place| root.step_to(place));
        for edge in 0..polygon.edge_count() {
            let offset = |corner: usize| flat(polygon.corner(corner).point) - root.place;
            let ends = [offset(edge), offset(edge + 1)];
            if let Some(cone) = self.look_at_edge(root, view, polygon, edge, ends, trail) {
                self.queue((cone, ends));
            }
        }
    }

    #[inline(always)]
    fn look_at_edge(
        &mut self,
        root: Root,
        view: View,
        polygon: Polygon<'a>,
        edge: usize,
        [left, right]: [DVec2; 2],
        trail: u32,
    ) -> Option<Cone> {
        let across = polygon.corners()[edge].across;
        if across == WALL {
            return None;
        }
        let facing = cross(left, right);
        if facing <= 0.0 {
            // A portal in line with the root is entered by turning at its nearer end.
            if facing == 0.0
                && left.dot(right) > 0.0
                && view.includes(left)
                && polygon.enter(across, self.filter).is_some()
            {
                let is_outward = left.length_squared() < right.length_squared();
                let (corner, hand) =
                    if is_outward { (edge, Hand::Left) } else { (edge + 1, Hand::Right) };
                self.offer_turn(root, polygon, corner, hand, trail);
            }
            return None;
        }
        let view = view.through(left, right)?;
        let next = polygon.enter(across, self.filter)?;
        let is_dead_end = next.record.is_dead_end && self.goals.in_polygon(next.id).is_empty();
        let edge = if is_dead_end {
            None
        } else {
            next.edge_to(polygon.id, polygon.corner(edge + 1).point)
        }?;
        Some(Cone { root, view, trail: self.memory.extend(trail, next.id), edge: edge as u32 })
    }

    #[inline(always)]
    fn queue(&mut self, (cone, [left, right]): (Cone, [DVec2; 2])) {
        let root = cone.root.place;
        let window = cone.view.window(left, right);
        let way_to = |goal: Vec3| {
            let mut goal = flat(goal) - root;
            // A path through the edge to a goal on this side of it is as long as one to its mirror image.
            let along = right - left;
            let inside = cross(along, goal - left);
            if inside > 0.0 {
                goal -= DVec2::new(along.y, -along.x) * (2.0 * inside / along.length_squared());
            }
            let via = detour_through(window, goal);
            via.map_or_else(|| goal.length(), |via| via.length() + via.distance(goal))
        };
        let rest = match self.goals.all() {
            [(only, _)] => way_to(only.point),
            few if few.len() <= GOALS_TOLD_APART => {
                few.iter().map(|goal| way_to(goal.0.point)).fold(f64::MAX, f64::min)
            }
            _ => {
                let area = [window[0].min(window[1]), window[0].max(window[1])];
                gap([DVec2::ZERO; 2], area) + self.goals.distance_to_box(area.map(|it| it + root))
            }
        };
        self.memory.push(cone.root.distance + rest, Task::Cone(cone));
    }
}

/// The end of a window that the way from the root to `target` must go by, unless it can go straight.
#[inline]
fn detour_through([left, right]: [DVec2; 2], target: DVec2) -> Option<DVec2> {
    if cross(left, target) < 0.0 {
        Some(left)
    } else {
        (cross(right, target) > 0.0).then_some(right)
    }
}
