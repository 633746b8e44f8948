//! Whether a move that the piece can make may be made: checks, and what a variant adds to them.

use super::dispatch::{Baseline, baseline};
use crate::position::{Kernel, Perspective, Step, pawn_attacks};
use crate::rules::{MoveType, Rules};
use crate::types::{Bitboard, Bitboards, Castle, Color, Letter, Mailbox, Power, Refusal};
use crate::variant;

impl<K: Kernel> Perspective<'_, K> {
    /// The same view, for cold code.
    #[inline]
    pub fn on_baseline(&self) -> Perspective<'_, Baseline<'_>> {
        let Self { boards, mailbox, us, .. } = *self;
        Perspective { kernel: baseline(self.kernel.rules()), boards, mailbox, us }
    }

    /// Their pieces that would attack our king if the piece on `from` stood on `to` and `taken`
    /// were empty. An unvalidated board may have any number of kings, and all of them count.
    #[inline(always)]
    pub fn checkers_if(&self, from: Bitboard, to: Bitboard, taken: Bitboard) -> Bitboard {
        let occupied = self.boards.occupied() & !(from | taken) | to;
        let kings = self.boards.kings(self.us);
        let mut checkers = Bitboard::EMPTY;
        for king in kings & !(from | to) | to.when((kings & from).any()) {
            checkers |= match K::GENERAL {
                true => variant::threats(self, king, occupied),
                false => self.attackers_of_king(king, occupied),
            };
        }
        checkers & !(to | taken)
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers_if(Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY)
    }

    #[inline(always)]
    pub fn judge_safety(&self, step: Step) -> Result<(), Refusal> {
        if let Some(ruling) = variant::ruling(self, step) {
            return ruling;
        }
        let checkers = self.checkers_if(step.from, step.to.bit(), step.ep_pawn);
        if checkers.any() { Err(Refusal::Check(checkers)) } else { Ok(()) }
    }

    /// Our pawns that can legally take en passant.
    #[inline(always)]
    pub fn en_passant_takers(&self) -> Bitboard {
        let passed = self.passed();
        let pawns = self.boards.with(Power::Pawn) & self.ours();
        let candidates =
            pawns & (pawn_attacks(passed, !self.us) | self.exotic().when(passed.any()));
        if candidates.is_empty() {
            return candidates;
        }
        // The bitboards go by value, so that the common path can keep them in registers.
        legal_takers(self.kernel.rules(), *self.boards, self.mailbox, self.us, candidates)
    }
}

#[cold]
#[inline(never)]
fn legal_takers(
    rules: &Rules,
    boards: Bitboards,
    mailbox: &Mailbox,
    us: Color,
    candidates: Bitboard,
) -> Bitboard {
    let view = Perspective { kernel: baseline(rules), boards: &boards, mailbox, us };
    let piece = Letter::PAWN.of(us);
    let ep_pawn = view.ep_pawn();
    let mut takers = Bitboard::EMPTY;
    for from in candidates {
        for to in view.passed() {
            let pawn = rules.movement(piece);
            let legal = pawn.reaches(view.kernel, from, to, MoveType::Attack, boards.occupied())
                && view.judge_rare_step(Step { from: from.bit(), to, ep_pawn, piece }).is_ok();
            takers |= from.bit().when(legal);
        }
    }
    takers
}

impl Perspective<'_, Baseline<'_>> {
    /// [`Self::judge_safety`], out of line.
    #[inline(never)]
    pub fn judge_rare_step(&self, step: Step) -> Result<(), Refusal> {
        self.judge_safety(step)
    }

    #[inline(never)]
    pub fn judge_castle(&self, castle: Castle) -> Result<(), Refusal> {
        let king = castle.king;
        let end = castle.king_to();
        let (empty, safe) = castle.paths(king.rank());
        let others = self.boards.occupied() ^ king.bit();
        if !self.boards.castling.contains(castle.rook) {
            return Err(Refusal::NoCastlingRight);
        } else if (empty & others).any() {
            return Err(Refusal::CastlingBlocked(empty & others));
        }
        // In Chess960 the rook may be what shields the end square, so that is judged with it moved.
        let castled = others & !castle.rook.bit() | castle.rook_to().bit();
        let refusals: [fn(_, _) -> Refusal; 3] = [
            |_, by| Refusal::CastlingOutOfCheck(by),
            Refusal::CastlingThroughCheck,
            Refusal::CastlingIntoCheck,
        ];
        let crossed = safe & !(king.bit() | end.bit());
        let stages = [(king.bit(), others), (crossed, others), (end.bit(), castled)];
        for ((squares, occupied), refusal) in stages.into_iter().zip(refusals) {
            for square in squares {
                let by = variant::threats(self, square, occupied);
                if by.any() {
                    return Err(refusal(square, by));
                }
            }
        }
        Ok(())
    }
}
