//! What the classes of vector environments share.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyBytes;

use crate::args::{Int, Object};
use crate::arrays::{Outputs, TensorArrays, import_numpy, read_actions, read_active};
use crate::callbacks::callback;
use crate::detach::interruptible;
use crate::errors::{LimitError, OrRaise, PieceworksError, Raise, at_index};
use ml::{Checkpoint, Damaged, Env, Game, Output};

raised_as!(PieceworksError: Damaged);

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

/// The methods that every class around an `Env` has, with that class's own documentation.
macro_rules! env_methods {
    ($class:ident; $(#$reset:tt)* reset; $(#$step:tt)* step; $(#$sample:tt)* sample_actions;) => {
        #[pymethods]
        impl $class {
            /// The number of games.
            #[getter]
            fn num_envs(slf: &Bound<'_, Self>) -> PyResult<usize> {
                Ok(borrow(slf)?.0.count())
            }

            $(#$reset)*
            #[pyo3(signature = (*, seed = None, out = None))]
            fn reset<'py>(
                slf: &Bound<'py, Self>,
                seed: Option<Int>,
                out: Option<&Object<'py>>,
            ) -> PyResult<Object<'py>> {
                let env = &mut borrow_mut(slf)?.0;
                let seed = seed.map(Int::seed).transpose()?;
                Ok(env::fill(slf.py(), env, out, |env, output| env.reset(seed, output))?.0)
            }

            $(#$step)*
            #[pyo3(signature = (actions, *, active = None, out = None))]
            fn step<'py>(
                slf: &Bound<'py, Self>,
                actions: &Object<'py>,
                active: Option<&Object<'py>>,
                out: Option<&Object<'py>>,
            ) -> PyResult<Object<'py>> {
                env::play(&mut borrow_mut(slf)?.0, actions, active, out)
            }

            /// Moves the `chosen` places on to their next games.
            fn _restart<'py>(slf: &Bound<'py, Self>, chosen: &Object<'py>) -> PyResult<Object<'py>> {
                let env = &mut borrow_mut(slf)?.0;
                let flags = crate::arrays::read_active(Some(chosen), env.count())?;
                Ok(env::fill(slf.py(), env, None, |env, output| env.restart(&flags, output))?.0)
            }

            $(#$sample)*
            fn sample_actions<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
                let env = &mut borrow_mut(slf)?.0;
                let mut actions = crate::arrays::zeros(slf.py(), &[env.count()])?;
                env.sample_actions(actions.as_slice_mut()?);
                Ok(actions.as_any().clone())
            }
        }
    };
}
pub(crate) use env_methods;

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
    import_numpy(py)?;
    interruptible(py, |stop| Env::load(game, saved, stop))?.or_raise()?.or_raise()
}

/// Runs `work` without the GIL, on the arrays of a new `Step` or of `out`.
pub fn fill<'py, G: Game + Send, T: Send>(
    py: Python<'py>,
    env: &mut Env<G>,
    out: Option<&Object<'py>>,
    work: impl FnOnce(&mut Env<G>, Output) -> T + Send,
) -> PyResult<(Object<'py>, T)> {
    static STEP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    const FIELDS: &[&str] = &["planes", "mask", "player", "rewards", "terminated", "truncated"];
    let games = env.count();
    let mut outputs = Outputs::new(py, out, FIELDS)?;
    let load_class = || callback(py, "step_class", ()).map(Bound::unbind);
    let class = STEP.get_or_try_init(py, load_class)?.bind(py);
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
    Ok(env.state(i.index("game", env.count())?))
}
