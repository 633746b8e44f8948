//! What the classes of vector environments share.

use numpy::prelude::*;
use numpy::{PyArray1, PyUntypedArray};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFrozenSet, PySet, PyString};

use super::args::{Int, Object};
use super::arrays::{Outputs, TensorArrays, zeros};
use super::detach::survive_exit;
use super::errors::{ActionError, LimitError, at_index};
use crate::ml::{Env, Game, Output};

/// A `num_envs` argument.
pub fn game_count<G: Game>(num_envs: Int) -> PyResult<usize> {
    let most = G::MAX_STATES;
    if num_envs.0 > most as i128 {
        return Err(LimitError::new_err(format!(
            "num_envs must be at most {most}, not {num_envs}"
        )));
    }
    num_envs.within("num_envs", 1..=most)
}

pub fn reset<'py, G: Game + Send>(
    py: Python<'py>,
    env: &mut Env<G>,
    seed: Option<Int>,
    out: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let seed = seed.map(Int::seed).transpose()?;
    fill(py, env, out, |env, output| env.reset(seed, output))
}

/// Steps no game unless every action is legal.
pub fn step<'py, G: Game<Refusal: Into<PyErr>> + Send>(
    env: &mut Env<G>,
    actions: &Object<'py>,
    out: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let py = actions.py();
    let actions = read_actions(actions, env.count(), |index, number| {
        let action = env.game().action(env.state(index), number);
        action.map_err(|refusal| at_index(py, "game", index, refusal))
    })?;
    fill(py, env, out, |env, output| env.step(&actions, output))
}

pub fn sample_actions<'py, G: Game>(py: Python<'py>, env: &mut Env<G>) -> PyResult<Object<'py>> {
    let mut actions = zeros(py, &[env.count()])?;
    env.sample_actions(actions.as_slice_mut()?);
    Ok(actions.as_any().clone())
}

/// Runs `work` without the GIL, on the arrays of a new `Step` or of `out`.
fn fill<'py, G: Game + Send>(
    py: Python<'py>,
    env: &mut Env<G>,
    out: Option<&Object<'py>>,
    work: impl FnOnce(&mut Env<G>, Output) + Send,
) -> PyResult<Object<'py>> {
    static STEP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    const FIELDS: &[&str] = &["planes", "mask", "player", "rewards", "terminated", "truncated"];
    let (games, mut outputs) = (env.count(), Outputs::new(py, out, FIELDS)?);
    let class = STEP.import(py, "pieceworks._step", "Step")?;
    let mut tensors = TensorArrays::next(&mut outputs, env.game().shape(), games)?;
    let mut player = outputs.next(&[games])?;
    let mut rewards = outputs.next(&[games, env.game().players()])?;
    let (mut terminated, mut truncated) = (outputs.next(&[games])?, outputs.next(&[games])?);
    let output = Output {
        tensors: tensors.tensors()?,
        player: player.as_slice_mut()?,
        rewards: rewards.as_slice_mut()?,
        terminated: terminated.as_slice_mut()?,
        truncated: truncated.as_slice_mut()?,
    };
    py.detach(|| work(env, output));
    outputs.finish(class)
}

/// One of the games. A negative `i` counts from the end.
pub fn state<G: Game>(env: &Env<G>, i: Int) -> PyResult<&G::State> {
    let count = env.count() as i128;
    if !(-count..count).contains(&i.0) {
        return Err(PyIndexError::new_err(format!("there is no game {i} among {count}")));
    }
    Ok(env.state(i.0.rem_euclid(count) as usize))
}

/// Reads one whole number for each game, from an array or any ordered iterable. `convert` gets the
/// game's index and its number. Nothing stays borrowed, so `actions` may share memory with `out`.
fn read_actions<A>(
    actions: &Bound<'_, PyAny>,
    games: usize,
    convert: impl Fn(usize, Int) -> PyResult<A>,
) -> PyResult<Vec<A>> {
    survive_exit();
    let miscounted = |found: String| {
        ActionError::new_err(format!("expected one action for each of {games} games, not {found}"))
    };
    if let Ok(array) = actions.cast::<PyUntypedArray>() {
        if array.shape() != [games] {
            return Err(miscounted(format!("an array of shape {}", actions.getattr("shape")?)));
        }
        // Any integer type but uint64 widens to int64 without loss.
        if matches!((array.dtype().kind(), array.dtype().itemsize()), (b'i', _) | (b'u', ..8)) {
            let wide = match actions.cast::<PyArray1<i64>>() {
                Ok(wide) if wide.is_contiguous() && wide.is_aligned() => wide.clone(),
                _ => actions.call_method1("astype", ("int64", "C"))?.cast_into()?,
            };
            let numbers = wide.try_readonly()?;
            let numbers = numbers.as_slice()?.iter().enumerate();
            return numbers.map(|(index, &number)| convert(index, Int(number.into()))).collect();
        }
    }
    let not_numbers = |found: &Bound<'_, PyAny>| {
        let found = found.get_type().name()?;
        Err(PyTypeError::new_err(format!("actions must be a sequence of integers, not {found}")))
    };
    let is_text = actions.is_instance_of::<PyString>()
        || actions.is_instance_of::<PyBytes>()
        || actions.is_instance_of::<PyByteArray>();
    let is_unordered = actions.is_instance_of::<PyDict>()
        || actions.is_instance_of::<PySet>()
        || actions.is_instance_of::<PyFrozenSet>();
    let Some(items) = actions.try_iter().ok().filter(|_| !is_text && !is_unordered) else {
        return not_numbers(actions);
    };
    let items = items.take(games + 1).collect::<PyResult<Vec<_>>>()?;
    if items.len() != games {
        let more = items.len() > games;
        return Err(miscounted(if more { "more".into() } else { items.len().to_string() }));
    }
    if let Some(flag) = items.iter().find(|item| item.is_instance_of::<PyBool>()) {
        return not_numbers(flag);
    }
    items.iter().enumerate().map(|(index, item)| convert(index, item.extract()?)).collect()
}
