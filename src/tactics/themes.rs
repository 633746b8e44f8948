//! What a line is about.

use chess::{Play, Position, Rules};

use crate::meaning::{Meaningless, require_exchanges};
use crate::motifs::motifs;
use crate::theme::Themes;

/// Lichess's puzzle themes for a line of legal plays, which the side to move begins.
pub fn themes(rules: &Rules, position: &Position, line: &[Play]) -> Result<Themes, Meaningless> {
    require_exchanges(rules)?;
    let mut found = Themes::NONE;
    let mut now = *position;
    for &play in line {
        if now.turn() == position.turn() {
            found |= motifs(rules, &now, play)?;
        }
        now.apply(rules, play);
    }
    Ok(found)
}
