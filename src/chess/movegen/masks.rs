//! The generator's usual way, on 64 squares: checks and pins become masks on the targets of each piece.

use std::hint::cold_path;

use super::sink::Sink;
use crate::position::{Kernel, Perspective, pawn_attacks};
use crate::rules::{MoveType, pawn};
use crate::types::{Bitboard, Castle, Power, Square};

/// What the safety of the king leaves to the other pieces.
#[derive(Clone, Copy, PartialEq)]
pub struct MoveMasks {
    /// The squares that answer every check: all of them, when there is none.
    pub answers: Bitboard,
    /// The lines from the king to each pinner, pinner included.
    diagonal_pins: Bitboard,
    orthogonal_pins: Bitboard,
}

impl MoveMasks {
    pub const NONE: Self = Self {
        answers: Bitboard::FULL,
        diagonal_pins: Bitboard::EMPTY,
        orthogonal_pins: Bitboard::EMPTY,
    };

    /// No pins, and every move must end on one of `answers`.
    #[inline]
    pub fn within(answers: Bitboard) -> Self {
        Self { answers, ..Self::NONE }
    }

    #[inline]
    pub fn pins(&self) -> Bitboard {
        self.diagonal_pins | self.orthogonal_pins
    }
}

impl<K: Kernel<Word = u64>> Perspective<'_, K> {
    /// `None` if a hopper is aimed at the king, or a rider or a lame leaper pins a piece.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn masks(&self, king: Square) -> Option<MoveMasks> {
        let tables = self.kernel.tables();
        let diagonals = tables.bishop[king];
        let mut leapers = self.leapers_at(king) & self.theirs();
        let mut sliders = self.sliders_aimed_at(king);
        let mut masks = MoveMasks::NONE;
        for from in self.exotics_aimed_at(king) {
            let reach = self.movement(from).reach(from, MoveType::Attack);
            if reach.all().contains(king) {
                if reach.walks.contains(king) {
                    masks.answers &= self.answers_to_walk(from, king)?;
                }
                leapers |= from.bit().when(reach.leaps.contains(king));
                sliders |= from.bit().when(reach.slides.contains(king));
            }
        }
        if leapers.any() {
            cold_path();
            // A leap cannot be blocked, and one move takes only one piece.
            masks.answers &= leapers.when(!leapers.several());
        }
        for from in sliders {
            let between = tables.between(king, from);
            let blockers = between & self.boards.occupied();
            let line = between | from.bit();
            if blockers.several() {
                continue;
            } else if blockers.is_empty() {
                masks.answers &= line;
            } else if diagonals.contains(from) {
                masks.diagonal_pins |= line;
            } else {
                masks.orthogonal_pins |= line;
            }
        }
        Some(masks)
    }

    /// The squares that answer any check by a walk from `from`. `None` for a pin or a hopper.
    #[inline(always)]
    fn answers_to_walk(&self, from: Square, king: Square) -> Option<Bitboard> {
        let mut answers = Bitboard::FULL;
        for path in self.movement(from).paths(from, king)? {
            let blockers = path & self.boards.occupied();
            if blockers.is_empty() {
                answers &= path | from.bit();
            } else if !blockers.several() && (blockers & self.ours()).any() {
                return None;
            }
        }
        Some(answers)
    }

    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn king_moves(&self, king: Square, masks: MoveMasks, sink: &mut impl Sink) {
        let kernel = self.kernel;
        let occupied = self.boards.occupied();
        let rank = self.kernel.home(self.us);
        let exotic = self.exotic().contains(king);
        let steps = if exotic {
            self.destinations(king)
        } else {
            kernel.tables().king[king] & !self.ours() & kernel.squares()
        };
        // Whatever the files, all the squares between king and rook have to be empty.
        let rooks = kernel.orthogonal(king, occupied) & self.boards.castling & Bitboard::rank(rank);
        if (steps | rooks).is_empty() {
            return;
        }
        let danger = self.danger(king, rooks.any(), exotic);
        sink.piece(king, steps & !danger);
        for rook in rooks {
            let castle = Castle::usual(king, rook);
            let (empty, safe) = castle.paths(rank);
            // An exotic piece on the back rank may leap or ride along it, past king or rook.
            let unusual = (self.exotic() & self.theirs() & Bitboard::rank(rank)).any();
            let legal = if unusual {
                self.on_baseline().judge_castle(castle).is_ok()
            } else {
                // A rook that is pinned uncovers the king's end square.
                (empty & occupied | safe & danger | rook.bit() & masks.orthogonal_pins).is_empty()
            };
            if legal {
                sink.play(castle.play());
            }
        }
    }

    /// The squares that they attack with our king lifted: at least those where it could go.
    #[inline(always)]
    fn danger(&self, king: Square, castling: bool, anywhere: bool) -> Bitboard {
        let kernel = self.kernel;
        let boards = self.boards;
        let tables = self.kernel.tables();
        let theirs = self.theirs();
        let occupied = boards.occupied() ^ king.bit();
        let near = &tables.threats[usize::from(castling)][king];
        let everywhere = Bitboard::FULL.when(anywhere);
        let mut danger = pawn_attacks(self.usual(Power::Pawn) & theirs, !self.us);
        for from in self.usual(Power::Royal) & theirs {
            danger |= tables.king[from];
        }
        for from in boards.with(Power::Jumps) & theirs & (near.jumps | everywhere) {
            danger |= tables.knight[from];
        }
        for from in boards.with(Power::Diagonal) & theirs & (near.diagonal | everywhere) {
            danger |= kernel.diagonal(from, occupied);
        }
        for from in boards.with(Power::Orthogonal) & theirs & (near.orthogonal | everywhere) {
            danger |= kernel.orthogonal(from, occupied);
        }
        let zones = &kernel.movements().exotic_threats[self.us as usize][king].zones;
        for from in self.exotic() & theirs & (zones[usize::from(castling)] | everywhere) {
            danger |= self.movement(from).targets(kernel, from, occupied).1;
        }
        danger
    }

    /// Every move but the king's and en passant. `takers` are the pawns that can take en passant.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn other_moves(&self, masks: MoveMasks, takers: Bitboard, sink: &mut impl Sink) {
        let kernel = self.kernel;
        let boards = self.boards;
        let ours = self.ours();
        let MoveMasks { answers, diagonal_pins, orthogonal_pins } = masks;
        let occupied = boards.occupied();
        let allowed = answers & !ours;
        let free = ours & !masks.pins();
        self.pawn_moves(masks, sink);
        for from in boards.with(Power::Jumps) & free {
            sink.piece(from, kernel.tables().knight[from] & allowed);
        }
        for from in boards.with(Power::Diagonal) & free {
            sink.piece(from, kernel.diagonal(from, occupied) & allowed);
        }
        for from in boards.with(Power::Orthogonal) & free {
            sink.piece(from, kernel.orthogonal(from, occupied) & allowed);
        }
        // A slider cannot get from one pin line to another of the same type, so the union serves.
        for from in boards.with(Power::Diagonal) & ours & diagonal_pins {
            sink.piece(from, kernel.diagonal(from, occupied) & allowed & diagonal_pins);
        }
        for from in boards.with(Power::Orthogonal) & ours & orthogonal_pins {
            sink.piece(from, kernel.orthogonal(from, occupied) & allowed & orthogonal_pins);
        }
        let exotic = self.exotic() & ours & !boards.with(Power::Royal);
        let plain = exotic & free & !boards.with(Power::Pawn);
        for from in plain {
            sink.piece(from, self.destinations(from) & answers);
        }
        for from in exotic ^ plain {
            let taken = self.passed().when(takers.contains(from));
            let mut targets = self.destinations(from) & answers & !taken;
            if masks.pins().contains(from) {
                // A leaper could reach another pin line, so it is held to its own.
                targets &= masks.pins() & half_line(boards.kings(self.us), from);
            }
            self.emit(from, targets, sink);
        }
    }

    /// The moves of standard pawns, all at once.
    #[inline(always)]
    fn pawn_moves(&self, masks: MoveMasks, sink: &mut impl Sink) {
        let MoveMasks { answers, diagonal_pins, orthogonal_pins } = masks;
        let us = self.us;
        let empty = !self.boards.occupied();
        let pawns = self.usual(Power::Pawn) & self.ours();
        let free = pawns & !masks.pins();
        let step = pawn::STEP.seen_by(us);
        let [left, right] = [pawn::ATTACKS[0].seen_by(us), pawn::ATTACKS[1].seen_by(us)];
        let advance = |pins: Bitboard, step| free.shift(step) | (pawns & pins).shift(step) & pins;
        let single = advance(orthogonal_pins, step) & empty;
        let starts = match K::GENERAL {
            true => self.kernel.rules().pawn_starts[us as usize].narrow(),
            false => Bitboard::rank(us.rank(pawn::START_RANK - 1)),
        };
        let started = starts.shift(step);
        sink.pawns(step, 2, (single & started).shift(step) & empty & answers);
        let mut arrivals = [
            (step, single & answers),
            (left, advance(diagonal_pins, left) & self.theirs() & answers),
            (right, advance(diagonal_pins, right) & self.theirs() & answers),
        ];
        if (pawns.shift(step) & self.promotion_zone()).any() {
            for (step, targets) in &mut arrivals {
                for to in *targets & self.promotion_zone() {
                    sink.promotions(to.before(*step), to, self.kernel.rules().promotions());
                }
                *targets &= !self.promotion_zone();
            }
        }
        let [ahead, to_left, to_right] = arrivals;
        sink.pawns(step, 1, ahead.1);
        sink.pawns(left, 1, to_left.1);
        sink.pawns(right, 1, to_right.1);
    }

    /// Hands over the targets of one piece, as promotions where a pawn reaches the last rank.
    #[inline(always)]
    fn emit(&self, from: Square, targets: Bitboard, sink: &mut impl Sink) {
        let promoting =
            (targets & self.promotion_zone()).when(self.boards.with(Power::Pawn).contains(from));
        sink.piece(from, targets ^ promoting);
        for to in promoting {
            sink.promotions(from, to, self.kernel.rules().promotions());
        }
    }
}

/// The squares from `origin` through `through` to the edge.
#[inline(never)]
fn half_line(origin: Bitboard, through: Square) -> Bitboard {
    origin.union_of(|origin| {
        origin.direction_to(through).map_or(Bitboard::EMPTY, |step| origin.ray(step).collect())
    })
}
