//! What the classes of vector environments share.

use pyo3::PyClass;
use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::False;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyBytes;

use super::args::{Int, Object};
use super::arrays::{Outputs, TensorArrays, read_actions, read_active, zeros};
use super::detach::{interruptible, survive_exit};
use crate::errors::{LimitError, OrRaise, PieceworksError, Raise, at_index};
use ml::{Checkpoint, Damaged, Env, Game, Output};

impl Raise for Damaged {
    fn raised(self) -> PyErr {
        PieceworksError::new_err(self.to_string())
    }
}

#[cold]
fn busy<T: PyClass>() -> PyErr {
    let class = <T as PyClass>::NAME;
    PyRuntimeError::new_err(format!(
        "this {class} is busy with another call, of another thread or one that is calling back: \
         use it once that call has returned"
    ))
}

/// Borrows an object whose methods release the GIL or call back, and which may thus be in use.
pub fn borrow<'py, T: PyClass>(object: &Bound<'py, T>) -> PyResult<PyRef<'py, T>> {
    object.try_borrow().map_err(|_| busy::<T>())
}

/// As [`borrow`], to change the object.
pub fn borrow_mut<'py, T: PyClass<Frozen = False>>(
    object: &Bound<'py, T>,
) -> PyResult<PyRefMut<'py, T>> {
    object.try_borrow_mut().map_err(|_| busy::<T>())
}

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
    Ok(fill(py, env, out, |env, output| env.reset(seed, output))?.0)
}

/// Moves the `chosen` places on to their next games.
pub fn restart<'py, G: Game + Send>(
    env: &mut Env<G>,
    chosen: &Object<'py>,
) -> PyResult<Object<'py>> {
    let flags = read_active(Some(chosen), env.count())?;
    Ok(fill(chosen.py(), env, None, |env, output| env.restart(&flags, output))?.0)
}

/// Steps no game unless the action of every `active` one is legal.
pub fn play<'py, G: Game<Refusal: Raise> + Send>(
    env: &mut Env<G>,
    actions: &Object<'py>,
    active: Option<&Object<'py>>,
    out: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let py = actions.py();
    let numbers = read_actions(actions, env.count(), "games")?;
    let active = read_active(active, env.count())?;
    let (step, done) = fill(py, env, out, |env, output| env.step(&numbers, &active, output))?;
    done.map(|()| step).map_err(|(index, refusal)| at_index(py, "game", index, refusal))
}

/// For a pickle: all of an environment but its game.
pub fn save<'py, G: Checkpoint>(py: Python<'py>, env: &Env<G>) -> PyResult<Bound<'py, PyBytes>> {
    Ok(PyBytes::new(py, &interruptible(py, |stop| env.save(stop))?.or_raise()?))
}

/// The environment that [`save`] was given.
pub fn load<G: Checkpoint + Send>(py: Python<'_>, game: G, saved: &[u8]) -> PyResult<Env<G>> {
    survive_exit();
    // The numpy crate panics if its own import of NumPy fails or is interrupted.
    py.import("numpy")?;
    interruptible(py, |stop| Env::load(game, saved, stop))?.or_raise()?.or_raise()
}

pub fn sample_actions<'py, G: Game>(py: Python<'py>, env: &mut Env<G>) -> PyResult<Object<'py>> {
    let mut actions = zeros(py, &[env.count()])?;
    env.sample_actions(actions.as_slice_mut()?);
    Ok(actions.as_any().clone())
}

/// Runs `work` without the GIL, on the arrays of a new `Step` or of `out`.
fn fill<'py, G: Game + Send, T: Send>(
    py: Python<'py>,
    env: &mut Env<G>,
    out: Option<&Object<'py>>,
    work: impl FnOnce(&mut Env<G>, Output) -> T + Send,
) -> PyResult<(Object<'py>, T)> {
    static STEP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    const FIELDS: &[&str] = &["planes", "mask", "player", "rewards", "terminated", "truncated"];
    let games = env.count();
    let mut outputs = Outputs::new(py, out, FIELDS)?;
    let class = STEP
        .get_or_try_init(py, || {
            crate::callbacks::callback(py, "step_class", ()).map(Bound::unbind)
        })?
        .bind(py);
    let mut tensors = TensorArrays::next(&mut outputs, env.game().shape(), games)?;
    let mut player = outputs.next(&[games])?;
    let mut rewards = outputs.next(&[games, env.game().players()])?;
    let mut terminated = outputs.next(&[games])?;
    let mut truncated = outputs.next(&[games])?;
    let output = Output {
        tensors: tensors.tensors()?,
        player: player.as_slice_mut()?,
        rewards: rewards.as_slice_mut()?,
        terminated: terminated.as_slice_mut()?,
        truncated: truncated.as_slice_mut()?,
    };
    let result = py.detach(|| work(env, output));
    Ok((outputs.finish(class)?, result))
}

/// One of the games. A negative `i` counts from the end.
pub fn state<G: Game>(env: &Env<G>, i: Int) -> PyResult<&G::State> {
    let count = env.count() as i128;
    if !(-count..count).contains(&i.0) {
        return Err(PyIndexError::new_err(format!("there is no game {i} among {count}")));
    }
    Ok(env.state(i.0.rem_euclid(count) as usize))
}
