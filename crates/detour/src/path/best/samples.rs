//! The least cost so far at a few points on each portal.

use std::ops::Range;

use glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) point: Vec2,
    pub(super) cost: f32,
    /// The label that has that cost there.
    pub(super) owner: u32,
}

#[derive(Clone)]
struct SampledPortal {
    /// The node numbers of its two polygons, the lower first, or twice that of a link.
    nodes: [u32; 2],
    ends: [Vec2; 2],
    /// Another portal of the same lower node.
    older: u32,
    /// Empty for as long as only one label has crossed, which is the most that most portals see.
    samples: Range<u32>,
    first_label: u32,
}

#[derive(Clone, Default)]
pub(super) struct Samples {
    /// By node. An entry counts only if the portal that it names names the node, so none is cleared.
    newest: Vec<u32>,
    portals: Vec<SampledPortal>,
    pub(super) all: Vec<Sample>,
}

impl Samples {
    pub(super) fn clear(&mut self) {
        self.portals.clear();
        self.all.clear();
    }

    pub(super) fn make_room(&mut self, node_count: usize) {
        if self.newest.len() < node_count {
            self.newest.resize(node_count, 0);
        }
    }

    /// The number of the portal between `ends`, the same from both sides, and the first label that
    /// has crossed it. For a new one, that is `label`.
    #[inline(always)]
    pub(super) fn portal(
        &mut self,
        [a, b]: [usize; 2],
        ends: [Vec2; 2],
        label: u32,
    ) -> (usize, u32) {
        let (node, nodes) = (a.min(b), [a.min(b) as u32, a.max(b) as u32]);
        let is_own =
            |at: &u32| self.portals.get(*at as usize).is_some_and(|it| it.nodes[0] == nodes[0]);
        let newest = Some(self.newest[node]).filter(is_own).unwrap_or(u32::MAX);
        let mut at = newest;
        while let Some(portal) = self.portals.get(at as usize) {
            // Two polygons may share several edges, and a sliver has two with the same ends.
            if portal.nodes == nodes && (portal.ends == ends) | (portal.ends == [ends[1], ends[0]])
            {
                return (at as usize, portal.first_label);
            }
            at = portal.older;
        }
        self.newest[node] = self.portals.len() as u32;
        self.portals.push(SampledPortal {
            nodes,
            ends,
            older: newest,
            samples: 0..0,
            first_label: label,
        });
        (self.portals.len() - 1, label)
    }

    /// A portal's samples, and whether they are new: its two ends, and points between them that
    /// are `spacing` apart there.
    #[inline]
    pub(super) fn of(
        &mut self,
        portal: usize,
        spacing: impl Fn(Vec2) -> f32,
    ) -> (Range<u32>, bool) {
        const MOST: f32 = 200.0;
        let SampledPortal { ends, samples, .. } = &mut self.portals[portal];
        if samples.start < samples.end {
            return (samples.clone(), false);
        }
        let first = self.all.len() as u32;
        let along = ends[1] - ends[0];
        let length = along.length();
        let mut add = |point| self.all.push(Sample { point, cost: f32::INFINITY, owner: u32::MAX });
        let mut share = 0.0;
        while share < 0.99 && length > 0.0 {
            let point = ends[0] + along * share;
            add(point);
            share += (spacing(point) / length).clamp(1.0 / MOST, 0.5);
        }
        add(ends[1]);
        *samples = first..self.all.len() as u32;
        (samples.clone(), true)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn portals_between_whole_numbers_each_have_their_own_samples() {
        let mut samples = Samples::default();
        samples.make_room(1);
        for (x, z) in (1..20u8).flat_map(|x| (1..20u8).map(move |z| (x, z))) {
            let ends = [vec2(-3.0, 2.0), vec2(x.into(), z.into())];
            let (portal, _) = samples.portal([0; 2], ends, 7);
            let (own, _) = samples.of(portal, |_| 1.0);
            assert_eq!(samples.all[own.end as usize - 1].point, ends[1]);
            assert_eq!(samples.portal([0; 2], [ends[1], ends[0]], 8), (portal, 7));
            assert_eq!(samples.of(portal, |_| 1.0), (own, false));
        }
    }
}
