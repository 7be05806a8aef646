//! A triangle of the level, in cells.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lattice::{Body, Lattice};
use super::steepest;
use crate::Marked;
use crate::recast::{UNWALKABLE, WALKABLE};

/// The two ends of a straight line, seen from above.
pub(super) type Segment = [DVec2; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Flat enough to stand on, though its area may forbid that.
    Floor,
    /// It faces up, but is too steep.
    Bank,
    /// It faces down.
    Ceiling,
    /// Seen from above it is a line.
    Wall,
}

pub(super) struct Face {
    pub(super) corners: [DVec3; 3],
    /// How much it rises in a cell along x and z; nothing for a wall.
    pub(super) gradient: DVec2,
    pub(super) kind: Kind,
    pub(super) area: u8,
    /// Of how many solids it is a side.
    pub(super) solids: u16,
}

impl Face {
    /// The triangles, each once, from the highest down. Their order in the level plays no part.
    pub(super) fn all(
        triangles: &[Marked],
        lattice: &Lattice,
        body: &Body,
        slope: f32,
    ) -> Vec<Self> {
        let bits = |it: u32| triangles[it as usize].key();
        let keyed = triangles.iter().zip(0..).map(|(Marked { corners: [a, b, c], .. }, number)| {
            let top = a[1].max(b[1]).max(c[1]).to_bits();
            let descending = if top >> 31 == 0 { !top ^ 1 << 31 } else { top };
            let mixed =
                a[0].to_bits() ^ b[2].to_bits().rotate_left(11) ^ c[0].to_bits().rotate_left(22);
            (u64::from(descending) << 32 | u64::from(mixed), number)
        });
        let mut keyed: Vec<(u64, u32)> = keyed.collect();
        keyed.sort_unstable_by_key(|it| it.0);
        let least_upward = libm::cosf(steepest(slope).to_radians()).into();
        let mut faces = Vec::with_capacity(keyed.len());
        for alike in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
            alike.sort_unstable_by_key(|it| bits(it.1));
            for copies in alike.chunk_by(|a, b| bits(a.1) == bits(b.1)) {
                let solids = copies.iter().filter(|it| triangles[it.1 as usize].is_solid).count();
                let Marked { corners, area, .. } = triangles[copies[0].1 as usize];
                let face = Self::new(corners.map(|it| lattice.local(it)), area, least_upward, body);
                faces.extend(face.map(|face| Self { solids: solids as u16, ..face }));
            }
        }
        faces
    }

    /// `None` if it has no area.
    fn new(mut corners: [DVec3; 3], area: u8, least_upward: f64, body: &Body) -> Option<Self> {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let length = Some(normal.length()).filter(|&length| length > 0.0)?;
        let kind = match normal.y / length {
            upward if upward.abs() < 1e-6 => Kind::Wall,
            upward if upward < 0.0 => Kind::Ceiling,
            // It may have no area for being steep, or by its material.
            upward if area != UNWALKABLE || upward > least_upward + 1e-4 => Kind::Floor,
            _ => Kind::Bank,
        };
        if kind == Kind::Floor && area != WALKABLE {
            // Of two floors in one plane, the one with a material is on top.
            corners.iter_mut().for_each(|corner| corner.y += 2.0 * body.slack);
        }
        let gradient = if kind == Kind::Wall { DVec2::ZERO } else { normal.xz() / -normal.y };
        Some(Self { corners, gradient, kind, area, solids: 0 })
    }

    pub(super) fn is_walkable(&self) -> bool {
        self.kind == Kind::Floor && self.area != UNWALKABLE
    }

    /// The height of its plane.
    #[inline]
    pub(super) fn height(&self, place: DVec2) -> f64 {
        self.corners[0].y + self.gradient.dot(place - self.corners[0].xz())
    }

    /// Whether a floor is over or under a place. One on its outline counts.
    #[inline]
    pub(super) fn covers(&self, place: DVec2) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - place);
        c.perp_dot(b).min(a.perp_dot(c)).min(b.perp_dot(a)) >= -1e-9
    }

    /// The side that starts at a corner.
    pub(super) fn side(&self, corner: usize) -> Segment {
        [corner, (corner + 1) % 3].map(|at| self.corners[at].xz())
    }

    pub(super) fn longest_side(&self) -> Segment {
        let length = |[from, to]: Segment| from.distance_squared(to);
        let longer = |a: Segment, b: Segment| if length(b) > length(a) { b } else { a };
        longer(longer(self.side(0), self.side(1)), self.side(2))
    }
}

/// Where two segments cross, or all but reach each other.
pub(super) fn meeting([a, b]: Segment, [c, d]: Segment) -> Option<DVec2> {
    const REACH: f64 = 0.05;
    let (first, second) = (b - a, d - c);
    let lengths = [first.length(), second.length()];
    let whole = first.perp_dot(second);
    if whole.abs() <= 0.02 * lengths[0] * lengths[1] {
        return None;
    }
    let shares = [(c - a).perp_dot(second) / whole, (c - a).perp_dot(first) / whole];
    let is_on = |it: usize| (shares[it] - 0.5).abs() <= 0.5 + REACH / lengths[it];
    (is_on(0) && is_on(1)).then(|| a + first * shares[0])
}
