//! The root of a search: its moves, deepened one ply at a time.

use std::cmp::Reverse;
use std::time::Instant;

use base::rng::Rng;
use chess::{Board, Play, Position};

use super::alpha_beta::late_reduction;
use super::limits::Limits;
use super::node::{Halt, Node, Searcher, Window};
use super::order::is_quiet;
use super::score::{INFINITE, Score, WIN, is_decisive};

/// Full strength.
pub const MAX_SKILL: u8 = 20;
/// The centipawns by which moves are misjudged, over the square of the skill that is lacking.
const TEMPERATURE_SCALE: f64 = 0.5;
/// No search goes deeper.
const MAX_DEPTH: u32 = 100;

/// A question for the engine.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The game so far.
    pub board: &'a Board,
    /// When to answer.
    pub limits: Limits,
    /// The number of lines wanted.
    pub lines: usize,
    /// The first moves to look at, unless that is all.
    pub only: &'a [Play],
    /// From 0 to [`MAX_SKILL`]. With less it looks less far, and misjudges moves by more.
    pub skill: u8,
}

impl<'a> Request<'a> {
    /// For the best line, at full strength.
    pub fn new(board: &'a Board, limits: Limits) -> Self {
        Self { board, limits, lines: 1, only: &[], skill: MAX_SKILL }
    }
}

/// A first move, and what follows from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// What it is worth to the side to move.
    pub score: Score,
    /// Legal plays, at least one.
    pub plays: Vec<Play>,
    /// The depth at which it was found: 0 for a first look.
    pub depth: u32,
}

#[derive(Clone)]
struct RootMove {
    plays: Vec<Play>,
    score: i32,
    depth: u32,
    /// By how much a weak player misjudges it.
    error: i32,
}

impl RootMove {
    fn as_judged(&self) -> i32 {
        if is_decisive(self.score) { self.score } else { self.score + self.error }
    }
}

/// A search that is under way.
pub struct Thinking {
    pub(super) limits: Limits,
    pub(super) began: Instant,
    pub(super) nodes: u64,
    /// The best first, as far as they have been told apart.
    choices: Vec<RootMove>,
    wanted: usize,
    /// The lines that need an exact score.
    exact: usize,
    depth: u32,
    last_depth: u32,
    is_weak: bool,
    is_over: bool,
}

impl Thinking {
    /// Takes a first look at each move, so that there is an answer however soon it is wanted.
    pub(super) fn new(request: &Request, searcher: &mut Searcher, began: Instant) -> Self {
        let Request { board, limits, only, .. } = *request;
        let position = board.position();
        let skill = request.skill.min(MAX_SKILL);
        let temperature = TEMPERATURE_SCALE * f64::from(MAX_SKILL - skill).powi(2);
        let mut rng = Rng::new(board.key());
        let mut plays = position.legal_plays(board.rules());
        plays.retain(|play| only.is_empty() || only.contains(play));
        let choice = |play: Play| {
            let next = searcher.make(position, play, 0);
            let score = searcher.ending(&next, 1).unwrap_or_else(|| {
                match next.legal_move_count(searcher.rules) {
                    0 => searcher.without_moves(&next, 1),
                    _ => searcher.evaluator.evaluate(&next),
                }
            });
            // With such errors, a move is e times less likely for each `temperature` that it loses.
            let chance = (rng.below(1 << 20) as f64 + 0.5) / f64::from(1 << 20);
            let error = (-temperature * (-chance.ln()).ln()) as i32;
            RootMove { plays: vec![play], score: -score, depth: 0, error }
        };
        let mut choices: Vec<RootMove> = plays.into_iter().map(choice).collect();
        choices.sort_by_key(|choice| Reverse(choice.score));
        let wanted = request.lines.max(1).min(choices.len());
        let is_weak = skill < MAX_SKILL;
        let deepest = if is_weak { 1 + u32::from(skill) / 3 } else { MAX_DEPTH };
        Self {
            limits,
            began,
            nodes: 0,
            wanted,
            exact: if is_weak { choices.len() } else { wanted },
            depth: 0,
            last_depth: limits.depth.unwrap_or(MAX_DEPTH).min(deepest),
            is_weak,
            is_over: choices.is_empty(),
            choices,
        }
    }

