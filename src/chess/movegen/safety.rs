//! Whether a move that the piece can make may be made: checks, and what the laws add to them.

use super::dispatch::{Baseline, baseline};
use crate::position::{Kernel, Perspective, Set, Step, pawn_attacks};
use crate::rules::{MoveType, Rules, Sliders, Width};
use crate::types::{Bitboard, Bitboards, Castle, Color, Mailbox, Power, Refusal, Square};
use crate::variant;

impl<K: Kernel> Perspective<'_, K> {
    /// The same view, for cold code.
    #[inline(always)]
    pub fn on_baseline(&self) -> Perspective<'_, Baseline<'_, K::Word>> {
        let Self { boards, beyond, mailbox, us, .. } = *self;
        Perspective { kernel: baseline(self.kernel.rules()), boards, beyond, mailbox, us }
    }

    /// Their pieces that would attack our king if the piece on `from` stood on `to` and `taken`
    /// were empty. An unvalidated board may have any number of kings, and all of them count.
    #[inline(always)]
    pub fn checkers_if(&self, from: Set<K>, to: Set<K>, taken: Set<K>) -> Set<K> {
        let occupied = self.occupied() & !(from | taken) | to;
        let kings = self.kings(self.us);
        let mut checkers = Bitboard::EMPTY;
        for king in kings & !(from | to) | to.when((kings & from).any()) {
            checkers |= match K::EXOTIC {
                true => variant::threats(self, king, occupied),
                false => self.attackers_of_king(king, occupied),
            };
        }
        checkers & !(to | taken)
    }

    #[inline(always)]
    pub fn checkers(&self) -> Set<K> {
        self.checkers_if(Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY)
    }

    /// The ruling of all the laws but that of compulsory capture.
    #[inline(always)]
    pub fn judge_safety(&self, step: Step<K::Word>) -> Result<(), Refusal> {
        if let Some(ruling) = variant::ruling(self, step) {
            return ruling;
        }
        let checkers = self.checkers_if(step.from, step.to.bit(), step.ep_pawn);
        if checkers.any() { Err(Refusal::Check(checkers.wide())) } else { Ok(()) }
    }

    /// The ruling on a move that takes nothing, in a game where a side that can capture must.
    #[inline(always)]
    pub fn judge_quiet(&self) -> Result<(), Refusal> {
        match self.kernel.laws().must_capture.then(|| self.on_baseline().rare_captors()) {
            Some(captors) if captors.any() => Err(Refusal::MustCapture(captors.wide())),
            _ => Ok(()),
        }
    }

    /// Our pieces that can legally capture, in a game where they must.
    #[inline(always)]
    pub fn captors(&self) -> Set<K> {
        // On 64 squares such a game has no law that forbids a capture.
        let pawns = (self.usual(Power::Pawn) & self.ours()).when(!K::WIDE);
        let mut captors = self.en_passant_takers();
        if !K::WIDE {
            captors |= pawns & pawn_attacks(self.theirs(), !self.us);
        }
        for from in self.ours() ^ pawns {
            let attacks = self.movement(from).targets(self.kernel, from, self.occupied()).1;
            let mut prey = (attacks & self.theirs()).into_iter();
            let takes = prey.any(|to| !K::WIDE || self.on_baseline().may_step(from, to));
            captors |= from.bit().when(takes);
        }
        captors
    }

    /// Our pawns that can legally take en passant.
    #[cfg_attr(not(quick_build), inline(always))]
    pub fn en_passant_takers(&self) -> Set<K> {
        let passed = self.passed();
        let pawns = self.with(Power::Pawn) & self.ours();
        let candidates = match K::WIDE {
            true => {
                let attackers = &self.kernel.tables().pawn_attacks[!self.us as usize];
                pawns & passed.union_of(|square| attackers[square] | self.exotic())
            }
            false => pawns & (pawn_attacks(passed, !self.us) | self.exotic().when(passed.any())),
        };
        if candidates.is_empty() {
            return candidates;
        }
        // The bitboards go by value, so that the common path can keep them in registers.
        let Self { boards, beyond, mailbox, us, .. } = *self;
        legal_takers(self.kernel.rules(), (*boards, beyond), mailbox, us, candidates)
    }
}

