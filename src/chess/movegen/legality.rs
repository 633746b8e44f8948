//! The one place that decides whether a given move is legal, and finds what forbids it. SAN asks
//! here, verdicts only word the answer, and the generator is a quicker way to the same moves.

use std::hint::{cold_path, select_unpredictable};

use super::dispatch::{baseline, with_baseline, with_kernel};
use crate::position::{CheckInfo, Kernel, Step};
use crate::rules::{MoveType, Rules, Width};
use crate::types::{
    Castle, Color, Letter, Move, Play, PlayKind, Position, Power, Refusal, Square, Wing,
};
use crate::variant;

impl Position {
    /// The play for a legal move or for a pass out of check, or else what forbids it.
    pub(crate) fn judge(&self, rules: &Rules, mv: Move) -> Result<Play, Refusal> {
        if !self.is_step(rules, mv) {
            return self.judge_other(rules, mv);
        }
        self.judge_plain(rules, mv)
    }

    /// [`Self::judge_step`], for cold code.
    #[inline(never)]
    pub(crate) fn judge_plain(&self, rules: &Rules, mv: Move) -> Result<Play, Refusal> {
        with_baseline!(rules, |kernel| self.judge_step(kernel, mv.from, mv.to, mv.promotion, None))
    }

    /// The play for a legal move, or for a pass out of check. A [`Judge`](crate::Judge) says why not.
    #[inline]
    pub fn playable(&self, rules: &Rules, mv: Move) -> Option<Play> {
        self.playable_knowing(rules, mv, None)
    }

    /// With the mover's `check_info`, most moves need no test of the king's safety.
    pub(crate) fn playable_knowing(
        &self,
        rules: &Rules,
        mv: Move,
        check_info: Option<&CheckInfo>,
    ) -> Option<Play> {
        with_kernel!(rules, |kernel| self.playable_with(kernel, mv, check_info))
    }

    #[inline(always)]
    pub(crate) fn playable_with<K: Kernel>(
        &self,
        kernel: K,
        mv: Move,
        check_info: Option<&CheckInfo>,
    ) -> Option<Play> {
        // Where the king is the usual one, no step can be castling, so that is asked only afterwards.
        let may_be_step =
            if K::GENERAL { self.is_step(kernel.rules(), mv) } else { self.has_mover(mv.from) };
        if may_be_step
            && let Ok(play) = self.judge_step(kernel, mv.from, mv.to, mv.promotion, check_info)
        {
            return Some(play);
        }
        self.judge_other(kernel.rules(), mv).ok()
    }

    #[inline(always)]
    fn has_mover(&self, square: Square) -> bool {
        self.piece_at(square).is_some_and(|piece| piece.color() == self.turn)
    }

    #[inline(always)]
    fn is_step(&self, rules: &Rules, mv: Move) -> bool {
        self.has_mover(mv.from)
            && mv.from != mv.to
            && (!self.has_castling_king(rules, mv.from)
                || self.castling_attempt(rules, mv).is_none())
    }

    #[inline(always)]
    fn has_castling_king(&self, rules: &Rules, square: Square) -> bool {
        self.piece_at(square) == Some(rules.laws.castling_king.of(self.turn)) && rules.castles
    }