    /// Whether it has reached a limit, or was stopped.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The positions visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The lines so far: the engine's choice, and then the others from best to worst. There are none
    /// only if there is no move.
    pub fn lines(&self) -> Vec<Line> {
        let mut choices: Vec<&RootMove> = self.choices[..self.exact].iter().collect();
        let judged = |&at: &usize| (choices[at].as_judged(), Reverse(at));
        if let Some(liked) = (0..choices.len()).max_by_key(judged).filter(|_| self.is_weak) {
            choices[..=liked].rotate_right(1);
        }
        if let [_, others @ ..] = &mut choices[..] {
            others.sort_by_key(|choice| Reverse(choice.score));
        }
        let line = |choice: &&RootMove| Line {
            score: Score::of(choice.score),
            plays: choice.plays.clone(),
            depth: choice.depth,
        };
        choices[..self.wanted].iter().map(line).collect()
    }

    pub(super) fn deepen(&mut self, searcher: &mut Searcher) {
        self.depth += 1;
        searcher.root_depth = self.depth as i32;
        let position = *searcher.path.root.position();
        searcher.path.frames[0].eval = searcher.evaluate(&position, 0, None).1;
        let is_halted =
            (0..self.exact).any(|at| self.search_aspirated(searcher, &position, at).is_err());
        if !is_halted {
            self.choices[..self.exact].sort_by_key(|choice| Reverse(choice.score));
        }
        let is_forced = self.limits.clock.is_some() && self.choices.len() == 1;
        // A win does not get shorter once the search is well beyond it.
        let is_proven = |choice: &RootMove| 2 * (WIN - choice.score.abs()) + 8 <= self.depth as i32;
        self.is_over = is_halted
            || is_forced
            || self.depth >= self.last_depth
            || self.began.elapsed() >= self.limits.times().0
            || self.limits.depth.is_none() && self.choices[..self.exact].iter().all(is_proven);
    }

    /// Brings the best of the moves from `first` on to that place, with an exact score. The window
    /// begins around the last score, and widens until it holds the new one.
    fn search_aspirated(
        &mut self,
        searcher: &mut Searcher,
        root: &Position,
        first: usize,
    ) -> Result<(), Halt> {
        let guess = self.choices[first].score;
        let mut margin = if self.depth < 4 || is_decisive(guess) { 2 * INFINITE } else { 18 };
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        loop {
            window = Window { alpha: window.alpha.max(-INFINITE), beta: window.beta.min(INFINITE) };
            let score = self.search_root(searcher, root, first, window)?;
            margin *= 2;
            if score <= window.alpha {
                window =
                    Window { alpha: score - margin, beta: window.alpha.midpoint(window.beta) + 1 };
            } else if score >= window.beta {
                window.beta = score + margin;
            } else {
                return Ok(());
            }
        }
    }

    fn search_root(
        &mut self,
        searcher: &mut Searcher,
        root: &Position,
        first: usize,
        mut window: Window,
    ) -> Result<i32, Halt> {
        let depth = self.depth as i32;
        let mut best = -INFINITE;
        for at in first..self.choices.len() {
            let play = self.choices[at].plays[0];
            let next = searcher.make(root, play, 0);
            let is_late = searcher.techniques.reductions
                && at > first + 1
                && is_quiet(root, play)
                && !searcher.path.frames[1].is_check;
            let reduction = i32::from(is_late) * late_reduction(depth, (at - first) as i32, 0);
            let child = Node::new(&next, 1, depth - 1, false);
            let score = searcher.search_child(child, window, (at > first).then_some(reduction))?;
            best = best.max(score);
            if score > window.alpha {
                let choice = &mut self.choices[at];
                choice.plays.truncate(1);
                choice.plays.extend(searcher.lines[1].iter().rev());
                choice.score = score;
                choice.depth = self.depth;
                self.choices[first..=at].rotate_right(1);
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }
}
