//! Little-endian values, written to a vector and read from a slice with every length checked.

use std::sync::Arc;

use crate::places::Place;
use crate::{Error, ErrorKind, Result};

/// As in zlib. The faster crates have tables that would cost a browser 16 KB.
pub(crate) static CRC_32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

pub(crate) fn damaged(what: &str) -> Error {
    ErrorKind::InvalidData.because(format_args!(
        "the navmesh file is damaged: {what}; copy it again, or bake the level again"
    ))
}

pub(crate) fn in_tile(place: Place) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("tile {place}"))
}

/// A value with one form in a file.
pub(crate) trait Wire: Sized {
    fn put(&self, output: &mut Vec<u8>);

    /// Reads a value off the front of `input`.
    fn take(input: &mut &[u8]) -> Result<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        bytes
    }
}

/// Writes each value in turn.
macro_rules! put {
    ($output:ident: $($value:expr),*) => {{ $($value.put($output);)* }};
}

pub(crate) use put;

/// Reads a value that is all of `input`. Whatever is wrong with it is damage.
pub(crate) fn take_all<T: Wire>(input: &[u8]) -> Result<T> {
    take_all_with(input, T::take)
}

pub(crate) fn take_all_with<T>(
    mut input: &[u8],
    take: impl Fn(&mut &[u8]) -> Result<T>,
) -> Result<T> {
    let value = take(&mut input).map_err(|error| error.with_kind(ErrorKind::InvalidData))?;
    if input.is_empty() {
        Ok(value)
    } else {
        Err(damaged("a section is longer than what it holds"))
    }
}

pub(crate) fn take<T: Wire>(input: &mut &[u8]) -> Result<T> {
    T::take(input)
}

/// Writes a length of 64 bits and then the bytes.
pub(crate) fn put_bytes(bytes: &[u8], output: &mut Vec<u8>) {
    (bytes.len() as u64).put(output);
    output.extend_from_slice(bytes);
}

pub(crate) fn take_bytes<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = usize::try_from(u64::take(input)?).unwrap_or(usize::MAX);
    input.split_off(..length).ok_or_else(|| damaged("a length goes past its end"))
}

/// Writes a count of 64 bits and then each item.
pub(crate) fn put_each<T>(
    items: impl IntoIterator<Item = T>,
    output: &mut Vec<u8>,
    put: impl Fn(T, &mut Vec<u8>),
) {
    let start = output.len();
    0u64.put(output);
    let count = items.into_iter().map(|item| put(item, output)).fold(0u64, |count, ()| count + 1);
    output[start..start + 8].copy_from_slice(&count.to_le_bytes());
}

/// Memory grows as items are really read, so a false count cannot cause a huge allocation.
pub(crate) fn take_each<'a, T>(
    input: &mut &'a [u8],
    take: impl Fn(&mut &'a [u8]) -> Result<T>,
) -> Result<Vec<T>> {
    (0..u64::take(input)?).map(|_| take(input)).collect()
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, output: &mut Vec<u8>) {
                output.extend_from_slice(&self.to_le_bytes());
            }

            fn take(input: &mut &[u8]) -> Result<Self> {
                let (bytes, rest) = input.split_first_chunk().ok_or_else(|| damaged("a section ends too soon"))?;
                *input = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, u128, i32, f32);

impl Wire for bool {
    fn put(&self, output: &mut Vec<u8>) {
        output.push(u8::from(*self));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(u8::take(input)? != 0)
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, output: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(output));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(input)?;
        }
        Ok(items)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, output: &mut Vec<u8>) {
        put_each(self, output, T::put);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        take_each(input, T::take)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, output: &mut Vec<u8>) {
        self.is_some().put(output);
        self.iter().for_each(|value| value.put(output));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        bool::take(input)?.then(|| take(input)).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, output: &mut Vec<u8>) {
        self.0.put(output);
        self.1.put(output);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok((take(input)?, take(input)?))
    }
}

impl Wire for Arc<[u8]> {
    fn put(&self, output: &mut Vec<u8>) {
        put_bytes(self, output);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        take_bytes(input).map(Into::into)
    }
}

impl Wire for String {
    fn put(&self, output: &mut Vec<u8>) {
        put_bytes(self.as_bytes(), output);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Self::from_utf8(take_bytes(input)?.to_vec()).map_err(|_| damaged("a name is not UTF-8"))
    }
}
