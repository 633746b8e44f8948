//! The legal moves of a position, as action indices.

use super::actions::{ActionLayout, Indices};
use chess::{Bitboard, Color, Direction, Play, Position, Rules, Sink, Square};

/// Targets are listed this many at a time, and the surplus is overwritten. A loop that stops at
/// the exact count is mispredicted for nearly every piece, which costs more.
const STRIDE: usize = 8;

/// Room for the actions of one position at a time.
#[derive(Default)]
pub struct Lister(Vec<u16>);

impl Lister {
    /// The actions of a position that the layout has admitted, in no particular order.
    #[inline]
    pub fn list(&mut self, layout: &ActionLayout, rules: &Rules, position: &Position) -> &[u16] {
        let mover = position.turn();
        self.0.resize(layout.size() + STRIDE, 0);
        let mut sink =
            Listing { layout, mover, plain: layout.plain(mover), actions: &mut self.0, len: 0 };
        position.generate(rules, &mut sink);
        let len = sink.len;
        &self.0[..len]
    }
}

/// Its methods are forced inline, so that they are compiled for the generator's processor.
struct Listing<'a> {
    layout: &'a ActionLayout,
    mover: Color,
    plain: &'a Indices,
    actions: &'a mut [u16],
    len: usize,
}

impl Listing<'_> {
    #[inline(always)]
    fn extend(&mut self, targets: Bitboard, source: impl Fn(usize) -> usize) {
        let mut left = targets.0;
        let mut at = self.len;
        self.len += targets.len() as usize;
        loop {
            for action in &mut self.actions[at..at + STRIDE] {
                let to = left.trailing_zeros() as usize % 64;
                *action = self.plain[source(to) % 64][to];
                left &= left.wrapping_sub(1);
            }
            if left == 0 {
                return;
            }
            at += STRIDE;
        }
    }
}

impl Sink for Listing<'_> {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        self.actions[self.len] = self.layout.index(self.mover, play);
        self.len += 1;
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        self.extend(targets, |_| from.index());
    }

    #[inline(always)]
    fn pawns(&mut self, step: Direction, steps: u8, targets: Bitboard) {
        let back = -isize::from(step.offset()) * isize::from(steps);
        self.extend(targets, |to| to.wrapping_add_signed(back));
    }
}
