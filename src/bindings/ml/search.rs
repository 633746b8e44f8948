//! `Search`.

use std::sync::Arc;

use numpy::prelude::*;
use numpy::{PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyTuple};

use super::args::Layouts;
use super::stored::{
    StoredBoard, StoredEncoder, restore_board, restore_encoder, store_board, store_encoder,
};
use crate::args::{self, Int, Object, Wrap, check_version, type_name, wrong_type};
use crate::arrays::{Outputs, TensorArrays, read_actions, read_active, zeros};
use crate::busy::{borrow, borrow_mut};
use crate::chess::{PyBoard, RulesArg};
use crate::detach::{interruptible, survive_exit};
use crate::errors::{LimitError, OrRaise, PieceworksError, at_index};
use crate::pickling::{Reduced, by_method, reduce};
use crate::positions::{Column, PositionArg};
use chess::Move;
use ml::chess::{Encoder, Numbering, Walker};
use ml::search::{Forest, Gumbel, Report, Settings, Statistic, Walk};

const PICKLE_VERSION: u32 = 2;
const MOST_SIMULATIONS: u32 = 1 << 30;
const MOST_BOARDS: usize = 1 << 16;

/// A search tree for each of `boards`, all searched together, so that a network sees whole batches.
///
/// `planes`, `actions` and `rules` are as for `encode`. Left out, `actions` is "lc0" for standard
/// chess and "squares" for any other. `c_puct` weighs the priors against the values. `noise` is the
/// share of each root's priors that Dirichlet noise replaces, and `seed` fixes all noise.
///
/// Each tree gives up to `leaves` leaves to a batch, which virtual loss keeps apart. The search is by
/// PUCT, unless `gumbel` is the number of root actions for Gumbel search to consider. `gumbel_scale`
/// is then the factor of its noise: 1 for self-play, and 0 for the strongest play.
///
/// There may be up to 65,536 trees, which take at most `max_bytes` between them. One that is full is
/// still searched, but no longer grows. Results are the same for any number of `threads`, and a
/// pickled copy keeps the trees.
#[pyclass(name = "Search", module = "pieceworks.ml")]
pub struct PySearch {
    encoder: Arc<Encoder>,
    forest: Forest<Walker>,
}

/// `c_puct`, `noise`, the bytes of a tree, `threads`, `leaves`, `gumbel` and `gumbel_scale`.
type Options = (f64, f64, usize, usize, Int, Option<Int>, f64);

fn settings(options: Options) -> PyResult<Settings> {
    let (c_puct, noise, tree_bytes, threads, leaves, gumbel, scale) = options;
    let ranges = [("c_puct", c_puct, 1e6), ("noise", noise, 1.0), ("gumbel_scale", scale, 1e6)];
    for (name, value, highest) in ranges {
        if !(0.0..=highest).contains(&value) {
            let message = format!("{name} must be from 0 to {highest}, not {value}");
            return Err(PieceworksError::new_err(message));
        }
    }
    let leaves = leaves.within("leaves", 1..=Settings::MOST_LEAVES)?;
    let considered = gumbel.map(|count| count.within("gumbel", 1..=usize::MAX)).transpose()?;
    let gumbel = considered.map(|considered| Gumbel { considered, scale: scale as f32 });
    Ok(Settings { c_puct: c_puct as f32, noise: noise as f32, leaves, gumbel, tree_bytes, threads })
}

/// One of the results of `evaluate`, from any library, with one of the `shapes`. Its last axis is
/// contiguous, so that a slice of a network's outputs needs no copy.
fn floats<'py>(
    given: &Object<'py>,
    name: &str,
    shapes: &[&[usize]],
) -> PyResult<PyReadonlyArrayDyn<'py, f32>> {
    let py = given.py();
    let mut given = given.clone();
    // A tensor of PyTorch's may need a gradient, lie on a GPU, or have a type that NumPy lacks.
    if given.hasattr("detach")? {
        given = given.call_method0("detach")?.call_method0("cpu")?.call_method0("float")?;
    }
    let has_rows = |array: &Bound<PyArrayDyn<f32>>| {
        array.is_c_contiguous() || array.strides().last() == Some(&(size_of::<f32>() as isize))
    };
    let array = match given.cast::<PyArrayDyn<f32>>() {
        Ok(array) if has_rows(array) && array.is_aligned() => array.clone(),
        _ => {
            let array = py.import("numpy")?.call_method1("asarray", (given,))?;
            array.call_method1("astype", ("float32", "C"))?.cast_into()?
        }
    };
    if !shapes.contains(&array.shape()) {
        let wanted = PyTuple::new(py, shapes[0])?;
        let found = array.getattr("shape")?;
        let message = format!("evaluate must return {name} of shape {wanted}, not {found}");
        return Err(PieceworksError::new_err(message));
    }
    Ok(array.try_readonly()?)
}

