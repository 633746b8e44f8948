//! The tree behind a `Game`. `pieceworks._pgn.lines` keeps the game's lists in step with it.
//!
//! No Python code runs while a tree is locked: values are read before, and made after.

use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use super::notes::{Note, Value, read_comment};
use super::writing::{Text, text_of};
use crate::chess::{MoveArg, PyBoard};
use crate::errors::OrRaise;
use base::parallel::lock;
use chess::{Board, Move};
use pgn::{Cutting, EditError, LineId, NodeId, Spot, TagList, Tree, start_tags};

#[pyclass(name = "Tree", module = "pieceworks._core.pgn", frozen)]
pub struct PyTree(Mutex<Tree>);

impl From<Tree> for PyTree {
    fn from(tree: Tree) -> Self {
        Self(tree.into())
    }
}

/// The old and the new id of each line that has moved.
type Moved = Vec<(LineId, LineId)>;
/// The line and the move that a line branches from, its moves in UCI, the comment before them and
/// on each, and the NAGs of each.
type FlatLine = (Option<(LineId, usize)>, String, Vec<String>, Vec<Vec<u32>>);

fn handed_over(cuttings: Vec<Cutting>) -> Vec<(PyTree, Moved)> {
    cuttings.into_iter().map(|cutting| (cutting.tree.into(), cutting.lines)).collect()
}

/// A node, or with none the start of the line that counts as the game.
fn spot(tree: &Tree, top: LineId, node: Option<NodeId>) -> Result<Spot, EditError> {
    let Some(node) = node else { return Ok(Spot::Start(top)) };
    if top == Tree::MAIN { tree.place(node).map(drop) } else { tree.ply(node, top).map(drop) }?;
    Ok(Spot::After(node))
}

fn node_at(spot: Spot) -> Option<NodeId> {
    if let Spot::After(node) = spot { Some(node) } else { None }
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
    fn tree(&self) -> MutexGuard<'_, Tree> {
        lock(&self.0)
    }

    /// The tree, if it has this line and the line these indices.
    fn with_range(
        &self,
        line: LineId,
        start: usize,
        stop: usize,
    ) -> PyResult<MutexGuard<'_, Tree>> {
        let tree = self.tree();
        let fits = tree.has_line(line) && start <= stop && stop <= tree.line(line).len();
        if fits { Ok(tree) } else { Err(PyIndexError::new_err("the game has no such move")) }
    }

    fn with_line(&self, line: LineId) -> PyResult<MutexGuard<'_, Tree>> {
        self.with_range(line, 0, 0)
    }

    /// Runs `work`, and makes an exception of its error only once the tree is free again.
    fn at<T>(
        &self,
        top: LineId,
        node: Option<NodeId>,
        work: impl FnOnce(&mut Tree, Spot) -> Result<T, EditError>,
    ) -> PyResult<T> {
        let mut tree = self.with_line(top)?;
        let result = spot(&tree, top, node).and_then(|spot| work(&mut tree, spot));
        drop(tree);
        Ok(result.or_raise()?)
    }

    fn copy_of(&self, line: LineId) -> PyResult<Cutting> {
        Ok(self.with_line(line)?.copy_of(line))
    }
}

#[pymethods]
impl PyTree {
    /// The moves played on `board`.
    #[new]
    fn new(board: Option<&PyBoard>) -> Self {
        Tree::of_history(board.map(|board| board.snapshot()).as_ref()).into()
    }

    /// The lines as `flat` gives them. Notes past the last move of a line were never part of it.
    #[staticmethod]
    fn from_flat(start: Option<&PyBoard>, lines: Vec<FlatLine>) -> PyResult<Self> {
        let (mut tree, mut ids) =
            (Tree::new(start.map(|board| board.snapshot().without_history())), Vec::new());
        for (parent, ucis, comments, nags) in lines {
            let anchor = |(parent, index): (usize, usize)| {
                tree.line((*ids.get(parent)?)?).get(index).copied()
            };
            let line = match parent.map(anchor) {
                None => ids.is_empty().then_some(Tree::MAIN),
                Some(anchor) => anchor.map(|node| tree.add_variation(node)),
            };
            ids.push(line);
            let (Some(line), mut comments, mut nags) =
                (line, comments.into_iter(), nags.into_iter())
            else {
                continue;
            };
            tree.set_line_comment(line, comments.next().unwrap_or_default());
            for uci in ucis.split_whitespace() {
                let mv = Move::from_uci(uci.as_bytes())
                    .ok_or(EditError::NotUci(uci.into()))
                    .or_raise()?;
                let node = tree.push(line, mv);
                let node = tree.node_mut(node);
                (node.comment, node.nags) =
                    (comments.next().unwrap_or_default(), nags.next().unwrap_or_default());
            }
        }
        tree.take_changes();
        Ok(tree.into())
    }

