//! Which moves have done well so far, and how far the evaluation has been out.

use base::rng::mix;
use chess::{Color, Piece, Play, PlayKind, Position, SquareSet};

/// The most that one table says for or against a move.
const MOST: i32 = 8192;
const SLOTS: usize = 1 << 19;
const CORRECTIONS: usize = 1 << 15;
/// Corrections are kept in such parts of a centipawn.
const GRAIN: i32 = 128;

/// A piece and the square that it goes to, as a number below 2^14. A pass is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    #[inline]
    pub fn of(position: &Position, play: Play) -> Self {
        let (piece, is_drop) = match play.kind {
            PlayKind::Drop(letter) => (Some(letter.of(position.turn())), true),
            _ => (position.piece_at(play.from), false),
        };
        let symbol = u16::from(piece.map_or(0, Piece::symbol) % 64) | u16::from(is_drop) << 6;
        Self(symbol << 7 | play.to.index() as u16)
    }
}

/// The moves one and two plies before.
pub type Context = [PieceTo; 2];

/// One table serves every game: each kind of record has a place in it by a hash.
pub struct History {
    records: Box<[i16]>,
    corrections: Box<[i16]>,
}

impl History {
    pub fn new() -> Self {
        Self { records: vec![0; SLOTS].into(), corrections: vec![0; CORRECTIONS].into() }
    }

    pub fn clear(&mut self) {
        self.records.fill(0);
        self.corrections.fill(0);
    }

    /// The records of one subject lie together, and so share the cache.
    #[inline]
    fn slot(kind: u32, subject: u16, piece_to: PieceTo) -> usize {
        let start = (kind << 16 | u32::from(subject)).wrapping_mul(0x9E37_79B1) >> 13;
        (start as usize + usize::from(piece_to.0)) % SLOTS
    }

    #[inline]
    fn quiet_slots(play: Play, piece_to: PieceTo, context: Context) -> [usize; 3] {
        [
            Self::slot(1, play.from.index() as u16, piece_to),
            Self::slot(2, context[0].0, piece_to),
            Self::slot(3, context[1].0, piece_to),
        ]
    }

    #[inline]
    fn capture_slot(position: &Position, play: Play) -> usize {
        let victim = position.captured(play).map_or(0, Piece::symbol);
        Self::slot(4, victim.into(), PieceTo::of(position, play))
    }

    #[inline]
    pub fn quiet(&self, position: &Position, play: Play, context: Context) -> i32 {
        let slots = Self::quiet_slots(play, PieceTo::of(position, play), context);
        slots.into_iter().map(|slot| i32::from(self.records[slot])).sum()
    }

    #[inline]
    pub fn capture(&self, position: &Position, play: Play) -> i32 {
        self.records[Self::capture_slot(position, play)].into()
    }

    pub fn reward_quiet(&mut self, play: Play, piece_to: PieceTo, context: Context, bonus: i32) {
        for slot in Self::quiet_slots(play, piece_to, context) {
            nudge(&mut self.records[slot], bonus);
        }
    }

    pub fn reward_capture(&mut self, position: &Position, play: Play, bonus: i32) {
        nudge(&mut self.records[Self::capture_slot(position, play)], bonus);
    }

    /// For its pawns, for each side's other pieces, and for the two moves that led to it.
    #[inline]
    fn correction_slots(position: &Position, context: Context) -> [usize; 4] {
        let folded = |set: SquareSet| set.0 as u64 ^ ((set.0 >> 64) as u64).rotate_left(29);
        let pawns = Color::ALL.map(|color| position.pawns(color));
        let pieces = |color: Color| folded(position.side(color) & !pawns[color as usize]);
        let keys = [
            folded(pawns[0]) ^ folded(pawns[1]).rotate_left(7),
            pieces(Color::Black),
            !pieces(Color::White),
            u64::from(context[0].0) << 16 | u64::from(context[1].0),
        ];
        keys.map(|key| (mix(key) as usize ^ position.turn() as usize) % CORRECTIONS)
    }

    /// By how much searches have found such positions better than their evaluation.
    #[inline]
    pub fn correction(&self, position: &Position, context: Context) -> i32 {
        let slots = Self::correction_slots(position, context);
        slots.into_iter().map(|slot| i32::from(self.corrections[slot])).sum::<i32>() / GRAIN
    }

    pub fn correct(&mut self, position: &Position, context: Context, error: i32, depth: i32) {
        let bonus = (2 * error * depth).clamp(-MOST / 4, MOST / 4);
        for slot in Self::correction_slots(position, context) {
            nudge(&mut self.corrections[slot], bonus);
        }
    }
}

/// The nearer a record is to its limit, the less it moves that way.
#[inline]
fn nudge(record: &mut i16, bonus: i32) {
    let old = i32::from(*record);
    *record = (old + bonus - old * bonus.abs() / MOST) as i16;
}
