//! What a move does to the board in every game, and taking a plain one back.

use std::hint::{cold_path, select_unpredictable};

use super::kernel::Kernel;
use crate::rules::{Rules, pawn};
use crate::types::{
    Bitboard, Bitboards, Castle, Color, Letter, Mailbox, Piece, Play, PlayKind, Position, Power,
    Square, SquareSet,
};
use base::bytes::mask;

impl Bitboards {
    /// The bitboards after `us` makes a legal play on 64 squares. `ep_pawn` is the pawn that could be taken en
    /// passant. `en_passant` is set after every double step.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(crate) fn after<K: Kernel>(
        &self,
        kernel: K,
        us: Color,
        play: Play,
        ep_pawn: Square,
    ) -> Self {
        let from = play.from.bit();
        let to = play.to.bit();
        let mut next = *self;
        let home = Bitboard::<u64>::rank(kernel.home(us));
        next.castling &= !(from | to | home.when((self.with(Power::Royal) & from).any()));
        next.en_passant = Bitboard::EMPTY;
        if matches!(play.kind, PlayKind::Plain) {
            next.carry(play.from, play.to);
            next.en_passant = self.en_passant_after(kernel, us, play);
            return next;
        }
        cold_path();
        next.clear(from | to);
        match play.kind {
            PlayKind::Promotion(letter) | PlayKind::Drop(letter) => {
                next.put(to, us, kernel.rules().powers(letter));
            }
            PlayKind::EnPassant => {
                next.clear(ep_pawn.bit());
                next.put_from(to, self, from);
            }
            PlayKind::Castle(landing) => {
                let castle = Castle { king: play.from, rook: play.to, landing };
                next.put_from(castle.king_to().bit(), self, from);
                next.put_from(castle.rook_to().bit(), self, to);
            }
            PlayKind::Plain | PlayKind::Pass => {
                next = *self;
                next.en_passant = Bitboard::EMPTY;
            }
        }
        next
    }

    #[inline(always)]
    fn en_passant_after<K: Kernel>(&self, kernel: K, us: Color, play: Play) -> Bitboard {
        let pawn = play.from.bit() & self.with(Power::Pawn);
        let to = play.to.bit();
        let steps = &kernel.rules().double_steps;
        let pawn = if K::GENERAL { pawn & steps.starts(us).narrow() } else { pawn };
        if K::GENERAL && (pawn & self.with(Power::Exotic)).any() {
            let passed = steps.passed(Letter::PAWN, us, (play.from, play.to), self.occupied());
            return passed.map_or(Bitboard::EMPTY, |passed| steps.marks(passed, play.to));
        }
        let step = pawn::STEP.seen_by(us);
        pawn.shift(step) & to.shift(step.reversed())
    }

    /// Those of the pieces in half a mailbox, leaving out any symbol that the rules lack.
    #[inline(always)]
    pub(crate) fn of(symbols: &[u8; 64], rules: &Rules) -> Self {
        let mut boards = Self::EMPTY;
        let lower = symbols.map(|symbol| symbol | 32);
        for &letter in rules.letters() {
            let squares = Bitboard(mask(&lower, |bytes| bytes.equal(letter.lower())));
            boards.put(squares, Color::White, rules.powers(letter));
        }
        boards.set_white(Bitboard(mask(symbols, |bytes| bytes.between(b'A', b'Z'))));
        boards
    }
}

impl Mailbox {
    /// The counterpart of [`Bitboards::after`].
    #[inline(always)]
    pub(crate) fn make(&mut self, us: Color, play: Play, ep_pawn: Square) {
        let moved = self.take(play.from);
        if matches!(play.kind, PlayKind::Plain) {
            return self.set(play.to, moved);
        }
        cold_path();
        match play.kind {
            PlayKind::Promotion(letter) | PlayKind::Drop(letter) => {
                self.set(play.to, Some(letter.of(us)));
            }
            PlayKind::EnPassant => {
                self.set(ep_pawn, None);
                self.set(play.to, moved);
            }
            PlayKind::Castle(landing) => {
                let castle = Castle { king: play.from, rook: play.to, landing };
                let rook = self.take(play.to);
                self.set(castle.rook_to(), rook);
                self.set(castle.king_to(), moved);
            }
            PlayKind::Plain | PlayKind::Pass => self.set(play.from, moved),
        }
    }
}

/// What a plain play destroys, where it has no effect beyond its two squares.
#[derive(Clone, Copy, Debug)]
pub struct Takeback {
    halfmove_clock: u32,
    /// The castling rooks of each colour, as files.
    castling: [u8; 2],
    pub(super) captured: Option<Piece>,
    passed: Option<Square>,
    ep_pawn: Square,
    en_passant: bool,
}

impl Takeback {
    pub const NONE: Self = Self {
        halfmove_clock: 0,
        castling: [0; 2],
        captured: None,
        passed: None,
        ep_pawn: Square::new(0),
        en_passant: false,
    };