    /// A line and its variations, parents first, each with its id.
    fn flat(&self, top: LineId) -> PyResult<Vec<(LineId, FlatLine)>> {
        let (tree, mut queue, mut flat) = (self.with_line(top)?, vec![(None, top)], Vec::new());
        while let Some(&(parent, line)) = queue.get(flat.len()) {
            let nodes = || tree.line(line).iter().map(|&node| tree.node(node));
            for (index, node) in nodes().enumerate() {
                queue.extend(
                    node.variations().iter().map(|&inner| (Some((flat.len(), index)), inner)),
                );
            }
            let ucis = nodes().map(|node| node.mv().to_string()).collect::<Vec<_>>().join(" ");
            let comments =
                [tree.line_comment(line)].into_iter().chain(nodes().map(|node| &*node.comment));
            let (comments, nags) =
                (comments.map(Into::into), nodes().map(|node| node.nags.clone()));
            flat.push((line, (parent, ucis, comments.collect(), nags.collect())));
        }
        Ok(flat)
    }

    fn size(&self, line: LineId) -> PyResult<usize> {
        Ok(self.with_line(line)?.line(line).len())
    }

    /// The board at the start of a line, with no history. None if it cannot be told.
    fn start(&self, line: LineId) -> PyResult<Option<PyBoard>> {
        Ok(self
            .with_line(line)?
            .board_before(line, 0)
            .ok()
            .map(|board| board.without_history().into()))
    }

    /// The board after so many moves of a line, with those as its history.
    fn line_board(&self, line: LineId, plies: usize) -> PyResult<PyBoard> {
        let board = self.with_range(line, 0, plies)?.line_board(line, plies);
        Ok(board.or_raise()?.into())
    }

    /// `tags`, with those added that lead to the start. With no moves, the start `may_follow` the tags.
    fn agree(&self, line: LineId, tags: TagList, may_follow: bool) -> PyResult<TagList> {
        let (mut tree, mut completed) = (self.with_line(line)?, tags.clone());
        let start = tree.board_before(line, 0).ok().cloned();
        let agreed = match start_tags(&mut completed, start.as_ref()) {
            Err(_) if may_follow && line == Tree::MAIN && tree.line(line).is_empty() => {
                completed = tags;
                start_tags(&mut completed, None).map(|(start, _)| tree.restart(start))
            }
            agreed => agreed.map(drop),
        };
        drop(tree);
        Ok(agreed.map(|()| completed).or_raise()?)
    }

    fn pgn(&self, line: LineId, tags: TagList, result: &str) -> PyResult<Text> {
        let text = text_of(&*self.with_line(line)?, line, tags, result);
        Ok(text.or_raise()?)
    }

    fn line_comment(&self, line: LineId) -> PyResult<String> {
        Ok(self.with_line(line)?.line_comment(line).into())
    }

    fn set_line_comment(&self, line: LineId, comment: &Bound<'_, PyAny>) -> PyResult<()> {
        let comment = read_comment(comment)?;
        self.with_line(line).map(|mut tree| tree.set_line_comment(line, comment))
    }

    fn nodes(&self, line: LineId, start: usize, stop: usize) -> PyResult<Vec<NodeId>> {
        Ok(self.with_range(line, start, stop)?.line(line)[start..stop].to_vec())
    }

    /// Every node of a line and of its variations, in the order written.
    fn walk(&self, line: LineId) -> PyResult<Vec<NodeId>> {
        Ok(self.with_line(line)?.walk(line, 0))
    }

    /// What each of the nodes has in the list of that name.
    fn get(&self, name: &str, nodes: Vec<NodeId>) -> PyResult<Vec<Value>> {
        self.at(Tree::MAIN, None, |tree, _| {
            nodes
                .iter()
                .map(|&node| tree.place(node).map(|_| Value::of(tree, node, name)))
                .collect()
        })
    }

    /// Sets notes: all of them, or none.
    fn set(&self, name: &str, nodes: Vec<NodeId>, values: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        let notes =
            values.iter().map(|value| Note::read(name, value)).collect::<PyResult<Vec<_>>>()?;
        self.at(Tree::MAIN, None, |tree, _| {
            nodes.iter().try_for_each(|&node| tree.place(node).map(drop))?;
            nodes.into_iter().zip(notes).for_each(|(node, note)| note.put(tree, node));
            Ok(())
        })
    }

