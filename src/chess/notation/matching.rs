//! Comparing a written move with a play that was made, as a search does.

use super::syntax::{Notation, Pattern};
use crate::rules::Rules;
use crate::types::{Letter, Play, PlayKind, Position, Size};

impl Notation {
    /// The kind of piece that moves, if the text names one.
    pub fn letter(self) -> Option<Letter> {
        match self {
            Self::Piece(pattern) => Some(pattern.letter),
            Self::Relative(relative) => Some(relative.letter),
            Self::Squares(mv) => mv.drop,
            Self::Castle(_) => None,
        }
    }

    /// What a pawn becomes, if the text says.
    pub fn promotion(self) -> Option<Letter> {
        match self {
            Self::Piece(pattern) => pattern.promotion,
            Self::Squares(mv) => mv.promotion,
            Self::Castle(_) | Self::Relative(_) => None,
        }
    }

    /// Whether the squares of a play can be those written, as far as that takes no position to tell.
    #[inline]
    pub fn has_squares_of(self, play: Play) -> bool {
        match self {
            Self::Piece(pattern) => pattern.to == play.to && pattern.sources.contains(play.from),
            Self::Squares(mv) => [false, true].into_iter().any(|castles_by_capture| {
                let made = play.to_move(castles_by_capture);
                made.from == mv.from && made.to == mv.to && made.drop == mv.drop
            }),
            Self::Castle(wing) => play.castle().is_some_and(|castle| castle.wing() == wing),
            Self::Relative(_) => play.kind == PlayKind::Plain,
        }
    }

    /// Whether a legal play has all that is written. So `Nd2` fits either knight, and `e8` any
    /// promotion.
    #[inline]
    pub fn fits(self, rules: &Rules, position: &Position, play: Play) -> bool {
        if let Self::Relative(relative) = self {
            return relative.moves(rules, position).any(|mv| mv == play.to_move(false));
        }
        let is_mover = |letter: Letter| {
            play.castle().is_none()
                && play.kind != PlayKind::Pass
                && position.piece_at(play.from) == Some(letter.of(position.turn))
        };
        self.has_squares_of(play)
            && self.promotion().is_none_or(|letter| play.promotion() == Some(letter))
            && !matches!(self, Self::Piece(pattern) if !is_mover(pattern.letter))
    }

    /// The same move for the other colour, on a board of so many ranks.
    pub fn mirrored(self, ranks: u8) -> Self {
        match self {
            Self::Piece(pattern) => {
                let sources = (pattern.sources & Size::LARGEST.squares()).into_iter();
                let sources = sources.map(|from| from.mirrored(ranks)).collect();
                Self::Piece(Pattern { sources, to: pattern.to.mirrored(ranks), ..pattern })
            }
            Self::Squares(mut mv) if !mv.is_null() => {
                mv.from = mv.from.mirrored(ranks);
                mv.to = mv.to.mirrored(ranks);
                Self::Squares(mv)
            }
            Self::Relative(relative) => Self::Relative(relative.mirrored()),
            _ => self,
        }
    }
}
