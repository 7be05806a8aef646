//! A primitive that is compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::{Accessor, Index, Value};

use crate::error::Result;
use crate::gltf::buffers::Buffers;
use crate::gltf::{accessor, damaged};

/// A regular grid packs to a fraction of a bit for each triangle, and nothing real packs further.
const MOST_FACES_PER_BYTE: u64 = 1024;
/// Room for all the attributes of a point.
const BYTES_PER_POINT: u64 = 256;

pub(in crate::gltf) struct Decoded<'a> {
    mesh: Mesh,
    /// The number of each attribute in the mesh, by its name.
    attributes: &'a Value,
}

impl<'a> Decoded<'a> {
    pub(in crate::gltf) fn new(buffers: &Buffers, extension: &'a Value) -> Result<Self> {
        let view = extension["bufferView"].as_u64().and_then(|view| u32::try_from(view).ok());
        let view = view.ok_or_else(|| damaged("a Draco primitive has no buffer view"))?;
        let (packed, _) = buffers.view(Index::new(view))?;
        let most = (packed.len() as u64 * MOST_FACES_PER_BYTE).min(crate::gltf::MAX_TRIANGLES);
        let mut limits = DecodeLimits::default();
        limits.max_faces = most;
        limits.max_points = most;
        limits.max_decoded_bytes = most * BYTES_PER_POINT;
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)
            .map_err(|cause| damaged(format!("Draco data cannot be unpacked: {cause}")))?;
        Ok(Self { mesh, attributes: &extension["attributes"] })
    }

    pub(in crate::gltf) fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// The attribute of this name, unless it is stored apart. `accessor` describes it.
    pub(in crate::gltf) fn vectors<const N: usize>(
        &self,
        name: &str,
        accessor: &Accessor,
    ) -> Option<Vec<[f32; N]>> {
        let id = u32::try_from(self.attributes[name].as_u64()?).ok()?;
        let mut numbers =
            self.mesh.attribute_by_unique_id(id)?.read_f32s(self.mesh.num_points(), N);
        numbers.iter_mut().for_each(|number| *number = accessor::normalized(accessor, *number));
        Some(numbers.as_chunks().0.to_vec())
    }
}
