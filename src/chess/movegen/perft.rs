//! Counting the leaves of the move tree: the standard test of a generator, and of its speed.

use super::cpu::Pext;
use super::dispatch::{with_color, with_kernel};
use super::sink::{Count, Sink};
use crate::position::{Kernel, Perspective};
use crate::rules::Rules;
use crate::types::{Bitboards, Play, Position, Square};
use crate::variant;
use base::parallel::{self, Stop, Stopped};

/// Far beyond any count that ends, and shallow enough for any thread's stack.
pub const MAX_PERFT_DEPTH: u32 = 100;

impl Position {
    /// The number of move sequences of `depth` plies.
    ///
    /// ```
    /// use chess::Rules;
    /// use base::parallel::Stop;
    ///
    /// let rules = Rules::standard();
    /// assert_eq!(rules.start().perft(rules, 3, 1, &Stop::never()), Ok(8902));
    /// ```
    pub fn perft(
        &self,
        rules: &Rules,
        mut depth: u32,
        threads: usize,
        stop: &Stop,
    ) -> Result<u64, Stopped> {
        // A small count is over before the table could be built.
        let pext = if depth > 3 && !rules.is_wide() { Pext::detect() } else { None };
        // Split near the root, into enough subtrees that the threads finish together.
        let mut roots = vec![*self];
        while threads > 1 && depth > 3 && roots.len() < 32 * threads {
            let children = |root: Self| {
                root.legal_plays(rules).into_iter().map(move |play| root.after(rules, play))
            };
            roots = roots.into_iter().flat_map(children).collect();
            depth -= 1;
        }
        let counts = parallel::map(threads, stop, roots.iter(), |root| {
            let plays = Vec::with_capacity(1024);
            let children = Vec::with_capacity(64);
            LeafCounter { rules, pext, stop, plays, children }.leaves(root, depth)
        })?;
        counts.into_iter().sum()
    }
}

struct LeafCounter<'a> {
    rules: &'a Rules,
    pext: Option<Pext>,
    stop: &'a Stop<'a>,
    /// The move lists of all open plies, one after another.
    plays: Vec<Play>,
    /// Those of the position that is two plies from the leaves.
    children: Vec<Bitboards>,
}

impl LeafCounter<'_> {
    fn leaves(&mut self, position: &Position, depth: u32) -> Result<u64, Stopped> {
        let rules = self.rules;
        let start = self.plays.len();
        match (depth, self.pext) {
            (0, _) => return Ok(1),
            (1, _) => return Ok(position.legal_move_count(rules)),
            (2, _) if rules.is_wide() => {
                return Ok(with_kernel!(rules, wide | k | self.wide_replies(k, position)));
            }
            (2, Some(cpu)) => {
                return Ok(with_kernel!(rules, on cpu, |k| self.replies(k, position)));
            }
            (2, None) => {
                return Ok(with_kernel!(rules, best | k | self.replies(k, position)));
            }
            (3, _) => {}
            _ => self.stop.check()?,
        }
        position.list_plays(rules, &mut self.plays);
        let mut total = 0;
        for index in start..self.plays.len() {
            total += self.leaves(&position.after(rules, self.plays[index]), depth - 1)?;
        }
        self.plays.truncate(start);
        Ok(total)
    }

    /// Makes each legal play and counts the replies to it.
    #[inline(always)]
    fn replies<K: Kernel<Word = u64>>(&mut self, kernel: K, position: &Position) -> u64 {
        if K::GENERAL {
            return self.replies_by_list(kernel, position);
        }
        with_color!(position.turn, if true, |us| {
            let view = position.seen_by(kernel, us);
            let mut count = Count(0);
            // The standard kernel reads the mailbox only where a side has not just one king.
            if view.boards.kings(!us).single().is_none() || view.reversed().checkers().any() {
                return self.replies_on_irregular_board(position);
            }
            // Made first and counted afterwards, each loop has the registers to itself.
            self.children.clear();
            let children = &mut self.children;
            view.generate(&mut Children { view, ep_pawn: position.ep_pawn, children });
            for boards in &self.children {
                Perspective { boards, us: !us, ..view }.generate(&mut count);
            }
            count.0
        })
    }

    #[inline(always)]
    fn wide_replies<K: Kernel<Word = u128>>(&mut self, kernel: K, position: &Position) -> u64 {
        let start = self.plays.len();
        let mut count = Count(0);
        position.list_plays(self.rules, &mut self.plays);
        for play in self.plays.drain(start..) {
            let mut next = *position;
            next.apply_with(kernel, play);
            next.generate_wide(kernel, &mut count);
        }
        count.0
    }

    #[cold]
    #[inline(never)]
    fn replies_on_irregular_board(&self, position: &Position) -> u64 {
        let rules = self.rules;
        let plays = position.legal_plays(rules).into_iter();
        plays.map(|play| position.after(rules, play).legal_move_count(rules)).sum()
    }

    #[inline(always)]
    fn replies_by_list<K: Kernel<Word = u64>>(&mut self, kernel: K, position: &Position) -> u64 {
        let start = self.plays.len();
        let mut count = Count(0);
        position.list_plays(self.rules, &mut self.plays);
        if variant::has_own_code(kernel) {
            let mut next = *position;
            for play in self.plays.drain(start..) {
                next.copy_from(kernel, position);
                next.apply_with(kernel, play);
                next.generate_with(kernel, &mut count);
            }
            return count.0;
        }
        // In chess the pieces alone decide, so the clocks are left out.
        let mut mailbox = position.mailbox;
        with_color!(position.turn, if true, |us| {
            for play in self.plays.drain(start..) {
                let boards = &position.boards.after(kernel, us, play, position.ep_pawn);
                mailbox.0[0] = position.mailbox.0[0];
                mailbox.make(us, play, position.ep_pawn);
                let view = position.seen_by(kernel, !us);
                Perspective { boards, mailbox: &mailbox, ..view }.generate(&mut count);
            }
        });
        count.0
    }
}

/// Keeps the bitboards that each play leads to.
struct Children<'a, K> {
    view: Perspective<'a, K>,
    ep_pawn: Square,
    children: &'a mut Vec<Bitboards>,
}

impl<K: Kernel> Sink for Children<'_, K> {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        let Perspective { kernel, boards, us, .. } = self.view;
        self.children.push(boards.after(kernel, us, play, self.ep_pawn));
    }
}
