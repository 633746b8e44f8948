//! Questions about attacks, asked of a hypothetical occupancy so that nothing has to be moved.

use super::kernel::Kernel;
use crate::rules::{MoveType, Movement, pawn};
use crate::types::{Bitboard, Bitboards, Color, Letter, Mailbox, Piece, Position, Power, Square};

/// A position as one side sees it.
#[derive(Clone, Copy)]
pub struct Perspective<'a, K> {
    pub kernel: K,
    pub boards: &'a Bitboards,
    pub mailbox: &'a Mailbox,
    /// The side whose moves are in question.
    pub us: Color,
}

/// A move other than castling, as far as it bears on attacks.
#[derive(Clone, Copy)]
pub struct Step {
    /// Empty for a drop.
    pub from: Bitboard,
    pub to: Square,
    /// The pawn taken en passant, if any.
    pub ep_pawn: Bitboard,
    /// What stands on `to` afterwards.
    pub piece: Piece,
}

impl Step {
    #[inline]
    pub fn occupancy(self, before: Bitboard) -> Bitboard {
        before & !(self.from | self.ep_pawn) | self.to.bit()
    }
}

/// The checks and pins against a king. While there are no `checkers`, a move of another piece
/// that touches no `shields` leaves the king safe.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckInfo {
    pub checkers: Bitboard,
    /// Pinned pieces, and all squares on the way of a rider, hopper or lame leaper to the king.
    pub shields: Bitboard,
}

/// The squares that standard pawns of `color` attack.
#[inline(always)]
pub fn pawn_attacks(pawns: Bitboard, color: Color) -> Bitboard {
    let [left, right] = pawn::ATTACKS;
    pawns.shift(left.seen_by(color)) | pawns.shift(right.seen_by(color))
}

impl Position {
    #[inline]
    pub(crate) fn seen_by<K: Kernel>(&self, kernel: K, us: Color) -> Perspective<'_, K> {
        Perspective { kernel, boards: &self.boards, mailbox: &self.mailbox, us }
    }
}

impl<K: Kernel> Perspective<'_, K> {
    /// As the other side sees it.
    #[inline]
    pub fn reversed(&self) -> Self {
        Self { us: !self.us, ..*self }
    }

    #[inline]
    pub fn ours(&self) -> Bitboard {
        self.boards.side(self.us)
    }

    #[inline]
    pub fn theirs(&self) -> Bitboard {
        self.boards.side(!self.us)
    }

    #[inline]
    pub fn exotic(&self) -> Bitboard {
        self.kernel.exotic(self.boards)
    }

    /// The pawns or kings that move as in standard chess.
    #[inline]
    pub fn usual(&self, role: Power) -> Bitboard {
        self.boards.with(role) & !self.exotic()
    }

    #[inline]
    pub fn last_rank(&self) -> Bitboard {
        Bitboard::rank(self.kernel.home(!self.us))
    }

    /// The square on which we could take en passant.
    #[inline]
    pub fn passed(&self) -> Bitboard {
        self.boards.en_passant & !self.theirs().when(K::GENERAL)
    }

    /// The pawn that we could take en passant.
    #[inline]
    pub fn ep_pawn(&self) -> Bitboard {
        let named = self.boards.en_passant;
        let steps = &self.kernel.rules().double_steps;
        match K::GENERAL {
            false => named.shift(pawn::STEP.seen_by(!self.us)),
            true if steps.is_forked() => named & self.theirs(),
            true => steps.beyond(!self.us, named),
        }
    }

    /// The piece on a square that is known to be occupied.
    #[inline]
    pub fn piece(&self, square: Square) -> Piece {
        self.mailbox.get(square).unwrap_or(Letter::PAWN.of(self.us))
    }

    #[inline]
    pub fn movement(&self, square: Square) -> &Movement {
        self.kernel.rules().movement(self.piece(square))
    }

    /// Where our piece on `from` can go by its strategy alone.
    #[inline(always)]
    pub fn destinations(&self, from: Square) -> Bitboard {
        let occupied = self.boards.occupied();
        let (moves, attacks) = self.movement(from).targets(self.kernel, from, occupied);
        moves & !occupied | attacks & self.theirs()
    }

    /// Their pieces that would attack `square` if the occupied squares were `occupied`.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let kernel = self.kernel;
        let boards = self.boards;
        // The standard movements are symmetric, so they can be looked up from the target.
        let mut attackers = self.leapers_at(square)
            | kernel.diagonal(square, occupied) & boards.with(Power::Diagonal)
            | kernel.orthogonal(square, occupied) & boards.with(Power::Orthogonal);
        for from in self.exotics_aimed_at(square) {
            let hits =
                self.movement(from).reaches(kernel, from, square, MoveType::Attack, occupied);
            attackers |= from.bit().when(hits);
        }
        attackers & self.theirs()
    }

    /// The same, without exotic pieces. Few sliders are aimed at a king, and those stay for some
    /// moves, so to look at each is quicker than to look along every line.
    #[inline(always)]
    pub fn attackers_of_king(&self, king: Square, occupied: Bitboard) -> Bitboard {
        let mut attackers = self.leapers_at(king) & self.theirs();
        for from in self.sliders_aimed_at(king) {
            let blockers = self.kernel.tables().between(king, from) & occupied;
            attackers |= from.bit().when(blockers.is_empty());
        }
        attackers
    }

    /// The usual pawns, kings and knights that would attack `square` if they were theirs.
    #[inline(always)]
    pub fn leapers_at(&self, square: Square) -> Bitboard {
        let tables = self.kernel.tables();
        tables.pawn_attacks[self.us as usize][square.index()] & self.usual(Power::Pawn)
            | tables.king[square.index()] & self.usual(Power::Royal)
            | tables.knight[square.index()] & self.boards.with(Power::Jumps)
    }

    /// Their sliders that would attack `square` on an empty board.
    #[inline(always)]
    pub fn sliders_aimed_at(&self, square: Square) -> Bitboard {
        let boards = self.boards;
        let tables = self.kernel.tables();
        self.theirs()
            & (tables.bishop[square.index()] & boards.with(Power::Diagonal)
                | tables.rook[square.index()] & boards.with(Power::Orthogonal))
    }

    /// Their exotic pieces that stand where one might attack `square` from.
    #[inline(always)]
    pub fn exotics_aimed_at(&self, square: Square) -> Bitboard {
        let threats = &self.kernel.rules().exotic_threats[self.us as usize][square.index()];
        self.exotic() & self.theirs() & threats.king
    }

    #[inline(always)]
    pub fn check_info(&self) -> CheckInfo {
        let occupied = self.boards.occupied();
        let mut found = CheckInfo::default();
        for king in self.boards.kings(self.us) {
            found.checkers |= self.leapers_at(king) & self.theirs();
            let mut sliders = self.sliders_aimed_at(king);
            for from in self.exotics_aimed_at(king) {
                let movement = self.movement(from);
                let attack = MoveType::Attack;
                let reach = movement.reach(from, attack);
                sliders |= from.bit().when(reach.slides.contains(king));
                found.checkers |=
                    from.bit().when(movement.reaches(self.kernel, from, king, attack, occupied));
                if reach.walks.contains(king) {
                    found.shields |= movement.way(from, king);
                }
            }
            for from in sliders {
                let blockers = self.kernel.tables().between(king, from) & occupied;
                found.checkers |= from.bit().when(blockers.is_empty());
                found.shields |= blockers.when(!blockers.several());
            }
        }
        found
    }
}
