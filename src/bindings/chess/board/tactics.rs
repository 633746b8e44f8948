//! Exchanges, motifs, themes and pawn structure on a `Board`.

use pyo3::prelude::*;

use super::notation::plays_of;
use crate::args::{Object, Wrap};
use crate::callbacks::callback;
use crate::chess::moves::MoveArg;
use crate::chess::shared_board::PyBoard;
use crate::errors::{OrRaise, Raise, RulesError};
use chess::{Color, SquareSet};
use tactics::{Meaningless, PawnStructure, Pin};

impl Raise for Meaningless {
    fn raised(self) -> PyErr {
        RulesError::new_err(format!("this has no meaning under these rules: {self}"))
    }
}

#[pymethods]
impl PyBoard {
    /// The material that a legal move gains, if both sides then capture on its square while it pays.
    ///
    /// Each takes with its cheapest piece, pinned or not. X-rays and promotions count.
    fn see(&self, r#move: MoveArg) -> PyResult<f64> {
        self.with(|board| {
            tactics::see(board.rules(), board.position(), r#move.play(board)?).or_raise()
        })
    }

    /// The pieces of `color`, king aside, that the other side would gain by taking, if it were to move.
    fn hanging(&self, color: Wrap<Color>) -> PyResult<Wrap<SquareSet>> {
        let squares = self.ask(|position, rules| tactics::hanging(rules, position, color.get()));
        squares.map(Wrap).or_raise()
    }

    /// Each `Pin` on a piece of `color`, to its king or to a piece worth more.
    fn pins<'py>(&self, py: Python<'py>, color: Wrap<Color>) -> PyResult<Vec<Object<'py>>> {
        let pins = self.ask(|position, rules| tactics::pins(rules, position, color.get()));
        let class = callback(py, "tactics", ())?.getattr("Pin")?;
        let record = |Pin { pinner, pinned, behind }| {
            class.call1((Wrap(pinner), Wrap(pinned), Wrap(behind)))
        };
        pins.or_raise()?.into_iter().map(record).collect()
    }

    /// The sorted names of what a legal move does, such as "fork" and "backRankMate".
    fn motifs(&self, r#move: MoveArg) -> PyResult<Vec<&'static str>> {
        self.with(|board| {
            let motifs = tactics::motifs(board.rules(), board.position(), r#move.play(board)?);
            Ok(motifs.or_raise()?.names().collect())
        })
    }

    /// Lichess's puzzle themes, sorted, for a list of moves that the side to move begins.
    ///
    /// The last move played, if there is one, tells whether the line begins with a recapture.
    fn themes(&self, line: &Object<'_>) -> PyResult<Vec<&'static str>> {
        let mut board = self.snapshot();
        let mut plays = plays_of(&board.without_history(), line)?;
        let themes = match board.pop() {
            Some(last) => {
                plays.insert(0, last);
                tactics::puzzle_themes(board.rules(), board.position(), &plays)
            }
            None => tactics::themes(board.rules(), board.position(), &plays),
        };
        Ok(themes.or_raise()?.names().collect())
    }

    /// The `PawnStructure` of one side: its passed, isolated, doubled and backward pawns, and islands.
    fn pawn_structure<'py>(&self, py: Python<'py>, color: Wrap<Color>) -> PyResult<Object<'py>> {
        let found =
            self.ask(|position, rules| tactics::pawn_structure(rules, position, color.get()));
        let PawnStructure { passed, isolated, doubled, backward, islands } = found.or_raise()?;
        let fields = (Wrap(passed), Wrap(isolated), Wrap(doubled), Wrap(backward), islands);
        callback(py, "tactics", ())?.call_method1("PawnStructure", fields)
    }
}
