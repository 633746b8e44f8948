//! Counting the leaves of the move tree: the standard test of a generator, and of its speed.

use super::cpu::Pext;
use super::engine::{Engine, with_color, with_engine};
use super::generate::Count;
use super::scene::Scene;
use super::{Play, Position, Rules};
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
        // A small count is over before the table could be built.
        let pext = if depth > 3 { Pext::of(rules.tables) } else { None };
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
            Search { rules, pext, stop, plays: Vec::with_capacity(1024) }.leaves(root, depth)
        })?;
        counts.into_iter().sum()
    }
}

struct Search<'a> {
    rules: &'a Rules,
    pext: Option<Pext>,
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
        if depth == 2 {
            let plays = &mut self.plays;
            return Ok(match self.pext {
                Some(cpu) => {
                    with_engine!(rules, on cpu, |engine| two_plies(engine, position, plays))
                }
                None => with_engine!(rules, |engine| two_plies(engine, position, plays)),
            });
        }
        position.generate(rules, &mut |play| self.plays.push(play));
        let mut total = 0;
        for index in start..self.plays.len() {
            total += self.leaves(&position.after(rules, self.plays[index]), depth - 1)?;
        }
        self.plays.truncate(start);
        Ok(total)
    }
}

/// Makes each play and counts the answers to it, leaving out the clocks, which no answer depends on.
#[inline(always)]
fn two_plies<E: Engine>(engine: E, position: &Position, plays: &mut Vec<Play>) -> u64 {
    let (start, mut count) = (plays.len(), Count(0));
    with_color!(position.turn, |us| {
        position.scene(engine, us).generate(&mut |play| plays.push(play));
        for &play in &plays[start..] {
            let layout = position.layout.after(engine, us, play);
            let mut changed;
            // Without exotic pieces, the generator reads the mailbox only on an irregular board.
            let mailbox = if !E::EXOTIC && layout.kings(!us).single().is_some() {
                &position.mailbox
            } else {
                changed = position.mailbox;
                changed.apply(engine.rules(), us, play);
                &changed
            };
            Scene { engine, layout: &layout, mailbox, us: !us }.generate(&mut count);
        }
    });
    plays.truncate(start);
    count.0
}
