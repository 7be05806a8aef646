//! What some of a crowd's calls take in more than one form.

use walkable_detour::{Location, NavMesh};

/// A target that an agent has reached once its walk there is no longer than this distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Within<Place>(pub Place, pub f32);

impl From<Location> for Within<Location> {
    fn from(target: Location) -> Self {
        Self(target, 0.0)
    }
}

impl<Point: Into<[f32; 3]>> From<Point> for Within<[f32; 3]> {
    fn from(target: Point) -> Self {
        Self(target.into(), 0.0)
    }
}

/// The navmeshes that a crowd walks on: one, or a slice of several of one level.
pub trait NavMeshes {
    /// Calls `work` with them, in the order of their numbers.
    fn with_all<R>(&self, work: impl FnOnce(&[&NavMesh]) -> R) -> R;
}

impl NavMeshes for NavMesh {
    fn with_all<R>(&self, work: impl FnOnce(&[&NavMesh]) -> R) -> R {
        work(&[self])
    }
}

impl NavMeshes for [&NavMesh] {
    fn with_all<R>(&self, work: impl FnOnce(&[&NavMesh]) -> R) -> R {
        work(self)
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: NavMeshes + ?Sized> NavMeshes for $pointer {
            fn with_all<R>(&self, work: impl FnOnce(&[&NavMesh]) -> R) -> R {
                T::with_all(self, work)
            }
        }
    )*};
}

pointers!(&T, &mut T, Box<T>, std::sync::Arc<T>);
