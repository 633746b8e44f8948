//! Suits, the 27 kinds and the 108 tiles.

use std::fmt;

/// The number of kinds: three suits of nine.
pub const KINDS: usize = 27;
/// The number of tiles: four of each kind.
pub const TILES: usize = 108;

/// A suit. Sichuan mahjong has no honours or flowers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Suit {
    /// 条, written `s`.
    Bamboo,
    /// 筒, written `p`.
    Dots,
    /// 万, written `m`.
    Characters,
}

impl Suit {
    /// The three, in the order of their kinds.
    pub const ALL: [Self; 3] = [Self::Bamboo, Self::Dots, Self::Characters];

    /// `s`, `p` or `m`.
    pub const fn letter(self) -> char {
        ['s', 'p', 'm'][self as usize]
    }

    /// In English and lower case, as in `bamboo`.
    pub const fn name(self) -> &'static str {
        ["bamboo", "dots", "characters"][self as usize]
    }

    /// The other two, beginning with the next.
    #[inline]
    pub(crate) const fn others(self) -> [Self; 2] {
        [Self::ALL[(self as usize + 1) % 3], Self::ALL[(self as usize + 2) % 3]]
    }

    /// The nine kinds, from 1 to 9.
    pub fn kinds(self) -> impl Iterator<Item = Kind> + Clone {
        (0..9).map(move |offset| Kind(self as u8 * 9 + offset))
    }
}

impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A suit and a number: what four tiles have in common.
///
/// ```
/// use mahjong::{Kind, Suit};
///
/// let five = Kind::new(Suit::Dots, 5).unwrap();
/// assert_eq!((five.to_string(), five.index()), ("5p".into(), 13));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    /// The 27 kinds, in order of index.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..KINDS as u8).map(Self)
    }

    /// The kinds whose bits are set, in order.
    #[inline]
    pub(super) fn among(mut bits: u32) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let kind = Self::from_index(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(kind)
        })
    }

    /// The kind of that [`index`](Self::index).
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < KINDS { Some(Self(index as u8)) } else { None }
    }

    /// `None` unless the number is from 1 to 9.
    pub const fn new(suit: Suit, number: u8) -> Option<Self> {
        if matches!(number, 1..=9) { Some(Self(suit as u8 * 9 + number - 1)) } else { None }
    }

    /// The kind of that [`position`](Self::position).
    pub fn from_position(position: u8) -> Option<Self> {
        Self::new(*Suit::ALL.get(usize::from(position / 10))?, position % 10)
    }

    /// From 0 to 26: bamboo, then dots, then characters.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The suit that it belongs to.
    pub const fn suit(self) -> Suit {
        Suit::ALL[self.index() / 9]
    }

    /// From 1 to 9.
    pub const fn number(self) -> u8 {
        self.0 % 9 + 1
    }

    /// Whether it is a 1 or a 9.
    pub(crate) const fn is_terminal(self) -> bool {
        matches!(self.number(), 1 | 9)
    }

    /// The number, plus 10 for dots or 20 for characters, so that no run crosses suits.
    pub const fn position(self) -> u8 {
        10 * self.suit() as u8 + self.number()
    }

    /// The first of the four copies.
    pub const fn tile(self) -> Tile {
        self.copy(0)
    }

    /// One of the four copies, from 0.
    pub(super) const fn copy(self, number: usize) -> Tile {
        Tile(self.0 * 4 + number as u8)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number(), self.suit().letter())
    }
}

/// One physical tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    /// The 108 tiles, in order of id.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TILES as u8).map(Self)
    }

    #[inline]
    pub(crate) fn from_id(id: i64) -> Option<Self> {
        u8::try_from(id).ok().filter(|&id| usize::from(id) < TILES).map(Self)
    }

    /// From 0 to 107: four in a row for each kind.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// What it has in common with its three copies.
    pub const fn kind(self) -> Kind {
        Kind(self.0 / 4)
    }
}
