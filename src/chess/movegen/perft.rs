//! Counting the leaves of the move tree: the standard test of a generator, and of its speed.

use super::cpu::Pext;
use super::dispatch::{with_color, with_kernel};
use super::sink::Count;
use crate::chess::position::{Kernel, Perspective};
use crate::chess::rules::Rules;
use crate::chess::types::{Play, Position};
use crate::chess::variant;
use crate::parallel::{self, Stop, Stopped};

/// Far beyond any count that ends, and shallow enough for any thread's stack.
pub const MAX_PERFT_DEPTH: u32 = 100;

impl Position {
    /// The number of move sequences of `depth` plies.
    ///
    /// ```
    /// use pieceworks::{chess::Rules, parallel::Stop};
    ///
    /// let rules = Rules::standard();
    /// assert_eq!(rules.start().perft(rules, 3, 1, &Stop::never()), Ok(8902));
    /// ```
    pub fn perft(
        &self,
        rules: &Rules,
        depth: u32,
        threads: usize,
        stop: &Stop,
    ) -> Result<u64, Stopped> {
        // A small count is over before the table could be built.
        let pext = if depth > 3 { Pext::detect() } else { None };
        // Split near the root, into enough subtrees that the threads finish together.
        let (mut roots, mut depth) = (vec![*self], depth);
        while threads > 1 && depth > 3 && roots.len() < 32 * threads {
            let children = |root: Self| {
                root.legal_plays(rules).into_iter().map(move |play| root.after(rules, play))
            };
            roots = roots.into_iter().flat_map(children).collect();
            depth -= 1;
        }
        let counts = parallel::map(threads, stop, roots.iter(), |root| {
            LeafCounter { rules, pext, stop, plays: Vec::with_capacity(1024) }.leaves(root, depth)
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
}

impl LeafCounter<'_> {
    fn leaves(&mut self, position: &Position, depth: u32) -> Result<u64, Stopped> {
        let (rules, start) = (self.rules, self.plays.len());
        match depth {
            0 => return Ok(1),
            1 => return Ok(position.legal_move_count(rules)),
            2 | 3 => {}
            _ => self.stop.check()?,
        }
        position.list_plays(rules, &mut self.plays);
        let mut total = 0;
        if depth == 2 {
            let plays = &self.plays[start..];
            total = match self.pext {
                Some(cpu) => with_kernel!(rules, on cpu, |kernel| replies(kernel, position, plays)),
                None => with_kernel!(rules, generating | kernel | replies(kernel, position, plays)),
            };
        } else {
            for index in start..self.plays.len() {
                total += self.leaves(&position.after(rules, self.plays[index]), depth - 1)?;
            }
        }
        self.plays.truncate(start);
        Ok(total)
    }
}

/// Makes each play and counts the replies to it.
#[inline(always)]
fn replies<K: Kernel>(kernel: K, position: &Position, plays: &[Play]) -> u64 {
    let mut count = Count(0);
    if variant::has_own_code(kernel) {
        for &play in plays {
            let mut next = *position;
            next.apply_with(kernel, play);
            next.generate_with(kernel, &mut count);
        }
        return count.0;
    }
    // In chess the pieces alone decide, so the clocks are left out.
    with_color!(position.turn, if true, |us| {
        for &play in plays {
            let boards = position.boards.after(kernel, us, play, position.passer);
            let mut changed;
            // The standard kernel reads the mailbox only on an irregular board.
            let mailbox = if !K::GENERAL && boards.kings(!us).single().is_some() {
                &position.mailbox
            } else {
                changed = position.mailbox;
                changed.make(us, play, position.passer);
                &changed
            };
            Perspective { kernel, boards: &boards, mailbox, us: !us }.generate(&mut count);
        }
    });
    count.0
}
