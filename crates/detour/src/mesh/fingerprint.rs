//! Hashes that tell equal contents in any process, which revisions and references do not.

use super::NavMesh;
use crate::digest::Digest;
use crate::{Polygon, Tile};

impl NavMesh {
    /// A hash of its tiles and links, with their flags and areas. It does not depend on how they came about.
    pub fn fingerprint(&self) -> u64 {
        let tiles = self
            .tiles()
            .map(|tile| of_shape(tile).with_all(tile.surfaces.iter().map(|it| it.bits())));
        let links = self.links().map(|link| link.digest().with(link.flags()).with(link.area()));
        tiles.chain(links).fold(0, |sum, digest| sum.wrapping_add(digest.finish()))
    }
}

impl Polygon<'_> {
    /// A hash that it has in every navmesh with the same tile or link, to store in place of its reference.
    pub fn fingerprint(&self) -> u64 {
        let ground = self.tile().map(|tile| of_shape(tile).with(self.id.index() as u64));
        ground.or(self.link().map(|link| link.digest())).unwrap_or_default().finish()
    }
}

fn of_shape(tile: &Tile) -> Digest {
    let coord = tile.coord();
    let place = [coord.x(), coord.z(), coord.layer()].map(i32::cast_unsigned);
    Digest::default().with(tile.shape.fingerprint).with_all(place)
}