impl PySearch {
    fn count(&self) -> usize {
        self.forest.walks().len()
    }

    /// Has the `rows` waiting leaves evaluated, and goes on to the next.
    fn evaluate_once(&mut self, evaluate: &Object<'_>, rows: usize) -> PyResult<()> {
        let py = evaluate.py();
        let shape = self.encoder.shape();
        let mut outputs = Outputs::new(py, None, &["planes", "mask"])?;
        let mut arrays = TensorArrays::next(&mut outputs, shape, rows)?;
        let tensors = arrays.tensors()?;
        interruptible(py, |stop| self.forest.show(tensors, stop))?.or_raise()?;
        drop(arrays);
        let answer = outputs.finish(evaluate)?;
        // An array with two rows would pass for a pair.
        let pair = answer.extract::<[Object; 2]>().ok();
        let Some([logits, values]) = pair.filter(|_| !answer.hasattr("shape").unwrap_or(true))
        else {
            return Err(wrong_type("evaluate to return a pair (logits, values)", &answer));
        };
        let logits = floats(&logits, "logits", &[&[rows, shape.actions]])?;
        let values = floats(&values, "values", &[&[rows], &[rows, 1]])?;
        let logits = logits.as_array();
        let values = values.as_array();
        let slices = logits.rows().into_iter().map(|row| row.to_slice().expect("it is contiguous"));
        let answers: Vec<_> = slices.zip(values.iter().copied()).collect();
        let accepted = interruptible(py, |stop| self.forest.accept(&answers, stop))?;
        accepted.or_raise()?.map_err(|(row, bad)| {
            at_index(py, "evaluate's row", row, PieceworksError::new_err(bad.to_string()))
        })
    }

    fn statistic<'py>(slf: &Bound<'py, Self>, statistic: Statistic) -> PyResult<Object<'py>> {
        let this = &*borrow(slf)?;
        let mut array = zeros(slf.py(), &[this.count(), this.encoder.actions.size()])?;
        this.forest.write(statistic, array.as_slice_mut()?);
        Ok(array.as_any().clone())
    }

    fn report<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let count = self.count();
        let mut visits = zeros(py, &[count, self.encoder.actions.size()])?;
        let mut values = zeros(py, &[count])?;
        let mut actions = zeros(py, &[count])?;
        self.forest.report(Report {
            visits: visits.as_slice_mut()?,
            values: values.as_slice_mut()?,
            actions: actions.as_slice_mut()?,
        });
        let class = class!(py, ml.SearchResult)?;
        class.call1((visits.as_any(), values.as_any(), actions.as_any()))
    }
}

