//! Counting the leaves of the move tree: the standard test of a generator, and of its speed.

use super::engine::{Engine, with_color, with_engine};
use super::generate::Count;
use super::scene::Scene;
use super::{Color, Play, Position, Rules};
use crate::parallel::{self, Stop, Stopped};

/// Far beyond any count that ends, and shallow enough for any thread's stack.
pub const MAX_PERFT_DEPTH: u32 = 100;

impl Position {
    pub fn perft(
        &self,
        rules: &Rules,
        depth: u32,
        threads: usize,
        stop: &Stop,
    ) -> Result<u64, Stopped> {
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
            Search { rules, stop, plays: Vec::with_capacity(1024) }.leaves(root, depth)
        })?;
        counts.into_iter().sum()
    }
}

struct Search<'a> {
    rules: &'a Rules,
    stop: &'a Stop<'a>,
    /// The move lists of all open plies, one after another.
    plays: Vec<Play>,
}

impl Search<'_> {
    fn leaves(&mut self, position: &Position, depth: u32) -> Result<u64, Stopped> {
        let (rules, start) = (self.rules, self.plays.len());
        match depth {
            0 => return Ok(1),
            1 => return Ok(position.legal_move_count(rules)),
            2 | 3 => {}
            _ => self.stop.check()?,
        }
        position.generate(rules, &mut |play| self.plays.push(play));
        let mut total = 0;
        if depth == 2 {
            let plays = &self.plays[start..];
            total = with_engine!(rules, |engine| with_color!(position.turn, |us| replies(
                engine, position, us, plays
            )));
        } else {
            for index in start..self.plays.len() {
                total += self.leaves(&position.after(rules, self.plays[index]), depth - 1)?;
            }
        }
        self.plays.truncate(start);
        Ok(total)
    }
}

/// Makes each play and counts the answers to it, leaving out the clocks, which no answer depends on.
#[inline(always)]
fn replies<E: Engine>(engine: E, position: &Position, us: Color, plays: &[Play]) -> u64 {
    let mut count = Count(0);
    for &play in plays {
        let layout = position.layout.after(engine, us, play);
        let mut mailbox = position.mailbox;
        mailbox.apply(engine.rules(), us, play);
        Scene { engine, layout: &layout, mailbox: &mailbox, us: !us }.generate(&mut count);
    }
    count.0
}
