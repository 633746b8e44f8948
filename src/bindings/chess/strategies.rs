//! `Strategy` and its four kinds.

use std::collections::BTreeSet;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString, PyTuple};

use super::laws::Region;
use super::squares::{PyDirection, direction_tuple};
use super::verdict::PyVerdict;
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::detach::survive_exit;
use crate::errors::OrRaise;
use crate::pickling::{Reduced, reduce, with_keywords};
use chess::{
    Color, Component, Direction, MoveType, Regions, Restriction, Shape, Size, Square, SquareSet,
    Strategy, Verdict,
};

/// How a piece moves: `Unlimited`, `Limited`, `Hopper` or `Pawn`, or several joined with `|`.
///
/// Strategies are equal if they come to the same steps, however they were put together.
#[pyclass(name = "Strategy", module = "pieceworks", frozen, subclass, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyStrategy(pub Strategy);

#[pymethods]
impl PyStrategy {
    /// Reads Betza notation as Fairy-Stockfish does: "QN" is the amazon, and "mRcpR" the cannon.
    ///
    /// It takes atoms, riders, ranges, directions and the modifiers m, c, p, g and n. Anything else
    /// raises `RulesError`.
    #[staticmethod]
    fn from_betza(text: &Bound<'_, PyString>) -> PyResult<Wrap<Strategy>> {
        Strategy::from_betza(&text.to_string_lossy()).map(Wrap).or_raise()
    }

    /// The Betza notation that `from_betza` reads back.
    ///
    /// It has none for a double step, a region or a leap of over three squares, which raise `RulesError`.
    fn betza(&self) -> PyResult<String> {
        self.0.betza().or_raise()
    }

    /// The same shape, but only for going to an empty square.
    fn moves_only(&self) -> Wrap<Strategy> {
        Wrap(self.0.only(MoveType::Move))
    }

    /// The same shape, but only for capturing and giving check.
    fn attacks_only(&self) -> Wrap<Strategy> {
        Wrap(self.0.only(MoveType::Attack))
    }

    /// The same, but only for moves that end in `region`, such as "d1-f3" for a palace.
    ///
    /// A region has squares, rectangles, ranks ("*8") and files ("a*"). It is given for White, and
    /// Black's is turned half a circle.
    fn confined_to(&self, region: Region) -> Wrap<Strategy> {
        Wrap(self.0.confined_to(region.0))
    }

    /// The same, but only for a piece that stands in `region`, which is given as for `confined_to`.
    fn starting_in(&self, region: Region) -> Wrap<Strategy> {
        Wrap(self.0.starting_in(region.0))
    }

    /// Whether the shape leads from `source` to `target` for White, blockers and screens aside.
    ///
    /// `move_type` is "move" by default, or "attack".
    #[pyo3(signature = (source, target, move_type=Wrap(MoveType::Move)))]
    fn movable(
        &self,
        source: Wrap<Square>,
        target: Wrap<Square>,
        move_type: Wrap<MoveType>,
    ) -> PyResult<bool> {
        movable(&self.0, Color::White, source.get(), target.get(), move_type.get())
    }

    fn __or__(&self, other: &Self) -> Wrap<Strategy> {
        Wrap(self.0.union(&other.0))
    }

    fn __repr__(&self) -> String {
        strategy_repr(&self.0)
    }

    /// Pickles as the expression that builds it, so the stored form is the public API.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let operator = py.import("operator")?;
        let (first, rest) = self.0.split();
        if let Some(rest) = rest {
            return Ok((operator.getattr("or_")?, (Wrap(first), Wrap(rest)).into_pyobject(py)?));
        }
        if let Some((wider, kept)) = first.unrestricted() {
            let method = match restriction(kept) {
                (name, None) => operator.call_method1("methodcaller", (name,))?,
                (name, Some(region)) => operator.call_method1("methodcaller", (name, region))?,
            };
            return Ok((method, (Wrap(wider),).into_pyobject(py)?));
        }
        let tuple = |steps| direction_tuple(py, steps);
        match &first.components()[0].shape {
            Shape::Unlimited(steps) => reduce::<Unlimited>(py, (tuple(steps)?,)),
            Shape::Limited(steps, limit) => reduce::<Limited>(py, (tuple(steps)?, limit)),
            Shape::Lame(steps, limit) => {
                let keywords = [("lame", true)].into_py_dict(py)?;
                with_keywords(reduce::<Limited>(py, (tuple(steps)?, limit)), keywords)
            }
            Shape::Hopper { steps, limit, span: None } => {
                reduce::<Hopper>(py, (tuple(steps)?, limit))
            }
            Shape::Hopper { steps, limit, span } => {
                let keywords = [("span", span)].into_py_dict(py)?;
                with_keywords(reduce::<Hopper>(py, (tuple(steps)?, limit)), keywords)
            }
            Shape::Pawn { moves, attacks, start_rank } => {
                reduce::<Pawn>(py, (tuple(moves)?, tuple(attacks)?, start_rank))
            }
        }
    }
}

