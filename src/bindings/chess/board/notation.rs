//! A `Board` and its moves as text and as pictures.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::{epd, setup, text};
use crate::args::{Object, Wrap, unknown_name, wrong_type};
use crate::chess::moves::MoveArg;
use crate::chess::rules::RulesArg;
use crate::chess::shared_board::PyBoard;
use crate::chess::verdict::PyVerdict;
use crate::detach::survive_exit;
use crate::errors::{LimitError, RulesError, at_index};
use chess::{Board, Move, Play, Position, XiangqiNotation};

/// Beyond any game, and where an endless iterator ends.
const MAX_VARIATION: usize = 1_000_000;

/// Moves that follow each other from `start`, which has no history.
pub(super) fn plays_of(start: &Board, moves: &Object<'_>) -> PyResult<Vec<Play>> {
    if moves.is_instance_of::<PyString>() {
        return Err(wrong_type("a list of moves", moves));
    }
    survive_exit();
    let mut board = start.clone();
    for (index, item) in moves.try_iter()?.enumerate() {
        if index == MAX_VARIATION {
            let message = format!("a variation is limited to {MAX_VARIATION} moves");
            return Err(LimitError::new_err(message));
        }
        let play = item?.extract::<MoveArg>()?.play(&board);
        board.push(play.map_err(|error| at_index(moves.py(), "move", index, error))?);
    }
    Ok(board.plays())
}

fn xiangqi_text(board: &Board, mv: &MoveArg, name: &str) -> PyResult<String> {
    let notation = match &*name.to_lowercase() {
        "san" => return Ok(board.position().san(board.rules(), mv.play(board)?).to_string()),
        "iccs" => XiangqiNotation::Iccs,
        "wxf" => XiangqiNotation::Wxf,
        "chinese" => XiangqiNotation::Chinese,
        _ => return Err(unknown_name("notation", name, &["san", "iccs", "wxf", "chinese"])),
    };
    let rules = board.rules();
    let play = mv.play(board)?;
    let text = rules.is_xiangqi().then(|| board.position().xiangqi_text(rules, play, notation));
    text.flatten().ok_or_else(|| {
        let mv = board.position().to_move(rules, play);
        RulesError::new_err(format!(
            "{name} is a notation of xiangqi, and cannot write {mv} under these rules"
        ))
    })
}

svg_methods! {
    /// A picture of the board, as SVG. The manual's page on notebooks lists the options.
    PyBoard => chess_pictures.board_svg
}

#[pymethods]
impl PyBoard {
    /// The position as X-FEN, with an en passant square only when the capture is legal.
    fn fen<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.ask(Position::fen).as_bytes())
    }

    /// The first field of the FEN, without any pockets.
    fn board_fen(&self) -> String {
        self.ask(Position::fen).placement().into()
    }

    /// The position as EPD, with the operations in the order given.
    ///
    /// A value is None, text, a number, a move, or a list of those. For `bm`, `am`, `pv`, `pm` and
    /// `sm`, text is read as moves.
    #[pyo3(signature = (**operations))]
    fn epd(&self, py: Python<'_>, operations: Option<&Bound<'_, PyDict>>) -> PyResult<String> {
        let board = self.snapshot();
        let operations = operations.map_or(Ok(Vec::new()), |dict| epd::from_dict(&board, dict))?;
        let line = board.position().epd(board.rules(), &operations);
        line.map_err(|error| epd::epd_error(py, board.rules(), error))
    }

    /// The board of one line of EPD, and its operations as a dict. The keywords are `Board`'s.
    ///
    /// `bm`, `am` and `pv` are lists of moves. Any other value is None, text, a number, a move, or
    /// a list where there are several. `hmvc` and `fmvn` also set the board's counters.
    #[staticmethod]
    #[pyo3(signature = (text, *, rules=None, chess960=None, validate=true))]
    fn from_epd<'py>(
        text: &Bound<'py, PyString>,
        rules: Option<RulesArg>,
        chess960: Option<bool>,
        validate: bool,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        let py = text.py();
        let rules = RulesArg::or_standard(rules);
        let validation = setup::validation(validate);
        let read = Position::from_epd(&rules, &text.to_string_lossy(), chess960, validation);
        let (position, operations) = read.map_err(|error| epd::epd_error(py, &rules, error))?;
        Ok((Board::new(rules, position).into(), epd::to_dict(py, operations)?))
    }

    /// The legal move that the text means. `strict` accepts only what `san` writes.
    ///
    /// In xiangqi it also reads WXF, Chinese notation and ICCS, whose ranks count from 0.
    #[pyo3(signature = (text, *, strict=false))]
    fn parse_san(&self, text: &Bound<'_, PyString>, strict: bool) -> PyResult<Wrap<Move>> {
        let text = text.to_string_lossy();
        self.with(|board| {
            let play = MoveArg::play_san(&text, board)?;
            match strict.then(|| board.judge().strict_san(&text, play)).flatten() {
                Some(refusal) => Err(PyVerdict::on(board, refusal).into_error()),
                None => Ok(Wrap(board.position().to_move(board.rules(), play))),
            }
        })
    }

    /// The legal move that the UCI text means.
    fn parse_uci(&self, text: &Bound<'_, PyString>) -> PyResult<Wrap<Move>> {
        let text = text.to_string_lossy();
        self.with(|board| {
            Ok(Wrap(board.position().to_move(board.rules(), MoveArg::play_uci(&text, board)?)))
        })
    }

    /// A legal move in standard algebraic notation, or in xiangqi also in "iccs", "wxf" or "chinese".
    #[pyo3(signature = (r#move, notation="san"))]
    fn san<'py>(
        &self,
        py: Python<'py>,
        r#move: MoveArg,
        notation: &str,
    ) -> PyResult<Bound<'py, PyString>> {
        if notation != "san" {
            return Ok(PyString::new(py, &xiangqi_text(&self.snapshot(), &r#move, notation)?));
        }
        let san = self
            .with(|board| r#move.play(board).map(|play| board.position().san(board.rules(), play)));
        PyString::from_bytes(py, san?.as_bytes())
    }

    /// Legal moves that follow each other, as numbered SAN: "1... e5 2. Nf3".
    fn variation_san(&self, moves: &Object<'_>) -> PyResult<String> {
        let start = self.snapshot().without_history();
        Ok(start.position().line_san(start.rules(), &plays_of(&start, moves)?))
    }

    fn __str__(&self) -> String {
        self.ask(text::diagram)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        text::repr(py, &self.snapshot())
    }
}
