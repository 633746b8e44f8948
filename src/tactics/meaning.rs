//! The rules under which a question has no answer.

use chess::Rules;

/// The rule that makes a question meaningless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Meaningless {
    /// As in atomic.
    #[error("a capture explodes, so there are no exchanges")]
    Explosions,
    /// As in antichess.
    #[error("captures are compulsory, and the aim is to lose material")]
    Giveaway,
    /// As with Berolina pawns.
    #[error("the pawns do not step straight ahead and capture diagonally")]
    UnusualPawns,
}

#[inline]
pub fn require_material(rules: &Rules) -> Result<(), Meaningless> {
    if rules.is_giveaway() { Err(Meaningless::Giveaway) } else { Ok(()) }
}

#[inline]
pub fn require_exchanges(rules: &Rules) -> Result<(), Meaningless> {
    if rules.captures_explode() { Err(Meaningless::Explosions) } else { require_material(rules) }
}
