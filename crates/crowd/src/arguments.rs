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

    /// Whether nothing of the level is between two points. With `None`, as by default, an agent that
    /// [keeps its range](crate::Crowd::keep_range) sees what it could walk straight to.
    fn sees(&self, _from: [f32; 3], _to: [f32; 3]) -> Option<bool> {
        None
    }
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

            fn sees(&self, from: [f32; 3], to: [f32; 3]) -> Option<bool> {
                T::sees(self, from, to)
            }
        }
    )*};
}

pointers!(&T, &mut T, Box<T>, std::sync::Arc<T>);
