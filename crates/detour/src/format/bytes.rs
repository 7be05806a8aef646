//! Numbers in and out of bytes.

use glam::Vec3;

use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Little,
    Big,
}

/// How a number is stored.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "foreign"), expect(dead_code))]
pub(super) enum Number {
    U8,
    U16,
    U32,
    I32,
    F32,
    F64,
}

impl Number {
    pub(super) const fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

/// Takes `count` bytes from the front of `input`.
#[inline]
pub(crate) fn take<'a>(input: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    let left = input.len();
    input.split_off(..count).ok_or_else(|| {
        Error::data(format_args!(
            "cut short: {count} more bytes are needed and {left} are left; copy or save it again"
        ))
    })
}

#[inline]
pub(crate) fn take_array<const SIZE: usize>(input: &mut &[u8]) -> Result<[u8; SIZE]> {
    Ok(take(input, SIZE)?.as_chunks().0[0])
}

/// Reads the fields of one record in turn. The record's size is known to cover them all.
pub(super) struct Fields<'a>(pub(super) &'a [u8], pub(super) Order);

impl Fields<'_> {
    /// The next number's bytes, lowest first.
    #[inline]
    fn bytes<const SIZE: usize>(&mut self) -> [u8; SIZE] {
        let (&(mut field), rest) = self.0.split_first_chunk().expect("a record holds its fields");
        self.0 = rest;
        if self.1 == Order::Big {
            field.reverse();
        }
        field
    }

    #[inline]
    pub(super) fn u8(&mut self) -> u8 {
        u8::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    /// An `f64` holds every kind of number exactly.
    #[inline]
    pub(super) fn number(&mut self, kind: Number) -> f64 {
        match kind {
            Number::U8 => self.u8().into(),
            Number::U16 => self.u16().into(),
            Number::U32 => u32::from_le_bytes(self.bytes()).into(),
            Number::I32 => i32::from_le_bytes(self.bytes()).into(),
            Number::F32 => f32::from_le_bytes(self.bytes()).into(),
            Number::F64 => f64::from_le_bytes(self.bytes()),
        }
    }

    #[inline]
    pub(super) fn point(&mut self, kind: Number) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.number(kind) as f32))
    }
}

pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0);
    }

    pub(crate) fn u16s(&mut self, values: &[u16]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(crate) fn u32s(&mut self, values: &[u32]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(crate) fn f32s(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(super) fn points(&mut self, points: &[Vec3]) {
        points.iter().for_each(|point| self.f32s(&point.to_array()));
    }
}