/// Repeats a step until blocked: the rook, the bishop, and with `Direction.KNIGHT` the nightrider.
#[pyclass(module = "pieceworks", frozen, extends = PyStrategy)]
pub struct Unlimited;

#[pymethods]
impl Unlimited {
    #[new]
    fn new(directions: Steps) -> PyClassInitializer<Self> {
        base(Strategy::unlimited(&directions.0)).add_subclass(Self)
    }
}

/// Repeats a step at most `limit` times: the king, the knight. A step longer than one square leaps.
///
/// A `lame` leap is blocked by a piece on its way, which goes straight and then diagonally.
#[pyclass(module = "pieceworks", frozen, extends = PyStrategy)]
pub struct Limited;

#[pymethods]
impl Limited {
    #[new]
    #[pyo3(
        signature = (directions, limit=Int(1), *, lame=false),
        text_signature = "(directions, limit=1, *, lame=False)"
    )]
    fn new(directions: Steps, limit: Int, lame: bool) -> PyResult<PyClassInitializer<Self>> {
        let make = if lame { Strategy::lame } else { Strategy::limited };
        Ok(base(make(&directions.0, limit.0).or_raise()?).add_subclass(Self))
    }
}

/// Jumps exactly one piece on its line, of either colour, and then goes on at most `limit` steps.
///
/// 1 is the grasshopper, and None the cannon's capture. `span` limits the steps from the piece itself.
#[pyclass(module = "pieceworks", frozen, extends = PyStrategy)]
pub struct Hopper;

#[pymethods]
impl Hopper {
    #[new]
    #[pyo3(signature = (directions, limit=None, *, span=None))]
    fn new(
        directions: Steps,
        limit: Option<Int>,
        span: Option<Int>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let [limit, span] = [limit, span].map(|steps| steps.map(|steps| steps.0));
        Ok(base(Strategy::hopper(&directions.0, limit, span).or_raise()?).add_subclass(Self))
    }
}

/// Moves one step, or two from `start_rank` (1 to 10, or None), and attacks one step another way.
#[pyclass(module = "pieceworks", frozen, extends = PyStrategy)]
pub struct Pawn;

#[pymethods]
impl Pawn {
    #[new]
    #[pyo3(signature = (move_directions, attack_directions, start_rank))]
    fn new(
        move_directions: Steps,
        attack_directions: Steps,
        start_rank: Option<Int>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let strategy =
            Strategy::pawn(&move_directions.0, &attack_directions.0, start_rank.map(|rank| rank.0))
                .or_raise()?;
        Ok(base(strategy).add_subclass(Self))
    }
}

fn base(strategy: Strategy) -> PyClassInitializer<PyStrategy> {
    PyStrategy(strategy).into()
}

// A strategy of one whole component comes back as the class that made it.
returned_as!(Strategy => PyAny, |strategy, py| {
    let base = base(strategy.clone());
    Ok(match strategy.components() {
        [Component { shape, moves: true, attacks: true, regions: Regions::ANYWHERE }] => match shape {
            Shape::Unlimited(_) => Bound::new(py, base.add_subclass(Unlimited))?.into_any(),
            Shape::Limited(..) | Shape::Lame(..) => {
                Bound::new(py, base.add_subclass(Limited))?.into_any()
            }
            Shape::Hopper { .. } => Bound::new(py, base.add_subclass(Hopper))?.into_any(),
            Shape::Pawn { .. } => Bound::new(py, base.add_subclass(Pawn))?.into_any(),
        },
        _ => Bound::new(py, base)?.into_any(),
    })
});

/// One `Direction`, or any number of them or of `(files, ranks)` pairs.
struct Steps(Vec<Direction>);

