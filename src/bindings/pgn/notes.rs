//! What a move carries, to and from Python, by the name of its attribute in `Node`.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::args::{Int, Object, Wrap, wrong_type};
use crate::errors::{LimitError, PieceworksError};
use chess::Move;
use pgn::{Eval, MAX_GAME_BYTES, NodeId, Tree, clock, with_clock, with_eval};

/// The most seconds that a clock can be read back with.
const MAX_SECONDS: f64 = 1e9;
/// Each takes two bytes or more. This is where an endless iterator ends.
const MAX_NAGS: usize = MAX_GAME_BYTES / 2;

/// Centipawns and moves to mate, as in Python's `Eval`.
pub type EvalPair = (Option<i32>, Option<i32>);

pub fn eval_pair(eval: Eval) -> EvalPair {
    match eval {
        Eval::Centipawns(score) => (Some(score), None),
        Eval::Mate(moves) => (None, Some(moves)),
    }
}

/// A value on its way to Python. It holds no object, so it can be made under a lock.
#[derive(IntoPyObject)]
pub enum Value {
    Move(Option<Wrap<Move>>),
    Comment(String),
    Clock(Option<f64>),
    Eval(Option<EvalPair>),
    Nags(Vec<u32>),
    Variations(Vec<NodeId>),
}

impl Value {
    pub fn of(tree: &Tree, id: NodeId, name: &str) -> Self {
        let node = tree.node(id);
        match name {
            "move" => Self::Move(node.mv().map(Wrap)),
            "clock" => Self::Clock(clock(node.comment().as_bytes())),
            "eval" => Self::Eval(tree.eval(id).map(eval_pair)),
            "nags" => Self::Nags(node.nags().to_vec()),
            "variations" => Self::Variations(node.variations().to_vec()),
            _ => Self::Comment(node.comment().into()),
        }
    }
}

/// A checked value from Python.
pub enum Note {
    Comment(String),
    Clock(Option<f64>),
    Eval(Option<Eval>),
    Nags(Vec<u32>),
}

/// None is no comment.
fn read_comment(value: &Object<'_>) -> PyResult<String> {
    let text: Option<String> = match value.cast::<PyString>() {
        Err(_) if !value.is_none() => return Err(wrong_type("a comment as a str", value)),
        _ => value.extract()?,
    };
    Ok(text.unwrap_or_default())
}

fn read_clock(value: &Object<'_>) -> PyResult<Option<f64>> {
    let seconds =
        value.getattr_opt("total_seconds")?.map_or(Ok(value.clone()), |total| total.call0())?;
    match seconds.extract::<Option<f64>>().ok().filter(|_| !value.is_instance_of::<PyBool>()) {
        None => Err(wrong_type("a clock in seconds, or None", value)),
        Some(Some(seconds)) if seconds.is_nan() || seconds.abs() >= MAX_SECONDS => {
            Err(PieceworksError::new_err(format!("a clock cannot show {seconds} seconds")))
        }
        Some(seconds) => Ok(seconds),
    }
}

fn read_eval(value: &Object<'_>) -> PyResult<Option<Eval>> {
    let pair: Option<(Option<Int>, Option<Int>)> = value
        .extract()
        .map_err(|_| wrong_type("an Eval(cp, mate) of whole numbers, or None", value))?;
    let range = -999_999_999..=999_999_999;
    match pair {
        None => Ok(None),
        Some((Some(score), None)) => Ok(Some(Eval::Centipawns(score.within("cp", range)?))),
        Some((None, Some(moves))) => Ok(Some(Eval::Mate(moves.within("mate", range)?))),
        Some(_) => {
            Err(PieceworksError::new_err("an Eval has either cp or mate, and the other is None"))
        }
    }
}

fn read_nags(value: &Object<'_>) -> PyResult<Vec<u32>> {
    let items = value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>());
    let nag = |item: PyResult<Object<'_>>| item?.extract::<Int>()?.within("a NAG", 0..=u32::MAX);
    let items =
        items.ok_or_else(|| wrong_type("NAGs as a list of numbers, such as [1] for !", value))?;
    let nags: Vec<u32> = items.take(MAX_NAGS + 1).map(nag).collect::<PyResult<_>>()?;
    if nags.len() > MAX_NAGS {
        return Err(LimitError::new_err("so many NAGs would take the game past its limit in size"));
    }
    Ok(nags)
}

impl Note {
    pub fn read(name: &str, value: &Object<'_>) -> PyResult<Self> {
        match name {
            "clock" => read_clock(value).map(Self::Clock),
            "eval" => read_eval(value).map(Self::Eval),
            "nags" => read_nags(value).map(Self::Nags),
            _ => read_comment(value).map(Self::Comment),
        }
    }

    /// A clock or an evaluation that is there already leaves the comment as it was written.
    pub fn put(self, tree: &mut Tree, id: NodeId) {
        let old = tree.node(id).comment();
        match self {
            Self::Clock(seconds) if seconds == clock(old.as_bytes()) => {}
            Self::Eval(score) if score == tree.eval(id) => {}
            Self::Clock(seconds) => tree.set_comment(id, with_clock(old, seconds)),
            Self::Eval(score) => tree.set_comment(id, with_eval(old, score)),
            Self::Comment(comment) => tree.set_comment(id, comment),
            Self::Nags(nags) => tree.set_nags(id, nags),
        }
    }
}
