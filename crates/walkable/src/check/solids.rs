//! What can be told from the level's triangles: which form solids, and which are far from the rest.
//!
//! A file lists only triangles. Those that share edges are joined into shells, and the sign of a shell's
//! volume tells whether it is wound outward.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingKind, rounded};
use super::islands::{Island, Islands};
use crate::detour::collections::DisjointSets;
use crate::message::setting;
use crate::places::{Bounds, bounds_of, union};
use crate::{Frame, Level, Settings};

/// Triangles that are joined edge to edge.
struct Shell {
    /// In [`Solids::triangles`].
    triangles: Range<usize>,
    bounds: Bounds,
    /// Negative if it is wound inward. 0 unless it is closed, or open only at its very bottom.
    volume: f64,
}

pub(super) struct Solids<'a> {
    level: &'a Level,
    /// Shell by shell.
    triangles: Vec<u32>,
    shells: Vec<Shell>,
}

fn holds([low, high]: Bounds, inner: Bounds) -> bool {
    (0..3).all(|axis| low[axis] <= inner[0][axis] && inner[1][axis] <= high[axis])
}

fn size_of([low, high]: Bounds) -> Vec3 {
    Vec3::from(high) - Vec3::from(low)
}

fn middle_of(bounds: Bounds) -> Vec3 {
    Vec3::from(bounds[0]) + size_of(bounds) / 2.0
}

/// Whether the first face straight above a point is seen from behind.
fn is_behind(faces: impl Iterator<Item = [[f32; 3]; 3]>, point: [f32; 3]) -> bool {
    let above = faces.filter_map(|corners| {
        let [a, b, c] = corners.map(|it| (Vec3::from(it) - Vec3::from(point)).as_dvec3());
        let shares =
            DVec3::new(c.xz().perp_dot(b.xz()), a.xz().perp_dot(c.xz()), b.xz().perp_dot(a.xz()));
        let upward = shares.element_sum();
        let rise = shares.dot(DVec3::new(a.y, b.y, c.y)) / upward;
        ((shares * upward).min_element() >= 0.0 && rise > 0.0).then_some((rise, upward))
    });
    above.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, upward)| upward > 0.0)
}

/// An edge's two vertices, lower first, then its triangle and whether it runs that way.
type Edge = ([u32; 2], u32, bool);

/// Every edge, with those between the same two places together.
fn edges_of(level: &Level) -> Vec<Edge> {
    let mut numbers = FxHashMap::default();
    let welded = level.vertices().iter().zip(0..);
    let welded: Vec<u32> = welded
        .map(|(at, own)| *numbers.entry(at.map(|it| (it + 0.0).to_bits())).or_insert(own))
        .collect();
    let mut edges = Vec::with_capacity(3 * level.triangles().len());
    for (triangle, number) in level.triangles().iter().zip(0..) {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        if a != b && b != c && c != a {
            let sides = [[a, b], [b, c], [c, a]];
            edges.extend(sides.map(|[from, to]| ([from.min(to), from.max(to)], number, from < to)));
        }
    }
    edges.sort_unstable();
    edges
}

