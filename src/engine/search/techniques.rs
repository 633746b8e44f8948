//! The ways in which the search departs from looking at every move to one depth.

use chess::{Rules, Worth};

/// Each can be switched off, to measure what it gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    /// A side that stays ahead even if it passes is not searched in full.
    pub null_move: bool,
    /// Near the leaves, a score that is far from the window ends the search of a node or a move.
    pub futility: bool,
    /// Near the leaves, the last quiet moves are left out.
    pub late_moves: bool,
    /// Near the leaves, so are moves that lose material.
    pub exchanges: bool,
    /// Late moves are searched less deeply at first.
    pub reductions: bool,
    /// The evaluation is corrected by what searches have found in like positions.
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
