//! Where the pieces stand: as bitboards for the generator, and by square for everything else.

use std::ops::BitOr;

use super::castling::Castle;
use super::engine::Engine;
use super::piece::pawn;
use super::{Bitboard, Color, Direction, Letter, Piece, Play, PlayKind, Rules, Square};

/// What the generator needs to know of a piece. It never asks what the piece is called: a queen is
/// `Diagonal` and `Orthogonal`, and so is any other kind that moves like one.
#[derive(Clone, Copy)]
pub enum Trait {
    /// Promotes, and takes en passant.
    Pawn,
    /// Must not be left in check.
    King,
    Jumps,
    Diagonal,
    Orthogonal,
    /// Moves by tables of its own. It can also be `Pawn` or `King`, but none of the other three.
    Exotic,
}

const TRAIT_COUNT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits(u8);

impl Traits {
    pub const NONE: Self = Self(0);

    pub const fn of(one: Trait) -> Self {
        Self(1 << one as u8)
    }

    #[inline(always)]
    pub const fn has(self, one: Trait) -> bool {
        self.has_index(one as usize)
    }

    /// The traits in the low bits, then one bit for each colour.
    pub const fn flags(self, color: Color) -> u8 {
        self.0 | 1 << (TRAIT_COUNT + color as usize)
    }

