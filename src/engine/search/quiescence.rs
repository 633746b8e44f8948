//! The search of captures at the end of a line.

use std::mem::take;

use chess::{Play, Position};

use super::node::{Halt, Node, Outlook, Searcher, Window};
use super::order::{Moves, is_quiet};
use super::score::{INFINITE, LEAST_WIN, MAX_PLY};
use super::table::Found;

/// After so many plies of quiescence, only recaptures are tried, and then nothing.
const FREE_CAPTURES: i32 = 6;
const MOST_CAPTURES: i32 = 16;

impl Searcher<'_> {
    /// Follows captures until the position is quiet. `captures` plies of that have gone before.
    pub fn quiesce(
        &mut self,
        position: &Position,
        ply: usize,
        captures: i32,
        window: Window,
    ) -> Result<i32, Halt> {
        self.visit(ply)?;
        if let Some(score) = self.ending(position, ply) {
            return Ok(score);
        }
        let key = self.path.frames[ply].key;
        let found = self.table.get(key, ply);
        if let Some(found) = found.filter(|found| !window.is_open() && found.settles(window.beta)) {
            return Ok(found.score);
        }
        if ply >= MAX_PLY || captures >= MOST_CAPTURES {
            return Ok(self.evaluator.evaluate(position));
        }
        let (raw, eval) = self.evaluate(position, ply, found);
        let eval = eval.map(|eval| Found::refine(found, eval));
        let (score, play) = match eval {
            Some(eval) if eval >= window.beta && !self.rules.laws().must_capture => {
                (eval, Play::PASS)
            }
            _ => {
                let outlook = Outlook { found, eval, is_improving: false };
                let node = Node::new(position, ply, -captures, false);
                let mut moves = take(&mut self.moves[ply]);
                let result = self.search_captures(node, window, outlook, &mut moves);
                self.moves[ply] = moves;
                result?
            }
        };
        let bound = window.bound(score);
        self.table.put(key, ply, Found { play, score, eval: raw, depth: 0, bound });
        Ok(score)
    }

    fn search_captures(
        &mut self,
        node: Node,
        mut window: Window,
        outlook: Outlook,
        moves: &mut Moves,
    ) -> Result<(i32, Play), Halt> {
        let Node { position, ply, depth, .. } = node;
        let Self { rules, evaluator, techniques, .. } = *self;
        let laws = rules.laws();
        moves.list(rules, position);
        let Some(&any) = moves.legal.first() else {
            return Ok((self.without_moves(position, ply), Play::PASS));
        };
        // A side that is in check, or must capture, cannot rest on its evaluation.
        let stand_pat =
            outlook.eval.filter(|_| !laws.must_capture || position.captured(any).is_none());
        let hash_move = outlook.found.map(|found| found.play);
        let hash_move = hash_move.filter(|&play| stand_pat.is_none() || !is_quiet(position, play));
        let first = [hash_move.unwrap_or(Play::PASS), Play::PASS];
        moves.rank_first(evaluator, self.history, position, first);
        // Where a check or a step can win by itself, the first ply tries those too.
        let is_sharp = laws.checks_to_win.is_some() || rules.goal(position.turn()).any();
        if stand_pat.is_none() || is_sharp && depth == 0 {
            let context = self.path.context(ply);
            moves.rank_quiet(evaluator, self.history, position, context, stand_pat.is_some());
        }
        let mut best = (stand_pat.unwrap_or(-INFINITE), Play::PASS);
        window.alpha = window.alpha.max(best.0);
        let last_target = self.path.frames[ply - 1].play.to;
        // A piece that goes into a pocket is lost by one side and won by the other.
        let sides = 1 + i32::from(laws.drops);
        let mut count = 0;
        while window.alpha < window.beta
            && let Some(one) = moves.next(evaluator, position, techniques.exchanges && !is_sharp)
        {
            let play = one.play;
            if best.0 > -LEAST_WIN {
                let is_late = -depth >= FREE_CAPTURES || count >= 3;
                if one.is_losing() || stand_pat.is_none() && one.is_quiet {
                    break;
                } else if is_late && play.to != last_target && (!is_sharp || -depth >= 2) {
                    continue;
                }
                let hope =
                    stand_pat.map(|eval| eval + 150 + evaluator.gain(position, play) * sides);
                if let Some(hope) = hope.filter(|&hope| hope <= window.alpha)
                    && techniques.futility
                    && !is_sharp
                {
                    best.0 = best.0.max(hope);
                    continue;
                }
            }
            count += 1;
            let next = self.make(position, play, ply);
            let score = -self.quiesce(&next, ply + 1, 1 - depth, window.negated())?;
            best.0 = best.0.max(score);
            if score > window.alpha {
                best.1 = play;
                window.alpha = score;
                self.extend_line(play, ply);
            }
        }
        Ok(best)
    }
}
