//! A quick hash that is the same on every platform.

/// It goes into references, and so into stored movers. Another hash would make those stale.
#[derive(Clone, Copy, Default)]
pub(crate) struct Digest(u64);

impl Digest {
    #[must_use]
    pub(crate) fn with(self, word: impl Into<u64>) -> Self {
        Self(self.0.wrapping_add(word.into()).wrapping_mul(0xf135_7aea_2e62_a9c5))
    }

    #[must_use]
    pub(crate) fn with_all(self, words: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        words.into_iter().fold(self, Self::with)
    }

    /// Multiplying mixes the high bits best, so they are moved to where they are used.
    pub(crate) fn finish(self) -> u64 {
        self.0.rotate_left(26)
    }
}
