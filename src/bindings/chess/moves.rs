//! `Move`, and arguments that take a move or its text.

use std::borrow::Cow;
use std::sync::OnceLock;

use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use super::compare::{self, answer, is_python_chess, mismatch};
use super::enums::member;
use super::pieces::PyPieceKind;
use super::verdict::PyVerdict;
use crate::args::{Object, Wrap, wrong_type};
use crate::detach::survive_exit;
use crate::pickling::{Reduced, by_method, reduce};
use base::rng::mix;
use base::text::quoted;
use chess::{
    Board, Letter, Move, Notation, Play, PlayKind, Position, Ranks, Rules, Square, Verdict,
};

/// A move from one square to another. `promotion` is a piece's letter.
///
/// Castling is e1g1, and king-takes-rook on a Chess960 board. A drop is `Move.from_uci("N@f3")`.
#[pyclass(name = "Move", module = "pieceworks", frozen)]
pub struct PyMove(pub Move);

#[pymethods]
impl PyMove {
    #[new]
    #[pyo3(signature = (from_square, to_square, promotion=None))]
    fn new<'py>(
        py: Python<'py>,
        from_square: Wrap<Square>,
        to_square: Wrap<Square>,
        promotion: Option<&Object<'py>>,
    ) -> PyResult<Bound<'py, Self>> {
        let promotion = promotion.map(read_promotion).transpose()?;
        Wrap(Move::new(from_square.get(), to_square.get(), promotion)).into_pyobject(py)
    }

    /// Reads UCI such as "e2e4", "e7e8q", "N@f3" or "0000". No board is asked, so it may be illegal.
    #[staticmethod]
    fn from_uci(text: &Bound<'_, PyString>) -> PyResult<Wrap<Move>> {
        let text = text.to_string_lossy();
        Move::from_uci(text.as_bytes())
            .map(Wrap)
            .ok_or_else(|| PyVerdict::alone(Verdict::not_uci(&text)).into_error())
    }

    /// A pass. It is never in `legal_moves`, but `push` takes it when not in check.
    #[staticmethod]
    fn null() -> Wrap<Move> {
        Wrap(Move::NULL)
    }

    /// The square that the piece leaves.
    #[getter(from_square)]
    fn source(&self) -> Wrap<Square> {
        Wrap(self.0.from)
    }

    /// The square that the piece goes to.
    #[getter(to_square)]
    fn target(&self) -> Wrap<Square> {
        Wrap(self.0.to)
    }

    /// The lower-case letter of the piece promoted to, or None.
    #[getter]
    fn promotion<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.promotion.map(|letter| letter_object(py, letter)).transpose()
    }

    /// The lower-case letter of the piece dropped, or None. Both squares of a drop are its target.
    #[getter(drop)]
    fn dropped<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.drop.map(|letter| letter_object(py, letter)).transpose()
    }

    /// The move in UCI, such as "e7e8q".
    fn uci<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.0.uci().as_bytes())
    }

    fn __richcmp__(&self, other: &Object<'_>, op: CompareOp) -> PyResult<Py<PyAny>> {
        match (other.cast_exact::<Self>(), op) {
            (Ok(that), CompareOp::Eq) => Ok(answer(other.py(), self.0 == that.get().0)),
            (Ok(that), CompareOp::Ne) => Ok(answer(other.py(), self.0 != that.get().0)),
            (Ok(_), _) => Ok(other.py().NotImplemented()),
            (Err(_), _) => mismatch("a Move", other, move_advice(other)),
        }
    }

    fn __hash__(&self) -> u64 {
        mix(u64::from_le_bytes(*self.0.uci().padded().0))
    }

    fn __bool__(&self) -> bool {
        !self.0.is_null()
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.uci(py)
    }

    fn __repr__(&self) -> String {
        format!("Move.from_uci('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        by_method(reduce::<Self>(py, (self.uci(py)?,)), "from_uci")
    }
}

/// What to write in place of a comparison with `other`, if that names a move.
fn move_advice(other: &Object<'_>) -> Option<String> {
    if is_python_chess(other, "Move") {
        return Some("write Move.from_uci(move.uci()), or ask board.is_legal(move)".into());
    }
    let text = compare::text(other)?;
    Notation::parse(text.as_bytes())?;
    let is_uci = Move::from_uci(text.as_bytes()).is_some();
    let read = if is_uci { "Move.from_uci" } else { "board.parse_san" };
    let text = quoted(&text);
    Some(format!("write {read}({text}), or ask board.is_legal({text})"))
}

