//! The double steps of pawns that can be answered en passant.

use super::error::RulesError;
use super::kind::PieceKind;
use super::strategy::{MoveType, Strategy};
use crate::types::{Bitboard, Color, Direction, Letter, Size, Square, SquareSet, Word};

#[derive(Clone, Copy, Debug)]
struct DoubleStep {
    letter: Letter,
    /// The step that is taken twice.
    step: Direction,
    starts: SquareSet,
}

#[derive(Clone, Debug, Default)]
pub struct DoubleSteps {
    /// By colour.
    steps: [Vec<DoubleStep>; 2],
    /// By colour: all the squares that they start on.
    starts: [SquareSet; 2],
    is_forked: bool,
}

impl DoubleSteps {
    /// Adds those of a kind that moves by `pawn`, and by colour must promote on `promoting`.
    pub fn add(
        &mut self,
        kind: &PieceKind,
        pawn: &Strategy,
        size: Size,
        promoting: [SquareSet; 2],
    ) -> Result<(), RulesError> {
        let fail = |why| Err(RulesError::DoubleStep(kind.name.clone(), why));
        for color in Color::ALL {
            let rays = pawn.rays(color, MoveType::Move, size);
            for ray in rays.into_iter().filter(|ray| ray.only_from.is_some()) {
                let mut starts = SquareSet::EMPTY;
                for from in size.squares() {
                    let mut path = ray.path(from).filter(|&at| size.has(at));
                    let Some((passed, to)) = path.next().zip(path.next()) else { continue };
                    if ray.step.seen_by(color).ranks() <= 0 {
                        return fail("it does not go forward");
                    } else if promoting[color as usize].contains(to) {
                        return fail("it ends in a promotion, which leaves no pawn to take");
                    } else if promoting[!color as usize].contains(passed) {
                        return fail("a pawn that took it would have to promote");
                    }
                    starts |= from.bit();
                }
                if starts.any() {
                    let steps = &mut self.steps[color as usize];
                    self.is_forked |= steps.iter().any(|known| known.step != ray.step);
                    steps.push(DoubleStep { letter: kind.letter, step: ray.step, starts });
                    self.starts[color as usize] |= starts;
                }
            }
        }
        Ok(())
    }

    /// Whether the square passed is too little to tell which pawn to take.
    #[inline]
    pub fn is_forked(&self) -> bool {
        self.is_forked
    }

    /// What a position keeps, to let the pawn on `ep_pawn` be taken on `passed`.
    #[inline]
    pub fn marks<W: Word>(&self, passed: Square, ep_pawn: Square) -> Bitboard<W> {
        passed.bit() | ep_pawn.bit().when(self.is_forked)
    }

    #[inline]
    pub fn starts(&self, color: Color) -> SquareSet {
        self.starts[color as usize]
    }

    /// The square in the middle, if a pawn's going from `from` to `to` among `occupied` is a double
    /// step.
    #[inline]
    pub fn passed<W: Word>(
        &self,
        letter: Letter,
        color: Color,
        (from, to): (Square, Square),
        occupied: Bitboard<W>,
    ) -> Option<Square> {
        let steps = self.steps[color as usize].iter();
        let mut own = steps.filter(|known| known.letter == letter && known.starts.contains(from));
        let middle = own.find_map(|&DoubleStep { step, .. }| {
            from.step(step).filter(|middle| middle.step(step) == Some(to))
        });
        middle.filter(|&middle| !occupied.contains(middle) && !occupied.contains(to))
    }

    /// Each kind of pawn of `color` that could have passed over `passed` from a square now empty,
    /// with the square that it would stand on.
    pub fn ep_pawns(
        &self,
        color: Color,
        passed: Square,
        occupied: SquareSet,
    ) -> impl Iterator<Item = (Letter, Square)> {
        self.steps[color as usize].iter().filter_map(move |&DoubleStep { letter, step, starts }| {
            let from = passed.step(step.reversed())?;
            let is_possible = (starts & !occupied).contains(from) && !occupied.contains(passed);
            Some((letter, passed.step(step)?)).filter(|_| is_possible)
        })
    }

    /// Where the pawn of `color` stands that passed over `passed`, unless the step is forked.
    #[inline]
    pub fn beyond<W: Word>(&self, color: Color, passed: Bitboard<W>) -> Bitboard<W> {
        let first = self.steps[color as usize].first();
        first.map_or(Bitboard::EMPTY, |known| passed.shift(known.step))
    }
}
