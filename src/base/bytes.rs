//! Sixteen bytes at a time: which of them have some value, as one bit each.

use wide::u8x16;

#[derive(Clone, Copy)]
pub struct Bytes(u8x16);

impl Bytes {
    #[inline(always)]
    pub fn new(bytes: &[u8; 16]) -> Self {
        Self(u8x16::from(*bytes))
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u32 {
        self.0.simd_eq(u8x16::splat(byte)).to_bitmask()
    }

    /// Both ends included.
    #[inline(always)]
    pub fn between(self, low: u8, high: u8) -> u32 {
        let above = self.0 - u8x16::splat(low);
        above.min(u8x16::splat(high - low)).simd_eq(above).to_bitmask()
    }
}

/// One bit for each of 64 bytes.
#[inline(always)]
pub fn mask(bytes: &[u8; 64], test: impl Fn(Bytes) -> u32) -> u64 {
    let mut mask = 0;
    for (index, sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
        mask |= u64::from(test(Bytes::new(sixteen))) << (16 * index);
    }
    mask
}

/// The first place of a byte that is `wanted`, or of a control character up to CR, if it comes within 64 bytes and
/// not in the last few. For the length of a tag or a clock, this is quicker than a call to `memchr`.
#[inline(always)]
pub fn find_soon(text: &[u8], wanted: impl Fn(Bytes) -> u32) -> Option<usize> {
    for (index, sixteen) in text.as_chunks::<16>().0.iter().take(4).enumerate() {
        let bytes = Bytes::new(sixteen);
        let found = wanted(bytes) | bytes.between(0, b'\r');
        if found != 0 {
            return Some(16 * index + found.trailing_zeros() as usize);
        }
    }
    None
}
