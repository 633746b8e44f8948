//! The legal move generator.

use super::cpu::{Fast, Portable};
use super::dispatch::{with_color, with_kernel};
use super::legality::drop_zone;
use super::masks::MoveMasks;
use super::sink::{Count, List, Sink};
use super::trial::list_by_trial;
use crate::position::{Kernel, Perspective};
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
            Some(cpu) => with_kernel!(@enter rules, cpu, false, k, self.generate_with(k, sink)),
            None => with_kernel!(@enter rules, Portable, false, k, self.generate_with(k, sink)),
        }
    }

    /// Adds the legal plays to the end of `plays`.
    pub fn list_plays(&self, rules: &Rules, plays: &mut Vec<Play>) {
        let sink = &mut List(plays);
        with_kernel!(rules, generating | kernel | self.generate_with(kernel, sink));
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
        with_kernel!(rules, generating | kernel | self.generate_with(kernel, &mut count));
        count.0
    }

    #[inline(always)]
    pub(super) fn generate_with<K: Kernel>(&self, kernel: K, sink: &mut impl Sink) {
        if variant::ending(kernel, self).is_some() {
            return;
        }
        let answers =
            with_color!(self.turn, if !K::GENERAL, |us| self.seen_by(kernel, us).generate(sink));
        if kernel.has_pockets() && !self.pockets.is_empty(self.turn) {
            let view = self.seen_by(kernel, self.turn);
            let safe = answers.unwrap_or_else(|| view.drop_squares_by_trial()) & !self.occupied();
            for &letter in kernel.rules().letters() {
                let held = self.pockets.count(letter.of(self.turn)) > 0;
                sink.drops(letter, (safe & drop_zone(kernel, letter)).when(held));
            }
        }
    }
}

impl<K: Kernel> Perspective<'_, K> {
    /// The legal moves of the pieces on the board. Returns the squares that answer every check, if
    /// masks could tell.
    #[inline(always)]
    pub(super) fn generate(&self, sink: &mut impl Sink) -> Option<Bitboard> {
        let kings = self.boards.kings(self.us);
        let uncertain_moves = variant::uncertain_moves(self);
        let masks = match kings.single() {
            _ if uncertain_moves.is_some() => None,
            Some(king) => self.masks(king),
            None if K::GENERAL && kings.is_empty() => {
                Some(MoveMasks::within(variant::compulsory_targets(self)))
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
            self.generate_by_trial(uncertain_moves.unwrap_or_default(), takers, sink);
        } else {
            for play in list_by_trial(self.kernel.rules(), *self.boards, self.mailbox, self.us) {
                sink.play(play);
            }
        }
        for to in self.passed() {
            for from in if K::GENERAL { takers } else { self.en_passant_takers() } {
                sink.play(Play { from, to, kind: PlayKind::EnPassant });
            }
        }
        masks.map(|masks| masks.answers)
    }
}
