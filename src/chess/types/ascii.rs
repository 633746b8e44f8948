//! Short texts built without allocating.

use std::fmt;

/// Up to `N` ASCII characters.
#[derive(Clone, Copy)]
pub struct Ascii<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Ascii<N> {
    pub(crate) const EMPTY: Self = Self::new([0; N], 0);

    #[inline]
    pub(crate) const fn new(bytes: [u8; N], len: usize) -> Self {
        Self { bytes, len }
    }

    #[inline]
    pub(crate) fn push(&mut self, byte: u8) {
        self.push_if(true, byte);
    }

    /// Pushes without a branch. There must be room for the byte either way.
    #[inline]
    pub(crate) fn push_if(&mut self, wanted: bool, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += usize::from(wanted);
    }

    #[inline]
    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.push(byte);
        }
    }

    /// Pushes the low `length` bytes of a word. There must be room for all eight.
    #[inline]
    pub(crate) fn push_word(&mut self, word: u64, length: usize) {
        self.bytes[self.len..][..8].copy_from_slice(&word.to_le_bytes());
        self.len += length;
    }

    /// Pushes words as [`Self::push_word`] does, each with a `separator` after it.
    #[inline]
    pub(crate) fn push_words(&mut self, words: impl Iterator<Item = (u64, u8)>, separator: u8) {
        // The length stays in a register, where a store to the bytes cannot be taken to change it.
        let mut len = self.len;
        for (word, length) in words {
            let room = &mut self.bytes[len..][..9];
            room[..8].copy_from_slice(&word.to_le_bytes());
            room[usize::from(length).min(8)] = separator;
            len += usize::from(length) + 1;
        }
        self.len = len;
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub(crate) fn push_number(&mut self, number: u32) {
        if number >= 100 {
            return self.push_long_number(number);
        }
        let digits = 0x3030 + u64::from((number / 10) | (number % 10) << 8);
        let is_short = number < 10;
        self.push_word(digits >> (8 * u32::from(is_short)), 2 - usize::from(is_short));
    }

    fn push_long_number(&mut self, number: u32) {
        if number >= 10 {
            self.push_long_number(number / 10);
        }
        self.push(b'0' + (number % 10) as u8);
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// The whole buffer and the length in use, for copying with a fixed size.
    #[inline]
    pub fn padded(&self) -> (&[u8; N], usize) {
        (&self.bytes, self.len)
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }
}

impl<const N: usize> AsRef<str> for Ascii<N> {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> fmt::Display for Ascii<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
