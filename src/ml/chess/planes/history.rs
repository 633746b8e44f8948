//! As much of a game's past as planes show, with repetition as their project sees it.

use super::placement::Placement;
use chess::{Board, Color, Letter, Position, Rules, Square, Wing};

/// How many positions the planes show, the present one included.
pub const FRAMES: usize = 8;

/// How many plies back pgx looks for a repetition. The laws end a game long before.
const MEMORY: usize = 512;

/// Whose conventions to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Pgx,
    Lc0,
}

/// What the planes show of a game so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Past {
    /// The latest first.
    pub placements: [Placement; FRAMES],
    /// Whether each had stood before. For pgx, a later time counts too.
    pub repeated: [bool; FRAMES],
    pub plies: u32,
}

/// One position, without the side to move: that alternates.
#[derive(Clone, Copy, Debug)]
struct Frame {
    placement: Placement,
    rights: [[bool; 2]; 2],
    en_passant: Option<Square>,
    /// False where the project sees no repetition although the laws do. pgx takes every double step
    /// for an en passant right, and lc0 every one that ends beside an enemy pawn, even a pinned one.
    can_recur: bool,
    repeated: bool,
}

impl Frame {
    #[inline]
    fn of(style: Style, position: &Position) -> Self {
        let rights = |color| Wing::ALL.map(|wing| position.castling_right(color, wing).is_some());
        let has_right = |passed: Square| {
            let mover = position.turn();
            let beside = |pawn: Square| {
                pawn.rank() == mover.rank(4) && pawn.file().abs_diff(passed.file()) == 1
            };
            style == Style::Pgx
                || position.squares_of(Letter::PAWN.of(mover)).into_iter().any(beside)
        };
        Self {
            placement: Placement::of(position),
            rights: Color::ALL.map(rights),
            en_passant: position.en_passant(),
            can_recur: !position.passed().is_some_and(has_right),
            repeated: false,
        }
    }

    #[inline]
    fn is(&self, other: &Self) -> bool {
        self.placement == other.placement
            && (self.rights, self.en_passant) == (other.rights, other.en_passant)
    }
}

/// The latest positions of a game of standard chess: at least all that can still repeat or be shown.
#[derive(Debug)]
pub struct History {
    style: Style,
    frames: Vec<Frame>,
    /// What is shown for the plies before the first frame.
    filler: Placement,
    /// How many of the latest frames have come since the last capture or pawn move.
    repeatable: usize,
    plies: u32,
}

impl Clone for History {
    fn clone(&self) -> Self {
        Self { frames: self.frames.clone(), ..*self }
    }

    /// A search goes back to its root for every simulation, and need not allocate for that.
    fn clone_from(&mut self, source: &Self) {
        self.frames.clone_from(&source.frames);
        *self = Self { frames: std::mem::take(&mut self.frames), ..*source };
    }
}

impl History {
    pub fn starting_at(style: Style, root: &Position) -> Self {
        let start = Rules::standard().start();
        // lc0 and pgx both believe a FEN that names an en passant square, whatever could capture there.
        let first = Frame { can_recur: root.passed().is_none(), ..Frame::of(style, root) };
        let (frames, filler) = match style {
            Style::Pgx => {
                // pgx's games have the opening position at the bottom, even those set up from a FEN.
                // Its hash of that is a constant that it no longer computes, since JAX 0.5 changed
                // the random numbers behind the others.
                let mut frames = vec![Frame { can_recur: false, ..Frame::of(style, &start) }];
                if !root.equals(&start) {
                    frames.push(first);
                }
                (frames, Placement::EMPTY)
            }
            Style::Lc0 if root.repeats(&start) => (vec![first], Placement::EMPTY),
            Style::Lc0 => {
                let undone = root.passed().map(|passed| {
                    let on = |rank| Square::at(passed.file(), root.turn().rank(rank));
                    first.placement.moved(on(4), on(6))
                });
                (vec![first], undone.unwrap_or(first.placement))
            }
        };
        Self { style, frames, filler, repeatable: 1, plies: 0 }
    }

    pub fn of(style: Style, board: &Board) -> Self {
        // Nothing matters before the last capture or pawn move that precedes every frame shown.
        let mut latest = vec![*board.position()];
        let mut earlier = board.earlier().map(|(at, _)| at);
        latest.extend(earlier.by_ref().take(FRAMES - 1));
        let clock = latest.last().map_or(0, Position::halfmove_clock) as usize;
        latest.extend(earlier.take(clock.min(MEMORY)));
        let (first, rest) = latest.split_last().expect("it holds the present position");
        let mut history = Self::starting_at(style, first);
        history.plies = (board.plies() - rest.len()).try_into().unwrap_or(u32::MAX);
        if style == Style::Lc0 && history.plies > 0 {
            history.frames = vec![Frame::of(style, first)];
        }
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
        let mut frame = Frame::of(self.style, position);
        let earlier = self.frames.iter_mut().rev().take(self.repeatable).skip(1).step_by(2);
        // Any match before the latest one was marked when that one came.
        if let Some(twin) = earlier.filter(|twin| twin.can_recur).find(|twin| twin.is(&frame)) {
            twin.repeated |= self.style == Style::Pgx;
            frame.repeated = true;
        }
        self.frames.push(frame);
        self.repeatable += 1;
        self.plies = self.plies.saturating_add(1);
    }

    pub fn past(&self) -> Past {
        let frame = |age| self.frames.iter().nth_back(age);
        Past {
            placements: std::array::from_fn(|age| frame(age).map_or(self.filler, |f| f.placement)),
            repeated: std::array::from_fn(|age| frame(age).is_some_and(|f| f.repeated)),
            plies: self.plies,
        }
    }
}