    /// Replaces moves, which are checked later unless some are text. Returns the variations that went.
    fn splice(
        &self,
        line: LineId,
        start: usize,
        stop: usize,
        items: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Vec<(Self, Moved)>> {
        let plain = |item: &Bound<'_, PyAny>| match item.extract()? {
            MoveArg::Move(mv) => PyResult::Ok(Some(mv)),
            _ => Ok(None),
        };
        let moves = match items.iter().map(plain).collect::<PyResult<Option<Vec<Move>>>>()? {
            Some(moves) => moves,
            None => {
                let board = self.with_range(line, start, stop)?.board_before(line, start).cloned();
                legal_moves(board.or_raise()?, &items)?
            }
        };
        Ok(handed_over(self.with_range(line, start, stop)?.splice(line, start..stop, &moves)))
    }

    /// How many moves of a line of `other` lead to where `node` is played.
    fn way_to(&self, node: NodeId, other: &Self, line: LineId) -> PyResult<usize> {
        let other = other.copy_of(line)?.tree;
        self.at(Tree::MAIN, None, |tree, _| tree.way_to(node, &other))
    }

    /// Copies a line of `other` in, but for those moves, for `set_variations`. It is the first to move.
    fn graft(&self, node: NodeId, other: &Self, line: LineId) -> PyResult<Moved> {
        let Cutting { tree: other, lines } = other.copy_of(line)?;
        let copied = self.at(Tree::MAIN, None, |tree, _| {
            Ok(tree.graft(node, &other, tree.way_to(node, &other)?))
        })?;
        // A copy numbers its lines in the order of `lines`.
        Ok(copied.into_iter().map(|(copy, new)| (lines[copy].0, new)).collect())
    }

    fn set_variations(&self, node: NodeId, lines: Vec<LineId>) -> PyResult<Vec<(Self, Moved)>> {
        self.at(Tree::MAIN, Some(node), |tree, _| tree.set_variations(node, lines)).map(handed_over)
    }

    /// Leaves every node removed, once the lines live on in another tree.
    fn abandon(&self) {
        self.tree().cut(Tree::MAIN);
    }

    /// For each line that has changed since the last call, the indices that did. None is the end.
    fn changes(&self) -> Vec<(LineId, usize, Option<usize>)> {
        let mut changes = self.tree().take_changes();
        changes.sort_unstable_by_key(|change| (change.0, change.1.start));
        let of_line = changes.chunk_by(|one, other| one.0 == other.0).map(|changes| {
            let end = changes.iter().map(|change| change.1.end).max();
            (changes[0].0, changes[0].1.start, end.filter(|&end| end != usize::MAX))
        });
        of_line.collect()
    }

    // The rest see the tree as nodes, from the line `top` down. No node is its root.

    fn ply(&self, top: LineId, node: Option<NodeId>) -> PyResult<usize> {
        self.at(top, node, |tree, _| node.map_or(Ok(0), |node| tree.ply(node, top)))
    }

    fn parent(&self, top: LineId, node: NodeId) -> PyResult<Option<NodeId>> {
        self.at(top, Some(node), |tree, _| tree.parent(node, top).map(node_at))
    }

    fn children(&self, top: LineId, node: Option<NodeId>) -> PyResult<Vec<NodeId>> {
        self.at(top, node, |tree, spot| tree.children(spot))
    }

    fn board(&self, top: LineId, node: Option<NodeId>) -> PyResult<PyBoard> {
        self.at(top, node, |tree, spot| tree.board(spot).cloned()).map(PyBoard::from)
    }

    fn san(&self, top: LineId, node: NodeId) -> PyResult<String> {
        self.at(top, Some(node), |tree, _| tree.san(node))
    }

    fn add(
        &self,
        top: LineId,
        node: Option<NodeId>,
        items: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Option<NodeId>> {
        let moves =
            legal_moves(self.at(top, node, |tree, spot| tree.board(spot).cloned())?, &items)?;
        self.at(top, node, |tree, spot| tree.add(spot, &moves).map(node_at))
    }

    fn add_movetext(
        &self,
        top: LineId,
        node: Option<NodeId>,
        text: &str,
    ) -> PyResult<Option<NodeId>> {
        self.at(top, node, |tree, spot| tree.add_movetext(spot, text).map(node_at))
    }

    fn merge(&self, top: LineId, other: &Self, line: LineId) -> PyResult<()> {
        let other = other.copy_of(line)?.tree;
        self.at(top, None, |tree, spot| tree.merge(spot, &other).map(drop))
    }

    fn promote(&self, top: LineId, node: NodeId) -> PyResult<()> {
        self.at(top, Some(node), |tree, _| tree.promote(node, top))
    }

    fn remove(&self, top: LineId, node: NodeId) -> PyResult<Vec<(Self, Moved)>> {
        self.at(top, Some(node), |tree, _| tree.remove(node, top)).map(handed_over)
    }
}
