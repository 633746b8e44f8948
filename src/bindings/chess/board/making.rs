//! The methods that make a `Board`: constructors, copies and pickles.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping};

use super::setup::{self, FenArg};
use crate::args::{Int, Object, Wrap, check_version};
use crate::chess::rules::{PyRules, RulesArg};
use crate::chess::shared_board::PyBoard;
use crate::errors::OrRaise;
use crate::pickling::{Reduced, by_method, reduce};
use chess::{Board, Color, Edit, FenFault, Setup, Square, Validation};

const PICKLE_VERSION: u32 = 1;

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(
        signature = (fen=FenArg(None), *, rules=None, chess960=None, validate=true),
        text_signature = "(fen='rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1', *, rules=None, chess960=None, validate=True)"
    )]
    fn new<'py>(
        py: Python<'py>,
        fen: FenArg,
        rules: Option<RulesArg>,
        chess960: Option<bool>,
        validate: bool,
    ) -> PyResult<Bound<'py, Self>> {
        let rules = RulesArg::or_standard(rules);
        let validation = setup::validation(validate);
        let Some(fen) = fen.0 else {
            let start = setup::start(&rules, chess960, validation)?;
            return Bound::new(py, Self::from(Board::new(rules, start)));
        };
        let board = Bound::new(py, Self::from(Board::empty(rules)))?;
        let fen = fen.to_str().map_or_else(|_| fen.to_string_lossy(), Cow::Borrowed);
        board.get().with(|board| board.fill_from_fen(&fen, chess960, validation)).or_raise()?;
        Ok(board)
    }

    /// Start position `number` of Chess960, from 0 to 959. Number 518 is the standard array.
    ///
    /// With `rules`, it is the first ranks of their start that are shuffled.
    #[staticmethod]
    #[pyo3(signature = (number, *, rules=None))]
    fn from_chess960_pos(number: Int, rules: Option<RulesArg>) -> PyResult<Self> {
        let rules = RulesArg::or_standard(rules);
        let position =
            rules.chess960_start(number.within("the Chess960 number", 0..=959)?).or_raise()?;
        Ok(Board::new(rules, position).into())
    }

    /// A board from a mapping of squares to pieces, with no castling rights.
    ///
    /// For study, one side may have no pieces at all even when `validate` is true.
    #[staticmethod]
    #[pyo3(
        signature = (pieces, turn=Wrap(Color::White), *, rules=None, validate=true),
        text_signature = "(pieces, turn='white', *, rules=None, validate=True)"
    )]
    fn from_pieces(
        pieces: &Bound<'_, PyMapping>,
        turn: Wrap<Color>,
        rules: Option<RulesArg>,
        validate: bool,
    ) -> PyResult<Self> {
        let rules = RulesArg::or_standard(rules);
        let pieces = &setup::placed(&rules, pieces, false)?;
        let edit = Edit { pieces, turn: Some(turn.get()), ..Edit::default() };
        let empty = Setup::empty().build(&rules, None, Validation::None).map_err(FenFault::from);
        let position = empty.or_raise()?.edited(&rules, edit, validate).or_raise()?;
        Ok(Board::new(rules, position).into())
    }

    /// The same game as a `chess.Board` or one of its variants, with its history, which is checked.
    #[staticmethod]
    #[pyo3(signature = (board, *, validate=true))]
    fn from_python_chess<'py>(board: &Object<'py>, validate: bool) -> PyResult<Object<'py>> {
        bridge(board.py())?.call_method1("board_from", (board, validate))
    }

    /// The same game as a board of python-chess, with its history. That library must be installed.
    fn to_python_chess<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let game = slf.get().ask(|_, rules| rules.played_as().map(|game| game.name()));
        bridge(slf.py())?.call_method1("board_to", (slf, game))
    }

    /// A new board with some parts changed, and no history.
    ///
    /// `pieces` maps squares to pieces, or to None to empty them, and `castling` is a FEN's field.
    /// Castling and en passant rights that are not mentioned last while the pieces allow them.
    #[pyo3(
        signature = (*, pieces=None, turn=None, castling=None, ep_square=Given(None), halfmove_clock=None, fullmove_number=None, validate=true),
        text_signature = "($self, *, pieces=None, turn=None, castling=None, ep_square=..., halfmove_clock=None, fullmove_number=None, validate=True)"
    )]
    #[allow(clippy::too_many_arguments)]
    fn replace(
        &self,
        pieces: Option<&Bound<'_, PyMapping>>,
        turn: Option<Wrap<Color>>,
        castling: Option<&str>,
        #[pyo3(from_py_with = given_square)] ep_square: Given<Option<Square>>,
        halfmove_clock: Option<Int>,
        fullmove_number: Option<Int>,
        validate: bool,
    ) -> PyResult<Self> {
        let counter = |name, least, given: Option<Int>| {
            given.map(|count| count.within(name, least..=u32::MAX)).transpose()
        };
        let board = self.snapshot();
        let rules = board.rules();
        let pieces = pieces.map(|pieces| setup::placed(rules, pieces, true)).transpose()?;
        let edit = Edit {
            pieces: pieces.as_deref().unwrap_or_default(),
            turn: turn.map(Wrap::get),
            castling,
            en_passant: ep_square.0,
            halfmove_clock: counter("halfmove_clock", 0, halfmove_clock)?,
            fullmove_number: counter("fullmove_number", 1, fullmove_number)?,
        };
        let position = board.position().edited(rules, edit, validate).or_raise()?;
        Ok(Board::new(rules.clone(), position).into())
    }

    /// A new board with the colours and the ranks swapped, and no history.
    ///
    /// Raises `RulesError` if a piece that is in play, or can come into it, tells left from right.
    fn mirror(&self) -> PyResult<Self> {
        self.with(|board| {
            let rules = board.rules();
            board.position().check_mirrors(rules).or_raise()?;
            Ok(Board::new(rules.clone(), board.position().mirrored(rules)).into())
        })
    }

    /// An independent board. `stack` is False for no history, or the number of last moves to keep.
    #[pyo3(signature = (*, stack=None), text_signature = "($self, *, stack=True)")]
    fn copy(&self, #[pyo3(from_py_with = kept_plies)] stack: Option<usize>) -> Self {
        self.with(|board| board.with_last(stack.unwrap_or(usize::MAX))).into()
    }

    fn __copy__(&self) -> Self {
        self.snapshot().into()
    }

    fn __deepcopy__(&self, _memo: &Object<'_>) -> Self {
        self.snapshot().into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let board = self.snapshot();
        let (fen, chess960, moves) = setup::record_of(&board);
        let rules = PyRules::unless_standard(board.rules());
        by_method(reduce::<Self>(py, (PICKLE_VERSION, fen, chess960, rules, moves)), "_restore")
    }

    #[staticmethod]
    fn _restore(
        version: u32,
        fen: &str,
        chess960: bool,
        rules: Option<RulesArg>,
        moves: &str,
    ) -> PyResult<Self> {
        check_version("Board", version, PICKLE_VERSION)?;
        setup::replayed(RulesArg::or_standard(rules), fen, chess960, moves).map(Self::from)
    }
}

fn bridge(py: Python<'_>) -> PyResult<Object<'_>> {
    crate::callbacks::callback(py, "python_chess", ())
}

/// An argument for which None is a value, and `...` the same as leaving it out.
struct Given<T>(Option<T>);

fn given_square(value: &Object<'_>) -> PyResult<Given<Option<Square>>> {
    let square = || Ok(value.extract::<Option<Wrap<Square>>>()?.map(Wrap::get));
    (!value.is(value.py().Ellipsis())).then(square).transpose().map(Given)
}

/// True is all of them.
fn kept_plies(stack: &Object<'_>) -> PyResult<Option<usize>> {
    match stack.cast::<PyBool>() {
        Ok(flag) if flag.is_true() => Ok(None),
        _ => stack.extract::<Int>()?.within("stack", 0..=usize::MAX).map(Some),
    }
}
