//! The ways in which the search departs from looking at every move to one depth.

use chess::{Rules, Worth};

/// Each can be switched off, to measure what it gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    /// Null move pruning: a side that stays ahead even if it passes is not searched in full.
    pub null_move: bool,
    /// Futility pruning: near the leaves, a score far from the window cuts off a node or a move.
    pub futility: bool,
    /// Late move pruning: near the leaves, the last quiet moves are left out.
    pub late_moves: bool,
    /// Static exchange pruning: near the leaves, moves that lose material are left out.
    pub exchanges: bool,
    /// Late move reductions: late moves are searched less deeply at first.
    pub reductions: bool,
    /// Correction history: the evaluation is corrected by what searches found in like positions.
    pub correction: bool,
}

impl Techniques {
    /// Those that the engine plays with.
    pub const ALL: Self = Self {
        null_move: true,
        futility: true,
        late_moves: true,
        exchanges: true,
        reductions: true,
        correction: true,
    };

    /// Those of them that are sound in a game. Most take it that a move and a piece are worth having.
    pub(super) fn under(self, rules: &Rules) -> Self {
        let laws = rules.laws();
        let is_usual = !laws.must_capture
            && laws.checkmate != Worth::Win
            && (laws.extinction.is_empty() || laws.extinction_result != Worth::Win);
        Self {
            null_move: self.null_move && is_usual,
            futility: self.futility && is_usual,
            late_moves: self.late_moves && is_usual,
            exchanges: self.exchanges && is_usual,
            ..self
        }
    }
}
