//! As much of a game's past as the pgx planes show, with repetition as pgx sees it.

use super::placement::Placement;
use crate::chess::{Board, Color, Position, Rules, Square, Wing};

/// How many positions the pgx planes show, the present one included.
pub const FRAMES: usize = 8;

/// How many plies back pgx looks for a repetition. The laws end a game long before.
const MEMORY: usize = 512;

/// What the pgx planes show of a game so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Past {
    /// The latest first.
    pub placements: [Placement; FRAMES],
    /// Whether each has stood twice by now, be the other time earlier or later.
    pub repeated: [bool; FRAMES],
    pub plies: u32,
}

/// One position, without the side to move: that alternates.
#[derive(Clone, Copy, Debug)]
struct Frame {
    placement: Placement,
    rights: [[bool; 2]; 2],
    en_passant: Option<Square>,
    /// False where pgx sees no repetition although the laws do. It takes every double step for
    /// an en passant right. And its hash of the opening position is a constant that it no longer
    /// computes, since JAX 0.5 changed the random numbers behind the others.
    pgx_matches: bool,
    pgx_repeated: bool,
}

impl Frame {
    #[inline]
    fn of(position: &Position) -> Self {
        let rights = |color| Wing::ALL.map(|wing| position.castling_right(color, wing).is_some());
        Self {
            placement: Placement::of(position),
            rights: Color::ALL.map(rights),
            en_passant: position.en_passant(),
            pgx_matches: position.passed().is_none(),
            pgx_repeated: false,
        }
    }

    #[inline]
    fn is(&self, other: &Self) -> bool {
        self.placement == other.placement
            && (self.rights, self.en_passant) == (other.rights, other.en_passant)
    }
}

/// The latest positions of a game: at least all that can still repeat or be shown.
#[derive(Clone, Debug)]
pub struct History {
    frames: Vec<Frame>,
    /// How many of the latest frames have come since the last capture or pawn move.
    repeatable: usize,
    plies: u32,
}

impl History {
    pub fn starting_at(rules: &Rules, root: &Position) -> Self {
        let start = rules.start();
        // A pgx game always has the opening position at the bottom, even one set up from a FEN.
        let mut frames = vec![Frame { pgx_matches: false, ..Frame::of(&start) }];
        if !root.repeats(&start) || (root.halfmove_clock(), root.fullmove_number()) != (0, 1) {
            frames.push(Frame::of(root));
        }
        Self { frames, repeatable: 1, plies: 0 }
    }

    pub fn of(board: &Board) -> Self {
        // Nothing matters before the last capture or pawn move that precedes every frame shown.
        let (mut latest, mut earlier) =
            (vec![*board.position()], board.earlier().map(|(at, _)| at));
        latest.extend(earlier.by_ref().take(FRAMES - 1));
        let clock = latest.last().map_or(0, Position::halfmove_clock) as usize;
        latest.extend(earlier.take(clock.min(MEMORY)));
        let (first, rest) = latest.split_last().expect("it holds the present position");
        let mut history = Self::starting_at(board.rules(), first);
        history.plies = (board.plies() - rest.len()).try_into().unwrap_or(u32::MAX);
        rest.iter().rev().for_each(|position| history.push(position));
        history
    }

    /// Adds the position after the next play.
    #[inline]
    pub fn push(&mut self, position: &Position) {
        self.repeatable =
            if position.halfmove_clock() == 0 { 0 } else { self.repeatable.min(MEMORY) };
        let needed = self.repeatable.max(FRAMES);
        if self.frames.len() >= 3 * needed {
            self.frames.drain(..self.frames.len() - needed);
        }
        let mut frame = Frame::of(position);
        let earlier = self.frames.iter_mut().rev().take(self.repeatable).skip(1).step_by(2);
        // Any match before the latest one was marked when that one came.
        if let Some(twin) = earlier.filter(|twin| twin.pgx_matches).find(|twin| twin.is(&frame)) {
            (twin.pgx_repeated, frame.pgx_repeated) = (true, true);
        }
        self.frames.push(frame);
        (self.repeatable, self.plies) = (self.repeatable + 1, self.plies.saturating_add(1));
    }

    pub fn past(&self) -> Past {
        let frame = |age| self.frames.iter().nth_back(age);
        Past {
            placements: std::array::from_fn(|age| {
                frame(age).map_or(Placement::EMPTY, |f| f.placement)
            }),
            repeated: std::array::from_fn(|age| frame(age).is_some_and(|f| f.pgx_repeated)),
            plies: self.plies,
        }
    }
}
