//! What a move does to the bitboards under the wide kernel, where they follow the mailbox.

use crate::rules::{MoveType, Rules, Width};
use crate::types::{Color, Piece, Play, PlayKind, Position, Square, SquareSet};

impl Position {
    /// Brings the bitboards in line with what the mailbox has on one square.
    #[inline(always)]
    fn update(&mut self, rules: &Rules, square: Square) {
        let boards = if square.is_narrow() { &mut self.boards } else { &mut self.beyond };
        boards.clear(square.bit());
        boards.castling &= !square.bit();
        if let Some(piece) = self.mailbox.get(square) {
            boards.put(square.bit(), piece.color(), rules.powers(piece.letter()));
        }
    }

    /// The counterpart of [`Bitboards::after`](crate::types::Bitboards), with the mailbox too.
    /// Returns the square that a pawn has passed.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn move_pieces(&mut self, rules: &Rules, us: Color, play: Play) -> Option<Square> {
        let Play { from, to, kind } = play;
        let passed = match self.piece_at(from) {
            Some(piece)
                if kind == PlayKind::Plain && rules.double_steps.starts(us).contains(from) =>
            {
                rules.double_steps.passed(piece.letter(), us, (from, to), self.occupied())
            }
            _ => None,
        };
        let marks = passed.map(|passed| rules.double_steps.marks(passed, to));
        self.set_en_passant_marks(marks.unwrap_or_default());
        if kind == PlayKind::Pass {
            return None;
        } else if from == self.castlers[us as usize] {
            self.set_castling(self.castling() & !self.side(us));
        }
        self.mailbox.make(us, play, self.ep_pawn);
        self.update(rules, from);
        self.update(rules, to);
        if kind == PlayKind::EnPassant {
            self.update(rules, self.ep_pawn);
        } else if let Some(castle) = play.castle() {
            self.update(rules, castle.king_to());
            self.update(rules, castle.rook_to());
        }
        passed
    }

    /// Whether a play that is yet to be made resets the halfmove clock.
    #[inline(always)]
    pub(super) fn is_progress(&self, rules: &Rules, play: Play) -> bool {
        let laws = &rules.laws;
        let goes_back = |pawn: Piece| {
            let reach = u128::movements(rules).of(pawn).reach(play.to, MoveType::Move);
            reach.all().contains(play.from)
        };
        let is_final = |piece: Piece| {
            laws.pawns.has(piece.letter()) && (laws.pawn_moves_reset || !goes_back(piece))
        };
        self.count_limit == 0
            && match play.kind {
                PlayKind::Plain => {
                    self.piece_at(play.to).is_some()
                        || self.piece_at(play.from).is_some_and(is_final)
                }
                PlayKind::Promotion(_) | PlayKind::EnPassant => true,
                PlayKind::Drop(_) => laws.move_rule.is_some(),
                PlayKind::Castle(_) | PlayKind::Pass => false,
            }
    }

    /// Takes away the castling rights of a king that has been captured or blown up.
    #[inline(always)]
    pub(crate) fn forget_fallen_castlers(&mut self) {
        let keeps = |color: Color| {
            let side = self.side(color);
            side.when(side.contains(self.castlers[color as usize]))
        };
        let rooks: SquareSet = self.castling();
        if rooks.any() {
            self.set_castling(rooks & (keeps(Color::White) | keeps(Color::Black)));
        }
    }
}
