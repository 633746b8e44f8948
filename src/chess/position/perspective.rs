//! Questions about attacks, asked of a hypothetical occupancy so that nothing has to be moved.

use super::kernel::{Kernel, Set};
use crate::rules::{MoveType, Movement, pawn};
use crate::types::{
    Bitboard, Bitboards, Color, Letter, Mailbox, Piece, Position, Power, Square, Word,
};

/// A position as one side sees it.
#[derive(Clone, Copy)]
pub struct Perspective<'a, K> {
    pub kernel: K,
    pub boards: &'a Bitboards,
    /// Only the wide kernel reads these.
    pub beyond: &'a Bitboards,
    pub mailbox: &'a Mailbox,
    /// The side whose moves are in question.
    pub us: Color,
}

/// A move other than castling, as far as it bears on attacks.
#[derive(Clone, Copy)]
pub struct Step<W> {
    /// Empty for a drop.
    pub from: Bitboard<W>,
    pub to: Square,
    /// The pawn taken en passant, if any.
    pub ep_pawn: Bitboard<W>,
    /// What stands on `to` afterwards.
    pub piece: Piece,
}

impl<W: Word> Step<W> {
    /// Of a piece on the board, other than en passant.
    #[inline(always)]
    pub fn plain(from: Square, to: Square, piece: Piece) -> Self {
        Self { from: from.bit(), to, ep_pawn: Bitboard::EMPTY, piece }
    }

    #[inline]
    pub fn drop(to: Square, piece: Piece) -> Self {
        Self { from: Bitboard::EMPTY, to, ep_pawn: Bitboard::EMPTY, piece }
    }

    #[inline]
    pub fn occupancy(self, before: Bitboard<W>) -> Bitboard<W> {
        before & !(self.from | self.ep_pawn) | self.to.bit()
    }
}

/// The checks and pins against a king. While there are no `checkers`, a move of another piece
/// that touches no `shields` leaves the king safe.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckInfo<W = u64> {
    pub checkers: Bitboard<W>,
    /// Pinned pieces, and all squares on the way of a rider, hopper or lame leaper to the king.
    pub shields: Bitboard<W>,
}

/// The squares that standard pawns of `color` attack.
#[inline(always)]
pub fn pawn_attacks<W: Word>(pawns: Bitboard<W>, color: Color) -> Bitboard<W> {
    let [left, right] = pawn::ATTACKS;
    pawns.shift(left.seen_by(color)) | pawns.shift(right.seen_by(color))
}

impl Position {
    #[inline(always)]
    pub(crate) fn seen_by<K: Kernel>(&self, kernel: K, us: Color) -> Perspective<'_, K> {
        Perspective {
            kernel,
            boards: &self.boards,
            beyond: &self.beyond,
            mailbox: &self.mailbox,
            us,
        }
    }
}