impl FromPyObject<'_, '_> for Steps {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(step) = value.cast::<PyDirection>() {
            return Ok(Self(vec![step.get().0]));
        }
        survive_exit();
        let items = value.try_iter().map_err(|_| wrong_type("a sequence of Direction", &value))?;
        let step = |item: Object<'_>| match item.cast::<PyDirection>() {
            Ok(step) => Ok(step.get().0),
            Err(_) if item.cast::<PyTuple>().is_ok_and(|pair| pair.len() == 2) => {
                let (files, ranks) = item.extract()?;
                Ok(PyDirection::new(files, ranks)?.0)
            }
            Err(_) => Err(wrong_type("a Direction", &item)),
        };
        // There are few steps, so an endless iterator takes no memory, and Ctrl-C ends it.
        let mut steps = BTreeSet::new();
        for item in items {
            steps.insert(step(item?)?);
            value.py().check_signals()?;
        }
        Ok(Self(Vec::from_iter(steps)))
    }
}

pub fn movable(
    strategy: &Strategy,
    color: Color,
    source: Square,
    target: Square,
    move_type: MoveType,
) -> PyResult<bool> {
    if source == target {
        return Err(PyVerdict::alone(Verdict::same_square(source)).into_error());
    }
    let size = if source.is_narrow() && target.is_narrow() { Size::FULL } else { Size::LARGEST };
    Ok(strategy.movable(color, source, target, move_type, size))
}

/// The method that makes a restriction, and its argument.
fn restriction(restriction: Restriction) -> (&'static str, Option<String>) {
    match restriction {
        Restriction::Only(MoveType::Move) => ("moves_only", None),
        Restriction::Only(MoveType::Attack) => ("attacks_only", None),
        Restriction::From(squares) => ("starting_in", Some(squares.region())),
        Restriction::To(squares) => ("confined_to", Some(squares.region())),
    }
}

pub fn strategy_repr(strategy: &Strategy) -> String {
    let part = |part: &Component| {
        let mut text = match &part.shape {
            Shape::Unlimited(steps) => format!("Unlimited({})", steps_repr(steps)),
            Shape::Limited(steps, 1) => format!("Limited({})", steps_repr(steps)),
            Shape::Limited(steps, limit) => format!("Limited({}, {limit})", steps_repr(steps)),
            Shape::Lame(steps, 1) => format!("Limited({}, lame=True)", steps_repr(steps)),
            Shape::Lame(steps, n) => format!("Limited({}, {n}, lame=True)", steps_repr(steps)),
            Shape::Hopper { steps, limit, span } => {
                let limit = limit.map_or(String::new(), |limit| format!(", {limit}"));
                let span = span.map_or(String::new(), |span| format!(", span={span}"));
                format!("Hopper({}{limit}{span})", steps_repr(steps))
            }
            Shape::Pawn { moves, attacks, start_rank } => {
                let rank = start_rank.map_or("None".into(), |rank| rank.to_string());
                format!("Pawn({}, {}, {rank})", steps_repr(moves), steps_repr(attacks))
            }
        };
        let Regions { from, to } = part.regions;
        let restrictions = [
            (!part.attacks, Restriction::Only(MoveType::Move)),
            (!part.moves, Restriction::Only(MoveType::Attack)),
            (from != SquareSet::FULL, Restriction::From(from)),
            (to != SquareSet::FULL, Restriction::To(to)),
        ];
        for (_, made) in restrictions.into_iter().filter(|(applies, _)| *applies) {
            let (method, region) = restriction(made);
            text +=
                &format!(".{method}({})", region.map_or(String::new(), |text| format!("'{text}'")));
        }
        text
    };
    strategy.components().iter().map(part).collect::<Vec<_>>().join(" | ")
}

/// Uses the named tuples where they fit, as a user would write it.
fn steps_repr(steps: &[Direction]) -> String {
    let mut rest = steps.to_vec();
    let mut terms = Vec::new();
    let named: [(&str, &[Direction]); 3] = [
        ("ORTHOGONAL", &Direction::ORTHOGONAL),
        ("DIAGONAL", &Direction::DIAGONAL),
        ("KNIGHT", &Direction::KNIGHT),
    ];
    for (name, group) in named {
        if group.iter().all(|step| rest.contains(step)) {
            rest.retain(|step| !group.contains(step));
            terms.push(format!("Direction.{name}"));
        }
    }
    if !rest.is_empty() || terms.is_empty() {
        let singles: Vec<String> = rest.iter().map(|&step| PyDirection(step).__repr__()).collect();
        terms.push(format!("({}{})", singles.join(", "), if rest.len() == 1 { "," } else { "" }));
    }
    terms.join(" + ")
}
