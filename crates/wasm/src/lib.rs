//! Walkable for JavaScript. Doc comments here go into the package's types. `js/values.js` reads
//! arguments and builds results, and `js/types.d.ts` names them.

#[cfg(feature = "full")]
mod bake;
mod convert;
#[cfg(feature = "full")]
mod crowd;
#[cfg(feature = "full")]
mod editor;
#[cfg(feature = "full")]
mod inspect;
mod nav;
#[cfg(feature = "full")]
mod records;
#[cfg(feature = "full")]
mod routes;

#[cfg(feature = "full")]
pub use bake::Level;
