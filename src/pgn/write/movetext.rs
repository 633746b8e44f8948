//! The moves, notes and variations of a game.

use std::fmt::Write;

use super::output::Written;
use crate::limits::MAX_NESTING;
use crate::tree::{EditError, LineId, NodeId, Tree};
use chess::{Board, Position};

/// The highest that the standard has.
const MAX_NAG: u32 = 255;

/// A line that is being written.
struct OpenLine<'a> {
    moves: &'a [NodeId],
    position: Position,
    /// The variations on the last move that are still to be written, and where they start.
    variations: &'a [LineId],
    before: Position,
}

impl<'a> OpenLine<'a> {
    fn new(moves: &'a [NodeId], position: Position) -> Self {
        Self { moves, position, variations: &[], before: position }
    }
}

impl Written {
    /// Depth first, without recursion, checking each move.
    pub(super) fn movetext(
        &mut self,
        tree: &Tree,
        top: LineId,
        start: &Board,
    ) -> Result<(), EditError> {
        let (rules, mut number) = (start.rules(), String::new());
        let mut open = vec![OpenLine::new(tree.line(top), *start.position())];
        // Whether a move of Black's would follow White's directly, and so need no number.
        let mut is_numbered = false;
        while let Some(line) = open.last_mut() {
            if let Some(&variation) = line.variations.split_off_first() {
                let inner = OpenLine::new(tree.line(variation), line.before);
                if open.len() > MAX_NESTING {
                    return Err(EditError::TooDeep);
                }
                open.push(inner);
                self.token(&["("]);
                self.comment(tree.line_comment(variation));
                is_numbered = false;
                continue;
            }
            let Some(node) = line.moves.split_off_first().map(|&id| tree.node(id)) else {
                open.pop();
                open.last().inspect(|_| self.token(&[")"]));
                is_numbered = false;
                continue;
            };
            let position = &mut line.position;
            let Some(play) = position.playable(rules, node.mv()) else {
                return Err(EditError::Illegal(
                    Board::new(rules.clone(), *position).into(),
                    node.mv(),
                ));
            };
            number.clear();
            if position.turn().is_white() || !is_numbered {
                let _ = write!(number, "{}", position.fullmove_number());
                number += if position.turn().is_white() { ". " } else { "... " };
            }
            self.token(&[&number, position.san(rules, play).as_str()]);
            node.nags.iter().for_each(|&nag| self.nag(nag));
            is_numbered = !self.comment(&node.comment);
            if !node.variations().is_empty() {
                (line.variations, line.before) = (node.variations(), *position);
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
