//! Evaluations, and whose side they are written from.

use chess::Color;

/// An engine's opinion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eval {
    Centipawns(i32),
    Mate(i32),
}

/// Whose side a way of writing an evaluation takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    White,
    Mover,
    /// XBoard's takes the mover's, unless it is set to White's.
    UsuallyMover,
    /// `[%eval 30,20]` is from White's side in ChessBase, and from the mover's in ChessGUI.
    Either,
}

/// An evaluation with the sign that it was written with.
#[derive(Clone, Copy, Debug)]
pub struct WrittenEval {
    pub(crate) eval: Eval,
    pub(super) side: Side,
    /// The centipawns of one such as `1,20`, if its comma is a decimal one.
    pub(super) by_comma: Option<i16>,
}

impl WrittenEval {
    pub(super) fn new(eval: Eval, side: Side) -> Self {
        Self { eval, side, by_comma: None }
    }

    /// Whether what it means depends on the [`View`] of its game.
    pub(crate) fn is_open(self) -> bool {
        matches!(self.side, Side::UsuallyMover | Side::Either)
    }

    /// `2,05` and `-0,35` are not centipawns and a depth.
    fn shows_decimal_comma(self) -> bool {
        self.by_comma.is_some_and(|score| score.abs() % 100 < 10 || (-99..0).contains(&score))
    }

    /// Whether it is from White's side in any game.
    pub fn is_whites(self) -> bool {
        self.side == Side::White
    }
}

/// Two engines can each think that they are this far ahead, which then shows nothing.
const OPTIMISM: i32 = 25;
/// The most that one pair of evaluations weighs, and the least that a game's must.
const MOST_WEIGHT: i32 = 300;
const LEAST_EVIDENCE: i64 = 40;

/// The side from which one game's evaluations are written, where their form leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    White,
    Mover,
    /// White's, in pawns with a decimal comma.
    Commas,
    Unknown,
}

impl View {
    /// From the evaluation after each move of the main line. From White's side neighbours have the
    /// same sign, and from the mover's opposite ones.
    pub fn of(evals: impl Iterator<Item = Option<WrittenEval>>) -> Self {
        let mut last: Option<i32> = None;
        let mut alike = 0;
        let mut opposite = 0;
        for written in evals {
            let open = written.filter(|one| one.is_open());
            if open.is_some_and(WrittenEval::shows_decimal_comma) {
                return Self::Commas;
            }
            let score = open.map(|one| match one.eval {
                Eval::Centipawns(score) => score,
                Eval::Mate(moves) => 1000 * moves.signum(),
            });
            if let (Some(last), Some(score)) = (last, score) {
                let weight = (last.abs().min(score.abs()) - OPTIMISM).clamp(0, MOST_WEIGHT);
                *if (last < 0) == (score < 0) { &mut alike } else { &mut opposite } +=
                    i64::from(weight);
            }
            last = score;
        }
        if alike >= LEAST_EVIDENCE + 3 * opposite {
            Self::White
        } else if opposite >= LEAST_EVIDENCE + 3 * alike {
            Self::Mover
        } else {
            Self::Unknown
        }
    }

    /// Whether the sign of an evaluation after this side's move is known.
    #[inline]
    pub fn settles(self, written: WrittenEval, mover: Color) -> bool {
        self != Self::Unknown || written.side != Side::Either || mover.is_white()
    }

    /// The evaluation from White's side, or as it was written if that is not known.
    #[inline]
    pub fn turned(self, written: WrittenEval, mover: Color) -> Eval {
        if let (Self::Commas, Some(score)) = (self, written.by_comma) {
            return Eval::Centipawns(score.into());
        }
        let is_movers = match written.side {
            Side::White => false,
            Side::Mover => true,
            Side::UsuallyMover => self != Self::White,
            Side::Either => self == Self::Mover,
        };
        match written.eval {
            Eval::Centipawns(score) if is_movers && !mover.is_white() => Eval::Centipawns(-score),
            Eval::Mate(moves) if is_movers && !mover.is_white() => Eval::Mate(-moves),
            eval => eval,
        }
    }
}
