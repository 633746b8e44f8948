//! The conditions that have a mirror image.

use super::line::Line;
use super::positions::PositionFilter;
use crate::parse::Game;
use chess::{Position, Square};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub position: Option<PositionFilter>,
    /// Any one will do.
    pub lines: Option<Vec<Line>>,
}

impl Pattern {
    /// With colours and ranks swapped, on boards of 10 ranks, 9, and so on to 4. `positions` are the
    /// mirror images of its own.
    pub fn images(&self, positions: Option<&[Position]>) -> Vec<Self> {
        let image = |ranks| Self {
            position: self.position.as_ref().map(|filter| filter.mirrored(positions, ranks)),
            lines: (self.lines.as_ref())
                .map(|lines| lines.iter().map(|line| line.mirrored(ranks)).collect()),
        };
        (4..=Square::RANKS).rev().map(image).collect()
    }

    /// The plies played when both parts have been found, if that is fewer than `limit`.
    pub(super) fn first_match(&self, game: &Game, limit: usize) -> Option<usize> {
        let mut plies = 0;
        if let Some(lines) = &self.lines {
            plies = lines.iter().filter_map(|line| line.first_match(game)).min()?;
        }
        if let Some(filter) = &self.position {
            plies = plies.max(filter.read_by(&game.rules).first_match(game, limit)?);
        }
        (plies < limit).then_some(plies)
    }
}
