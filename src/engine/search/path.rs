//! The game so far and the line that is being searched, and the endings that depend on them.

use chess::{Board, Play, Position};

use super::history::{Context, PieceTo};
use super::score::{MAX_PLY, WIN, of_winner};

/// The earlier positions that a repetition is looked for in.
const REMEMBERED_PLIES: usize = 256;
/// A repetition that would win if it went on. It proves nothing, as the other side can leave it.
const WINNING_CYCLE: i32 = 2000;

/// What the search keeps for one ply.
#[derive(Clone, Copy)]
pub struct Frame {
    pub key: u64,
    pub is_check: bool,
    /// None in check.
    pub eval: Option<i32>,
    /// The move that is being searched here.
    pub play: Play,
    pub piece_to: PieceTo,
    pub is_quiet: bool,
    /// The quiet move that last refuted a line at this ply.
    pub killer: Play,
}

pub struct Path {
    pub root: Board,
    /// The keys before the root, the latest first.
    earlier: Vec<u64>,
    pub frames: Vec<Frame>,
}

impl Path {
    pub fn new(root: &Board) -> Self {
        let frame = Frame {
            key: root.key(),
            is_check: root.position().is_check(root.rules()),
            eval: None,
            play: Play::PASS,
            piece_to: PieceTo::default(),
            is_quiet: false,
            killer: Play::PASS,
        };
        let earlier = root.earlier_keys().take(REMEMBERED_PLIES).collect();
        Self { root: root.clone(), earlier, frames: vec![frame; MAX_PLY + 2] }
    }

    #[inline]
    pub fn context(&self, ply: usize) -> Context {
        [1, 2].map(|back| {
            ply.checked_sub(back).map_or(PieceTo::default(), |at| self.frames[at].piece_to)
        })
    }

    /// The score of the position at `ply`, if it is a repetition that settles the line.
    #[inline]
    pub fn repetition(&self, position: &Position, ply: usize) -> Option<i32> {
        let rules = self.root.rules();
        let key = self.frames[ply].key;
        let needed = rules.laws().repetitions.unwrap_or(2);
        let mut times = 1;
        let mut cycle = None;
        for back in (4..=position.repeatable_plies(rules).min(ply + self.earlier.len())).step_by(2)
        {
            let other = match ply.checked_sub(back) {
                Some(at) => self.frames[at].key,
                None => self.earlier[back - ply - 1],
            };
            if other == key {
                times += 1;
                if times == needed {
                    return self.judge(position, ply, back, WIN - ply as i32);
                }
                // What came back once within the search can be brought back again.
                cycle = cycle.or(Some(back).filter(|&back| back < ply));
            }
        }
        self.judge(position, ply, cycle?, WINNING_CYCLE)
    }

    #[cold]
    fn judge(&self, position: &Position, ply: usize, span: usize, win: i32) -> Option<i32> {
        let laws = self.root.rules().laws();
        let line = &self.frames[..ply];
        if line.iter().rev().take(span).any(|frame| frame.play == Play::PASS) {
            return None;
        } else if laws.repetitions.is_none() {
            return Some(0);
        }
        let mut worth = laws.repetition;
        if laws.judge_perpetuals() {
            let mut board = self.root.clone();
            line.iter().for_each(|frame| board.push(frame.play));
            worth = board.blame(span).unwrap_or(worth);
        }
        Some(of_winner(worth.winner(position.turn()), position.turn(), win))
    }
}
