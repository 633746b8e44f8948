//! Counting the leaves of the move tree: the standard test of a generator, and of its speed.

use super::cpu::{Cpu, Fast, Pext, Portable};
use super::dispatch::{with_color, with_kernel};
use super::sink::{Count, Sink};
use super::slider_table::WithTable;
use crate::position::{Kernel, Perspective};
use crate::rules::Rules;
use crate::types::{Bitboards, Play, Position, Square};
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
        // Split near the root, into enough subtrees that the threads finish together.
        let mut roots = vec![*self];
        while threads > 1 && depth > 3 && roots.len() < 32 * threads {
            let children = |root: Self| {
                root.legal_plays(rules).into_iter().map(move |play| root.after(rules, play))
            };
            roots = roots.into_iter().flat_map(children).collect();
            depth -= 1;
        }
        let count = |root| match (Pext::detect(), Fast::detect()) {
            (Some(cpu), _) => LeafCounter::new(rules, cpu, stop).leaves(root, depth),
            (_, Some(cpu)) => LeafCounter::new(rules, cpu, stop).leaves(root, depth),
            _ => LeafCounter::new(rules, Portable, stop).leaves(root, depth),
        };
        let counts = parallel::map(threads, stop, roots.iter(), count)?;
        counts.into_iter().sum()
    }
}

struct LeafCounter<'a, C> {
    rules: &'a Rules,
    cpu: C,
    stop: &'a Stop<'a>,
    /// The move lists of all open plies, one after another.
    plays: Vec<Play>,
    /// Those of the position that is two plies from the leaves.
    children: Vec<(Bitboards, Play)>,
}

impl<'a, C: Cpu> LeafCounter<'a, C> {
    fn new(rules: &'a Rules, cpu: C, stop: &'a Stop) -> Self {
        Self { rules, cpu, stop, plays: Vec::with_capacity(1024), children: Vec::with_capacity(64) }
    }

    fn leaves(&mut self, position: &Position, depth: u32) -> Result<u64, Stopped> {
        let rules = self.rules;
        let start = self.plays.len();
        match depth {
            0 => return Ok(1),
            1 => return Ok(position.legal_move_count(rules)),
            2 if rules.is_wide() => return Ok(wide_replies(rules, position, &mut self.plays)),
            2 => return Ok(self.replies(position)),
            3 => {}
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
    fn replies(&mut self, position: &Position) -> u64 {
        let (rules, cpu) = (self.rules, WithTable::new(self.cpu));
        if !rules.general {
            with_kernel!(@enter rules, cpu, u64, false, k, self.replies_by_masks(k, position))
        } else if rules.has_usual_frame {
            with_kernel!(@enter rules, cpu, u64, false true, k, self.replies_by_masks(k, position))
        } else {
            with_kernel!(@enter rules, cpu, u64, true, k, {
                replies_by_list(k, position, &mut self.plays, #[inline(always)] |next, count| next.generate_with(k, count))
            })
        }
    }

    /// Under the laws of chess the pieces alone decide, so the rest of a position is left out.
    #[inline(always)]
    fn replies_by_masks<K: Kernel<Word = u64>>(&mut self, kernel: K, position: &Position) -> u64 {
        with_color!(position.turn, if true, |us| {
            let view = position.seen_by(kernel, us);
            let mut count = Count(0);
            // Without exotic pieces, the mailbox is read only where a side has not just one king.
            if view.boards.kings(!us).single().is_none() || view.reversed().checkers().any() {
                return replies_on_irregular_board(self.rules, position);
            }
            // Made first and counted afterwards, each loop has the registers to itself.
            self.children.clear();
            let children = &mut self.children;
            view.generate(&mut Children { view, ep_pawn: position.ep_pawn, children });
            let mut pieces = position.mailbox;
            for (boards, play) in &self.children {
                if K::EXOTIC {
                    pieces.0[0] = position.mailbox.0[0];
                    pieces.make(us, *play, position.ep_pawn);
                }
                let mailbox = if K::EXOTIC { &pieces } else { view.mailbox };
                Perspective { boards, mailbox, us: !us, ..view }.generate(&mut count);
            }
            count.0
        })
    }
}

fn wide_replies(rules: &Rules, position: &Position, plays: &mut Vec<Play>) -> u64 {
    with_kernel!(
        rules,
        wide | kernel | {
            replies_by_list(
                kernel,
                position,
                plays,
                #[inline(always)]
                |next, count| next.generate_wide(kernel, count),
            )
        }
    )
}

#[inline(always)]
fn replies_by_list<K: Kernel>(
    kernel: K,
    position: &Position,
    plays: &mut Vec<Play>,
    generate: impl Fn(&Position, &mut Count),
) -> u64 {
    let start = plays.len();
    let mut count = Count(0);
    let mut next = *position;
    position.list_plays(kernel.rules(), plays);
    for play in plays.drain(start..) {
        next.copy_from(kernel, position);
        next.apply_with(kernel, play);
        generate(&next, &mut count);
    }
    count.0
}

#[cold]
#[inline(never)]
fn replies_on_irregular_board(rules: &Rules, position: &Position) -> u64 {
    let plays = position.legal_plays(rules).into_iter();
    plays.map(|play| position.after(rules, play).legal_move_count(rules)).sum()
}

/// Keeps the bitboards that each play leads to.
struct Children<'a, K> {
    view: Perspective<'a, K>,
    ep_pawn: Square,
    children: &'a mut Vec<(Bitboards, Play)>,
}

impl<K: Kernel> Sink for Children<'_, K> {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        let Perspective { kernel, boards, us, .. } = self.view;
        self.children.push((boards.after(kernel, us, play, self.ep_pawn), play));
    }
}
