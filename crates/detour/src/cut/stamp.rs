//! A shape, and what it does to the ground.

use std::sync::Arc;

use glam::Vec2;

use crate::error::{check_area, check_size};
use crate::filter::check_key;
use crate::tile::data::Attributes;
use crate::{Error, Result};

/// A shape seen from above, in x and z.
#[derive(Clone, Debug, PartialEq)]
pub struct Footprint(pub(super) Form);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Circle { center: Vec2, radius: f32 },
    Outline(Arc<[Vec2]>),
}

impl Footprint {
    /// A circle.
    ///
    /// # Errors
    /// If a number is not finite, or the radius is negative.
    pub fn circle(center: [f32; 2], radius: f32) -> Result<Self> {
        Ok(Self(Form::Circle {
            center: finite(center)?,
            radius: check_size("the radius", radius)?,
        }))
    }

    /// What an outline encloses. It may be concave, and run either way. Where it crosses itself, what
    /// it goes round twice is outside.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn outline(points: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        Ok(Self(Form::Outline(points.into_iter().map(finite).collect::<Result<_>>()?)))
    }
}

fn finite(point: [f32; 2]) -> Result<Vec2> {
    let refuse =
        || Error::argument(format_args!("a shape has the point {point:?}; give finite numbers"));
    Some(Vec2::from(point)).filter(|it| it.is_finite()).ok_or_else(refuse)
}

/// What a [`Stamp`] does to the ground under it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant names its fields")]
pub enum Effect {
    /// Takes it away.
    Remove,
    /// Gives it this area and these flags.
    Mark { area: u8, flags: u16 },
    /// Gives it these flags, where it has this area.
    SetFlags { area: u8, flags: u16 },
    /// Adds these flags, where it has any.
    AddFlags(u16),
    /// Takes away its flags, so that only a filter with the key passes it. Ground that is shut
    /// already keeps a key only if it is the same.
    Shut { key: Option<u8> },
}

impl Effect {
    /// `None` if the ground goes.
    pub(super) fn applied_to(self, ground: Attributes) -> Option<Attributes> {
        Some(match self {
            Self::Remove => return None,
            Self::Mark { area, flags } => Attributes::new(area, flags),
            Self::SetFlags { area, flags } if area == ground.area => Attributes::new(area, flags),
            Self::AddFlags(flags) if ground.flags != 0 => {
                Attributes { flags: ground.flags | flags, ..ground }
            }
            Self::Shut { key } => {
                let key = key.filter(|&key| ground.flags != 0 || key == ground.key);
                Attributes { flags: 0, key: key.unwrap_or(0), ..ground }
            }
            Self::SetFlags { .. } | Self::AddFlags(_) => ground,
        })
    }
}

/// A shape to [cut](crate::Tile::cut) a tile with.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub(super) footprint: Footprint,
    pub(super) heights: [f32; 2],
    pub(super) margin: f32,
    pub(super) effect: Effect,
}

impl Stamp {
    /// It bears on the ground within its footprint that is between two heights, the lower first.
    pub fn new(footprint: Footprint, heights: [f32; 2], effect: Effect) -> Self {
        Self { footprint, heights, margin: 0.0, effect }
    }

    /// Has it bear on the ground this far round its footprint too, such as an agent's radius. Round a
    /// corner it reaches up to a tenth further.
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_size("the margin", self.margin)?;
        match self.effect {
            Effect::Mark { area, .. } => check_area(area).map(drop),
            Effect::Shut { key: Some(key) } => check_key(key).map(drop),
            _ => Ok(()),
        }
    }
}
