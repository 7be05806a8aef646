//! What a path passes through between each polygon of a corridor and the next.

use glam::Vec3;

use super::Waypoint;
use crate::geometry::{crossing, flat};
use crate::mesh::patch::Corner;
use crate::{Neighbor, PolyRef, Polygon, Tile};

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
pub(super) struct Gate {
    /// Left and right. They are the same point unless this is a portal.
    pub(super) ends: [Vec3; 2],
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Portal,
    /// A portal whose ends may lie a little beside the polygon that is entered.
    RoundedPortal,
    /// One point: onto a link, off it, or where the route bends between two costs.
    Stop,
    /// The end of the path.
    End,
}

impl Gate {
    /// Whether the path must go through its one point.
    #[inline]
    pub(super) fn is_stop(&self) -> bool {
        matches!(self.kind, Kind::Stop | Kind::End)
    }

    /// How much of a leg comes before it.
    pub(super) fn share_of(&self, from: &Waypoint, to: &Waypoint) -> f64 {
        let [from, to] = [from, to].map(|end| flat(end.location.point));
        let [left, right] = self.ends.map(flat);
        let along = to - from;
        let length_squared = along.length_squared().max(f64::MIN_POSITIVE);
        let [a, b] = [left, right].map(|end| (end - from).dot(along) / length_squared);
        // A leg that runs along a portal meets its line anywhere.
        crossing(left, right, from, to).unwrap_or(0.0).max(a.min(b)).min(a.max(b))
    }
}

/// Appends the gates from `polygon` through the `next` polygons, as far as each is a neighbor of
/// the one before, and returns the last polygon that was entered.
pub(super) fn add_gates<'a>(
    mut polygon: Polygon<'a>,
    next: &[PolyRef],
    portals: Portals,
    gates: &mut Vec<Gate>,
) -> Polygon<'a> {
    for &id in next {
        let Some(entered) = polygon.find(id) else { break };
        let tile = polygon
            .tile()
            .filter(|_| id.slot() == polygon.id.slot() && portals == Portals::Detours);
        if let Some(data) = tile.map(Tile::data) {
            let across = Neighbor::Polygon(id.index() as u16);
            let edges = data.edges_of(polygon.id.index());
            let Some(edge) = edges.iter().position(|edge| edge.across == across) else { break };
            gates.push(Gate { ends: data.ends(polygon.id.index(), edge), kind: Kind::Portal });
        } else {
            let Some(gate) = outline_gate(polygon, entered, portals) else { break };
            gates.push(gate);
        }
        polygon = entered;
    }
    polygon
}

#[inline]
fn outline_gate(polygon: Polygon<'_>, entered: Polygon<'_>, portals: Portals) -> Option<Gate> {
    let corners = polygon.corners();
    let Some(edge) = corners.iter().position(|corner| polygon.leads_to(corner.across, entered.id))
    else {
        let (_, point) = polygon.link_steps().find(|(next, _)| next.id == entered.id)?;
        return Some(Gate { ends: [point; 2], kind: Kind::Stop });
    };
    let exact = [corners[edge].point, polygon.corner(edge + 1).point];
    let rounded = if portals == Portals::Detours { polygon.rounded_portal(edge) } else { None };
    let Some(portal) = rounded else {
        return Some(Gate { ends: exact, kind: Kind::Portal });
    };
    let mut ends = portal.ends;
    for (end, beside) in
        [(0, edge + corners.len() - 1), (1, edge + 1)].into_iter().filter(|_| portal.is_partial)
    {
        let excess = flat(polygon.patch.weld.apply(ends[end])) - flat(exact[end]);
        if excess.dot(flat(exact[end]) - flat(exact[1 - end])) > 0.0
            && !is_open_beside(polygon, polygon.corner(beside), entered)
        {
            ends[end] = exact[end];
        }
    }
    Some(Gate { ends, kind: if portal.is_partial { Kind::RoundedPortal } else { Kind::Portal } })
}

/// Whether a path could as well get into `entered` by way of the edge that starts at `beside`.
fn is_open_beside(polygon: Polygon<'_>, beside: &Corner, entered: Polygon<'_>) -> bool {
    polygon.follow(beside.across).is_some_and(|other| {
        other.record.surface.access() == entered.record.surface.access()
            && other.edge_to(entered.id, beside.point).is_some()
    })
}