#[pymethods]
impl PySearch {
    #[new]
    #[pyo3(
        signature = (boards, *, planes = "pieces", actions = None, rules = None, c_puct = 1.5, noise = 0.0, leaves = Int(1), gumbel = None, gumbel_scale = 1.0, seed = Int(0), max_bytes = Int(1 << 30), threads = None),
        text_signature = "(boards, *, planes='pieces', actions=None, rules=None, c_puct=1.5, noise=0.0, leaves=1, gumbel=None, gumbel_scale=1.0, seed=0, max_bytes=1073741824, threads=None)"
    )]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        boards: &Object<'_>,
        planes: &str,
        actions: Option<&str>,
        rules: Option<RulesArg>,
        c_puct: f64,
        noise: f64,
        leaves: Int,
        gumbel: Option<&Object<'_>>,
        gumbel_scale: f64,
        seed: Int,
        max_bytes: Int,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let mut layouts = Layouts::named(planes, actions)?;
        let boards = Column::new(boards)?;
        if boards.len() > MOST_BOARDS {
            let message =
                format!("a Search has at most {MOST_BOARDS} boards, not {}", boards.len());
            return Err(LimitError::new_err(message));
        }
        let rules = layouts.rules(rules, || boards.first_rules());
        layouts.actions.get_or_insert(Numbering::usual(&rules));
        let encoder = Arc::new(layouts.encoder(rules, None, 0)?);
        let tree_bytes = max_bytes.within("max_bytes", 1..=usize::MAX)? / boards.len().max(1);
        // True would pass for one action, and so for no search at all.
        if let Some(flag) = gumbel.filter(|value| value.is_instance_of::<PyBool>()) {
            return Err(wrong_type("gumbel to be a number of actions, such as 16", flag));
        }
        let gumbel = gumbel.map(|count| count.extract()).transpose()?;
        let threads = args::threads(threads)?;
        let settings =
            settings((c_puct, noise, tree_bytes, threads, leaves, gumbel, gumbel_scale))?;
        let walks = boards.map("board", |position| {
            Walker::new(position.board(&encoder.rules)?, encoder.clone()).or_raise()
        })?;
        Ok(Self { encoder, forest: Forest::new(walks, settings, seed.seed()?) })
    }

    /// The size of the action layout.
    #[getter]
    fn num_actions(slf: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(borrow(slf)?.encoder.actions.size())
    }

    /// The name of the action layout.
    #[getter]
    fn _actions(slf: &Bound<'_, Self>) -> PyResult<&'static str> {
        Ok(borrow(slf)?.encoder.actions.name())
    }

    /// The mean value of each action at the roots, for the side to move, as float32, N×actions.
    ///
    /// An untried action has the value that the search assumes for it, and an illegal one 0.
    #[getter]
    fn q<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::statistic(slf, Statistic::Q)
    }

    /// The softmax of each root's legal logits, with its Dirichlet noise, as float32, N×actions.
    #[getter]
    fn priors<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::statistic(slf, Statistic::Prior)
    }

    /// The target for training a policy, as float32, N×actions: the shares of the visits, or in
    /// Gumbel search the improved policy. A row adds up to 1, or is 0 if there was nothing to search.
    #[getter]
    fn policy<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::statistic(slf, Statistic::Policy)
    }

    /// The moves that tree `i` expects: its chosen action, and then the most visited replies.
    fn pv(slf: &Bound<'_, Self>, i: Int) -> PyResult<Vec<Wrap<Move>>> {
        let this = &*borrow(slf)?;
        let index = i.index("board", this.count())?;
        let moves = this.forest.walk(index).moves(&this.forest.variation(index));
        Ok(moves.into_iter().map(Wrap).collect())
    }

    /// Begins a new game in place `i`, from a board or a FEN. The other trees stay as they are.
    fn reset(slf: &Bound<'_, Self>, i: Int, board: &Object<'_>) -> PyResult<()> {
        let this = &mut *borrow_mut(slf)?;
        let index = i.index("board", this.count())?;
        let board = PositionArg::read(board)?.board(&this.encoder.rules)?;
        this.forest.reset(index, Walker::new(board, this.encoder.clone()).or_raise()?);
        Ok(())
    }

    /// Makes `simulations` more in each tree, and returns `(visits, values, actions)` at the roots.
    /// A proved win gets all the visits, and a move proved to lose none unless all do.
    ///
    /// `evaluate(planes, mask)` gets at most `leaves` positions from each tree, and returns
    /// `(logits, values)`: a logit for every action, and a value from -1 to 1 for the side to move.
    /// If it raises, or returns a wrong shape or NaN, the trees keep the simulations made so far.
    fn run<'py>(
        slf: &Bound<'py, Self>,
        evaluate: &Object<'py>,
        simulations: Int,
    ) -> PyResult<Object<'py>> {
        let this = &mut *borrow_mut(slf)?;
        let py = evaluate.py();
        let simulations = simulations.within("simulations", 0..=MOST_SIMULATIONS)?;
        if !evaluate.is_callable() {
            let found = type_name(evaluate)?;
            return Err(PyTypeError::new_err(format!("evaluate must be a function, not {found}")));
        }
        interruptible(py, |stop| this.forest.begin(simulations, stop))?.or_raise()?;
        while let rows @ 1.. = this.forest.waiting() {
            py.check_signals()?;
            this.evaluate_once(evaluate, rows)?;
        }
        this.report(py)
    }

    /// Plays one action on each board, and keeps the subtrees. A game that is over takes -1, and one
    /// that is not `active` anything: both stay as they are.
    ///
    /// An illegal action raises `ActionError`, with the board as `index`, and nothing is played.
    #[pyo3(signature = (actions, *, active = None))]
    fn advance(
        slf: &Bound<'_, Self>,
        actions: &Object<'_>,
        active: Option<&Object<'_>>,
    ) -> PyResult<()> {
        let this = &mut *borrow_mut(slf)?;
        let py = actions.py();
        let numbers = read_actions(actions, this.count(), "boards")?;
        let active = read_active(active, this.count())?;
        let check = |(index, walk): (usize, &Walker)| match (numbers[index], walk.ending()) {
            _ if !active[index] => Ok(None),
            (Int(-1), Some(_)) => Ok(None),
            (number, _) => {
                walk.check(number).map(Some).map_err(|bad| at_index(py, "board", index, bad))
            }
        };
        let actions: Vec<_> =
            this.forest.walks().enumerate().map(check).collect::<PyResult<_>>()?;
        py.detach(|| this.forest.advance(&actions));
        Ok(())
    }

    /// A copy of the board at the root of tree `i`, with its history.
    fn board(slf: &Bound<'_, Self>, i: Int) -> PyResult<PyBoard> {
        let this = &*borrow(slf)?;
        Ok(this.forest.walk(i.index("board", this.count())?).board().clone().into())
    }

    fn __len__(slf: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(borrow(slf)?.count())
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let this = &*borrow(slf)?;
        let planes = this.encoder.planes.name();
        let actions = this.encoder.actions.name();
        let count = this.count();
        Ok(format!("<Search of {count} boards with {planes} planes and {actions} actions>"))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> Reduced<'py> {
        let this = &*borrow(slf)?;
        survive_exit();
        let boards = this.forest.walks().map(|walk| store_board(walk.board(), &this.encoder));
        let &Settings { c_puct, noise, leaves, gumbel, tree_bytes, threads } =
            this.forest.settings();
        let scale = gumbel.map_or(1.0, |gumbel| gumbel.scale);
        let gumbel = gumbel.map(|gumbel| gumbel.considered);
        let state = (
            PICKLE_VERSION,
            store_encoder(&this.encoder),
            boards.collect::<Vec<_>>(),
            (c_puct, noise, tree_bytes, threads, leaves, gumbel, scale),
            PyBytes::new(py, &interruptible(py, |stop| this.forest.save(stop))?.or_raise()?),
        );
        by_method(reduce::<Self>(py, state), "_restore")
    }

    #[staticmethod]
    fn _restore(
        py: Python<'_>,
        version: u32,
        encoder: StoredEncoder<RulesArg>,
        boards: Vec<StoredBoard<RulesArg>>,
        options: &Object<'_>,
        trees: &[u8],
    ) -> PyResult<Self> {
        check_version("Search", version, PICKLE_VERSION)?;
        let encoder = Arc::new(restore_encoder(encoder)?);
        let settings = settings(if version == 1 {
            let (c_puct, noise, tree_bytes, threads) = options.extract()?;
            (c_puct, noise, tree_bytes, threads, Int(1), None, 1.0)
        } else {
            options.extract()?
        })?;
        let walk = |board| Walker::new(restore_board(board, &encoder)?, encoder.clone()).or_raise();
        let walks = boards.into_iter().map(walk).collect::<PyResult<_>>()?;
        let loaded = interruptible(py, |stop| Forest::load(walks, settings, trees, stop))?;
        Ok(Self { encoder, forest: loaded.or_raise()?.or_raise()? })
    }
}