impl<'a> Solids<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let edges = edges_of(level);
        let meetings = || edges.chunk_by(|a, b| a.0 == b.0);
        let mut shells = DisjointSets::new(level.triangles().len());
        // Where more than two faces meet, solids touch, and each is joined by its other edges.
        for meeting in meetings().filter(|meeting| meeting.len() == 2) {
            shells.join(meeting[0].1 as usize, meeting[1].1 as usize);
        }
        let roots = Vec::from_iter((0..level.triangles().len()).map(|it| shells.lowest(it) as u32));

        // For each shell, the highest end of an edge that it does not also have the other way.
        let mut open_up_to = vec![f32::MIN; roots.len()];
        let mut balance = vec![0; roots.len()];
        for meeting in meetings() {
            let shell = |edge: &Edge| roots[edge.1 as usize] as usize;
            meeting.iter().for_each(|edge| balance[shell(edge)] += if edge.2 { 1 } else { -1 });
            for edge in meeting.iter().filter(|edge| std::mem::take(&mut balance[shell(edge)]) != 0)
            {
                let heights = edge.0.map(|vertex| level.vertices()[vertex as usize][1]);
                open_up_to[shell(edge)] =
                    heights.into_iter().fold(open_up_to[shell(edge)], f32::max);
            }
        }

        let mut triangles: Vec<_> = (0..roots.len() as u32).collect();
        triangles.sort_by_key(|&triangle| roots[triangle as usize]);
        let mut solids = Self { level, triangles, shells: Vec::new() };
        let mut start = 0;
        for own in solids.triangles.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]) {
            let bounds = bounds_of(own.iter().flat_map(|&triangle| solids.corners(triangle)));
            let is_closed = open_up_to[own[0] as usize] <= bounds[0][1];
            // From a point on the bottom, a missing bottom adds nothing.
            let from_bottom =
                |point: [f32; 3]| Vec3::from(point).as_dvec3() - Vec3::from(bounds[0]).as_dvec3();
            let cone = |&triangle: &u32| {
                let [a, b, c] = solids.corners(triangle).map(from_bottom);
                a.dot(b.cross(c)) / 6.0
            };
            let volume = if is_closed { own.iter().map(cone).sum() } else { 0.0 };
            solids.shells.push(Shell { triangles: start..start + own.len(), bounds, volume });
            start += own.len();
        }
        solids
    }

    fn corners(&self, triangle: u32) -> [[f32; 3]; 3] {
        self.level.triangles()[triangle as usize].map(|it| self.level.vertices()[it as usize])
    }

    fn faces(&self, shell: &Shell) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles[shell.triangles.clone()].iter().map(|&triangle| self.corners(triangle))
    }

    fn name(&self, shell: &Shell) -> Option<&str> {
        let first = self.triangles[shell.triangles.start] as usize;
        let part = self.level.parts().find(|part| part.triangles().contains(&first))?;
        part.object().or(part.group()).or(part.material())
    }

    fn described(&self, shell: &Shell, noun: &str) -> String {
        self.name(shell).map_or_else(|| format!("a {noun}"), |name| format!("the {noun} {name:?}"))
    }

    /// A room or a sky box is wound inward on purpose, and has something in it or is all there is.
    /// So is a cavity, which is inside a solid.
    pub(super) fn inside_out(&self, settings: &Settings) -> Vec<Finding> {
        let radii = settings.agents().map(|(_, agent)| agent.agent_radius());
        // Nobody could stand on or in a narrower one.
        let narrowest = 2.0 * (radii.fold(f32::MAX, f32::min) + settings.cell_size());
        let matters = |shell: &&Shell| size_of(shell.bounds).xz().min_element() >= narrowest;
        let is_inward = |shell: &&Shell| {
            shell.volume
                < -1e-3 * size_of(shell.bounds).as_dvec3().element_product().max(f64::MIN_POSITIVE)
        };
        let is_room = |shell: &Shell| {
            let inside =
                |other: &Shell| other.bounds != shell.bounds && holds(shell.bounds, other.bounds);
            holds(shell.bounds, self.level.bounds()) || self.shells.iter().any(inside)
        };
        let is_cavity = |shell: &Shell| {
            let around = self
                .shells
                .iter()
                .filter(|it| it.bounds != shell.bounds && holds(it.bounds, shell.bounds));
            is_behind(around.flat_map(|other| self.faces(other)), middle_of(shell.bounds).into())
        };
        let explain = |shell: &Shell| {
            let size = size_of(shell.bounds);
            let message = format!(
                "{} is wound inward, so its top is not walkable and its inside may be; turn its \
                 faces over, as a negative scale needs, or bake with {}",
                self.described(shell, "solid"),
                setting("double-sided")
            );
            let at = settings.frame().to_user(middle_of(shell.bounds));
            Finding::new(FindingKind::InsideOut, at, size.x * size.z, message)
        };
        self.shells
            .iter()
            .filter(is_inward)
            .filter(matters)
            .filter(|it| !is_room(it) && !is_cavity(it))
            .map(explain)
            .collect()
    }

    pub(super) fn ground_inside(
        &self,
        islands: &Islands,
        frame: Frame,
        climb: f32,
    ) -> Vec<Finding> {
        let mut closed: Vec<_> = self.shells.iter().filter(|shell| shell.volume > 0.0).collect();
        closed.sort_by(|a, b| a.bounds[0][0].total_cmp(&b.bounds[0][0]));
        let explain = |island: &Island| {
            let heart = island.heart.point();
            // The navmesh may pass under the edge of a step.
            let knee = [heart[0], heart[1] + climb, heart[2]];
            let before = closed.partition_point(|shell| shell.bounds[0][0] <= island.bounds[0][0]);
            let shell = closed[..before]
                .iter()
                .find(|it| holds(it.bounds, island.bounds) && is_behind(self.faces(it), knee))?;
            let message = format!(
                "there is navmesh inside {}, where a spawn or a goal may land; drop it with {}",
                self.described(shell, "closed solid"),
                setting("keep-reachable")
            );
            Some(Finding::new(
                FindingKind::GroundInsideSolid,
                frame.to_user(heart),
                island.area,
                message,
            ))
        };
        islands.0.iter().filter_map(explain).collect()
    }

    /// The box round most of the triangles' middles.
    fn core(&self) -> Bounds {
        let middles = (0..self.level.triangles().len() as u32)
            .map(|it| middle_of(bounds_of(self.corners(it))));
        let mut middles: Vec<_> = middles.collect();
        let outliers = middles.len() / 4;
        [outliers, middles.len() - 1 - outliers].map(|rank| {
            [0, 1, 2].map(|axis| {
                middles.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
            })
        })
    }

    /// Grows the core by each shell that comes within its own size of it. The rest is stray.
    pub(super) fn strays(&self, frame: Frame) -> Vec<Finding> {
        /// Level parts are often laid out well apart, so a stray is farther, and far smaller.
        const REACH: f32 = 2.0;
        const LARGEST_SHARE: f32 = 0.25;
        let mut core = self.core();
        let mut strays: Vec<_> = self.shells.iter().collect();
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, strays.len()) > strays.len() {
            let reach = REACH * size_of(core).max_element();
            let near = [core[0].map(|at| at - reach), core[1].map(|at| at + reach)];
            let is_near = |face| {
                let [low, high] = bounds_of(face);
                (0..3).all(|axis| low[axis] <= near[1][axis] && near[0][axis] <= high[axis])
            };
            let nearby = strays.extract_if(.., |shell| self.faces(shell).any(is_near));
            core = nearby.map(|shell| shell.bounds).fold(core, union);
        }
        let count: usize = strays.iter().map(|shell| shell.triangles.len()).sum();
        if count as f32 > LARGEST_SHARE * self.triangles.len() as f32 {
            return Vec::new();
        }

        let [whole, rest] = [self.level.bounds(), core].map(|it| size_of(it).max_element());
        let finding = |what: String, at: Vec3, remedy: String| {
            let [whole, rest] = [whole, rest].map(rounded);
            let message = format!(
                "{what} lies far from the rest, and makes the level {whole} across where {rest} would do; {remedy}"
            );
            Finding::new(FindingKind::StrayGeometry, frame.to_user(at), 0.0, message)
        };
        // The shells of one object are one finding.
        strays.dedup_by(|a, b| {
            self.name(a) == self.name(b) && middle_of(a.bounds).distance(middle_of(b.bounds)) < rest
        });
        let mut findings = Vec::from_iter(strays.iter().map(|shell| {
            let exclude = self
                .name(shell)
                .map(|name| format!(", or give {}", setting(format_args!("exclude {name}"))));
            let corner = self.corners(self.triangles[shell.triangles.start])[0];
            finding(
                self.described(shell, "mesh"),
                corner.into(),
                format!("delete it{}", exclude.unwrap_or_default()),
            )
        }));
        if findings.is_empty() && whole > (1.0 + REACH) * rest {
            let distance = |point: &Vec3| point.distance(middle_of(core));
            let vertices = self.level.vertices().iter().map(|&vertex| Vec3::from(vertex));
            let farthest = vertices.max_by(|a, b| distance(a).total_cmp(&distance(b)));
            findings
                .extend(farthest.map(|at| {
                    finding("a vertex that no face uses".into(), at, "delete it".into())
                }));
        }
        findings
    }
}
