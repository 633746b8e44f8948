//! Shanten: the fewest tiles that a hand must gain to be complete, less one.
//!
//! What is forced inline here and in `counts` is worth 7% to a batch, and 16% to the greedy player.

use std::ops::BitOrAssign;

use super::counts::total;
use super::suit_tables::{Class, Holding, PLACES, Pairs, SuitTables, TABLES};
use super::{Counts, KINDS, Kind, Suit, TileError};

/// Which suits a winning hand may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suits {
    /// All but this one.
    Without(Suit),
    /// This one and either other.
    With(Suit),
    /// Whichever two are best.
    AnyTwo,
    /// All three, as in games without a void suit.
    All,
}

/// Whether so many standing tiles, with some number of melds, make a hand.
pub(crate) const fn is_hand_size(tiles: usize) -> bool {
    tiles <= 14 && !tiles.is_multiple_of(3)
}

/// The shanten of standing tiles of a hand's size, with at most four of a kind.
#[inline]
pub(super) fn shanten(counts: &Counts, suits: Suits) -> i8 {
    let tables = &*TABLES;
    Shape::of(tables, &counts.0, counts.total()).shanten(tables, suits, true)
}

/// How many `live` tiles would lower the shanten of a waiting hand that does without `void`.
/// A tile changes one suit, so the other is looked up once.
pub(super) fn useful_copies(counts: &Counts, void: Suit, live: &Counts) -> u8 {
    let tables = &*TABLES;
    let sets = counts.total() as u8 / 3;
    let suits = counts.0.as_chunks::<9>().0;
    let live = live.0.as_chunks::<9>().0;
    let first = (void as usize + 1) % 3;
    let second = (void as usize + 2) % 3;
    let shape = Shape { sets, ..Shape::default() };
    let mut total = 0;
    for (changed, other) in [(first, second), (second, first)] {
        let key = SuitTables::key(&suits[changed]);
        let other = tables.holding(&suits[other]);
        let overlap =
            |holding| shape.overlap(tables, (other.class(), other.pairs()), holding, true);
        let now = overlap(tables.holding_of(key));
        for (place, &live) in PLACES.iter().zip(&live[changed]) {
            // A kind with no live copy may be held four times, and then has no such key.
            let grown = tables.holding_of(key + place * usize::from(live > 0));
            total += live * u8::from(overlap(grown) > now);
        }
    }
    total
}

/// All that shanten depends on.
#[derive(Clone, Copy, Default)]
struct Shape {
    holdings: [Holding; 3],
    sets: u8,
}

impl Shape {
    #[inline(always)]
    fn of(tables: &SuitTables, counts: &[u8; KINDS], tiles: usize) -> Self {
        let (suits, _) = counts.as_chunks();
        let holdings =
            [tables.holding(&suits[0]), tables.holding(&suits[1]), tables.holding(&suits[2])];
        Self { holdings, sets: tiles as u8 / 3 }
    }

    /// The most tiles that can stay in a winning hand, of some suits that `last` is joined to.
    #[inline(always)]
    fn overlap(
        self,
        tables: &SuitTables,
        (class, pairs): (Class, Pairs),
        last: Holding,
        seven: bool,
    ) -> u8 {
        let in_pairs = (pairs + last.pairs()).overlap() * u8::from(seven && self.sets == 4);
        tables.overlap(tables.join(class, last), self.sets.into()).max(in_pairs)
    }

    #[inline(always)]
    fn shanten(self, tables: &SuitTables, suits: Suits, seven_pairs: bool) -> i8 {
        let [bamboo, dots, characters] = self.holdings;
        let best = if suits == Suits::All {
            let first_two = (tables.join(bamboo.class(), dots), bamboo.pairs() + dots.pairs());
            self.overlap(tables, first_two, characters, seven_pairs)
        } else {
            // Working out all three costs less than a mispredicted branch.
            let without = [
                self.overlap(tables, (dots.class(), dots.pairs()), characters, seven_pairs),
                self.overlap(tables, (bamboo.class(), bamboo.pairs()), characters, seven_pairs),
                self.overlap(tables, (bamboo.class(), bamboo.pairs()), dots, seven_pairs),
            ];
            match suits {
                Suits::Without(void) => without[void as usize],
                Suits::With(suit) => {
                    without[(suit as usize + 1) % 3].max(without[(suit as usize + 2) % 3])
                }
                _ => without[0].max(without[1]).max(without[2]),
            }
        };
        (3 * self.sets + 1) as i8 - best as i8
    }
}

/// An integer type that counts may come in.
pub trait Count: Copy + Default + BitOrAssign + Into<i128> + Sync {}
impl<T: Copy + Default + BitOrAssign + Into<i128> + Sync> Count for T {}

/// Reads a row of counts, each of which must be from 0 to 4.
pub fn read_counts<T: Count>(row: &[T; KINDS]) -> Result<Counts, TileError> {
    let mut counts = Kind::all().zip(row.map(Into::into));
    match counts.find(|(_, count)| !(0..=4).contains(count)) {
        Some((kind, count)) => Err(TileError::Count { kind, count: count.to_string() }),
        None => Ok(Counts(row.map(|count| count.into() as u8))),
    }
}

/// Copies counts into bytes, and says whether all are from 0 to 4. Over many rows at once, and with
/// no early exit, this compiles to vector instructions.
#[inline(never)]
fn narrow<T: Count>(counts: &[T], bytes: &mut [u8]) -> bool {
    let mut bits = T::default();
    for (byte, &count) in bytes.iter_mut().zip(counts) {
        *byte = count.into() as u8;
        bits |= count;
    }
    (0..8).contains(&bits.into()) && bytes.iter().fold(0, |most, &byte| byte.max(most)) <= 4
}

/// Writes the shanten of each row. `first` is the number of the first row, for `suits` and errors.
pub fn shanten_rows<T: Count>(
    rows: &[[T; KINDS]],
    first: usize,
    suits: impl Fn(usize) -> Suits,
    seven_pairs: bool,
    out: &mut [i8],
) -> Result<(), TileError> {
    const BLOCK: usize = 64;
    let tables = &*TABLES;
    let fail = |row, cause| TileError::Row { row, cause: Box::new(cause) };
    let mut buffer = [[0; KINDS]; BLOCK];
    let mut shapes = [Shape::default(); BLOCK];
    for (block, (rows, out)) in rows.chunks(BLOCK).zip(out.chunks_mut(BLOCK)).enumerate() {
        let first = first + block * BLOCK;
        let bytes = &mut buffer[..rows.len()];
        if !narrow(rows.as_flattened(), bytes.as_flattened_mut()) {
            for (index, row) in rows.iter().enumerate() {
                bytes[index] = read_counts(row).map_err(|cause| fail(first + index, cause))?.0;
            }
        }
        // Two short loops keep more table look-ups in flight than one long one.
        for (index, (row, shape)) in bytes.iter().zip(&mut shapes).enumerate() {
            let tiles = total(row);
            if !is_hand_size(tiles) {
                return Err(fail(first + index, TileError::HandSize(tiles)));
            }
            *shape = Shape::of(tables, row, tiles);
        }
        for (index, (out, shape)) in out.iter_mut().zip(&shapes).enumerate() {
            *out = shape.shanten(tables, suits(first + index), seven_pairs);
        }
    }
    Ok(())
}
