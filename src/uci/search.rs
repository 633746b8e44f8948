//! One search: from `info` lines to checked lines of play, and the move at the end.

use std::sync::Arc;

use super::info::Info;
use super::lines::Garbage;
use chess::{Board, Color, Move, Play, Position, Rules};
use pgn::Eval;

/// A line of play with an exact score. All is from White's side, and every move is legal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub eval: Option<Eval>,
    pub pv: Vec<Move>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Wins, draws and losses in a thousand.
    pub wdl: Option<[u32; 3]>,
}

/// What an engine has said since `go`.
///
/// ```
/// use chess::{Board, Rules};
/// use uci::Search;
/// use pgn::Eval;
///
/// let board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// let mut search = Search::new(&board, 1, Vec::new());
/// search.hear("info depth 1 score cp 20 pv e2e4").unwrap();
/// search.hear("info depth 2 score cp 90 lowerbound pv d2d4").unwrap();
/// assert_eq!(search.lines()[0].eval, Some(Eval::Centipawns(20)));
/// assert!(search.hear("bestmove e2e5").is_err());
/// ```
pub struct Search {
    rules: Arc<Rules>,
    position: Position,
    /// The first moves that were asked for, unless that is all.
    only: Vec<Move>,
    /// The latest word on each line that is wanted: nothing, while that is a bound.
    latest: Vec<Option<Line>>,
    /// The last set of lines that belonged together, the best first.
    lines: Vec<Line>,
    best: Option<Move>,
    /// The greatest depth and count of nodes so far, and the move being searched.
    reached: (Option<u32>, Option<u64>, Option<u32>),
    /// Rises whenever the engine shows that it is getting on.
    pub steps: u64,
    /// Rises whenever [`Self::lines`] are replaced.
    pub updates: u64,
}

impl Search {
    /// With no legal move there is nothing to ask: it is over at once, and its line is the result.
    pub fn new(board: &Board, multipv: usize, only: Vec<Move>) -> Self {
        let (rules, position) = (board.rules().clone(), *board.position());
        let legal = position.legal_move_count(&rules) as usize;
        let choices = if only.is_empty() { legal } else { only.len() };
        let outcome = if legal == 0 { board.outcome(false) } else { None };
        let lines = Vec::from_iter(outcome.map(|outcome| {
            let (eval, wdl) = match outcome.winner {
                None => (Eval::Centipawns(0), [0, 1000, 0]),
                Some(Color::White) => (Eval::Mate(0), [1000, 0, 0]),
                Some(Color::Black) => (Eval::Mate(0), [0, 0, 1000]),
            };
            Line {
                eval: Some(eval),
                pv: Vec::new(),
                depth: Some(0),
                nodes: Some(0),
                wdl: Some(wdl),
            }
        }));
        let (latest, reached) = (vec![None; multipv.max(1).min(choices)], Default::default());
        Self { rules, position, only, latest, lines, best: None, reached, steps: 0, updates: 0 }
    }

    /// How many lines to ask for.
    pub fn wanted(&self) -> usize {
        self.latest.len()
    }

    pub fn is_over(&self) -> bool {
        self.best.is_some() || self.latest.is_empty()
    }

    pub fn best(&self) -> Option<Move> {
        self.best
    }

    /// Never empty once it is over.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn hear(&mut self, line: &str) -> Result<(), Garbage> {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            _ if self.is_over() => Ok(()),
            Some("info") => self.note(Info::parse(line)?, line),
            Some("bestmove") => self.end(words.next().unwrap_or_default(), line),
            _ => Ok(()),
        }
    }

    fn note(&mut self, info: Info, line: &str) -> Result<(), Garbage> {
        let (depth, nodes, current) = self.reached;
        let reached = (depth.max(info.depth), nodes.max(info.nodes), info.current.or(current));
        self.steps += u64::from(reached != self.reached);
        self.reached = reached;
        let (pv, index) = (self.follow(&info.pv, line)?, info.multipv.unwrap_or(1).max(1) - 1);
        let (Some(score), Some(slot)) = (info.score, self.latest.get_mut(index)) else {
            return Ok(());
        };
        // A score that comes without its moves does not outweigh a whole line.
        if pv.is_empty() && slot.as_ref().is_some_and(|known| !known.pv.is_empty()) {
            return Ok(());
        }
        let is_white = self.position.turn().is_white();
        let eval = Some(match score {
            _ if is_white => score,
            Eval::Centipawns(score) => Eval::Centipawns(-score),
            Eval::Mate(moves) => Eval::Mate(-moves),
        });
        let wdl = info.wdl.map(|[win, draw, loss]| match is_white {
            true => [win, draw, loss],
            false => [loss, draw, win],
        });
        let depth = info.depth.or(reached.0);
        *slot = (!info.is_bound).then_some(Line { eval, pv, depth, nodes: reached.1, wdl });
        if index + 1 == self.latest.len() {
            self.gather(self.latest.len());
        }
        Ok(())
    }

    /// Takes up the latest lines, if at least `fewest` are exact and begin with different moves.
    fn gather(&mut self, fewest: usize) {
        let mut lines: Vec<Line> = Vec::new();
        for line in self.latest.iter().map_while(Option::as_ref) {
            if lines.iter().all(|other| other.pv.first() != line.pv.first()) {
                lines.push(line.clone());
            }
        }
        if lines.len() >= fewest && lines != self.lines {
            (self.lines, self.updates) = (lines, self.updates + 1);
        }
    }

    fn end(&mut self, text: &str, line: &str) -> Result<(), Garbage> {
        let best = self.follow(&[text], line)?[0];
        self.gather(self.lines.len());
        if self.lines.is_empty() {
            self.lines.push(Line { depth: self.reached.0, ..Line::default() });
        }
        if self.lines[0].pv.is_empty() {
            self.lines[0].pv.push(best);
        }
        self.lines.iter_mut().for_each(|line| line.nodes = self.reached.1);
        (self.best, self.updates) = (Some(best), self.updates + 1);
        Ok(())
    }

    /// The moves of a line, checked. It is cut where the game ends, which engines may see later.
    fn follow(&self, texts: &[&str], line: &str) -> Result<Vec<Move>, Garbage> {
        let (rules, mut position, mut moves) = (&*self.rules, self.position, Vec::new());
        for &text in texts {
            let play = Move::from_uci(text.as_bytes()).and_then(|mv| position.playable(rules, mv));
            let Some(play) = play.filter(|&play| play != Play::PASS) else {
                let is_pass = text == "0000";
                if !moves.is_empty() && (is_pass || position.legal_move_count(rules) == 0) {
                    break;
                }
                return Err(Garbage::Illegal { text: text.into(), line: line.into() });
            };
            moves.push(position.to_move(rules, play));
            position.apply(rules, play);
        }
        match moves.first() {
            Some(first) if !self.only.is_empty() && !self.only.contains(first) => {
                Err(Garbage::Unwanted(first.to_string()))
            }
            _ => Ok(moves),
        }
    }
}
