//! `Game` objects as a source.

use std::sync::Arc;

use pyo3::prelude::*;

use super::tree::PyTree;
use crate::args::Object;
use pgn::{Cause, Chunk, GameResult, GivenGame, NodeId, PgnError, TagList};

/// The `Snapshot` of `pieceworks.pgn._sources`.
#[derive(FromPyObject)]
struct Snapshot<'py> {
    tags: TagList,
    tree: Bound<'py, PyTree>,
    top: NodeId,
    result: String,
    error: Option<Object<'py>>,
    is_cut: bool,
    notices: Vec<String>,
    text: String,
}

fn earlier(error: &Object<'_>) -> PyResult<PgnError> {
    let number = |name| error.getattr(name).and_then(|value| value.extract()).unwrap_or(0);
    let token = error.getattr("token").and_then(|token| token.extract()).unwrap_or_default();
    let cause = Cause::Earlier(error.str()?.to_string_lossy().into());
    let [game, line, offset] = ["game", "line", "offset"].map(number);
    Ok(PgnError { source: None, game, line, offset, token, cause })
}

/// A game as it is now, which no later edit changes.
#[pyclass(name = "GivenGame", module = "pieceworks._core.pgn", frozen)]
pub struct PyGivenGame(Arc<GivenGame>);

#[pymethods]
impl PyGivenGame {
    #[new]
    fn new(snapshot: Snapshot<'_>) -> PyResult<Self> {
        let Snapshot { tags, tree, top, result, error, is_cut, notices, text } = snapshot;
        Ok(Self(Arc::new(GivenGame {
            tags,
            tree: tree.get().with(&[top], |tree| tree.copy(top))?,
            result: GameResult::parse(&result).unwrap_or(GameResult::Unknown),
            error: error.as_ref().map(earlier).transpose()?,
            is_cut,
            notices,
            text,
        })))
    }
}

pub fn chunk(games: Vec<Object<'_>>) -> PyResult<Chunk> {
    let given = games.iter().map(|game| Ok(game.cast::<PyGivenGame>()?.get().0.clone()));
    given.collect::<PyResult<_>>().map(Chunk::Given)
}
