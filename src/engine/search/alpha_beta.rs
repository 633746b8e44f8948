//! Principal variation search, below the root.

use std::mem::take;
use std::sync::LazyLock;

use chess::{Play, Position};

use super::history::PieceTo;
use super::node::{Halt, Node, Outlook, Searcher, Window};
use super::order::{Candidate, Moves, is_quiet};
use super::score::{INFINITE, LEAST_WIN, MAX_PLY, WIN, is_decisive};
use super::table::{Bound, Found};

/// The product of two of these, for a depth and a move's number, is a reduction in 1024ths of a ply.
static LOGARITHMS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| (21.0 * (n.max(1) as f64).ln()) as i32));

/// The plies by which a move is searched less, for its place in the order and its history.
pub fn late_reduction(depth: i32, count: i32, history: i32) -> i32 {
    let product = LOGARITHMS[depth.min(63) as usize] * LOGARITHMS[count.min(63) as usize];
    (product + 800 - history / 8) / 1024
}

fn bonus(depth: i32) -> i32 {
    (170 * depth - 70).min(1500)
}

impl Searcher<'_> {
    pub fn search(&mut self, mut node: Node, mut window: Window) -> Result<i32, Halt> {
        let Node { position, ply, .. } = node;
        if node.depth <= 0 || ply >= MAX_PLY {
            return self.quiesce(position, ply, 0, window);
        }
        self.visit(ply)?;
        if let Some(score) = self.ending(position, ply) {
            return Ok(score);
        }
        let is_principal = window.is_open();
        // Mate distance pruning.
        window.alpha = window.alpha.max(ply as i32 - WIN);
        window.beta = window.beta.min(WIN - ply as i32);
        if window.alpha >= window.beta {
            return Ok(window.alpha);
        }
        let key = self.path.frames[ply].key;
        let found = self.table.get(key, ply);
        if let Some(found) = found.filter(|_| !is_principal && !node.is_verification)
            && found.depth >= node.depth
            && found.settles(window.beta)
            && !self.is_draw_near(position)
        {
            let play = found.play;
            if found.score >= window.beta && play != Play::PASS && is_quiet(position, play) {
                let piece_to = PieceTo::of(position, play);
                let context = self.path.context(ply);
                self.history.reward_quiet(play, piece_to, context, bonus(node.depth));
            }
            return Ok(found.score);
        }

        let (raw, eval) = self.evaluate(position, ply, found);
        let before = ply.checked_sub(2).and_then(|earlier| self.path.frames[earlier].eval);
        let outlook = Outlook { found, eval, is_improving: eval > before };
        self.path.frames[ply].eval = eval;
        self.path.frames[ply + 1].killer = Play::PASS;
        if let (Some(now), Some(then)) = (eval, self.path.frames[ply - 1].eval) {
            self.reward_last(ply, (-8 * (now + then) + 400).clamp(-700, 700) / 2);
            // The move was reduced before it was known how it looks.
            match node.reduction {
                3.. if now + then < 0 => node.depth += 1,
                1.. if now + then > 100 && node.depth >= 2 => node.depth -= 1,
                _ => {}
            }
            node.reduction = 0;
        }
        if !is_principal
            && !node.is_verification
            && let Some(score) = self.cut_early(node, window.beta, outlook)?
        {
            return Ok(score);
        }
        // Internal iterative reduction: with no hash move, a shallower search finds one.
        if self.techniques.reductions
            && node.depth >= 4
            && found.is_none_or(|found| found.play == Play::PASS)
        {
            node.depth -= 1;
        }

        let mut moves = take(&mut self.moves[ply]);
        let result = self.search_moves(node, window, outlook, &mut moves);
        self.moves[ply] = moves;
        let (score, play) = result?;
        if !node.is_verification {
            let bound = window.bound(score);
            if bound == Bound::Upper && node.expects_cut {
                self.reward_last(ply, bonus(node.depth));
            }
            self.table.put(key, ply, Found { play, score, eval: raw, depth: node.depth, bound });
            if let Some(eval) = eval
                && !is_decisive(score)
                && (play == Play::PASS || is_quiet(position, play))
                && bound != if score > eval { Bound::Upper } else { Bound::Lower }
            {
                self.history.correct(position, self.path.context(ply), score - eval, node.depth);
            }
        }
        Ok(score)
    }

    /// Whether the count of moves may have changed what a stored score is worth.
    fn is_draw_near(&self, position: &Position) -> bool {
        let clock = position.halfmove_clock().saturating_add(10);
        self.rules.laws().move_rule.is_some_and(|moves| clock >= 2 * u32::from(moves))
    }

    /// The score of a node that is so far from `beta` that its moves need no search.
    fn cut_early(&mut self, node: Node, beta: i32, outlook: Outlook) -> Result<Option<i32>, Halt> {
        let Node { position, ply, depth, .. } = node;
        let Some(eval) = outlook.eval.filter(|_| !is_decisive(beta)) else { return Ok(None) };
        let eval = Found::refine(outlook.found, eval);
        if self.techniques.futility {
            if depth <= 7 && eval - 80 * (depth - i32::from(outlook.is_improving)) - 10 >= beta {
                return Ok(Some((eval + beta) / 2));
            }
            if depth <= 2 && eval + 200 + 200 * depth < beta {
                let score = self.quiesce(position, ply, 0, Window::null(beta))?;
                if score < beta {
                    return Ok(Some(score));
                }
            }
        }
        let us = position.turn();
        let has_pieces = (position.side(us) & !position.pawns(us) & !position.kings(us)).any();
        let may_pass = has_pieces && self.path.frames[ply - 1].play != Play::PASS;
        if self.techniques.null_move && may_pass && depth >= 3 && eval >= beta {
            let depth = depth - 4 - depth / 4 - ((eval - beta) / 200).min(3);
            let next = self.make(position, Play::PASS, ply);
            let reply = Node::new(&next, ply + 1, depth, !node.expects_cut);
            let score = -self.search(reply, Window::null(beta).negated())?;
            // In case of zugzwang, a deep cut is verified by a search that does not begin with a pass.
            let is_sure = score >= beta
                && (depth < 5 || {
                    let check = Node { depth, is_verification: true, ..node };
                    self.search(check, Window::null(beta))? >= beta
                });
            if is_sure {
                return Ok(Some(if is_decisive(score) { beta } else { score }));
            }
        }
        Ok(None)
    }

    /// The best score, and its move if that is above the window's bottom.
    fn search_moves(
        &mut self,
        node: Node,
        mut window: Window,
        outlook: Outlook,
        moves: &mut Moves,
    ) -> Result<(i32, Play), Halt> {
        let Node { position, ply, depth, .. } = node;
        let Self { rules, evaluator, techniques, .. } = *self;
        moves.list(rules, position);
        if moves.legal.is_empty() {
            return Ok((self.without_moves(position, ply), Play::PASS));
        }
        let is_principal = window.is_open();
        let context = self.path.context(ply);
        let hash_move = outlook.found.map_or(Play::PASS, |found| found.play);
        let killer = self.path.frames[ply].killer;
        moves.rank_first(evaluator, self.history, position, [hash_move, killer]);
        let most_moves = (3 + depth * depth) / (2 - i32::from(outlook.is_improving));
        let mut best = (-INFINITE, Play::PASS);
        let mut only_forcing = false;
        let mut count = 0;
        loop {
            let Some(one) = moves.next(evaluator, position, techniques.exchanges) else {
                if !moves.has_unranked() {
                    break;
                }
                moves.rank_quiet(evaluator, self.history, position, context, only_forcing);
                continue;
            };
            let play = one.play;
            count += 1;
            let history =
                if one.is_quiet { self.history.quiet(position, play, context) } else { 0 };
            let late = late_reduction(depth, count, history);
            if best.0 > -LEAST_WIN && outlook.eval.is_some() {
                let left = (depth - 1 - late).max(0);
                let is_hopeless = outlook.eval.is_some_and(|e| e + 90 + 90 * left <= window.alpha);
                if one.is_quiet
                    && !one.is_forcing
                    && (techniques.late_moves && count > most_moves
                        || techniques.futility && left <= 6 && is_hopeless)
                {
                    only_forcing = true;
                    moves.drop_quiet();
                    continue;
                }
                if techniques.late_moves && one.is_quiet && depth <= 4 && history < -2500 * depth {
                    continue;
                }
                let hope = |eval| eval + 120 + 100 * depth + evaluator.gain(position, play);
                if techniques.futility
                    && !one.is_quiet
                    && !rules.laws().drops
                    && depth <= 4
                    && outlook.eval.is_some_and(|eval| hope(eval) <= window.alpha)
                    && !position.after(rules, play).is_check(rules)
                {
                    continue;
                }
                let is_sharp = !one.is_quiet || one.is_forcing;
                let least = if is_sharp { -100 * depth } else { -25 * left * left };
                if techniques.exchanges
                    && depth <= 8
                    && (one.is_quiet && !one.is_safe || one.is_losing())
                    && !evaluator.gains_at_least(position, play, least)
                {
                    continue;
                }
            }

            let next = self.make(position, play, ply);
            let gives_check = self.path.frames[ply + 1].is_check;
            let extends = (ply as i32) < 2 * self.root_depth
                && (moves.legal.len() == 1
                    || gives_check && depth <= 4 && evaluator.gains_at_least(position, play, 0));
            let new_depth = depth - 1 + i32::from(extends);
            let mut reduction = 0;
            if techniques.reductions && depth >= 2 && (one.is_quiet || one.is_losing()) {
                reduction = late
                    + i32::from(node.expects_cut)
                    + i32::from(!outlook.is_improving)
                    + i32::from(hash_move != Play::PASS && !is_quiet(position, hash_move))
                    - i32::from(is_principal)
                    - i32::from(gives_check)
                    - i32::from(play == killer || !one.is_quiet);
            }
            let child = Node::new(&next, ply + 1, new_depth, !is_principal && !node.expects_cut);
            let score = self.search_child(child, window, (count > 1).then_some(reduction))?;

            best.0 = best.0.max(score);
            if score > window.alpha {
                best.1 = play;
                window.alpha = score;
                if is_principal {
                    self.extend_line(play, ply);
                }
                if score >= window.beta {
                    self.reward(node, one, &moves.tried);
                    break;
                }
            }
            moves.tried.push(one);
        }
        Ok(best)
    }

    /// The score of a move, from its maker's side. Any but the first has a `reduction`, and must
    /// prove itself in narrow searches before it gets a full one.
    pub fn search_child(
        &mut self,
        child: Node,
        window: Window,
        reduction: Option<i32>,
    ) -> Result<i32, Halt> {
        if let Some(reduction) = reduction {
            let narrow = Window::null(window.alpha + 1).negated();
            let depth = (child.depth - reduction.max(0)).max(1).min(child.depth);
            let mut score = -self.search(
                Node { depth, expects_cut: true, reduction: child.depth - depth, ..child },
                narrow,
            )?;
            if score > window.alpha && depth < child.depth {
                score = -self.search(child, narrow)?;
            }
            if score <= window.alpha || !window.is_open() {
                return Ok(score);
            }
        }
        Ok(-self.search(child, window.negated())?)
    }

    /// For the move that led to a node, if it was quiet.
    fn reward_last(&mut self, ply: usize, bonus: i32) {
        let last = &self.path.frames[ply - 1];
        if last.is_quiet {
            self.history.reward_quiet(last.play, last.piece_to, self.path.context(ply - 1), bonus);
        }
    }

    /// Remembers the move that refuted a line, and those that were tried in vain.
    fn reward(&mut self, node: Node, best: Candidate, tried: &[Candidate]) {
        let Node { position, ply, depth, .. } = node;
        let context = self.path.context(ply);
        let bonus = bonus(depth);
        if best.is_quiet {
            self.path.frames[ply].killer = best.play;
        }
        for (one, bonus) in tried.iter().map(|one| (one, -bonus)).chain([(&best, bonus)]) {
            if !one.is_quiet {
                self.history.reward_capture(position, one.play, bonus);
            } else if best.is_quiet {
                let piece_to = PieceTo::of(position, one.play);
                self.history.reward_quiet(one.play, piece_to, context, bonus);
            }
        }
    }
}