    /// The ruling on going from `from`, which has a piece of the mover's, other than by castling.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(crate) fn judge_step<K: Kernel>(
        &self,
        kernel: K,
        from: Square,
        to: Square,
        promotion: Option<Letter>,
        check_info: Option<&CheckInfo>,
    ) -> Result<Play, Refusal> {
        let view = self.seen_by(kernel, self.turn);
        let occupied = view.occupied();
        let pawn = view.with(Power::Pawn).contains(from);
        if variant::ending(kernel, self).is_some() {
            return Err(Refusal::GameOver);
        } else if !kernel.has(to) {
            return Err(Refusal::OffBoard);
        } else if view.ours().contains(to) {
            return Err(Refusal::OwnPiece);
        } else if self.passed == Some(to) {
            cold_path();
            let mv = Move::new(from, to, promotion);
            if let Some(ruling) = self.judge_en_passant::<K::Word>(kernel.rules(), mv) {
                return ruling;
            }
        }
        let move_type =
            select_unpredictable(occupied.contains(to), MoveType::Attack, MoveType::Move);
        let reaches = match K::EXOTIC {
            true => view.movement(from).reaches(kernel, from, to, move_type, occupied),
            false => view.movement(from).reaches_plainly(kernel, from, to, move_type, occupied),
        };
        if !reaches {
            return Err(Refusal::OutOfReach);
        }
        let (kind, piece) = match promotion {
            None if pawn & view.must_promote(from).contains(to) => {
                return Err(Refusal::PromotionMissing);
            }
            None => (PlayKind::Plain, view.piece(from)),
            Some(_) if !(pawn && view.promotion_zone().contains(to)) => {
                return Err(Refusal::NotPromoting);
            }
            Some(letter) if !kernel.rules().promotions_of(self.turn).contains(&letter) => {
                return Err(Refusal::PromotionChoice);
            }
            Some(letter) if !view.has_room_for(letter) => return Err(Refusal::PromotionLimit),
            Some(letter) => (PlayKind::Promotion(letter), letter.of(self.turn)),
        };
        let harmless = |known: &CheckInfo| {
            let moved = (known.shields | self.boards.with(Power::Royal)) & from.bit();
            (known.checkers | moved | known.shields & to.bit()).is_empty()
        };
        if variant::has_own_code(kernel) || !check_info.is_some_and(harmless) {
            view.judge_safety(Step::plain(from, to, piece))?;
        }
        if K::GENERAL && move_type == MoveType::Move {
            view.judge_quiet()?;
        }
        Ok(Play { from, to, kind })
    }

    /// `None` if the move to the square just passed is to be judged as a plain one. A pawn
    /// that could both step and capture there captures, if it may.
    #[cold]
    fn judge_en_passant<W: Width>(&self, rules: &Rules, mv: Move) -> Option<Result<Play, Refusal>> {
        let Move { from, to, .. } = mv;
        let view = self.seen_by(baseline::<W>(rules), self.turn);
        let step = Step { ep_pawn: self.ep_pawn.bit(), ..Step::plain(from, to, view.piece(from)) };
        let ruling = match mv.promotion {
            _ if !view.takes_en_passant(from, to) => return None,
            Some(_) => Err(Refusal::NotPromoting),
            None => view.judge_rare_step(step),
        };
        let steps =
            view.movement(from).reaches(view.kernel, from, to, MoveType::Move, view.occupied());
        (ruling.is_ok() || !steps)
            .then(|| ruling.map(|()| Play { from, to, kind: PlayKind::EnPassant }))
    }

    /// The ruling on a pass, a drop, castling, or a move that has no piece to make it. Any step is refused.
    #[inline(never)]
    fn judge_other(&self, rules: &Rules, mv: Move) -> Result<Play, Refusal> {
        if self.variant_ending(rules).is_some() {
            Err(Refusal::GameOver)
        } else if mv.is_null() {
            let checkers = self.checkers_of(rules, self.turn);
            if checkers.any() { Err(Refusal::Check(checkers)) } else { Ok(Play::PASS) }
        } else if let Some(letter) = mv.drop {
            self.judge_drop(rules, letter, mv.to)
        } else if let Some(castle) = self.castling_attempt(rules, mv) {
            match mv.promotion {
                Some(_) => Err(Refusal::NotPromoting),
                None => self.judge_castle(rules, self.turn, castle),
            }
        } else {
            Err(match self.piece_at(mv.from) {
                None => Refusal::NoPiece,
                Some(piece) if piece.color() != self.turn => Refusal::WrongTurn,
                Some(_) => Refusal::SameSquare,
            })
        }
    }

    fn judge_drop(&self, rules: &Rules, letter: Letter, to: Square) -> Result<Play, Refusal> {
        let piece = letter.of(self.turn);
        if !rules.has_pockets() {
            return Err(Refusal::NoDrops);
        } else if self.pockets.count(piece) == 0 {
            return Err(Refusal::NotInPocket);
        } else if !rules.squares.contains(to) {
            return Err(Refusal::OffBoard);
        } else if self.occupied().contains(to) {
            return Err(Refusal::Occupied);
        } else if !rules.zones(piece).drops.contains(to) {
            return Err(Refusal::DropZone);
        }
        with_baseline!(rules, |kernel| {
            let view = self.seen_by(kernel, self.turn);
            view.judge_rare_step(Step::drop(to, piece))?;
            view.judge_quiet()?;
        });
        Ok(Play { from: to, to, kind: PlayKind::Drop(letter) })
    }

    /// The ruling on castling, as if `color` were to move.
    #[inline(never)]
    pub(crate) fn judge_castle(
        &self,
        rules: &Rules,
        color: Color,
        castle: Castle,
    ) -> Result<Play, Refusal> {
        if rules.general && self.variant_ending(rules).is_some() {
            return Err(Refusal::GameOver);
        } else if castle.king != self.castlers[color as usize] {
            return Err(Refusal::NoCastlingRight);
        }
        with_baseline!(rules, |kernel| self.seen_by(kernel, color).judge_castle(castle))?;
        Ok(castle.play())
    }

    /// The king and the rook, if `color` still has the right to castle on that wing.
    #[inline]
    pub fn castle(&self, rules: &Rules, color: Color, wing: Wing) -> Option<Castle> {
        let rook = self.castling_right(color, wing)?;
        Some(rules.homes[color as usize].castle_from(self.castlers[color as usize], rook))
    }

    /// Whether castling is written as the king taking its own rook.
    #[inline]
    pub fn castles_by_capture(&self, rules: &Rules) -> bool {
        self.chess960 || rules.king_steps_twice
    }

    /// The play as users write it.
    #[inline]
    pub fn to_move(&self, rules: &Rules, play: Play) -> Move {
        play.to_move(self.castles_by_capture(rules))
    }

    /// The king and rook that `mv` tries to castle with, whether or not it may.
    #[inline]
    pub(crate) fn castling_attempt(&self, rules: &Rules, mv: Move) -> Option<Castle> {
        let king = mv.from;
        if !self.has_castling_king(rules, king) {
            return None;
        }
        let homes = &rules.homes[self.turn as usize];
        let rank = homes.king.rank();
        if king.rank() != rank || mv.to.rank() != rank {
            return None;
        }
        let onto_rook = self.piece_at(mv.to).is_some_and(|piece| {
            piece.color() == self.turn && rules.laws.castling_rooks.has(piece.letter())
        });
        if self.chess960 {
            return onto_rook.then(|| homes.castle_from(king, mv.to));
        }
        Wing::ALL.into_iter().map(|wing| homes.castle(wing)).find(|castle| {
            let is_plain = rules.king_steps_twice || castle.landing.is_written_as_capture();
            let goes_there = mv.to == castle.king_to() && !is_plain;
            king == castle.king && (goes_there || onto_rook && mv.to == castle.rook)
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
        let takes_passed = self.pawns(self.turn).contains(mv.from)
            && self.passed == Some(mv.to)
            && self.attacks(rules, mv.from).contains(mv.to);
        let kind = match (mv.promotion, mv.drop) {
            (Some(letter), _) => PlayKind::Promotion(letter),
            (_, Some(letter)) => PlayKind::Drop(letter),
            _ if takes_passed => PlayKind::EnPassant,
            _ => PlayKind::Plain,
        };
        Play { from: mv.from, to: mv.to, kind }
    }
}
