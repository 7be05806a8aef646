//! A buffer view that is compressed with meshopt.

use gltf::json::{Index, Value};
use meshoptimizer_rs::{Workspace, codec};

use crate::error::Result;
use crate::gltf::buffers::Buffers;
use crate::gltf::damaged;

/// No block of the format unpacks to more than about a thousand times its size.
const MOST_GROWTH: u64 = 1100;

pub(in crate::gltf) fn decode(buffers: &Buffers, extension: &Value) -> Result<Vec<u8>> {
    let number = |key: &str| extension[key].as_u64();
    let numbers = ["buffer", "byteLength", "byteStride", "count"].map(number);
    let [Some(buffer @ ..=0xffff_ffff), Some(length), Some(stride), Some(count)] = numbers else {
        return Err(damaged("a meshopt buffer view lacks its buffer, length, stride or count"));
    };
    let packed =
        buffers.range(Index::new(buffer as u32), number("byteOffset").unwrap_or(0), length)?;
    if count.saturating_mul(stride.max(1)) > length.saturating_mul(MOST_GROWTH) {
        return Err(damaged(format!("{length} bytes of meshopt data claim {count} elements")));
    }
    let [count, stride] = [count, stride].map(|number| number as usize);
    let workspace = &mut Workspace::default();
    let unpacked = match extension["mode"].as_str() {
        Some("ATTRIBUTES") => codec::decode_vertex_buffer(count, stride, packed, workspace),
        Some("TRIANGLES") => codec::decode_index_buffer(count, stride, packed, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, stride, packed, workspace),
        _ => return Err(damaged("a meshopt buffer view has an unknown mode")),
    };
    let filter = match extension["filter"].as_str() {
        None | Some("NONE") => None,
        Some("OCTAHEDRAL") => Some(codec::decode_filter_oct as fn(&mut _, _, _, &mut _) -> _),
        Some("QUATERNION") => Some(codec::decode_filter_quat as _),
        Some("EXPONENTIAL") => Some(codec::decode_filter_exp as _),
        Some(_) => return Err(damaged("a meshopt buffer view has an unknown filter")),
    };
    let filtered = unpacked.and_then(|mut bytes| {
        filter
            .map_or(Ok(()), |filter| filter(&mut bytes[..], count, stride, workspace))
            .map(|()| bytes)
    });
    filtered.map_err(|cause| damaged(format!("meshopt data cannot be unpacked: {cause}")))
}
