//! Shanten: the fewest tiles that a hand must gain to be complete, less one.

use std::ops::BitOr;

use super::suit_tables::{Holding, SuitTables, TABLES};
use super::{Counts, KINDS, Kind, Suit, TileError};

/// Which suits a winning hand may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suits {
    /// All but this one.
    Without(Suit),
    /// This one and either other.
    With(Suit),
    AnyTwo,
    All,
}

/// Whether so many standing tiles, with some number of melds, make a hand.
pub const fn is_hand_size(tiles: usize) -> bool {
    tiles <= 14 && !tiles.is_multiple_of(3)
}

/// The shanten of standing tiles of a hand's size, with at most four of a kind.
#[inline]
pub(super) fn shanten(counts: &Counts, suits: Suits) -> i8 {
    measure(&TABLES, counts, counts.total(), suits, true)
}

#[inline(always)]
fn measure(tables: &SuitTables, counts: &Counts, tiles: usize, suits: Suits, pairs: bool) -> i8 {
    let (by_suit, _) = counts.0.as_chunks::<9>();
    let holding = |suit: usize| tables.holding(&by_suit[suit % 3]);
    let sets = tiles / 3;
    let best = |class, used: &[Holding]| {
        let paired: u8 = used.iter().map(|holding| holding.pairs()).sum();
        let odd: u8 = used.iter().map(|holding| holding.odd()).sum();
        let in_pairs = if pairs && sets == 4 { (2 * paired + odd).min(7 + paired) } else { 0 };
        tables.overlap(class, sets).max(in_pairs)
    };
    let two = |a: Holding, b: Holding| best(tables.join(a.class(), b), &[a, b]);
    let from = |first: usize| [holding(first), holding(first + 1), holding(first + 2)];
    let overlap = match suits {
        Suits::Without(void) => two(holding(void as usize + 1), holding(void as usize + 2)),
        Suits::With(suit) => {
            let [a, b, c] = from(suit as usize);
            two(a, b).max(two(a, c))
        }
        Suits::AnyTwo => {
            let [a, b, c] = from(0);
            two(a, b).max(two(a, c)).max(two(b, c))
        }
        Suits::All => {
            let [a, b, c] = from(0);
            best(tables.join(tables.join(a.class(), b), c), &[a, b, c])
        }
    };
    (3 * sets + 1) as i8 - overlap as i8
}

/// An integer type that counts may come in.
pub trait Count: Copy + Default + BitOr<Output = Self> + Into<i128> + Sync {}
impl<T: Copy + Default + BitOr<Output = T> + Into<i128> + Sync> Count for T {}

/// Reads a row of counts, each of which must be from 0 to 4.
#[inline(always)]
pub fn read_counts<T: Count>(row: &[T; KINDS]) -> Result<Counts, TileError> {
    // Without an early exit, these passes become a few vector instructions.
    let bits: i128 = row.iter().fold(T::default(), |bits, &count| bits | count).into();
    let counts = Counts(std::array::from_fn(|kind| row[kind].into() as u8));
    if (0..8).contains(&bits) && !counts.0.iter().fold(false, |any, &count| any | (count > 4)) {
        return Ok(counts);
    }
    Err(bad_count(row))
}

#[cold]
fn bad_count<T: Count>(row: &[T; KINDS]) -> TileError {
    let mut counts = Kind::all().zip(row.map(Into::into));
    let (kind, count) = counts.find(|(_, count)| !(0..=4).contains(count)).unwrap_or_default();
    TileError::Count { kind, count: count.to_string() }
}

/// Writes the shanten of each row. `first` is the number of the first row, for `suits` and errors.
pub fn shanten_rows<T: Count>(
    rows: &[[T; KINDS]],
    first: usize,
    suits: impl Fn(usize) -> Suits,
    seven_pairs: bool,
    out: &mut [i8],
) -> Result<(), TileError> {
    let tables = &*TABLES;
    for ((row, counts), out) in (first..).zip(rows).zip(out) {
        let fail = |cause| TileError::Row { row, cause: Box::new(cause) };
        let counts = read_counts(counts).map_err(fail)?;
        let tiles = counts.total();
        if !is_hand_size(tiles) {
            return Err(fail(TileError::HandSize(tiles)));
        }
        *out = measure(tables, &counts, tiles, suits(row), seven_pairs);
    }
    Ok(())
}
