//! The routes of riders, lame leapers and most hoppers, by the square that they begin on.

use super::ray::Route;
use crate::types::{Bitboard, BySquare, Square, Word};

/// As many as a nightrider has on 64 squares, and a horse or an elephant in xiangqi.
const GATES: usize = 4;

/// The routes from one square, as the few squares that can close any of them.
#[derive(Debug, Default)]
struct Gates<W> {
    squares: [Bitboard<W>; GATES],
    /// What lies behind each.
    closes: [Bitboard<W>; GATES],
    targets: Bitboard<W>,
}

impl<W: Word> Gates<W> {
    /// `None` if there are too many, or a target has a second route.
    fn of(routes: &[Route<W>]) -> Option<Self> {
        let mut gates = Self::default();
        let mut squares = Bitboard::EMPTY;
        for route in routes {
            if (gates.targets & route.targets).any() {
                return None;
            }
            gates.targets |= route.targets;
            squares |= route.clear;
        }
        for (index, square) in squares.into_iter().enumerate() {
            *gates.squares.get_mut(index)? = square.bit();
            for route in routes.iter().filter(|route| route.clear.contains(square)) {
                gates.closes[index] |= route.targets;
            }
        }
        Some(gates)
    }

    #[inline(always)]
    fn reach(&self, occupied: Bitboard<W>) -> Bitboard<W> {
        let mut closed = Bitboard::EMPTY;
        for index in 0..GATES {
            closed |= self.closes[index].when((self.squares[index] & occupied).any());
        }
        self.targets & !closed
    }
}

#[derive(Debug, Default)]
pub struct Routes<W: Word> {
    ranges: BySquare<W, (u32, u32)>,
    all: Vec<Route<W>>,
    /// The same in a form that needs no loop, if they have one.
    gates: Option<Box<BySquare<W, Gates<W>>>>,
}

impl<W: Word> Routes<W> {
    /// Adds a route from the square of the last one, or from a later square.
    pub fn add(&mut self, from: Square, route: Route<W>) {
        let (start, end) = &mut self.ranges[from];
        if start == end {
            *start = self.all.len() as u32;
        }
        let is_alike =
            |other: &&mut Route<W>| (other.clear, other.screens) == (route.clear, route.screens);
        // The leaps that share a leg come one after another, or nearly.
        match self.all[*start as usize..].iter_mut().rev().take(8).find(is_alike) {
            Some(alike) => alike.targets |= route.targets,
            None => self.all.push(route),
        }
        *end = self.all.len() as u32;
    }

    /// Once all have been added, and none has screens.
    pub fn find_gates(&mut self) {
        let mut fits = true;
        let gates = BySquare::new(|square| {
            let gates = Gates::of(self.from(square));
            fits &= gates.is_some();
            gates.unwrap_or_default()
        });
        self.gates = fits.then(|| gates.into());
    }

    #[inline(always)]
    pub fn from(&self, square: Square) -> &[Route<W>] {
        let (start, end) = self.ranges[square];
        &self.all[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn reach(&self, from: Square, occupied: Bitboard<W>) -> Bitboard<W> {
        if let Some(gates) = &self.gates {
            return gates[from].reach(occupied);
        }
        let mut reached = Bitboard::EMPTY;
        for route in self.from(from) {
            reached |= route.targets.when(route.is_open(occupied));
        }
        reached
    }
}
