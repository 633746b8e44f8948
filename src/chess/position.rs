//! A position: a small `Copy` value. Every question takes `&self`, so asking cannot change it.

use std::hint::select_unpredictable;

use super::castling::{Castle, KING_FILE, Wing};
use super::engine::{Engine, with_color, with_engine};
use super::generate::{Count, Sink};
use super::layout::{Layout, Mailbox, Trait};
use super::scene::Scene;
use super::{Bitboard, Color, Letter, Move, MoveType, Piece, Play, PlayKind, Rules, Square};

/// Methods take the [`Rules`] that the position was set up under.
///
/// The en passant square is kept only while the capture is legal, so positions that are the same
/// under the FIDE laws have the same layout.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub(super) layout: Layout,
    pub(super) mailbox: Mailbox,
    /// The square that a pawn has just passed, legal capture or not: a verdict tells them apart.
    pub(super) passed: Option<Square>,
    pub(super) turn: Color,
    pub(super) chess960: bool,
    pub(super) halfmove_clock: u32,
    pub(super) fullmove_number: u32,
}

impl Position {
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    #[inline(always)]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.layout.en_passant.first()
    }

    /// The square that a pawn has just passed over, whether or not it can be taken there.
    #[inline(always)]
    pub fn passed(&self) -> Option<Square> {
        self.passed
    }

    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox.get(square)
    }

    /// From a1 upward.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.layout.occupied()
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.layout.side(color)
    }

    /// The squares of every such piece.
    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        self.mailbox.squares_of(piece)
    }

    /// The squares of PNBRQK, of both colours. Only for a position under standard rules.
    #[inline(always)]
    pub fn standard_kinds(&self) -> [Bitboard; 6] {
        let with = |one| self.layout.with(one);
        let (diagonal, orthogonal) = (with(Trait::Diagonal), with(Trait::Orthogonal));
        let (bishops, rooks) = (diagonal & !orthogonal, orthogonal & !diagonal);
        let queens = diagonal & orthogonal;
        [with(Trait::Pawn), with(Trait::Jumps), bishops, rooks, queens, with(Trait::King)]
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.layout.kings(color).first()
    }

    pub fn material(&self, rules: &Rules, color: Color) -> f64 {
        let pieces = self.side(color).into_iter().filter_map(|square| self.piece_at(square));
        pieces.fold(0.0, |sum, piece| sum + rules.kind(piece.letter()).value)
    }

    /// The king and the rook, if `color` still has the right to castle on that wing.
    #[inline(always)]
    pub fn castling_right(&self, color: Color, wing: Wing) -> Option<Castle> {
        let king = self.king(color)?;
        let rook = (self.layout.castling & self.side(color) & wing.beside(king)).first()?;
        Some(Castle { king, rook })
    }

    /// Whether the two count as one position for repetition.
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        self.layout == other.layout && self.turn == other.turn && self.mailbox == other.mailbox
    }

    #[inline(always)]
    pub(super) fn scene<E: Engine>(&self, engine: E, us: Color) -> Scene<'_, E> {
        Scene { engine, layout: &self.layout, mailbox: &self.mailbox, us }
    }

    /// The squares that the piece on `from` attacks, those of its own side included.
    pub fn attacks(&self, rules: &Rules, from: Square) -> Bitboard {
        self.piece_at(from).map_or(Bitboard::EMPTY, |piece| {
            let (movement, occupied) = (rules.movement(piece), self.occupied());
            with_engine!(rules, |engine| movement.targets(engine, from, occupied).1)
        })
    }

    pub fn attackers(&self, rules: &Rules, by: Color, square: Square) -> Bitboard {
        with_engine!(rules, |engine| self.scene(engine, !by).attackers(square, self.occupied()))
    }

    /// The pieces that would attack the king of `us` if the piece on `from` stood on `to`.
    pub fn checkers_if(&self, rules: &Rules, us: Color, from: Bitboard, to: Bitboard) -> Bitboard {
        with_engine!(rules, |engine| self.scene(engine, us).checkers_if(from, to, Bitboard::EMPTY))
    }

    pub fn checkers_of(&self, rules: &Rules, us: Color) -> Bitboard {
        with_engine!(rules, |engine| self.scene(engine, us).checkers())
    }

    pub fn is_check(&self, rules: &Rules) -> bool {
        self.checkers_of(rules, self.turn).any()
    }

    /// Whether `square` holds a piece of `color` that alone shields its king from an attacker.
    pub fn is_pinned(&self, rules: &Rules, color: Color, square: Square) -> bool {
        let shield = square.bit() & self.side(color) & !self.layout.kings(color);
        (self.checkers_if(rules, color, shield, Bitboard::EMPTY) & !self.checkers_of(rules, color))
            .any()
    }

    /// Hands every legal move to `sink`. A closure will do.
    #[inline]
    pub fn generate(&self, rules: &Rules, sink: &mut impl Sink) {
        with_engine!(rules, |engine| with_color!(self.turn, |us| self
            .scene(engine, us)
            .generate(sink)));
    }

    pub fn legal_plays(&self, rules: &Rules) -> Vec<Play> {
        let mut plays = Vec::with_capacity(64);
        self.generate(rules, &mut |play| plays.push(play));
        plays
    }

    pub fn legal_move_count(&self, rules: &Rules) -> u64 {
        let mut count = Count(0);
        self.generate(rules, &mut count);
        count.0
    }

    /// Whether castling is written as the king taking its own rook.
    #[inline(always)]
    pub(super) fn castles_by_capture(&self, rules: &Rules) -> bool {
        self.chess960 || rules.king_steps_twice()
    }

    /// The play as users write it.
    #[inline(always)]
    pub fn to_move(&self, rules: &Rules, play: Play) -> Move {
        let Play { from, to, kind } = play;
        match kind {
            PlayKind::Castle if !self.castles_by_capture(rules) => {
                Move::new(from, Castle { king: from, rook: to }.king_to(), None)
            }
            PlayKind::Pass => Move::NULL,
            _ => Move::new(from, to, play.promotion()),
        }
    }

    /// The king and rook that `mv` tries to castle with, whether or not it may.
    #[inline(always)]
    pub fn castling_attempt(&self, rules: &Rules, mv: Move) -> Option<Castle> {
        let (king, rank) = (mv.from, self.turn.rank(0));
        if !self.layout.kings(self.turn).contains(king)
            || king.rank() != rank
            || mv.to.rank() != rank
        {
            return None;
        }
        let onto_rook = self.piece_at(mv.to) == Some(Letter::ROOK.of(self.turn));
        if self.chess960 {
            return onto_rook.then_some(Castle { king, rook: mv.to });
        }
        let castles =
            Wing::ALL.map(|wing| Castle { king, rook: Square::at(wing.corner_file(), rank) });
        castles.into_iter().find(|castle| {
            let two_steps = mv.to == castle.king_to() && !rules.king_steps_twice();
            king.file() == KING_FILE && (two_steps || onto_rook && mv.to == castle.rook)
        })
    }

    /// What kind of play `mv` would be, legal or not.
    pub fn classify(&self, rules: &Rules, mv: Move) -> Play {
        if let Some(play) = self.playable(rules, mv) {
            return play;
        } else if mv.is_null() {
            return Play::PASS;
        } else if let Some(castle) = self.castling_attempt(rules, mv) {
            return castle.play();
        }
        let takes_passed = self.piece_at(mv.from) == Some(Letter::PAWN.of(self.turn))
            && self.passed == Some(mv.to)
            && self.attacks(rules, mv.from).contains(mv.to);
        let kind = match mv.promotion {
            Some(letter) => PlayKind::Promotion(letter),
            None if takes_passed => PlayKind::EnPassant,
            None => PlayKind::Plain,
        };
        Play { from: mv.from, to: mv.to, kind }
    }

    /// The piece that a play takes.
    #[inline(always)]
    pub fn captured(&self, play: Play) -> Option<Piece> {
        match play.kind {
            PlayKind::EnPassant => Some(Letter::PAWN.of(!self.turn)),
            PlayKind::Castle | PlayKind::Pass => None,
            _ => self.piece_at(play.to).filter(|piece| piece.color() != self.turn),
        }
    }

    /// The play for a legal move, or for a pass out of check.
    #[inline]
    pub fn playable(&self, rules: &Rules, mv: Move) -> Option<Play> {
        with_engine!(rules, |engine| self.playable_with(engine, mv))
    }

    #[inline(always)]
    pub(super) fn playable_with<E: Engine>(&self, engine: E, mv: Move) -> Option<Play> {
        let scene = self.scene(engine, self.turn);
        if mv.is_null() {
            scene.checkers().is_empty().then_some(Play::PASS)
        } else if let Some(castle) = self.castling_attempt(engine.rules(), mv) {
            self.legal_castle(engine, castle).filter(|_| mv.promotion.is_none())
        } else if scene.ours().contains(mv.from) {
            self.legal_step(engine, mv.from, mv.to, mv.promotion)
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn legal_castle<E: Engine>(&self, engine: E, castle: Castle) -> Option<Play> {
        let legal = self.layout.castling.contains(castle.rook)
            && self.scene(engine, self.turn).castling_obstacle(castle).is_none();
        legal.then(|| castle.play())
    }

    /// The play, if the mover's piece on `from` may go to `to` other than by castling.
    #[inline(always)]
    pub(super) fn legal_step<E: Engine>(
        &self,
        engine: E,
        from: Square,
        to: Square,
        promotion: Option<Letter>,
    ) -> Option<Play> {
        let scene = self.scene(engine, self.turn);
        let (movement, occupied) = (scene.movement(from), self.occupied());
        let pawn_to = to.bit().when(self.layout.with(Trait::Pawn).contains(from));
        if (pawn_to & self.layout.en_passant).any()
            && promotion.is_none()
            && scene.en_passant_takers().contains(from)
        {
            return Some(Play { from, to, kind: PlayKind::EnPassant });
        }
        let promotes = (pawn_to & scene.last_rank()).any();
        let kind = match promotion {
            None if !promotes => PlayKind::Plain,
            Some(letter) if promotes && engine.rules().promotions().contains(&letter) => {
                PlayKind::Promotion(letter)
            }
            _ => return None,
        };
        let move_type =
            select_unpredictable(occupied.contains(to), MoveType::Attack, MoveType::Move);
        let legal = !scene.ours().contains(to)
            & movement.reaches(engine, from, to, move_type, occupied)
            & scene.checkers_if(from.bit(), to.bit(), Bitboard::EMPTY).is_empty();
        legal.then_some(Play { from, to, kind })
    }

    /// Makes a play that this position gave out as legal.
    #[inline]
    pub fn apply(&mut self, rules: &Rules, play: Play) {
        with_engine!(rules, |engine| self.apply_with(engine, play));
    }

    #[inline(always)]
    pub(super) fn apply_with<E: Engine>(&mut self, engine: E, play: Play) {
        let (us, before) = (self.turn, self.layout);
        let irreversible =
            (before.with(Trait::Pawn) & play.from.bit() | before.side(!us) & play.to.bit()).any()
                & !matches!(play.kind, PlayKind::Pass);
        self.halfmove_clock =
            select_unpredictable(irreversible, 0, self.halfmove_clock.saturating_add(1));
        self.fullmove_number = self.fullmove_number.saturating_add(u32::from(!us.is_white()));
        self.turn = !us;
        self.mailbox.apply(engine.rules(), us, play);
        with_color!(us, |us| {
            self.layout = before.after(engine, us, play);
            self.passed = self.layout.en_passant.first();
            let takers = self.scene(engine, !us).en_passant_takers();
            self.layout.en_passant = self.layout.en_passant.when(takers.any());
        });
        // Only on an unvalidated board can a king be taken.
        self.layout.castling &= !self.side(!us).when(self.layout.kings(!us).is_empty());
    }

    #[inline]
    pub fn after(&self, rules: &Rules, play: Play) -> Self {
        let mut next = *self;
        next.apply(rules, play);
        next
    }
}
