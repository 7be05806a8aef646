//! Little-endian numbers in and out of bytes.

use glam::Vec3;

use crate::{Error, Result};

/// Hands out whole records, so that their fields can be read with no further checks.
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let left = self.0.len();
        self.0.split_off(..count).ok_or_else(|| {
            Error::data(format_args!("cut short: {count} more bytes are needed and {left} are left; copy or save it again"))
        })
    }

    pub(super) fn records<const SIZE: usize>(&mut self, count: usize) -> Result<&'a [[u8; SIZE]]> {
        Ok(self.bytes(count.saturating_mul(SIZE))?.as_chunks().0)
    }
}

/// Reads the fields of one record in turn. The record's size is a constant that covers them all.
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl Fields<'_> {
    #[inline]
    pub(super) fn bytes<const SIZE: usize>(&mut self) -> [u8; SIZE] {
        let (field, rest) = self.0.split_first_chunk().expect("a record holds all its fields");
        self.0 = rest;
        *field
    }

    #[inline]
    pub(super) fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn f32(&mut self) -> f32 {
        f32::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn point(&mut self) -> Vec3 {
        Vec3::new(self.f32(), self.f32(), self.f32())
    }
}

pub(super) struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0);
    }

    pub(super) fn u16s(&mut self, values: &[u16]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(super) fn u32s(&mut self, values: &[u32]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(super) fn f32s(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.bytes(&value.to_le_bytes()));
    }

    pub(super) fn points(&mut self, points: &[Vec3]) {
        points.iter().for_each(|point| self.f32s(&point.to_array()));
    }
}
