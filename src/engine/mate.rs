//! An exact solver of forced wins. It leaves out no move that could matter, and guesses at nothing.

use base::parallel::{Stop, Stopped};
use base::rng::mix;
use chess::{Board, Color, Play, PlayKind, Position, Rules, Sight, SquareSet, Worth};

use crate::eval::ends_only_by_mate;

/// The longest win that can be asked for.
pub const MAX_MATE_MOVES: u32 = 100;
/// The table has at most 2^21 entries, of 16 bytes.
const MOST_TABLE_BITS: u32 = 21;
const NODES_PER_LOOK: u32 = 1024;
/// The fewest plies in which a position can come back.
const SHORTEST_CYCLE: usize = 4;

/// The line of a shortest forced win for the side to move, in at most `moves` of its moves, against
/// the longest defence. A game ends as [`Board::outcome`] says, with no draw claimed.
///
/// # Errors
/// If `stop` fires.
pub fn find_mate(board: &Board, moves: u32, stop: &Stop) -> Result<Option<Vec<Play>>, Stopped> {
    let most = 2 * moves.min(MAX_MATE_MOVES) as usize;
    if board.outcome(false).is_some() {
        return Ok(None);
    }
    let mut solver = Solver::new(board, most, stop);
    let mut position = *board.position();
    let Some(mut plies) = solver.distance(&position, most)? else { return Ok(None) };
    while plies > 0 {
        plies -= 1;
        // The winner takes any move that wins in time, and the loser one that loses no sooner.
        let mut chosen = None;
        for play in position.legal_plays(solver.rules) {
            let next = solver.push(&position, play);
            let is_right = match position.turn() == solver.winner {
                true => solver.wins(&next, plies)?,
                false => plies == 0 || !solver.wins(&next, plies - 1)?,
            };
            if is_right {
                chosen = Some(next);
                break;
            }
            solver.steps.pop();
        }
        let Some(next) = chosen else { return Ok(None) };
        position = next;
    }
    Ok(Some(solver.steps[1..].iter().map(|step| step.play).collect()))
}

/// What is known of a position: a win takes more plies than `fails`, and no more than `wins`.
#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    fails: u8,
    wins: u8,
}

/// A position of the line that is being tried.
#[derive(Clone, Copy)]
struct Step {
    /// The play that led to it.
    play: Play,
    key: u64,
    /// A key of the whole line.
    line_key: u64,
    /// How often it has stood, and the most that any position has so far.
    times: usize,
    most_times: usize,
}

struct Solver<'a> {
    root: &'a Board,
    rules: &'a Rules,
    winner: Color,
    stop: &'a Stop<'a>,
    /// The keys before the root that can come back, in order.
    earlier: Vec<u64>,
    /// Whether a repetition can win. If not, a shortest win has none, and only `earlier` matters.
    cycles_matter: bool,
    /// Whether checkmate is the only way to win.
    needs_check: bool,
    table: Vec<Entry>,
    steps: Vec<Step>,
    /// By the plies that are left: the last two moves that settled a position, and a list to fill.
    killers: Vec<[Play; 2]>,
    lists: Vec<Vec<Play>>,
    nodes: u32,
}

impl<'a> Solver<'a> {
    fn new(root: &'a Board, plies: usize, stop: &'a Stop<'a>) -> Self {
        let rules = &**root.rules();
        let laws = rules.laws();
        let position = root.position();
        let mut earlier: Vec<u64> =
            root.earlier_keys().take(position.repeatable_plies(rules)).collect();
        earlier.sort_unstable();
        let is_decisive = laws.judge_perpetuals() || laws.repetition != Worth::Draw;
        let is_decisive = is_decisive && laws.repetitions.is_some();
        // With drops or pawns that go back, a cycle can also set the count of moves back.
        let clock = position.halfmove_clock() as usize + plies;
        let can_reset = position.repeatable_plies(rules) == usize::MAX
            && laws.move_rule.is_some_and(|moves| clock >= 3 * usize::from(moves));
        let needs_check = ends_only_by_mate(rules) && laws.checkmate == Worth::Loss && !is_decisive;
        let times = root.occurrences();
        let most_times = earlier.chunk_by(u64::eq).map(<[u64]>::len).fold(times, usize::max);
        let bits = (2 * plies as u32 + 4).min(MOST_TABLE_BITS);
        Self {
            root,
            rules,
            winner: position.turn(),
            stop,
            earlier,
            cycles_matter: is_decisive || can_reset,
            needs_check,
            table: vec![Entry { key: 0, fails: 0, wins: u8::MAX }; 1 << bits],
            steps: vec![Step { play: Play::PASS, key: root.key(), line_key: 0, times, most_times }],
            killers: vec![[Play::PASS; 2]; plies + 1],
            lists: vec![Vec::new(); plies + 1],
            nodes: 0,
        }
    }

    fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Adds a play to the line, and returns the position after it.
    fn push(&mut self, position: &Position, play: Play) -> Position {
        let next = position.after(self.rules, play);
        let last = *self.last();
        let key = next.key_after(self.rules, position, play, last.key);
        let before = &self.earlier[self.earlier.partition_point(|&other| other < key)..];
        let line = &self.steps[..if self.cycles_matter { self.steps.len() } else { 1 }];
        let times = 1
            + before.partition_point(|&other| other == key)
            + line.iter().filter(|step| step.key == key).count();
        let most_times = last.most_times.max(times);
        self.steps.push(Step { play, key, line_key: mix(last.line_key ^ key), times, most_times });
        next
    }

