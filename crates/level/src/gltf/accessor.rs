//! Typed arrays out of buffers: interleaved, quantized or sparse, with every length checked first.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::buffers::Buffers;
use super::{damaged, get};
use crate::error::Result;

/// The longest accessor that may be all zeros, with no bytes to vouch for its length.
const MAX_UNBACKED: u64 = 1 << 20;

/// Reads vectors of `N` numbers, in any component type.
pub(super) fn vectors<const N: usize>(
    buffers: &Buffers,
    index: Index<Accessor>,
) -> Result<Vec<[f32; N]>> {
    let accessor = get(buffers.root, index, "accessor")?;
    read(buffers, index, N, |bytes, component| {
        std::array::from_fn(|at| {
            normalized(
                accessor,
                number(&bytes[at * component.size()..][..component.size()], component),
            )
        })
    })
}

pub(super) fn indices(buffers: &Buffers, index: Index<Accessor>) -> Result<Vec<u32>> {
    read(buffers, index, 1, |bytes, _| unsigned(bytes))
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn number(bytes: &[u8], component: ComponentType) -> f32 {
    let bits = unsigned(bytes);
    match component {
        ComponentType::F32 => f32::from_bits(bits),
        ComponentType::I8 => f32::from(bits as i8),
        ComponentType::I16 => f32::from(bits as i16),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits as f32,
    }
}

/// A stored number as a share of its type's highest, if the accessor asks for that.
pub(super) fn normalized(accessor: &Accessor, number: f32) -> f32 {
    let (true, Valid(component)) = (accessor.normalized, &accessor.component_type) else {
        return number;
    };
    let highest = match component.0 {
        ComponentType::F32 => return number,
        ComponentType::I8 => f32::from(i8::MAX),
        ComponentType::U8 => f32::from(u8::MAX),
        ComponentType::I16 => f32::from(i16::MAX),
        ComponentType::U16 => f32::from(u16::MAX),
        ComponentType::U32 => u32::MAX as f32,
    };
    (number / highest).max(-1.0)
}

fn read<T: Clone>(
    buffers: &Buffers,
    index: Index<Accessor>,
    components: usize,
    decode: impl Fn(&[u8], ComponentType) -> T,
) -> Result<Vec<T>> {
    let accessor = get(buffers.root, index, "accessor")?;
    let component = match (&accessor.component_type, &accessor.type_) {
        (Valid(GenericComponentType(component)), Valid(shape))
            if shape.multiplicity() == components =>
        {
            *component
        }
        _ => {
            return Err(damaged(format!(
                "accessor {index} does not hold elements of {components} numbers"
            )));
        }
    };
    let size = component.size() * components;
    let count = accessor.count.0;
    let decode = |bytes: &[u8]| decode(bytes, component);
    let mut values: Vec<T> = match accessor.buffer_view {
        Some(view) => {
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            elements(buffers, view, offset, count, size)?.map(decode).collect()
        }
        None if count <= MAX_UNBACKED => vec![decode(&vec![0; size]); count as usize],
        None => return Err(damaged(format!("accessor {index} has {count} elements but no data"))),
    };
    if let Some(sparse) = &accessor.sparse {
        for (at, bytes) in replacements(buffers, sparse, size)? {
            let value = values.get_mut(at);
            *value.ok_or_else(|| {
                damaged(format!("accessor {index} replaces element {at} of {count}"))
            })? = decode(bytes);
        }
    }
    Ok(values)
}

fn replacements<'a>(
    buffers: &'a Buffers,
    sparse: &Sparse,
    size: usize,
) -> Result<impl Iterator<Item = (usize, &'a [u8])>> {
    let Sparse { count, indices, values, .. } = sparse;
    let Valid(IndexComponentType(component)) = indices.component_type else {
        return Err(damaged("a sparse accessor has indices of an unknown type"));
    };
    let places =
        elements(buffers, indices.buffer_view, indices.byte_offset.0, count.0, component.size())?;
    let values = elements(buffers, values.buffer_view, values.byte_offset.0, count.0, size)?;
    Ok(places.map(|bytes| unsigned(bytes) as usize).zip(values))
}

/// The bytes of each of `count` elements of `size` bytes.
fn elements<'a>(
    buffers: &'a Buffers,
    view: Index<View>,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &'a [u8]>> {
    let (bytes, stride) = buffers.view(view)?;
    let stride = stride.unwrap_or(size);
    let span = count
        .checked_sub(1)
        .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
    if stride < size || offset.saturating_add(span) > bytes.len() as u64 {
        let layout = format!("{count} elements of {size} bytes, {stride} apart from byte {offset}");
        return Err(damaged(format!(
            "{layout}, do not fit the {} bytes of buffer view {view}",
            bytes.len()
        )));
    }
    Ok(bytes[offset as usize..]
        .chunks(stride)
        .take(count as usize)
        .map(move |element| &element[..size]))
}
