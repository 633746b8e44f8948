//! The integers that hold a bit for each square, and tables with an item for each.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Index, IndexMut, Not};

use super::square::Square;

/// `u64` for the squares from a1 to h8, and `u128` for all of them. Bit `n` is the square of index `n`.
#[allow(missing_docs)]
pub trait Word:
    Copy
    + Debug
    + Default
    + Eq
    + Ord
    + Hash
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + 'static
{
    const IS_WIDE: bool;
    const BITS: usize;
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;

    /// An array with an item for each bit.
    type Array<T>: AsRef<[T]> + AsMut<[T]>;

    fn array<T>(item: impl FnMut(usize) -> T) -> Self::Array<T>;
    /// As many of the bits as it holds.
    fn truncate(bits: u128) -> Self;
    fn extend(self) -> u128;
    /// The bit of this index, which wraps round.
    fn bit(index: usize) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn rotate_left(self, bits: u32) -> Self;
    fn rotate_right(self, bits: u32) -> Self;
    fn count_ones(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn ilog2(self) -> u32;
}

macro_rules! word {
    ($type:ident, $bits:literal) => {
        impl Word for $type {
            const IS_WIDE: bool = $bits > 64;
            const BITS: usize = $bits;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MAX: Self = !0;

            type Array<T> = [T; $bits];

            fn array<T>(item: impl FnMut(usize) -> T) -> [T; $bits] {
                std::array::from_fn(item)
            }

            #[inline(always)]
            fn truncate(bits: u128) -> Self {
                bits as $type
            }

            #[inline(always)]
            fn extend(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn bit(index: usize) -> Self {
                1 << (index % $bits)
            }

            word!(@same $type: wrapping_sub(other: Self) -> Self, rotate_left(bits: u32) -> Self,
                rotate_right(bits: u32) -> Self, count_ones() -> u32, trailing_zeros() -> u32,
                ilog2() -> u32);
        }
    };
    (@same $type:ident: $($method:ident($($name:ident: $argument:ty)?) -> $result:ty),*) => {$(
        #[inline(always)]
        fn $method(self $(, $name: $argument)?) -> $result {
            $type::$method(self $(, $name)?)
        }
    )*};
}

word!(u64, 64);
word!(u128, 128);

/// An item for each square that the word `W` holds. Any other square wraps round.
pub struct BySquare<W: Word, T>(W::Array<T>);

impl<W: Word, T: Default> BySquare<W, T> {
    /// The table of what `item` gives for each square.
    pub fn new(mut item: impl FnMut(Square) -> T) -> Self {
        let is_square = |index: usize| index < Square::COUNT.into();
        Self(W::array(|at| if is_square(at) { item(Square::new(at as u8)) } else { T::default() }))
    }
}

impl<W: Word, T: Default> Default for BySquare<W, T> {
    fn default() -> Self {
        Self::new(|_| T::default())
    }
}

impl<W: Word, T> Index<Square> for BySquare<W, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, square: Square) -> &T {
        &self.0.as_ref()[square.index() % W::BITS]
    }
}

impl<W: Word, T> IndexMut<Square> for BySquare<W, T> {
    #[inline(always)]
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.0.as_mut()[square.index() % W::BITS]
    }
}

impl<W: Word, T: Debug> Debug for BySquare<W, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.as_ref().fmt(f)
    }
}
