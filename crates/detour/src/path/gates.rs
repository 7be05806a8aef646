//! What a path passes through between each polygon of a corridor and the next.

use glam::Vec3;

use crate::geometry::flat;
use crate::mesh::patch::Corner;
use crate::{Neighbor, PolyRef, Polygon};

/// Which ends to give portals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Portals {
    /// Not welded, so that corners in a straight line are kept or dropped as Detour does; and
    /// rounded to 1/255 of a border edge, wherever that cuts no corner.
    Detours,
    /// Those of the welded outline.
    Exact,
}

#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// Left and right end. Rounded ends may lie a little beside the polygon that is entered.
    Portal { ends: [Vec3; 2], is_rounded: bool },
    /// Onto a link, or off it.
    Link(Vec3),
    /// The end of the path.
    End(Vec3),
}

impl Gate {
    #[inline]
    pub(super) fn ends(self) -> [Vec3; 2] {
        match self {
            Self::Portal { ends, .. } => ends,
            Self::Link(point) | Self::End(point) => [point; 2],
        }
    }

    /// The point that the path must go through, unless it is free to choose one.
    #[inline]
    pub(super) fn stop(self) -> Option<Vec3> {
        match self {
            Self::Portal { .. } => None,
            Self::Link(point) | Self::End(point) => Some(point),
        }
    }
}

/// The gate into `next`, and that polygon, if it is a neighbor.
#[inline]
pub(super) fn gate_between(
    polygon: Polygon<'_>,
    next: PolyRef,
    portals: Portals,
) -> Option<(Gate, Polygon<'_>)> {
    let corners = polygon.corners();
    let Some(edge) = corners.iter().position(|corner| polygon.leads_to(corner.across, next)) else {
        let exit = polygon.exits().iter().find(|exit| polygon.leads_to(exit.target, next))?;
        return Some((Gate::Link(exit.midpoint), polygon.follow(exit.target)?));
    };
    let entered = polygon.follow(corners[edge].across).filter(|entered| entered.id == next)?;
    let exact = [corners[edge].point, polygon.corner(edge + 1).point];
    let gate = match polygon.patch.portal(corners[edge].across) {
        _ if portals == Portals::Exact => Gate::Portal { ends: exact, is_rounded: false },
        None => {
            Gate::Portal { ends: stored_edge(polygon, next).unwrap_or(exact), is_rounded: false }
        }
        Some(portal) => {
            let welded = portal.ends.map(|end| polygon.patch.weld.apply(end));
            let beside = [polygon.corner(edge + corners.len() - 1), polygon.corner(edge + 1)];
            let end = |end: usize| {
                let overshoots = (flat(welded[end]) - flat(exact[end]))
                    .dot(flat(exact[end]) - flat(exact[1 - end]))
                    > 0.0;
                if overshoots && !is_open_beside(polygon, beside[end], entered) {
                    exact[end]
                } else {
                    portal.ends[end]
                }
            };
            Gate::Portal { ends: [end(0), end(1)], is_rounded: welded != exact }
        }
    };
    Some((gate, entered))
}

/// The edge to another polygon of the same tile, before welding.
#[inline]
fn stored_edge(polygon: Polygon<'_>, next: PolyRef) -> Option<[Vec3; 2]> {
    let data = polygon.tile()?.data();
    let face = &data.faces[polygon.id.index()];
    let edge = (0..face.len())
        .find(|&edge| face.neighbor(edge) == Neighbor::Polygon(next.index() as u16))?;
    Some(face.edge(edge).map(|vertex| data.vertices[vertex]))
}

/// Whether a path could as well get into `entered` by way of the edge that starts at `beside`.
fn is_open_beside(polygon: Polygon<'_>, beside: &Corner, entered: Polygon<'_>) -> bool {
    polygon.follow(beside.across).is_some_and(|other| {
        other.flags() == entered.flags() && other.edge_to(entered.id, beside.point).is_some()
    })
}
