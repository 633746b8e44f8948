//! One move, between its two positions.

use chess::{Castle, Color, Play, Square, SquareSet};

use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: Scene<'a>,
    pub play: Play,
    pub after: Scene<'a>,
}

impl Step<'_> {
    #[inline]
    pub fn mover(self) -> Color {
        self.before.position.turn()
    }

    /// Where the piece lands: in castling, the rook.
    #[inline]
    pub fn landing(self) -> Square {
        self.play.castle().map_or(self.play.to, Castle::rook_to)
    }

    /// The squares of the pieces that have moved.
    #[inline]
    pub fn arrivals(self) -> SquareSet {
        self.landing().bit()
            | self.play.castle().map_or(SquareSet::EMPTY, |castle| castle.king_to().bit())
    }

    pub fn is_capture(self) -> bool {
        self.before.position.captured(self.play).is_some()
    }

    /// Whether it takes a piece other than a pawn.
    #[inline]
    pub fn takes_officer(self) -> bool {
        self.is_capture() && self.before.officers(!self.mover()).contains(self.play.to)
    }

    /// What it takes, and what its promotion adds.
    #[inline]
    pub fn gain(self) -> f64 {
        self.before.gain(self.play)
    }
}

/// The opponent's last move, as far as it tells a recapture from other captures.
#[derive(Clone, Copy)]
pub struct Prior {
    pub to: Square,
    /// The value of what it took.
    pub taken: f64,
}

impl Prior {
    #[inline]
    pub fn of(scene: Scene, play: Play) -> Self {
        Self { to: play.to, taken: scene.taken(play) }
    }
}