    /// The fewest plies in which the win can be forced.
    fn distance(&mut self, position: &Position, most: usize) -> Result<Option<usize>, Stopped> {
        for plies in (1..=most).step_by(1 + usize::from(self.needs_check)) {
            if self.wins(position, plies)? {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    /// Whether the win can be forced within `plies` of the last position of the line.
    fn wins(&mut self, position: &Position, plies: usize) -> Result<bool, Stopped> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(NODES_PER_LOOK) {
            self.stop.check()?;
        }
        let mut plays = std::mem::take(&mut self.lists[plies]);
        plays.clear();
        position.list_plays(self.rules, &mut plays);
        let times = || self.last().times;
        let outcome =
            position.forced_outcome(self.rules, !plays.is_empty(), times, || self.board());
        let result = match outcome {
            Some(outcome) => Ok(outcome.winner == Some(self.winner)),
            None if plies == 0 => Ok(false),
            None => self.look_up(position, plies, &mut plays),
        };
        self.lists[plies] = plays;
        result
    }

    fn board(&self) -> Board {
        let mut board = self.root.clone();
        self.steps[1..].iter().for_each(|step| board.push(step.play));
        board
    }

    /// A key of all that the next `plies` can depend on.
    fn key(&self, position: &Position, plies: usize) -> u64 {
        let laws = self.rules.laws();
        let step = self.last();
        let mut key = step.key;
        let clock = u64::from(position.halfmove_clock());
        let may_run_out = |moves: u16| clock + plies as u64 >= 3 * u64::from(moves);
        if laws.counting.is_some() || laws.move_rule.is_some_and(may_run_out) {
            key ^= mix(!(clock << 8 | u64::from(position.count_limit())));
        }
        let lacking =
            laws.repetitions.map(|times| usize::from(times).saturating_sub(step.most_times));
        let may_repeat =
            lacking.is_some_and(|times| plies > SHORTEST_CYCLE * times.saturating_sub(1));
        if self.cycles_matter && may_repeat { key ^ mix(!step.line_key) } else { key }
    }

    fn look_up(
        &mut self,
        position: &Position,
        plies: usize,
        plays: &mut [Play],
    ) -> Result<bool, Stopped> {
        let key = self.key(position, plies);
        let slot = key as usize & (self.table.len() - 1);
        let mut entry = self.table[slot];
        if entry.key != key {
            entry = Entry { key, fails: 0, wins: u8::MAX };
        } else if plies <= entry.fails.into() || plies >= entry.wins.into() {
            return Ok(plies >= entry.wins.into());
        }
        let wins = self.try_plays(position, plies, plays)?;
        *(if wins { &mut entry.wins } else { &mut entry.fails }) = plies as u8;
        self.table[slot] = entry;
        Ok(wins)
    }

    /// The winner needs one move that wins, and the loser one that does not lose.
    fn try_plays(
        &mut self,
        position: &Position,
        plies: usize,
        plays: &mut [Play],
    ) -> Result<bool, Stopped> {
        let rules = self.rules;
        let is_winner = position.turn() == self.winner;
        let must_check = self.needs_check && is_winner && plies <= 2;
        let lines = if must_check { lines_to_king(rules, position) } else { SquareSet::EMPTY };
        let killers = self.killers[plies];
        if plies > 2 {
            // Each side first tries what leaves the other the fewest answers.
            plays.sort_by_cached_key(|&play| position.after(rules, play).legal_move_count(rules));
        }
        for killer in killers.into_iter().rev().filter(|_| !must_check) {
            if let Some(at) = plays.iter().position(|&play| play == killer) {
                plays[..=at].rotate_right(1);
            }
        }
        for &mut play in plays {
            if must_check && !may_check(rules, position, play, lines) {
                continue;
            }
            let next = self.push(position, play);
            let wins = self.wins(&next, plies - 1);
            self.steps.pop();
            if wins? == is_winner {
                if play != killers[0] {
                    self.killers[plies] = [play, killers[0]];
                }
                return Ok(is_winner);
            }
        }
        Ok(!is_winner)
    }
}

/// The squares that decide whether a piece of the side to move attacks the other king from afar.
fn lines_to_king(rules: &Rules, position: &Position) -> SquareSet {
    let us = position.turn();
    let Some(king) = position.kings(!us).single() else { return SquareSet::FULL };
    position.side(us).union_of(|from| {
        let sight = position.piece_at(from).map(|piece| Sight::new(rules, piece, from));
        match sight {
            // Only a set-up has a king under attack with the other side to move.
            Some(sight) if sight.hits(king, position.occupied()) => SquareSet::FULL,
            Some(sight) if sight.distant().contains(king) => sight.way(king),
            _ => SquareSet::EMPTY,
        }
    })
}

/// False only for a play that gives no check.
#[inline]
fn may_check(rules: &Rules, position: &Position, play: Play, lines: SquareSet) -> bool {
    let us = position.turn();
    let piece = match play.kind {
        PlayKind::Plain => position.piece_at(play.from),
        PlayKind::Promotion(letter) | PlayKind::Drop(letter) => Some(letter.of(us)),
        _ => None,
    };
    let (Some(piece), Some(king)) = (piece, position.king(!us)) else { return true };
    lines.contains(play.from)
        || lines.contains(play.to)
        || Sight::new(rules, piece, play.to).hits(king, position.occupied() & !play.from.set())
}
