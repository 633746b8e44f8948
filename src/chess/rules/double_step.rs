//! The double steps of a pawn that can be answered en passant.

use super::error::RulesError;
use super::strategy::{MoveType, Strategy};
use crate::types::{Bitboard, Color, Direction, Size, Square};

#[derive(Clone, Debug)]
pub struct DoubleSteps {
    /// By colour: each step that is taken twice, and the squares from which.
    steps: [Vec<(Direction, Bitboard)>; 2],
    /// By colour: all those squares.
    starts: [Bitboard; 2],
}

impl DoubleSteps {
    pub fn of(name: &str, pawn: &Strategy, size: Size) -> Result<Self, RulesError> {
        let fail = |why| Err(RulesError::DoubleStep(name.into(), why));
        let mut found = Self { steps: Default::default(), starts: Default::default() };
        for color in Color::ALL {
            let rays = pawn.rays(color, MoveType::Move, size);
            for ray in rays.into_iter().filter(|ray| ray.only_from.is_some()) {
                for from in size.squares() {
                    let to = ray.path(from).nth(1).filter(|&to| size.squares().contains(to));
                    let Some(to) = to else { continue };
                    if ray.step.seen_by(color).ranks() <= 0 {
                        return fail("it does not go forward");
                    } else if to.rank() == size.rank(!color, 0) {
                        return fail("it ends in a promotion, which leaves no pawn to take");
                    }
                    found.add(color, ray.step, from);
                }
            }
        }
        Ok(found)
    }

    fn add(&mut self, color: Color, step: Direction, from: Square) {
        let steps = &mut self.steps[color as usize];
        match steps.iter_mut().find(|known| known.0 == step) {
            Some(known) => known.1 |= from.bit(),
            None => steps.push((step, from.bit())),
        }
        self.starts[color as usize] |= from.bit();
    }

    /// Whether the square passed is too little to tell which pawn to take.
    #[inline]
    pub fn is_forked(&self) -> bool {
        self.steps[0].len() > 1
    }

    /// What a position keeps, to let the pawn on `ep_pawn` be taken on `passed`.
    #[inline]
    pub fn marks(&self, passed: Square, ep_pawn: Square) -> Bitboard {
        passed.bit() | ep_pawn.bit().when(self.is_forked())
    }

    #[inline]
    pub fn starts(&self, color: Color) -> Bitboard {
        self.starts[color as usize]
    }

    /// The square in the middle, if going from `from` to `to` among `occupied` is a double step.
    #[inline]
    pub fn passed(&self, color: Color, from: Square, to: Square, occupied: Bitboard) -> Bitboard {
        let mut middle = Bitboard::EMPTY;
        for &(step, starts) in &self.steps[color as usize] {
            middle |= (from.bit() & starts).shift(step) & to.bit().shift(step.reversed());
        }
        (middle & !occupied).when(!occupied.contains(to))
    }

    /// Where a pawn of `color` could stand after passing over `passed` from a square now empty.
    pub fn ep_pawns(&self, color: Color, passed: Bitboard, occupied: Bitboard) -> Bitboard {
        self.steps[color as usize].iter().fold(Bitboard::EMPTY, |all, &(step, starts)| {
            all | ((starts & !occupied).shift(step) & passed & !occupied).shift(step)
        })
    }

    /// Where the pawn of `color` stands that passed over `passed`, unless the step is forked.
    #[inline]
    pub fn beyond(&self, color: Color, passed: Bitboard) -> Bitboard {
        self.steps[color as usize].first().map_or(Bitboard::EMPTY, |&(step, _)| passed.shift(step))
    }
}
