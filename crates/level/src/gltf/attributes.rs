//! Where a primitive's numbers come from: its accessors, or its Draco data.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::buffers::Buffers;
use super::{accessor, compression};
use crate::error::Result;

pub(super) struct Attributes<'a> {
    pub(super) buffers: &'a Buffers<'a>,
    pub(super) primitive: &'a Primitive,
    #[cfg(feature = "gltf-compression")]
    draco: Option<compression::draco::Decoded<'a>>,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(buffers: &'a Buffers<'a>, primitive: &'a Primitive) -> Result<Self> {
        let draco =
            primitive.extensions.as_ref().and_then(|all| all.others.get(compression::DRACO));
        // A file may hold the plain mesh beside the compressed one.
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let positions = positions.and_then(|&index| buffers.root.get(index));
        let draco = draco.filter(|_| positions.is_some_and(|it| it.buffer_view.is_none()));
        draco.map_or(Ok(()), |_| compression::require(compression::DRACO))?;
        Ok(Self {
            buffers,
            primitive,
            #[cfg(feature = "gltf-compression")]
            draco: draco.map(|it| compression::draco::Decoded::new(buffers, it)).transpose()?,
        })
    }

    /// The triangles, if the primitive is compressed.
    pub(super) fn unpacked_triangles(&self) -> Option<Vec<[u32; 3]>> {
        #[cfg(feature = "gltf-compression")]
        return self.draco.as_ref().map(|draco| draco.triangles());
        #[cfg(not(feature = "gltf-compression"))]
        None
    }

    /// An attribute of every vertex, if the primitive has it.
    pub(super) fn vectors<const N: usize>(&self, name: Semantic) -> Result<Option<Vec<[f32; N]>>> {
        let name = Valid(name);
        let Some(&index) = self.primitive.attributes.get(&name) else { return Ok(None) };
        #[cfg(feature = "gltf-compression")]
        if let Some(draco) = &self.draco {
            let described = super::get(self.buffers.root, index, "accessor")?;
            let name = name.to_string();
            return match draco.vectors(&name, described) {
                None if described.buffer_view.is_some() => {
                    accessor::vectors(self.buffers, index).map(Some)
                }
                None => Err(super::damaged(format!("Draco data lacks its {name}"))),
                found => Ok(found),
            };
        }
        accessor::vectors(self.buffers, index).map(Some)
    }
}
