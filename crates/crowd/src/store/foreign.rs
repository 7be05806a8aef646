//! The stored forms of the types of other crates.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use walkable_detour::{Filter, LinkKind, Location, MAX_KEY, PolyRef, StandardFilter};
use walkable_slide::Mover;

use crate::{Error, Result};

/// A type that is stored as another. Its fields are marked `#[serde(with = "foreign")]`.
pub(crate) trait Foreign: Sized {
    type Stored: Serialize + de::DeserializeOwned;

    fn can_be_stored(&self) -> bool {
        true
    }

    fn store(&self) -> Self::Stored;

    fn restore(stored: Self::Stored) -> Result<Self>;
}

pub(crate) fn serialize<S: Serializer>(
    value: &impl Foreign,
    output: S,
) -> std::result::Result<S::Ok, S::Error> {
    if !value.can_be_stored() {
        return Err(serde::ser::Error::custom("only a standard filter can be stored"));
    }
    value.store().serialize(output)
}

pub(crate) fn deserialize<'a, T: Foreign, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<T, D::Error> {
    T::restore(T::Stored::deserialize(input)?).map_err(de::Error::custom)
}

impl Foreign for PolyRef {
    type Stored = u64;

    fn store(&self) -> u64 {
        (*self).into()
    }

    fn restore(stored: u64) -> Result<Self> {
        Ok(stored.into())
    }
}

impl Foreign for Location {
    type Stored = (u64, [f32; 3]);

    fn store(&self) -> Self::Stored {
        (self.polygon().into(), self.point())
    }

    fn restore((polygon, point): Self::Stored) -> Result<Self> {
        crate::check::check_vector("a place", point).map(|()| Self::new(polygon.into(), point))
    }
}

impl Foreign for Mover {
    type Stored = Vec<u8>;

    fn store(&self) -> Vec<u8> {
        self.to_bytes().into()
    }

    fn restore(stored: Vec<u8>) -> Result<Self> {
        Self::from_bytes(&stored)
    }
}

const LINK_KINDS: [LinkKind; 4] =
    [LinkKind::Placed, LinkKind::Drop, LinkKind::Jump, LinkKind::Climb];

impl Foreign for LinkKind {
    type Stored = usize;

    fn store(&self) -> usize {
        LINK_KINDS.iter().take_while(|&kind| kind != self).count()
    }

    fn restore(stored: usize) -> Result<Self> {
        LINK_KINDS.get(stored).copied().ok_or_else(|| Error::data("a link has no kind"))
    }
}

impl Foreign for Option<Arc<dyn Filter + Send + Sync>> {
    /// The flags to include and to exclude, the keys, and the costs that are not 1.
    type Stored = Option<([u16; 2], Vec<u8>, Vec<(u8, f32)>)>;

    fn can_be_stored(&self) -> bool {
        self.as_ref().is_none_or(|it| it.as_standard().is_some())
    }

    fn store(&self) -> Self::Stored {
        let filter = self.as_ref()?.as_standard()?;
        let keys = (1..=MAX_KEY).filter(|&key| filter.has_key(key));
        let costs = (0..=u8::MAX).map_while(|area| Some((area, filter.area_cost(area)?)));
        Some((
            [filter.include(), filter.exclude()],
            keys.collect(),
            costs.filter(|it| it.1 != 1.0).collect(),
        ))
    }

    fn restore(stored: Self::Stored) -> Result<Self> {
        let Some(([include, exclude], keys, costs)) = stored else { return Ok(None) };
        let filter = StandardFilter::new().with_include(include).with_exclude(exclude);
        let filter = keys.into_iter().try_fold(filter, StandardFilter::with_key)?;
        let filter =
            costs.into_iter().try_fold(filter, |it, (area, cost)| it.with_area_cost(area, cost))?;
        Ok(Some(Arc::new(filter)))
    }
}

impl<T: Foreign> Foreign for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.iter().map(T::store).collect()
    }

    fn restore(stored: Self::Stored) -> Result<Self> {
        stored.into_iter().map(T::restore).collect()
    }
}

impl<T: Foreign> Foreign for [T; 2] {
    type Stored = [T::Stored; 2];

    fn store(&self) -> Self::Stored {
        self.each_ref().map(T::store)
    }

    fn restore([first, second]: Self::Stored) -> Result<Self> {
        Ok([T::restore(first)?, T::restore(second)?])
    }
}
