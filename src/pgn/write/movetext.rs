//! The moves, notes and variations of a game.

use std::fmt::Write;

use super::output::Written;
use crate::limits::MAX_NESTING;
use crate::tree::{EditError, NodeId, Tree};
use chess::{Board, Position};

/// The highest that the standard has.
const MAX_NAG: u32 = 255;

/// A line that is being written.
struct OpenLine<'a> {
    next: Option<NodeId>,
    position: Position,
    /// The variations on the last move that are still to be written, and where they start.
    variations: &'a [NodeId],
    before: Position,
}

impl OpenLine<'_> {
    fn new(next: Option<NodeId>, position: Position) -> Self {
        Self { next, position, variations: &[], before: position }
    }
}

impl Written {
    /// Depth first, without recursion, checking each move.
    pub(super) fn movetext(
        &mut self,
        tree: &Tree,
        top: NodeId,
        start: &Board,
    ) -> Result<(), EditError> {
        let rules = start.rules();
        let mut number = String::new();
        let mut open = vec![OpenLine::new(tree.node(top).next(), *start.position())];
        // Whether a move of Black's would follow White's directly, and so need no number.
        let mut is_numbered = false;
        while let Some(line) = open.last_mut() {
            if let Some(&variation) = line.variations.split_off_first() {
                let inner = OpenLine::new(tree.node(variation).next(), line.before);
                if open.len() > MAX_NESTING {
                    return Err(EditError::TooDeep);
                }
                open.push(inner);
                self.token(&["("]);
                self.comment(tree.node(variation).comment());
                is_numbered = false;
                continue;
            }
            let next = line.next.map(|id| tree.node(id));
            let Some((node, mv)) = next.and_then(|node| Some((node, node.mv()?))) else {
                open.pop();
                if !open.is_empty() {
                    self.token(&[")"]);
                }
                is_numbered = false;
                continue;
            };
            line.next = node.next();
            let position = &mut line.position;
            let Some(play) = position.playable(rules, mv) else {
                return Err(EditError::Illegal(Board::new(rules.clone(), *position).into(), mv));
            };
            number.clear();
            if position.turn().is_white() || !is_numbered {
                let _ = write!(number, "{}", position.fullmove_number());
                number += if position.turn().is_white() { ". " } else { "... " };
            }
            self.token(&[&number, position.san(rules, play).as_str()]);
            for &nag in node.nags() {
                self.nag(nag);
            }
            is_numbered = !self.comment(node.comment());
            if !node.variations().is_empty() {
                line.variations = node.variations();
                line.before = *position;
            }
            position.apply(rules, play);
        }
        Ok(())
    }

    fn nag(&mut self, nag: u32) {
        if nag <= MAX_NAG {
            self.token(&["$", &nag.to_string()]);
        } else {
            self.warnings.push(format!("${nag} is left out, since PGN has no NAG past ${MAX_NAG}"));
        }
    }
}