#[cold]
#[inline(never)]
fn legal_takers<W: Width>(
    rules: &Rules,
    (boards, beyond): (Bitboards, &Bitboards),
    mailbox: &Mailbox,
    us: Color,
    candidates: Bitboard<W>,
) -> Bitboard<W> {
    let view = Perspective { kernel: baseline::<W>(rules), boards: &boards, beyond, mailbox, us };
    let mut takers = Bitboard::EMPTY;
    for to in view.passed() {
        for from in candidates {
            let step =
                || Step { ep_pawn: view.ep_pawn(), ..Step::plain(from, to, view.piece(from)) };
            let legal = view.takes_en_passant(from, to) && view.judge_rare_step(step()).is_ok();
            takers |= from.bit().when(legal);
        }
    }
    takers
}

impl<W: Width> Perspective<'_, Baseline<'_, W>> {
    /// [`Self::judge_safety`], out of line.
    #[inline(never)]
    pub fn judge_rare_step(&self, step: Step<W>) -> Result<(), Refusal> {
        self.judge_safety(step)
    }

    #[inline(never)]
    fn rare_captors(&self) -> Bitboard<W> {
        self.captors()
    }

    /// Whether the piece on `from` is of a kind that takes en passant, and attacks the square passed.
    #[inline]
    pub fn takes_en_passant(&self, from: Square, passed: Square) -> bool {
        let laws = self.kernel.laws();
        let letter = self.piece(from).letter();
        laws.pawns.has(letter)
            && laws.en_passant.has(letter)
            && self.movement(from).reaches(
                self.kernel,
                from,
                passed,
                MoveType::Attack,
                self.occupied(),
            )
    }

    /// Whether our piece on `from` may go to a square that it reaches, as itself or as anything that it
    /// can become.
    #[inline(never)]
    fn may_step(&self, from: Square, to: Square) -> bool {
        let is_safe = |piece| self.judge_rare_step(Step::plain(from, to, piece)).is_ok();
        let is_pawn = self.with(Power::Pawn).contains(from);
        let mut choices = self.kernel.rules().promotions_of(self.us).iter();
        !(is_pawn && self.must_promote(from).contains(to)) && is_safe(self.piece(from))
            || is_pawn
                && self.promotion_zone().contains(to)
                && choices.any(|&letter| self.has_room_for(letter) && is_safe(letter.of(self.us)))
    }

    #[inline(never)]
    pub fn judge_castle(&self, castle: Castle) -> Result<(), Refusal> {
        let Castle { king, rook, .. } = castle;
        let end = castle.king_to();
        let span = |a: Square, b: Square| self.kernel.tables().between(a, b) | a.bit() | b.bit();
        let others = self.occupied() ^ king.bit();
        let blockers = (span(king, end) | span(rook, castle.rook_to())) & others & !rook.bit();
        if !self.castling().contains(rook) {
            return Err(Refusal::NoCastlingRight);
        } else if blockers.any() {
            return Err(Refusal::CastlingBlocked(blockers.wide()));
        }
        // In Chess960 the rook may be what shields the end square, so that is judged with it moved.
        let castled = others & !rook.bit() | castle.rook_to().bit();
        if W::IS_WIDE {
            self.judge_castled(castle, castled | end.bit())?;
        }
        let refusals: [fn(_, _) -> Refusal; 3] = [
            |_, by| Refusal::CastlingOutOfCheck(by),
            Refusal::CastlingThroughCheck,
            Refusal::CastlingIntoCheck,
        ];
        let crossed = span(king, end) & !(king.bit() | end.bit());
        let stages = [(king.bit(), others), (crossed, others), (end.bit(), castled)];
        for ((squares, occupied), refusal) in stages.into_iter().zip(refusals) {
            for square in squares.when(self.with(Power::Royal).contains(king)) {
                let by = variant::threats(self, square, occupied);
                if by.any() {
                    return Err(refusal(square, by.wide()));
                }
            }
        }
        Ok(())
    }

    /// What other laws, and the safety of a king that is not the one to castle, say of castling that
    /// leaves `occupied`.
    fn judge_castled(&self, castle: Castle, occupied: Bitboard<W>) -> Result<(), Refusal> {
        self.judge_quiet()?;
        let both = castle.king.bit() | castle.rook.bit();
        if !self.kernel.laws().checks {
            for (from, to) in [(castle.king, castle.king_to()), (castle.rook, castle.rook_to())] {
                let step = Step::plain(from, to, self.piece(from));
                let by = variant::checks_given(self, step, occupied) & !(both ^ from.bit());
                if by.any() {
                    return Err(Refusal::GivesCheck(by.wide()));
                }
            }
        }
        let kings = self.kings(self.us) & !both;
        let by = kings.union_of(|king| variant::threats(self, king, occupied));
        if by.any() { Err(Refusal::CastlingOutOfCheck(by.wide())) } else { Ok(()) }
    }
}
