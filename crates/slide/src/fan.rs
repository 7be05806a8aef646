//! Looks round the polygons that meet at a vertex, for a way on.

use glam::DVec2;
use walkable_detour::{Filter, Polygon};

use crate::geometry::{Segment, cross, flat};
use crate::ray::{Ray, Side};

/// More polygons than ever meet at a vertex. It ends a sweep through neighbors that disagree.
const MAX_WEDGES: usize = 1024;

/// A way round a vertex: over each polygon's edge that starts there, or over the one that ends there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Outgoing,
    Incoming,
}

/// One polygon's share of the ground round a vertex.
#[derive(Clone, Copy)]
pub(crate) struct Wedge<'a> {
    pub(crate) polygon: Polygon<'a>,
    incoming: usize,
    outgoing: usize,
}

impl<'a> Wedge<'a> {
    /// Edges of no length are skipped, so this is `None` for a polygon that is only a point.
    #[inline]
    pub(crate) fn new(polygon: Polygon<'a>, vertex: usize) -> Option<Self> {
        let count = polygon.edge_count();
        let tip = flat(polygon.vertex(vertex));
        let is_apart = |index: usize| flat(polygon.vertex(index)) != tip;
        let wrap = |index: usize| if index >= count { index - count } else { index };
        let vertex = wrap(vertex);
        let outgoing = (vertex..vertex + count).find(|&edge| is_apart(edge + 1))?;
        let incoming = (vertex..vertex + count).rfind(|&edge| is_apart(edge))?;
        Some(Self { polygon, incoming: wrap(incoming), outgoing: wrap(outgoing) })
    }

    #[inline]
    pub(crate) fn edge(&self, turn: Turn) -> usize {
        match turn {
            Turn::Outgoing => self.outgoing,
            Turn::Incoming => self.incoming,
        }
    }

    /// The next wedge, unless a wall is in the way.
    #[inline]
    pub(crate) fn next(&self, turn: Turn, filter: &(impl Filter + ?Sized)) -> Option<Self> {
        let (neighbor, edge) =
            self.polygon.across(self.edge(turn)).filter(|&(other, _)| filter.passes(other))?;
        Self::new(neighbor, edge + usize::from(turn == Turn::Outgoing))
    }

    /// Whether a ray from the vertex runs into the polygon or along one of its two edges.
    #[inline]
    fn admits(&self, ray: &Ray) -> bool {
        let incoming = Segment::of(self.polygon, self.incoming);
        let outgoing = Segment::of(self.polygon, self.outgoing);
        let before = ray.side(incoming.start);
        let after = ray.side(outgoing.end);
        let runs_along = |side, end| side == Side::On && ray.advance(end) > 0.0;
        if runs_along(before, incoming.start) || runs_along(after, outgoing.end) {
            return true;
        }
        let first = incoming.along();
        let second = outgoing.along();
        if cross(first, second) >= 0.0 {
            return before == Side::Right && after == Side::Left;
        }
        // Rounding has bent a straight angle outward, or else turned a needle inside out.
        first.dot(second) > 0.0 && (before == Side::Right || after == Side::Left)
    }

    fn is(&self, other: &Self) -> bool {
        self.polygon.id() == other.polygon.id() && self.outgoing == other.outgoing
    }
}

/// A wedge, and the way to it from the mover's own.
#[derive(Clone, Copy)]
pub(crate) struct Reached<'a> {
    pub(crate) wedge: Wedge<'a>,
    pub(crate) turn: Turn,
    pub(crate) steps: usize,
}

impl Reached<'_> {
    /// The edge that a sweep would cross next.
    #[inline]
    pub(crate) fn edge(&self) -> usize {
        self.wedge.edge(self.turn)
    }

    #[inline]
    pub(crate) fn segment(&self) -> Segment {
        Segment::of(self.wedge.polygon, self.edge())
    }

    /// Whether `by` pushes against that edge, and how fast it carries a mover along it, if it does.
    #[inline]
    fn progress(&self, by: DVec2) -> Option<(bool, f64)> {
        let wall = self.segment();
        let away = if self.turn == Turn::Outgoing { wall.along() } else { -wall.along() };
        let progress = by.dot(away);
        (progress > 0.0 && !wall.is_square_to(by))
            .then(|| (by.dot(wall.inward()) <= 0.0, progress / away.length()))
    }
}

/// What a mover on a vertex can do.
pub(crate) enum Way<'a> {
    /// Go straight on, in this wedge.
    Open(Reached<'a>),
    /// Slide along this wall.
    Wall(Reached<'a>),
    /// Nothing: it pushes into the corner between an outgoing and an incoming wall.
    Corner([Reached<'a>; 2]),
}

/// `ray` starts at the wedge's vertex. `None` only where the navmesh is broken.
#[inline]
pub(crate) fn look_round<'a>(
    own: Wedge<'a>,
    ray: &Ray,
    by: DVec2,
    filter: &(impl Filter + ?Sized),
) -> Option<Way<'a>> {
    let mut ends =
        [Turn::Outgoing, Turn::Incoming].map(|turn| Reached { wedge: own, turn, steps: 0 });
    if own.admits(ray) {
        return Some(Way::Open(ends[0]));
    }
    for end in &mut ends {
        while let Some(wedge) = end.wedge.next(end.turn, filter) {
            *end = Reached { wedge, steps: end.steps + 1, ..*end };
            if wedge.admits(ray) {
                return Some(Way::Open(*end));
            }
            if wedge.is(&own) || end.steps == MAX_WEDGES {
                return None;
            }
        }
    }
    // The two walls of a needle give the same progress, and the one pushed against must win. Any
    // other tie goes to the outgoing wall, whichever polygon the mover came from.
    let [outgoing, incoming] = ends.each_ref().map(|end| end.progress(by));
    Some(if outgoing.or(incoming).is_some() {
        Way::Wall(ends[usize::from(incoming > outgoing)])
    } else {
        Way::Corner(ends)
    })
}
