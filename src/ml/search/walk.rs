//! What a search needs to know of a game.

use crate::tensors::Tensors;

/// How a game has ended, for the player who would be to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Win,
    Draw,
    Loss,
}

/// A position in which play goes on.
#[derive(Default)]
pub struct Leaf {
    /// Not empty.
    pub legal: Vec<u16>,
    /// The place among those of an action that wins at once.
    pub winning: Option<usize>,
}

/// A game of two players who take turns, with a root and a line from there that can be taken back.
pub trait Walk: Send + Sync {
    /// Goes back to the root.
    fn rewind(&mut self);

    /// Adds a legal action to the line.
    fn descend(&mut self, action: u16);

    /// The end that the line has come to. If there is none, overwrites `leaf`.
    fn examine(&mut self, leaf: &mut Leaf) -> Option<End>;

    /// Overwrites the next row of `out` with the line's last position.
    fn show(&self, legal: &[u16], out: &mut Tensors);

    /// Moves the root on by a legal action.
    fn advance(&mut self, action: u16);

    /// The end that the game has come to at the root.
    fn ending(&self) -> Option<End>;
}