    #[inline(always)]
    const fn has_index(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Trait> for Traits {
    fn from_iter<I: IntoIterator<Item = Trait>>(traits: I) -> Self {
        traits.into_iter().map(Self::of).fold(Self::NONE, Self::bitor)
    }
}

/// The bitboards of a position: few enough to live in registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    colors: [Bitboard; 2],
    traits: [Bitboard; TRAIT_COUNT],
    /// The rooks that may still castle. Their side has one king, on the same rank.
    pub castling: Bitboard,
    /// The square that a pawn has just passed over, if any.
    pub en_passant: Bitboard,
}

impl Layout {
    /// The bitboards of `mailbox`, with no castling rights and no en passant square.
    #[inline]
    pub fn of(rules: &Rules, mailbox: &Mailbox) -> Self {
        // One byte of flags for each square, transposed eight squares at a time by a multiplication.
        let flags = mailbox.0.map(|piece| rules.flags[piece.map_or(0, Piece::symbol) as usize]);
        let set = |flag: usize| {
            let ranks = std::array::from_fn(|rank| {
                let bytes = u64::from_le_bytes(std::array::from_fn(|file| flags[rank * 8 + file]));
                ((bytes >> flag & Bitboard::file(0).0).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                    as u8
            });
            Bitboard(u64::from_le_bytes(ranks))
        };
        Self {
            colors: [set(TRAIT_COUNT), set(TRAIT_COUNT + 1)],
            traits: std::array::from_fn(set),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub fn with(&self, one: Trait) -> Bitboard {
        self.traits[one as usize]
    }

    /// The pieces that have these traits and no others.
    #[inline(always)]
    pub fn with_exactly(&self, traits: Traits) -> Bitboard {
        let mut differing = Bitboard::EMPTY;
        for index in 0..TRAIT_COUNT {
            differing |= self.traits[index] ^ Bitboard::FULL.when(traits.has_index(index));
        }
        !differing
    }

    #[inline(always)]
    pub fn exotic<E: Engine>(&self) -> Bitboard {
        if E::EXOTIC { self.with(Trait::Exotic) } else { Bitboard::EMPTY }
    }

    /// The pawns or kings that move as in standard chess.
    #[inline(always)]
    pub fn usual<E: Engine>(&self, role: Trait) -> Bitboard {
        self.with(role) & !self.exotic::<E>()
    }

    #[inline(always)]
    pub fn kings(&self, color: Color) -> Bitboard {
        self.with(Trait::King) & self.side(color)
    }

    /// Adds a piece on squares that are empty.
    #[inline(always)]
    fn put(&mut self, squares: Bitboard, color: Color, traits: Traits) {
        self.colors[color as usize] |= squares;
        for index in 0..TRAIT_COUNT {
            self.traits[index] |= squares.when(traits.has_index(index));
        }
    }

    #[inline(always)]
    fn clear(&mut self, squares: Bitboard) {
        for index in 0..2 {
            self.colors[index] &= !squares;
        }
        for index in 0..TRAIT_COUNT {
            self.traits[index] &= !squares;
        }
    }

    /// The layout after `us` makes a legal play. `en_passant` is set after every double step.
    #[inline(always)]
    pub fn after<E: Engine>(&self, engine: E, us: Color, play: Play) -> Self {
        let (from, to) = (play.from.bit(), play.to.bit());
        let mut next = *self;
        next.clear(from | to);
        next.castling &=
            !(from | to | Bitboard::rank(us.rank(0)).when((self.with(Trait::King) & from).any()));
        next.en_passant = Bitboard::EMPTY;
        if matches!(play.kind, PlayKind::Plain) {
            next.colors[us as usize] |= to;
            for index in 0..TRAIT_COUNT {
                next.traits[index] |= to.when((self.traits[index] & from).any());
            }
            next.en_passant = self.passed_over(engine, us, from, to);
            return next;
        }
        std::hint::cold_path();
        let rules = engine.rules();
        match play.kind {
            PlayKind::Promotion(letter) => next.put(to, us, rules.traits(letter)),
            PlayKind::EnPassant => {
                next.clear(en_passant_victim(rules, us, play.to).bit());
                next.put(to, us, rules.traits(Letter::PAWN));
            }
            PlayKind::Castle => {
                let castle = Castle { king: play.from, rook: play.to };
                next.put(castle.king_to().bit(), us, rules.traits(Letter::KING));
                next.put(castle.rook_to().bit(), us, rules.traits(Letter::ROOK));
            }
            PlayKind::Plain | PlayKind::Pass => {
                next = Self { en_passant: Bitboard::EMPTY, ..*self }
            }
        }
        next
    }

    /// The square in the middle, if going from `from` to `to` is a pawn's double step.
    #[inline(always)]
    fn passed_over<E: Engine>(
        &self,
        engine: E,
        us: Color,
        from: Bitboard,
        to: Bitboard,
    ) -> Bitboard {
        let pawn = from & self.with(Trait::Pawn);
        let middle = |from: Bitboard, to: Bitboard, step: Direction| {
            from.shift(step) & to.shift(step.reversed())
        };
        if (pawn & self.exotic::<E>()).any() {
            let (double, empty) = (&engine.rules().double_step, !self.occupied());
            middle(pawn & double.starts(us), to & empty, double.step(us)) & empty
        } else {
            middle(pawn, to, pawn::STEP.seen_by(us))
        }
    }
}

/// Where the pawn stands that `us` takes by going to `passed`.
#[inline(always)]
pub fn en_passant_victim(rules: &Rules, us: Color, passed: Square) -> Square {
    passed.before(rules.double_step.step(us))
}

/// The piece on each square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mailbox(pub [Option<Piece>; 64]);

impl Mailbox {
    pub const EMPTY: Self = Self([None; 64]);

    #[inline(always)]
    pub fn get(&self, square: Square) -> Option<Piece> {
        self.0[square.index()]
    }

    #[inline(always)]
    pub fn apply(&mut self, rules: &Rules, us: Color, play: Play) {
        let (from, to) = (play.from.index(), play.to.index());
        let moved = self.0[from].take();
        if matches!(play.kind, PlayKind::Plain) {
            self.0[to] = moved;
            return;
        }
        match play.kind {
            PlayKind::Promotion(letter) => self.0[to] = Some(letter.of(us)),
            PlayKind::EnPassant => {
                self.0[en_passant_victim(rules, us, play.to).index()] = None;
                self.0[to] = moved;
            }
            PlayKind::Castle => {
                let castle = Castle { king: play.from, rook: play.to };
                self.0[castle.rook_to().index()] = self.0[to].take();
                self.0[castle.king_to().index()] = moved;
            }
            PlayKind::Plain | PlayKind::Pass => self.0[from] = moved,
        }
    }
}
