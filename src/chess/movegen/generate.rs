//! The legal move generator.

use super::cpu::{Fast, Portable};
use super::dispatch::{with_color, with_kernel};
use super::masks::MoveMasks;
use super::sink::{Count, List, Sink};
use super::trial::list_by_trial;
use crate::position::{Kernel, Perspective, Set};
use crate::rules::Rules;
use crate::types::{Bitboard, Play, PlayKind, Position};
use crate::variant;

impl Position {
    /// Hands every legal move to `sink`. A closure will do.
    ///
    /// ```
    /// let rules = chess::Rules::standard();
    /// let mut from_g1 = 0;
    /// rules.start().generate(rules, &mut |play: chess::Play| {
    ///     from_g1 += u32::from(play.from.to_string() == "g1");
    /// });
    /// assert_eq!(from_g1, 2);
    /// ```
    #[inline]
    pub fn generate(&self, rules: &Rules, sink: &mut impl Sink) {
        // Only the standard kernel is compiled again for each sink.
        match Fast::detect() {
            _ if rules.general => self.legal_plays(rules).into_iter().for_each(|p| sink.play(p)),
            Some(cpu) => {
                with_kernel!(@enter rules, cpu, u64, false, k, self.generate_with(k, sink))
            }
            None => {
                with_kernel!(@enter rules, Portable, u64, false, k, self.generate_with(k, sink))
            }
        }
    }

    /// Adds the legal plays to the end of `plays`.
    pub fn list_plays(&self, rules: &Rules, plays: &mut Vec<Play>) {
        self.generate_for(rules, &mut List(plays));
    }

    /// The legal plays, in no promised order.
    #[inline]
    pub fn legal_plays(&self, rules: &Rules) -> Vec<Play> {
        let mut plays = Vec::with_capacity(64);
        self.list_plays(rules, &mut plays);
        plays
    }

    /// The number of legal plays, which is quicker than listing them.
    pub fn legal_move_count(&self, rules: &Rules) -> u64 {
        let mut count = Count(0);
        self.generate_for(rules, &mut count);
        count.0
    }

    #[inline(always)]
    fn generate_for(&self, rules: &Rules, sink: &mut impl Sink) {
        match rules.general && rules.is_wide() {
            true => with_kernel!(rules, wide | kernel | self.generate_wide(kernel, sink)),
            false => with_kernel!(rules, best | kernel | self.generate_with(kernel, sink)),
        }
    }

    #[inline(always)]
    pub(super) fn generate_with<K: Kernel<Word = u64>>(&self, kernel: K, sink: &mut impl Sink) {
        if variant::ending(kernel, self).is_some() {
            return;
        }
        let answers =
            with_color!(self.turn, if !K::GENERAL, |us| self.seen_by(kernel, us).generate(sink));
        self.generate_drops(kernel, answers.unwrap_or_default(), answers.is_none(), sink);
    }

    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn generate_wide<K: Kernel<Word = u128>>(&self, kernel: K, sink: &mut impl Sink) {
        if variant::ending(kernel, self).is_some() {
            return;
        }
        let view = self.seen_by(kernel, self.turn);
        let must_capture = kernel.laws().must_capture && view.judge_quiet().is_err();
        let within = if must_capture { view.theirs() } else { Bitboard::FULL };
        let takers = view.en_passant_takers();
        let check_info = view.check_info();
        let uncertain_moves = variant::uncertain_moves(&view).unwrap_or_default();
        view.generate_by_trial(check_info, uncertain_moves, (takers, within), sink);
        view.generate_en_passant(takers, sink);
        if !must_capture {
            view.castle_by_trial(self.castlers[self.turn as usize], sink);
            let is_free = check_info.checkers.is_empty() && kernel.laws().checks;
            self.generate_drops(kernel, (!check_info.shields).when(is_free), true, sink);
        }
    }

    /// The drops on squares that are known to be `safe`, and with `tries` those that turn out to be.
    #[cfg_attr(not(quick_build), inline(always))]
    fn generate_drops<K: Kernel>(
        &self,
        kernel: K,
        safe: Set<K>,
        tries: bool,
        sink: &mut impl Sink,
    ) {
        if !kernel.laws().drops || self.pockets.is_empty(self.turn) {
            return;
        }
        let view = self.seen_by(kernel, self.turn);
        for &letter in kernel.rules().letters() {
            let piece = letter.of(self.turn);
            let open = kernel.rules().zones(piece).drops.cast() & !view.occupied();
            let open = open.when(self.pockets.count(piece) > 0);
            let mut targets = open & safe;
            if tries && targets != open {
                targets |= view.drops_by_trial(letter, open & !safe);
            }
            sink.drops(letter, targets);
        }
    }
}

impl<K: Kernel> Perspective<'_, K> {
    #[inline(always)]
    fn generate_en_passant(&self, takers: Set<K>, sink: &mut impl Sink) {
        for to in self.passed() {
            for from in if K::GENERAL { takers } else { self.en_passant_takers() } {
                sink.play(Play { from, to, kind: PlayKind::EnPassant });
            }
        }
    }
}

impl<K: Kernel<Word = u64>> Perspective<'_, K> {
    /// The legal moves of the pieces on the board. Returns the squares that answer every check, if
    /// masks could tell.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn generate(&self, sink: &mut impl Sink) -> Option<Bitboard> {
        let kings = self.boards.kings(self.us);
        let uncertain_moves = variant::uncertain_moves(self);
        let masks = match kings.single() {
            _ if uncertain_moves.is_some() => None,
            Some(king) => self.masks(king),
            None if K::GENERAL && kings.is_empty() => {
                let must_capture = self.kernel.laws().must_capture && self.captors().any();
                Some(MoveMasks::within(if must_capture { self.theirs() } else { Bitboard::FULL }))
            }
            None => None,
        };
        // Only an exotic pawn can have a plain move that a capture en passant replaces.
        let takers = if K::GENERAL { self.en_passant_takers() } else { Bitboard::EMPTY };
        if let Some(mut masks) = masks {
            masks.answers &= self.kernel.squares();
            if let Some(king) = kings.first() {
                self.king_moves(king, masks, sink);
            }
            // Most positions have no check and no pin. Their copy of the code has no masks either.
            let free = MoveMasks::within(self.kernel.squares());
            if masks == free {
                self.other_moves(free, takers, sink);
            } else {
                self.other_moves(masks, takers, sink);
            }
        } else if K::GENERAL {
            let uncertain_moves = uncertain_moves.unwrap_or_default();
            self.generate_by_trial(
                self.check_info(),
                uncertain_moves,
                (takers, Bitboard::FULL),
                sink,
            );
            if let Some(king) = kings.single() {
                self.castle_by_trial(king, sink);
            }
        } else {
            for play in list_by_trial(self.kernel.rules(), *self.boards, self.mailbox, self.us) {
                sink.play(play);
            }
        }
        self.generate_en_passant(takers, sink);
        masks.map(|masks| masks.answers)
    }
}
