//! Off-mesh links.

use glam::Vec3;

use crate::Result;
use crate::digest::Digest;
use crate::error::{check_area, check_point, check_size};
use crate::tile::data::Attributes;

/// Where a [`Link`] comes from, and so how it is crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// Placed by you, with an id of your choice. It is crossed in a straight line.
    #[default]
    Placed,
    /// Off a ledge, and down to the ground below.
    Drop,
    /// Across a gap.
    Jump,
    /// Up to a ledge, and onto it.
    Climb,
}

impl LinkKind {
    /// How many straight pieces make up an arc.
    const ARC_PIECES: u8 = 16;

    /// The kind in lower case, such as `drop`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Placed => "placed",
            Self::Drop => "drop",
            Self::Jump => "jump",
            Self::Climb => "climb",
        }
    }

    /// The way of the feet from one end of such a link to the other, ends included, with Y up.
    /// Seen from above it is straight.
    pub fn arc(
        self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> impl ExactSizeIterator<Item = [f32; 3]> + DoubleEndedIterator + Clone {
        let [from, to] = [from.into(), to.into()].map(Vec3::from);
        let way = to - from;
        let pieces = if self == Self::Placed { 1 } else { Self::ARC_PIECES };
        // With a quarter of the rise, the arc is still climbing or not yet falling at its upper end.
        let bulge = way.with_y(0.0).length() / 8.0 + way.y.abs() / 4.0;
        (0..=pieces).map(move |piece| {
            let done = f32::from(piece) / f32::from(pieces);
            let [early, late] = [1.0 - cube(1.0 - done), cube(done)];
            let offset = match self {
                Self::Placed => way * done,
                Self::Drop => way * Vec3::new(early, late, early),
                Self::Climb => way * Vec3::new(late, early, late),
                Self::Jump => way * done + Vec3::Y * (4.0 * bulge * done * (1.0 - done)),
            };
            if piece == pieces { to } else { from + offset }.into()
        })
    }
}

fn cube(value: f32) -> f32 {
    value * value * value
}

/// A way between two points that does not follow the ground: a jump, a ladder, a teleport.
///
/// ```
/// # use walkable_detour::Link;
/// let jump_down = Link::new(7, [0.0, 3.0, 0.0], [2.0, 0.0, 0.0], 0.6).with_both_ways(false);
/// assert_eq!(jump_down.id(), 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "dtOffMeshConnection")]
pub struct Link {
    id: u32,
    kind: LinkKind,
    pub(crate) ends: [Vec3; 2],
    radius: f32,
    both_ways: bool,
    area: u8,
    flags: u16,
}

impl Link {
    /// A two-way link with the area (5) and flags (8) of RecastDemo's jumps. Each end attaches to the
    /// nearest polygon within `radius` sideways, and within the agent's climb and two cells vertically.
    pub fn new(id: u32, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self {
            id,
            kind: LinkKind::Placed,
            ends: [from.into().into(), to.into().into()],
            radius,
            both_ways: true,
            area: 5,
            flags: 8,
        }
    }

    /// Sets the kind. Any but [`LinkKind::Placed`] makes it a *generated* link, which is known by
    /// its kind and its ends: no id finds it, and its place among the links does not depend on
    /// when it was added.
    #[must_use]
    pub fn with_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets whether the link can also be taken from its end to its start.
    #[must_use]
    pub fn with_both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets the area, 0 to 63, by which a filter prices the link.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Sets the flags, by which a filter allows the link.
    #[must_use]
    pub fn with_flags(self, flags: u16) -> Self {
        Self { flags, ..self }
    }

    /// The caller's name for the link. A `NavMesh` lets several share one, as Detour's files do.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The kind.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// Whether it is of any kind but [`LinkKind::Placed`]. Its id means nothing then.
    pub fn is_generated(&self) -> bool {
        self.kind != LinkKind::Placed
    }

    /// The start, as it was given.
    pub fn from(&self) -> [f32; 3] {
        self.ends[0].into()
    }

    /// The end, as it was given.
    pub fn to(&self) -> [f32; 3] {
        self.ends[1].into()
    }

    /// How far sideways each end may be from the navmesh.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether it can also be taken from its end to its start.
    pub fn both_ways(&self) -> bool {
        self.both_ways
    }

    /// The area.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The flags.
    pub fn flags(&self) -> u16 {
        self.flags
    }

    pub(crate) fn surface(&self) -> Attributes {
        Attributes::new(self.area, self.flags)
    }

    /// Of all but its area and flags, which can change while it is in a navmesh.
    pub(crate) fn digest(&self) -> Digest {
        let numbers = self.ends.iter().flat_map(Vec3::to_array).chain([self.radius]);
        let digest = Digest::default().with(self.id).with(self.both_ways);
        let digest = digest.with_all(numbers.map(f32::to_bits));
        if self.is_generated() { digest.with(self.kind as u8) } else { digest }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let fields = || {
            check_point("the start", self.ends[0])?;
            check_point("the end", self.ends[1])?;
            check_size("the radius", self.radius)?;
            check_area(self.area)
        };
        fields().map(drop).map_err(|error| error.within(format_args!("link {}", self.id)))
    }
}