/// The letter as text that refuses to be compared with python-chess's number for a piece.
fn letter_object(py: Python<'_>, letter: Letter) -> PyResult<Object<'_>> {
    static OBJECTS: [PyOnceLock<Py<PyAny>>; 32] = [const { PyOnceLock::new() }; 32];
    let make = || member(py, "_Letter", char::from(letter.lower())).map(Bound::unbind);
    Ok(OBJECTS[letter.index()].get_or_try_init(py, make)?.bind(py).clone())
}

fn read_promotion(value: &Object<'_>) -> PyResult<Letter> {
    if let Ok(kind) = value.cast::<PyPieceKind>() {
        return Ok(kind.get().0.letter);
    }
    let text = value
        .cast::<PyString>()
        .map_err(|_| wrong_type("a piece's letter", value))?
        .to_string_lossy();
    Letter::parse(&text).ok_or_else(|| {
        PyVerdict::alone(Verdict::unreadable(&text, "is not the letter of a piece to promote to"))
            .into_error()
    })
}

/// A row of 64 targets for each square of origin, and then for each letter dropped.
const ROWS: usize = 64 + 26;

/// Every move without a promotion. Making an object costs seven times as much as handing one out.
static OBJECTS: OnceLock<Box<[Py<PyMove>; 64 * ROWS]>> = OnceLock::new();

/// Makes the objects, at import. On first use that could let another thread in at a bad time.
pub fn intern(py: Python<'_>) -> PyResult<()> {
    let all = || (0..64).map(Square::new);
    let steps = all().flat_map(|from| all().map(move |to| Move::new(from, to, None)));
    let letters = (b'a'..=b'z').filter_map(Letter::from_ascii);
    let drops = letters.flat_map(|letter| all().map(move |to| Move::dropping(letter, to)));
    let objects = steps.chain(drops).map(|mv| Py::new(py, PyMove(mv)));
    let objects = objects.collect::<PyResult<Vec<_>>>()?.try_into().expect("all rows are filled");
    OBJECTS.get_or_init(|| objects);
    Ok(())
}

#[inline]
fn interned() -> &'static [Py<PyMove>; 64 * ROWS] {
    OBJECTS.get().expect("the module has been imported")
}

/// A new reference. `clone` calls into Python for it, which was an eighth of `legal_moves`.
#[inline]
fn share<'py>(object: &Bound<'py, PyMove>) -> Bound<'py, PyMove> {
    // Builds without the GIL, and those that trace references, have a longer header.
    if size_of::<pyo3::ffi::PyObject>() != 2 * size_of::<usize>() {
        return object.clone();
    }
    // SAFETY: the GIL is held, and the first word of this header is the reference count. Adding one
    // in place is what `Py_INCREF` does in the stable ABI of 3.11, which later versions keep valid.
    unsafe {
        *object.as_ptr().cast::<isize>() += 1;
        std::ptr::read(object)
    }
}

/// The object of a move with a square beyond h8. Those of plain moves are kept once they are made.
fn wide_object(py: Python<'_>, mv: Move) -> PyResult<Bound<'_, PyMove>> {
    type Row = [OnceLock<Py<PyMove>>; 128];
    static KEPT: [OnceLock<Box<Row>>; 128] = [const { OnceLock::new() }; 128];
    if mv.drop.is_some() {
        return Bound::new(py, PyMove(mv));
    }
    let row = KEPT[mv.from.index()].get_or_init(|| Box::new([const { OnceLock::new() }; 128]));
    let place = &row[mv.to.index()];
    if let Some(kept) = place.get() {
        return Ok(share(kept.bind(py)));
    }
    let made = Py::new(py, PyMove(mv))?;
    Ok(share(place.get_or_init(|| made).bind(py)))
}

returned_as!(Move => PyMove, |mv, py| {
    if mv.promotion.is_some() || mv.is_null() {
        return Bound::new(py, PyMove(mv));
    } else if !(mv.from.is_narrow() && mv.to.is_narrow()) {
        return wide_object(py, mv);
    }
    let row = mv.drop.map_or(mv.from.index(), |letter| 63 + letter.index());
    Ok(share(interned()[row * 64 + mv.to.index()].bind(py)))
});

impl FromPyObject<'_, '_> for Wrap<Move> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Wrap(value.cast::<PyMove>()?.get().0))
    }
}

/// Plays of one position as a list of `Move`.
#[inline]
pub fn move_list<'py>(
    py: Python<'py>,
    rules: &Rules,
    position: &Position,
    plays: &[Play],
) -> PyResult<Bound<'py, PyList>> {
    move_list_with(py, plays, position.castles_by_capture(rules))
}

/// As [`move_list`], given how castling is written.
pub fn move_list_with<'py>(
    py: Python<'py>,
    plays: &[Play],
    castles_by_capture: bool,
) -> PyResult<Bound<'py, PyList>> {
    let objects = interned();
    PyList::new(py, plays.iter().map(|&play| PendingMove { play, castles_by_capture, objects }))
}

/// A play on its way to being a `Move`.
pub struct PendingMove {
    play: Play,
    castles_by_capture: bool,
    objects: &'static [Py<PyMove>; 64 * ROWS],
}