impl<K: Kernel> Perspective<'_, K> {
    /// As the other side sees it.
    #[inline(always)]
    pub fn reversed(&self) -> Self {
        Self { us: !self.us, ..*self }
    }

    #[inline(always)]
    fn get(&self, set: impl Fn(&Bitboards) -> Bitboard) -> Set<K> {
        Bitboard::join(set(self.boards), if K::WIDE { set(self.beyond) } else { Bitboard::EMPTY })
    }

    #[inline(always)]
    pub fn ours(&self) -> Set<K> {
        self.get(|boards| boards.side(self.us))
    }

    #[inline(always)]
    pub fn theirs(&self) -> Set<K> {
        self.get(|boards| boards.side(!self.us))
    }

    #[inline(always)]
    pub fn occupied(&self) -> Set<K> {
        self.get(Bitboards::occupied)
    }

    #[inline(always)]
    pub fn with(&self, power: Power) -> Set<K> {
        self.get(|boards| boards.with(power))
    }

    /// The royal pieces of one side.
    #[inline(always)]
    pub fn kings(&self, color: Color) -> Set<K> {
        self.get(|boards| boards.kings(color))
    }

    /// The rooks of both sides that may still castle.
    #[inline(always)]
    pub fn castling(&self) -> Set<K> {
        self.get(|boards| boards.castling)
    }

    #[inline(always)]
    pub fn exotic(&self) -> Set<K> {
        if K::EXOTIC { self.with(Power::Exotic) } else { Bitboard::EMPTY }
    }

    /// The pawns or kings that move as in standard chess.
    #[inline(always)]
    pub fn usual(&self, role: Power) -> Set<K> {
        self.with(role) & !self.exotic()
    }

    /// Where our pawns promote.
    #[inline(always)]
    pub fn promotion_zone(&self) -> Set<K> {
        self.kernel.promotion_zone(self.us)
    }

    /// Where our pawn on `from` cannot stay one.
    #[inline(always)]
    pub fn must_promote(&self, from: Square) -> Set<K> {
        match K::WIDE {
            true => self.kernel.rules().zones(self.piece(from)).promoting.cast(),
            false => self.promotion_zone(),
        }
    }

    /// Whether we have fewer pieces of a kind than promotion may give us.
    #[inline(always)]
    pub fn has_room_for(&self, letter: Letter) -> bool {
        let count = || self.mailbox.squares_of::<K::Word>(letter.of(self.us)).len();
        let limit = || self.kernel.laws().promotion_limits.of(letter);
        !K::WIDE || limit().is_none_or(|limit| count() < limit.into())
    }

    /// The square on which we could take en passant.
    #[inline(always)]
    pub fn passed(&self) -> Set<K> {
        self.get(|boards| boards.en_passant) & !self.theirs().when(K::GENERAL)
    }

    /// The pawn that we could take en passant.
    #[inline]
    pub fn ep_pawn(&self) -> Set<K> {
        let named = self.get(|boards| boards.en_passant);
        let steps = &self.kernel.rules().double_steps;
        match K::GENERAL {
            false => named.shift(pawn::STEP.seen_by(!self.us)),
            true if steps.is_forked() => named & self.theirs(),
            true => steps.beyond(!self.us, named),
        }
    }

    /// The piece on a square that is known to be occupied.
    #[inline(always)]
    pub fn piece(&self, square: Square) -> Piece {
        self.mailbox.get(square).unwrap_or(Letter::PAWN.of(self.us))
    }

    #[inline(always)]
    pub fn movement(&self, square: Square) -> &Movement<K::Word> {
        self.kernel.movement(self.piece(square))
    }

    /// Where our piece on `from` can go by its strategy alone.
    #[inline(always)]
    pub fn destinations(&self, from: Square) -> Set<K> {
        let occupied = self.occupied();
        let (moves, attacks) = self.movement(from).targets(self.kernel, from, occupied);
        moves & !occupied | attacks & self.theirs()
    }

    /// Their pieces that would attack `square` if the occupied squares were `occupied`.
    #[cfg_attr(not(quick_build), inline(always))]
    pub fn attackers(&self, square: Square, occupied: Set<K>) -> Set<K> {
        let kernel = self.kernel;
        let mut attackers = match K::WIDE {
            true => self.attackers_of_king(square, occupied),
            // The standard movements are symmetric, so they can be looked up from the target.
            false => {
                self.leapers_at(square)
                    | kernel.diagonal(square, occupied) & self.with(Power::Diagonal)
                    | kernel.orthogonal(square, occupied) & self.with(Power::Orthogonal)
            }
        };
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
    pub fn attackers_of_king(&self, king: Square, occupied: Set<K>) -> Set<K> {
        let mut attackers = self.leapers_at(king) & self.theirs();
        for from in self.sliders_aimed_at(king) {
            let blockers = self.kernel.tables().between(king, from) & occupied;
            attackers |= from.bit().when(blockers.is_empty());
        }
        attackers
    }

    /// The usual pawns, kings and knights that would attack `square` if they were theirs.
    #[inline(always)]
    pub fn leapers_at(&self, square: Square) -> Set<K> {
        let tables = self.kernel.tables();
        tables.pawn_attacks[self.us as usize][square] & self.usual(Power::Pawn)
            | tables.king[square] & self.usual(Power::Royal)
            | tables.knight[square] & self.with(Power::Jumps)
    }

    /// Their sliders that would attack `square` on an empty board.
    #[inline(always)]
    pub fn sliders_aimed_at(&self, square: Square) -> Set<K> {
        let tables = self.kernel.tables();
        self.theirs()
            & (tables.bishop[square] & self.with(Power::Diagonal)
                | tables.rook[square] & self.with(Power::Orthogonal))
    }

    /// Their exotic pieces that stand where one might attack `square` from.
    #[inline(always)]
    pub fn exotics_aimed_at(&self, square: Square) -> Set<K> {
        let threats = &self.kernel.movements().exotic_threats[self.us as usize][square];
        self.exotic() & self.theirs() & threats.king
    }

    /// Their kings on the rank or file of `square`, in a game where kings may not face each other.
    #[inline(always)]
    pub fn kings_in_line(&self, square: Square) -> Set<K> {
        match K::WIDE && !self.kernel.laws().facing_kings {
            true => self.kernel.tables().rook[square] & self.kings(!self.us),
            false => Bitboard::EMPTY,
        }
    }

    #[cfg_attr(not(quick_build), inline(always))]
    pub fn check_info(&self) -> CheckInfo<K::Word> {
        let occupied = self.occupied();
        let mut found = CheckInfo::default();
        for king in self.kings(self.us) {
            found.checkers |= self.leapers_at(king) & self.theirs();
            let mut sliders = self.sliders_aimed_at(king) | self.kings_in_line(king);
            for from in self.exotics_aimed_at(king) {
                let movement = self.movement(from);
                let attack = MoveType::Attack;
                let reach = movement.reach(from, attack);
                found.checkers |= from.bit().when(reach.leaps.contains(king));
                sliders |= from.bit().when(reach.slides.contains(king));
                if reach.walks.contains(king) {
                    let hits = movement.reaches(self.kernel, from, king, attack, occupied);
                    found.checkers |= from.bit().when(hits);
                    found.shields |= movement.way(self.kernel, from, king);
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