    #[inline]
    pub(super) fn castling(&self, rules: &Rules) -> Bitboard {
        let [black, white] = self.castling.map(u64::from);
        Bitboard(white | black << (8 * rules.size().rank(Color::Black, 0)))
    }

    #[inline]
    pub(super) fn en_passant(&self, rules: &Rules) -> Bitboard {
        match self.passed {
            Some(passed) if self.en_passant => rules.double_steps.marks(passed, self.ep_pawn),
            _ => Bitboard::EMPTY,
        }
    }
}

impl Position {
    /// Replaces all the pieces, which leaves no rights to castle or to take en passant.
    #[inline]
    pub(crate) fn place(&mut self, rules: &Rules, pieces: Mailbox) {
        self.mailbox = pieces;
        self.boards = Bitboards::of(&pieces.0[0], rules);
        self.beyond = match pieces.0[1] == [0; 64] {
            true => Bitboards::EMPTY,
            false => Bitboards::of(&pieces.0[1], rules),
        };
    }

    /// Moves the pieces of `us`, the side to move, and passes the turn. A variant may do more.
    #[inline(always)]
    pub(crate) fn make<K: Kernel>(&mut self, kernel: K, us: Color, play: Play) {
        let before = self.boards;
        let is_progress = match K::WIDE {
            true => self.is_progress(kernel.rules(), play),
            false => {
                let moved = before.with(Power::Pawn) & play.from.bit();
                (moved | before.side(!us) & play.to.bit()).any()
                    & !matches!(play.kind, PlayKind::Pass)
            }
        };
        self.halfmove_clock =
            select_unpredictable(is_progress, 0, self.halfmove_clock.saturating_add(1));
        self.fullmove_number = self.fullmove_number.saturating_add(u32::from(!us.is_white()));
        self.turn = !us;
        if K::WIDE {
            self.passed = self.move_pieces(kernel.rules(), us, play);
        } else {
            self.mailbox.make(us, play, self.ep_pawn);
            self.boards = before.after(kernel, us, play, self.ep_pawn);
            self.passed = self.seen_by(kernel, !us).passed().first();
        }
        self.ep_pawn = play.to;
    }

    /// Becomes a copy of a position of the same game. Only what the kernel can change is copied.
    #[inline(always)]
    pub(crate) fn copy_from<K: Kernel>(&mut self, _: K, other: &Self) {
        if K::WIDE {
            return *self = *other;
        } else if K::GENERAL {
            self.pockets = other.pockets;
            self.checks = other.checks;
        }
        self.boards = other.boards;
        self.mailbox.0[0] = other.mailbox.0[0];
        self.passed = other.passed;
        self.ep_pawn = other.ep_pawn;
        self.turn = other.turn;
        self.halfmove_clock = other.halfmove_clock;
        self.fullmove_number = other.fullmove_number;
    }

    /// Takes pieces off the board, and their castling rights with them.
    #[inline]
    pub(crate) fn remove(&mut self, squares: SquareSet) {
        let [low, high] = squares.halves();
        self.boards.clear(low);
        self.beyond.clear(high);
        self.set_castling(self.castling() & !squares);
        self.pockets.set_promoted(self.promoted() & !squares);
        for square in squares {
            self.mailbox.set(square, None);
        }
    }

    /// What it will take to undo `play`, unless that is more than a [`Takeback`] holds.
    #[inline(always)]
    pub(crate) fn takeback<K: Kernel>(&self, kernel: K, play: Play) -> Option<Takeback> {
        let files = |color| (self.boards.castling.0 >> (8 * kernel.home(color))) as u8;
        let is_plain = !K::WIDE && matches!(play.kind, PlayKind::Plain);
        (is_plain && self.fullmove_number < u32::MAX).then(|| Takeback {
            halfmove_clock: self.halfmove_clock,
            castling: [files(Color::Black), files(Color::White)],
            captured: self.piece_at(play.to),
            passed: self.passed,
            ep_pawn: self.ep_pawn,
            en_passant: self.boards.en_passant.any(),
        })
    }

    #[inline(always)]
    pub(crate) fn take_back(&mut self, rules: &Rules, play: Play, kept: Takeback) {
        let us = !self.turn;
        let to = play.to.bit();
        self.boards.carry(play.to, play.from);
        if let Some(captured) = kept.captured {
            self.boards.put(to, !us, rules.powers(captured.letter()));
        }
        self.mailbox.set(play.from, self.piece_at(play.to));
        self.mailbox.set(play.to, kept.captured);
        self.boards.castling = kept.castling(rules);
        self.boards.en_passant = kept.en_passant(rules);
        self.passed = kept.passed;
        self.ep_pawn = kept.ep_pawn;
        self.turn = us;
        self.halfmove_clock = kept.halfmove_clock;
        self.fullmove_number -= u32::from(!us.is_white());
    }
}