impl PendingMove {
    #[inline]
    pub fn on(board: &Board, play: Play) -> Self {
        let castles_by_capture = board.position().castles_by_capture(board.rules());
        Self { play, castles_by_capture, objects: interned() }
    }
}

impl<'py> IntoPyObject<'py> for PendingMove {
    type Target = PyMove;
    type Output = Bound<'py, PyMove>;
    type Error = PyErr;

    #[inline(always)]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        #[cold]
        fn unusual(py: Python<'_>, play: Play, by_capture: bool) -> PyResult<Bound<'_, PyMove>> {
            Wrap(play.to_move(by_capture)).into_pyobject(py)
        }
        let Play { from, to, kind } = self.play;
        if kind != PlayKind::Plain || (from.index() | to.index()) >= 64 {
            return unusual(py, self.play, self.castles_by_capture);
        }
        Ok(share(self.objects[from.index() * 64 + to.index()].bind(py)))
    }
}

/// A `Move`, text in SAN or UCI, or another library's move.
pub enum MoveArg<'a> {
    Move(Move),
    Text(Cow<'a, str>),
}

impl<'a> FromPyObject<'a, '_> for MoveArg<'a> {
    type Error = PyErr;

    #[inline(always)]
    fn extract(value: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        match value.cast_exact::<PyMove>() {
            Ok(mv) => Ok(Self::Move(mv.get().0)),
            Err(_) => Self::written(value),
        }
    }
}

impl<'a> MoveArg<'a> {
    /// Text with a lone surrogate is an unreadable move like any other.
    #[inline(never)]
    fn written(value: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        let Ok(text) = value.cast::<PyString>() else { return Self::foreign(&value) };
        Ok(Self::Text(
            value.extract().unwrap_or_else(|_| text.to_string_lossy().into_owned().into()),
        ))
    }

    /// Any object with a `uci()` method, such as python-chess's move.
    #[cold]
    fn foreign(value: &Object<'_>) -> PyResult<Self> {
        survive_exit();
        let refusal = || wrong_type("a Move, or text in SAN or UCI", value);
        match value.getattr_opt("uci")?.filter(|method| method.is_callable()) {
            Some(method) => {
                // python-chess's board has a `uci` too, which takes a move.
                let uci = method.call0().map_err(|cause| {
                    if cause.is_instance_of::<PyTypeError>(value.py()) { refusal() } else { cause }
                })?;
                let text = uci.cast().map_err(|_| wrong_type("text from uci()", &uci))?;
                PyMove::from_uci(text).map(|mv| Self::Move(mv.get()))
            }
            None => Err(refusal()),
        }
    }

    /// The legal play that text in UCI alone means.
    pub fn play_uci(text: &str, board: &Board) -> PyResult<Play> {
        match Move::from_uci(text.as_bytes()) {
            Some(mv) => MoveArg::Move(mv).play(board),
            None => Err(PyVerdict::on(board, Verdict::not_uci(text)).into_error()),
        }
    }

    /// The legal play that text in SAN means. In xiangqi, two bare squares are then ICCS.
    pub fn play_san(text: &str, board: &Board) -> PyResult<Play> {
        let grammar = board.rules().grammar().with(Ranks::Iccs);
        let notation = grammar.parse(text.as_bytes());
        let play = notation.and_then(|notation| board.position().resolve(board.rules(), notation));
        play.ok_or_else(|| PyVerdict::on(board, board.judge().text_in(grammar, text)).into_error())
    }

    /// The legal play that this means, or a pass out of check.
    #[inline]
    pub fn resolve(&self, board: &Board) -> Option<Play> {
        match self {
            Self::Move(mv) => board.playable(*mv),
            Self::Text(text) => board
                .position()
                .resolve(board.rules(), board.rules().grammar().parse(text.as_bytes())?),
        }
    }

    pub fn explain(&self, board: &Board) -> PyVerdict {
        let verdict = match self {
            Self::Move(mv) => board.judge().squares(*mv),
            Self::Text(text) => board.judge().text(text),
        };
        PyVerdict::on(board, verdict)
    }

    /// As `resolve`, but with a `MoveError` that says why not.
    #[inline]
    pub fn play(&self, board: &Board) -> PyResult<Play> {
        self.resolve(board).ok_or_else(|| self.explain(board).into_error())
    }

    /// What the move would be, legal or not, as long as it is clear which move is meant.
    pub fn intent(&self, board: &Board) -> PyResult<Play> {
        if let Some(play) = self.resolve(board) {
            return Ok(play);
        }
        let verdict = self.explain(board);
        match verdict.verdict.mv {
            Some(mv) => Ok(board.position().classify(board.rules(), mv)),
            None => Err(verdict.into_error()),
        }
    }
}
