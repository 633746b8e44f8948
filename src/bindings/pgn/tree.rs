//! The tree behind a `Game`. `top` is the head of the line that counts as the game: see [`Tree`].
//!
//! No Python code runs while a tree is locked: values are read before, and made after.

use std::sync::Mutex;

use pyo3::prelude::*;

use super::notes::{Note, Value};
use super::writing::{Text, text_of};
use crate::chess::{MoveArg, PyBoard};
use crate::errors::{OrRaise, Raise};
use base::parallel::lock;
use chess::{Board, Move};
use pgn::{EditError, FlatLine, NodeId, TagList, Tree, WriteError, start_tags};

#[pyclass(name = "Tree", module = "pieceworks._core.pgn", frozen)]
pub struct PyTree(Mutex<Tree>);

impl From<Tree> for PyTree {
    fn from(tree: Tree) -> Self {
        Self(tree.into())
    }
}

/// The legal moves that `items` mean, one after another.
fn legal_moves(mut board: Board, items: &[Bound<'_, PyAny>]) -> PyResult<Vec<Move>> {
    let mut moves = Vec::with_capacity(items.len());
    for item in items {
        let play = item.extract::<MoveArg>()?.play(&board)?;
        moves.push(board.position().to_move(board.rules(), play));
        board.push(play);
    }
    Ok(moves)
}

impl PyTree {
    /// Runs `work` if the tree has these nodes. An error is raised only once the tree is free again.
    fn attempt<T, E: From<EditError> + Raise>(
        &self,
        ids: &[NodeId],
        work: impl FnOnce(&mut Tree) -> Result<T, E>,
    ) -> PyResult<T> {
        let mut tree = lock(&self.0);
        let checked = ids.iter().try_for_each(|&id| tree.check(id));
        let result = checked.map_err(E::from).and_then(|()| work(&mut tree));
        drop(tree);
        result.or_raise()
    }

    /// As [`Self::attempt`], for work that cannot fail.
    pub(super) fn with<T>(&self, ids: &[NodeId], work: impl FnOnce(&mut Tree) -> T) -> PyResult<T> {
        self.attempt(ids, |tree| Ok::<T, EditError>(work(tree)))
    }

    fn board_at(&self, id: NodeId) -> PyResult<Board> {
        self.attempt(&[id], |tree| tree.board(id).cloned())
    }
}

#[pymethods]
impl PyTree {
    /// The moves played on `board`.
    #[new]
    fn new(board: &PyBoard) -> Self {
        Tree::of_history(&board.snapshot()).into()
    }

    #[staticmethod]
    fn from_flat(start: Option<&PyBoard>, lines: Vec<FlatLine>) -> PyResult<Self> {
        let start = start.map(|board| board.snapshot().without_history());
        Ok(Tree::from_flat(start, lines).or_raise()?.into())
    }

    fn flat(&self, top: NodeId) -> PyResult<Vec<FlatLine>> {
        self.with(&[top], |tree| tree.flat(top))
    }

    fn has_moves(&self, top: NodeId) -> PyResult<bool> {
        self.with(&[top], |tree| tree.node(top).next().is_some())
    }

    /// The node after so many moves of a line, or its last node if it is shorter.
    #[pyo3(signature = (top, plies = usize::MAX))]
    fn node_after(&self, top: NodeId, plies: usize) -> PyResult<NodeId> {
        self.with(&[top], |tree| {
            let line = tree.indexed_line(top);
            line[plies.min(line.len() - 1)]
        })
    }

    fn line(&self, top: NodeId) -> PyResult<Vec<NodeId>> {
        self.with(&[top], |tree| tree.line(top))
    }

    fn walk(&self, top: NodeId) -> PyResult<Vec<NodeId>> {
        self.with(&[top], |tree| tree.walk(top))
    }

    /// The board at the start of a line, with no history. None if it cannot be told.
    fn start(&self, top: NodeId) -> PyResult<Option<PyBoard>> {
        let start = self.with(&[top], |tree| tree.board(top).ok().map(Board::without_history))?;
        Ok(start.map(PyBoard::from))
    }

    fn line_board(&self, top: NodeId, plies: usize) -> PyResult<PyBoard> {
        let id = self.node_after(top, plies)?;
        self.attempt(&[top, id], |tree| tree.line_board(top, id)).map(PyBoard::from)
    }

    /// `tags`, with those added that lead to the start. Where they lead elsewhere, a game with no
    /// moves starts there instead if it `may_restart`.
    fn start_tags(&self, tags: TagList, may_restart: bool) -> PyResult<TagList> {
        self.attempt(&[], |tree| {
            let is_empty = tree.node(Tree::MAIN).next().is_none();
            let mut completed = tags.clone();
            match start_tags(&mut completed, tree.board(Tree::MAIN).ok()) {
                Ok(_) => {}
                Err(_) if may_restart && is_empty => {
                    completed = tags;
                    tree.restart(start_tags(&mut completed, None)?.0);
                }
                Err(error) => return Err::<_, WriteError>(error),
            }
            Ok(completed)
        })
    }

    fn pgn(&self, top: NodeId, tags: TagList, result: &str) -> PyResult<Text> {
        self.attempt(&[top], |tree| text_of(tree, top, tags, result))
    }

    fn write_source(&self, tags: TagList, text: &str) -> PyResult<String> {
        self.attempt(&[], |tree| tree.write_source(&tags, text))
    }

    /// The attribute of that name of a node.
    fn get(&self, name: &str, id: NodeId) -> PyResult<Value> {
        self.with(&[id], |tree| Value::of(tree, id, name))
    }

    /// The attribute of that name of each move of a line.
    fn get_line(&self, name: &str, top: NodeId) -> PyResult<Vec<Value>> {
        self.with(&[top], |tree| {
            tree.line(top).iter().map(|&id| Value::of(tree, id, name)).collect()
        })
    }

    fn set(&self, name: &str, id: NodeId, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let note = Note::read(name, value)?;
        self.with(&[id], |tree| note.put(tree, id))
    }

    fn ply(&self, top: NodeId, id: NodeId) -> PyResult<usize> {
        self.with(&[top, id], |tree| tree.node(id).ply().saturating_sub(tree.node(top).ply()))
    }

    fn parent(&self, top: NodeId, id: NodeId) -> PyResult<NodeId> {
        self.with(&[top, id], |tree| tree.parent(id, top))
    }

    fn children(&self, id: NodeId) -> PyResult<Vec<NodeId>> {
        self.with(&[id], |tree| tree.children(id))
    }

    fn board(&self, id: NodeId) -> PyResult<PyBoard> {
        self.board_at(id).map(PyBoard::from)
    }

    /// The key of the position at each of these nodes.
    fn keys(&self, ids: Vec<NodeId>) -> PyResult<Vec<u64>> {
        self.attempt(&ids, |tree| ids.iter().map(|&id| tree.board(id).map(Board::key)).collect())
    }

    fn san(&self, id: NodeId) -> PyResult<Option<String>> {
        self.attempt(&[id], |tree| tree.san(id))
    }

    fn add(&self, id: NodeId, items: Vec<Bound<'_, PyAny>>) -> PyResult<NodeId> {
        let moves = legal_moves(self.board_at(id)?, &items)?;
        self.attempt(&[id], |tree| tree.add(id, &moves))
    }

    fn add_movetext(&self, id: NodeId, text: &str) -> PyResult<NodeId> {
        self.attempt(&[id], |tree| tree.add_movetext(id, text))
    }

    /// Adds a copy of a node of `other`, which may be this tree, and of all that follows it.
    fn add_branch(&self, id: NodeId, other: &Self, source: NodeId) -> PyResult<NodeId> {
        let board = self.board_at(id)?;
        let branch = other.attempt(&[source], |other| other.branch(source, &board))?;
        self.attempt(&[id], |tree| tree.merge(id, &branch))
    }

    fn repeat(&self, id: NodeId) -> PyResult<NodeId> {
        self.attempt(&[id], |tree| tree.repeat(id))
    }

    fn snapshot(&self) -> PyResult<Self> {
        self.with(&[], |tree| tree.snapshot().into())
    }

    fn restore(&self, snapshot: &Self) -> PyResult<()> {
        let copy = snapshot.with(&[], |tree| tree.snapshot())?;
        self.with(&[], |tree| tree.restore(copy))
    }

    fn promote(&self, top: NodeId, id: NodeId) -> PyResult<()> {
        self.with(&[top, id], |tree| tree.promote(id, top))
    }

    fn remove(&self, top: NodeId, id: NodeId) -> PyResult<()> {
        self.with(&[top, id], |tree| tree.remove(id, top))
    }
}
