//! Where the pieces stand: as bitboards for the generator, and by square for everything else.

use std::mem::take;
use std::ops::BitOr;

use super::castling::Castle;
use super::engine::Engine;
use super::piece::pawn;
use super::{Bitboard, Color, Direction, Letter, Piece, Play, PlayKind, Rules, Square};
use crate::bytes::mask;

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
    /// The bitboards of the pieces that the rules have, with no rights and no en passant square.
    #[inline(always)]
    pub fn of(rules: &Rules, mailbox: &Mailbox) -> Self {
        let (mut layout, mut occupied) = (Self::default(), Bitboard::EMPTY);
        let lower = mailbox.0.map(|symbol| symbol | 32);
        for &letter in rules.letters() {
            let squares = Bitboard(mask(&lower, |bytes| bytes.equal(letter.lower())));
            occupied |= squares;
            layout.put(squares, Color::White, rules.traits(letter));
        }
        let white = Bitboard(mask(&mailbox.0, |bytes| bytes.between(b'A', b'Z')));
        Self { colors: [occupied & !white, occupied & white], ..layout }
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

/// The FEN symbol of the piece on each square, or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mailbox(pub [u8; 64]);

impl Mailbox {
    pub const EMPTY: Self = Self([0; 64]);

    #[inline(always)]
    pub fn get(&self, square: Square) -> Option<Piece> {
        Piece::stored(self.0[square.index()])
    }

    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        Bitboard(mask(&self.0, |bytes| bytes.equal(piece.symbol())))
    }

    #[inline(always)]
    pub fn apply(&mut self, rules: &Rules, us: Color, play: Play) {
        let (from, to) = (play.from.index(), play.to.index());
        let moved = take(&mut self.0[from]);
        if matches!(play.kind, PlayKind::Plain) {
            self.0[to] = moved;
            return;
        }
        std::hint::cold_path();
        match play.kind {
            PlayKind::Promotion(letter) => self.0[to] = letter.of(us).symbol(),
            PlayKind::EnPassant => {
                self.0[en_passant_victim(rules, us, play.to).index()] = 0;
                self.0[to] = moved;
            }
            PlayKind::Castle => {
                let castle = Castle { king: play.from, rook: play.to };
                self.0[castle.rook_to().index()] = take(&mut self.0[to]);
                self.0[castle.king_to().index()] = moved;
            }
            PlayKind::Plain | PlayKind::Pass => self.0[from] = moved,
        }
    }
}
