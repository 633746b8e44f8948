//! One search: from `info` lines to checked lines of play, and the move at the end.

use std::cmp::Reverse;
use std::sync::Arc;

use super::info::Info;
use super::lines::Garbage;
use chess::{Board, Color, Move, Outcome, Play, Position, Rules};
use pgn::Eval;

/// A line of play with an exact score. All is from White's side, and every move is legal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub eval: Option<Eval>,
    pub pv: Vec<Move>,
    pub depth: Option<u16>,
    pub nodes: Option<u64>,
    /// Wins, draws and losses in a thousand.
    pub wdl: Option<[u32; 3]>,
}

impl Line {
    fn of_finished_game(outcome: Outcome) -> Self {
        let (eval, wdl) = match outcome.winner {
            None => (Eval::Centipawns(0), [0, 1000, 0]),
            Some(Color::White) => (Eval::Mate(0), [1000, 0, 0]),
            Some(Color::Black) => (Eval::Mate(0), [0, 0, 1000]),
        };
        Self { eval: Some(eval), pv: Vec::new(), depth: Some(0), nodes: Some(0), wdl: Some(wdl) }
    }

    /// The better the line is for `mover`, the greater this is.
    fn merit(&self, mover: Color) -> Option<(i32, i32)> {
        let sign = if mover.is_white() { 1 } else { -1 };
        self.eval.map(|eval| match eval {
            Eval::Centipawns(score) => (0, sign * score),
            Eval::Mate(moves) => (sign * moves.signum(), -sign * moves),
        })
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reached {
    pub depth: Option<u16>,
    pub nodes: Option<u64>,
    /// The number of the first move that is being searched.
    current: Option<u32>,
}

/// What an engine has said since `go`.
///
/// ```
/// use chess::{Board, Rules};
/// use uci::Search;
/// use pgn::Eval;
///
/// let board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// let mut search = Search::new(&board, 1, Vec::new(), false);
/// search.hear("info depth 1 score cp 20 pv e2e4").unwrap();
/// search.hear("info depth 2 score cp 90 lowerbound pv d2d4").unwrap();
/// assert_eq!(search.lines()[0].eval, Some(Eval::Centipawns(20)));
/// assert!(search.hear("bestmove e2e5").is_err());
/// search.hear("bestmove d2d4").unwrap();
/// assert_eq!(search.lines()[0].pv[0].to_string(), "d2d4");
/// ```
pub struct Search {
    rules: Arc<Rules>,
    position: Position,
    /// The first moves that were asked for, unless that is all.
    only: Vec<Move>,
    /// The latest report of each line that is wanted, or None while its score is a bound.
    latest: Vec<Option<Line>>,
    /// The latest line that began with each move, with no score unless that was exact.
    by_move: Vec<Line>,
    /// The last set of lines that belonged together, the best first.
    lines: Vec<Line>,
    best: Option<Move>,
    pub reached: Reached,
    /// Rises whenever the engine reports progress.
    pub steps: u64,
    /// Rises whenever [`Self::lines`] are replaced.
    pub updates: u64,
}

impl Search {
    /// In a finished game there is nothing to ask: it is over at once, and its line is the result.
    /// One that `is_playing` goes on in a drawn game, for as long as there is a legal move.
    pub fn new(board: &Board, multipv: usize, only: Vec<Move>, is_playing: bool) -> Self {
        let legal = board.position().legal_move_count(board.rules()) as usize;
        let outcome = if is_playing && legal > 0 { None } else { board.outcome(false) };
        let choices = match outcome {
            Some(_) => 0,
            None if only.is_empty() => legal,
            None => only.len(),
        };
        Self {
            rules: board.rules().clone(),
            position: *board.position(),
            only,
            latest: vec![None; multipv.max(1).min(choices)],
            by_move: Vec::new(),
            lines: Vec::from_iter(outcome.map(Line::of_finished_game)),
            best: None,
            reached: Reached::default(),
            steps: 0,
            updates: 0,
        }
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

    /// Never empty once it is over, and the first then begins with [`Self::best`].
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Only a `bestmove` can be wrong. Of an `info` line, what makes sense is kept.
    pub fn hear(&mut self, line: &str) -> Result<(), Garbage> {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            _ if self.is_over() => {}
            Some("info") => self.note(&Info::parse(line)),
            Some("bestmove") => self.end(words.next().unwrap_or_default(), line)?,
            _ => {}
        }
        Ok(())
    }

    /// Takes the lines of an engine that needs no text and no checking. The first is its choice.
    pub fn accept(&mut self, lines: Vec<Line>, is_over: bool) {
        let Some(first) = lines.first() else { return };
        self.reached = Reached { depth: first.depth, nodes: first.nodes, current: None };
        self.best = first.pv.first().copied().filter(|_| is_over);
        self.lines = lines;
        self.updates += 1;
    }

    fn note(&mut self, info: &Info) {
        let reached = Reached {
            depth: self.reached.depth.max(info.depth),
            nodes: self.reached.nodes.max(info.nodes),
            current: info.current.or(self.reached.current),
        };
        self.steps += u64::from(reached != self.reached);
        self.reached = reached;
        let line = self.line(info);
        if let Some(&first) = line.pv.first() {
            if !self.is_wanted(first) {
                return;
            }
            self.by_move.retain(|known| known.pv[0] != first);
            self.by_move.push(line.clone());
        }
        let rank = info.rank.filter(|&rank| rank < self.latest.len() && info.score.is_some());
        let Some(rank) = rank else { return };
        // A score that comes without its moves is the position's, and does not outweigh a line.
        let has_line = self.latest[rank].as_ref().is_some_and(|known| !known.pv.is_empty());
        if line.pv.is_empty() && (has_line || rank > 0) {
            return;
        }
        self.latest[rank] = line.eval.is_some().then_some(line);
        if rank + 1 == self.latest.len() {
            self.gather(self.latest.len());
        }
    }

    fn line(&self, info: &Info) -> Line {
        let is_white = self.position.turn().is_white();
        let eval = info.score.filter(|_| !info.is_bound).map(|score| match score {
            _ if is_white => score,
            Eval::Centipawns(score) => Eval::Centipawns(-score),
            Eval::Mate(moves) => Eval::Mate(-moves),
        });
        let wdl = info.wdl.map(|[win, draw, loss]| match is_white {
            true => [win, draw, loss],
            false => [loss, draw, win],
        });
        let depth = info.depth.or(self.reached.depth);
        Line { eval, pv: self.follow(&info.pv), depth, nodes: self.reached.nodes, wdl }
    }

    /// Takes up the latest lines, if at least `fewest` are exact and begin with different moves.
    fn gather(&mut self, fewest: usize) {
        let mut lines: Vec<Line> = Vec::new();
        for line in self.latest.iter().map_while(Option::as_ref) {
            if lines.iter().all(|other| other.pv.first() != line.pv.first()) {
                lines.push(line.clone());
            }
        }
        self.sort_alternatives(&mut lines);
        if lines.len() >= fewest && lines != self.lines {
            self.lines = lines;
            self.updates += 1;
        }
    }

    /// The first line is the engine's choice, whatever its score.
    fn sort_alternatives(&self, lines: &mut [Line]) {
        if let [_, others @ ..] = lines {
            others.sort_by_key(|line| Reverse(line.merit(self.position.turn())));
        }
    }

    fn end(&mut self, text: &str, line: &str) -> Result<(), Garbage> {
        let [best] = self.follow(&[text])[..] else {
            return Err(Garbage::Illegal { text: text.into(), line: line.into() });
        };
        if !self.is_wanted(best) {
            return Err(Garbage::Unwanted(best.to_string()));
        }
        self.gather(self.lines.len());
        let mut lines = vec![self.answer(best)];
        let is_other = |line: &Line| line.pv.first().is_some_and(|&first| first != best);
        lines.extend(self.lines.drain(..).filter(is_other));
        self.sort_alternatives(&mut lines);
        lines.truncate(self.latest.len());
        lines.iter_mut().for_each(|line| line.nodes = self.reached.nodes);
        self.lines = lines;
        self.best = Some(best);
        self.updates += 1;
        Ok(())
    }

    /// The line of the chosen move. An engine may choose it in the middle of a depth, before it has
    /// an exact score. Unless it had one at the depth before, the position's last one stands.
    fn answer(&self, best: Move) -> Line {
        let unscored = Line { depth: self.reached.depth, ..Line::default() };
        let top = self.lines.first().unwrap_or(&unscored);
        let is_best = |line: &&Line| line.pv.first() == Some(&best);
        let heard = self.by_move.iter().find(is_best);
        let depth_before = top.depth.and_then(|depth| depth.checked_sub(1));
        let recent = heard.filter(|line| line.eval.is_some() && line.depth >= depth_before);
        match recent.or_else(|| self.lines.iter().find(is_best)) {
            Some(line) => line.clone(),
            None => Line { pv: heard.map_or(vec![best], |line| line.pv.clone()), ..top.clone() },
        }
    }

    fn is_wanted(&self, first: Move) -> bool {
        self.only.is_empty() || self.only.contains(&first)
    }

    /// The moves of a line, up to the first that cannot be played.
    fn follow(&self, texts: &[&str]) -> Vec<Move> {
        let rules = &*self.rules;
        let mut position = self.position;
        let step = |text: &&str| {
            let play = position.playable(rules, Move::from_uci(text.as_bytes())?);
            let play = play.filter(|&play| play != Play::PASS)?;
            let mv = position.to_move(rules, play);
            position.apply(rules, play);
            Some(mv)
        };
        texts.iter().map_while(step).collect()
    }
}
