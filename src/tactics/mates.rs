//! The mates that have names.

use crate::activity::around;
use crate::scene::Scene;
use crate::theme::{Theme, Themes};

/// The names of the mate that the side to move is in.
pub fn named_mates(scene: Scene) -> Themes {
    let mut found = Themes::NONE;
    let loser = scene.position.turn();
    let Some(king) = scene.position.king(loser) else { return found };
    let free = around(king) & scene.rules.size().squares() & !scene.position.side(loser);
    found.add_if(Theme::SmotheredMate, free.is_empty());
    found
}
