//! Results as flat values, which each language then gives its own form.
#![allow(missing_docs, reason = "each field is that of the `walkable` result that it comes from")]

use walkable::{Contact, Ledge, LinkCrossing, LinkKind, WallHit};

/// A link, in the direction in which it is taken.
pub struct Crossing {
    pub kind: &'static str,
    /// A generated link has none.
    pub id: Option<u32>,
    /// The way of the feet, ends included.
    pub arc: Vec<[f32; 3]>,
}

impl From<LinkCrossing> for Crossing {
    fn from(link: LinkCrossing) -> Self {
        let id = (link.kind == LinkKind::Placed).then_some(link.id);
        Self { kind: link.kind.name(), id, arc: link.arc().collect() }
    }
}

/// An edge of the navmesh.
pub struct Edge {
    /// From what was asked about, seen from above.
    pub distance: f32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub is_ledge: bool,
    pub drop: Option<f32>,
    pub landing: Option<[f32; 3]>,
}

impl Edge {
    /// One that a mover at `point` pushes against.
    pub fn touched(point: [f32; 3], contact: Contact) -> Self {
        Self::new(0.0, point, contact.normal, contact.ledge)
    }

    fn new(distance: f32, point: [f32; 3], normal: [f32; 3], ledge: Option<Ledge>) -> Self {
        let (drop, landing) = ledge.map_or((None, None), |it| (it.drop, it.landing));
        Self { distance, point, normal, is_ledge: ledge.is_some(), drop, landing }
    }
}

impl From<WallHit> for Edge {
    fn from(wall: WallHit) -> Self {
        Self::new(wall.distance, wall.point, wall.normal, wall.ledge)
    }
}

/// An agent's order. It has the fields that its kind has.
#[derive(Clone, Copy, Default)]
pub struct Order {
    pub kind: &'static str,
    pub target: Option<[f32; 3]>,
    pub agent: Option<walkable::AgentId>,
    pub stop_distance: Option<f32>,
    pub range: Option<[f32; 2]>,
    pub velocity: Option<[f32; 3]>,
}

impl From<walkable::Order> for Order {
    fn from(order: walkable::Order) -> Self {
        use walkable::Order::{Drive, Follow, KeepRange, Seek};
        use walkable::Quarry;
        let none = Self { kind: order.name(), ..Self::default() };
        match order {
            Drive { velocity } => Self { velocity: Some(velocity), ..none },
            Seek { target, stop_distance } => {
                Self { target: Some(target), stop_distance: Some(stop_distance), ..none }
            }
            Follow { agent, stop_distance } => {
                Self { agent: Some(agent), stop_distance: Some(stop_distance), ..none }
            }
            KeepRange { target: Quarry::Point(point), range } => {
                Self { target: Some(point), range: Some(range), ..none }
            }
            KeepRange { target: Quarry::Agent(agent), range } => {
                Self { agent: Some(agent), range: Some(range), ..none }
            }
            _ => none,
        }
    }
}
