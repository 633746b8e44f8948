//! How a tree is stored, and the boards along it.

use std::ops::Range;
use std::sync::OnceLock;

use crate::error::PgnError;
use crate::limits::MAX_NESTING;
use chess::{Board, Move, Play};

pub type NodeId = usize;
pub type LineId = usize;
/// The indices of a line whose moves or notes have changed. The range has no end if the length may have.
pub type Change = (LineId, Range<usize>);

#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    #[error("{1} is illegal")]
    Illegal(Box<Board>, Move),
    #[error("this game has no starting position, since its variant or FEN is at fault")]
    NoStart,
    #[error("this move was removed from its game, or moved to another with its variation")]
    Removed,
    #[error("variations cannot nest deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("the other game does not begin at this position, nor pass through it: {0}")]
    OtherStart(String),
    #[error("the other game has notes on its way to this position, which would be lost")]
    NotesOnTheWay,
    #[error("{} {}", base::text::quoted(&.0.token), .0.cause)]
    Movetext(Box<PgnError>, Box<Board>),
    #[error("the movetext goes on after a result, or holds tags")]
    SeveralGames,
    #[error("{} is not a move in UCI", base::text::quoted(.0))]
    NotUci(String),
}

/// One move and its notes.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) mv: Move,
    /// Its line and its index there. `None` once it has been removed: ids are never used again.
    pub(super) place: Option<(LineId, usize)>,
    pub comment: String,
    pub nags: Vec<u32>,
    /// The lines that could be played instead.
    pub(super) variations: Vec<LineId>,
    /// The board after the move, once it has been asked for.
    pub(super) board: OnceLock<Box<Board>>,
}

impl Node {
    pub fn mv(&self) -> Move {
        self.mv
    }

    pub fn variations(&self) -> &[LineId] {
        &self.variations
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// The move to which this is an alternative.
    pub anchor: Option<NodeId>,
    /// Before the first move.
    pub comment: String,
    pub nodes: Vec<NodeId>,
}

/// Moves are checked when a board is asked for, so a line can be changed in several steps.
///
/// ```
/// use chess::{Board, Rules};
/// use pgn::{GameResult, Spot, Tree, write_game};
///
/// let rules = Rules::standard();
/// let mut tree = Tree::new(Some(Board::new(rules.clone(), rules.start())));
/// tree.add_movetext(Spot::Start(Tree::MAIN), "1. e4 e5").unwrap();
/// tree.add_movetext(Spot::Start(Tree::MAIN), "e4 c5 {the Sicilian}").unwrap();
/// let written = write_game(&tree, Tree::MAIN, Vec::new(), GameResult::Unknown).unwrap();
/// assert_eq!(written.text, "1. e4 e5 ( 1... c5 { the Sicilian } ) *\n");
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    pub(super) start: Option<Board>,
    pub(super) nodes: Vec<Node>,
    pub(super) lines: Vec<Line>,
    pub(super) changes: Vec<Change>,
}

impl Tree {
    pub const MAIN: LineId = 0;

    /// Without a start, the tree can hold no moves.
    pub fn new(start: Option<Board>) -> Self {
        Self { start, nodes: Vec::new(), lines: vec![Line::default()], changes: Vec::new() }
    }

    /// The moves played on a board.
    pub fn of_history(board: Option<&Board>) -> Self {
        let mut tree = Self::new(
            board.map(|board| Board::new(board.rules().clone(), board.root().to_owned())),
        );
        board.iter().flat_map(|board| board.moves()).for_each(|mv| _ = tree.push(Self::MAIN, mv));
        tree
    }

    /// Gives a tree that has no moves another start.
    pub fn restart(&mut self, start: Board) {
        debug_assert!(self.line(Self::MAIN).is_empty());
        self.start = Some(start);
    }

    pub fn has_line(&self, line: LineId) -> bool {
        line < self.lines.len()
    }

    pub fn line(&self, line: LineId) -> &[NodeId] {
        &self.lines[line].nodes
    }

    pub fn line_comment(&self, line: LineId) -> &str {
        &self.lines[line].comment
    }

    pub fn set_line_comment(&mut self, line: LineId, comment: String) {
        self.lines[line].comment = comment;
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }

    pub fn node_mut(&mut self, node: NodeId) -> &mut Node {
        self.touch(node);
        &mut self.nodes[node]
    }

    /// The line of a node, and its index there.
    pub fn place(&self, node: NodeId) -> Result<(LineId, usize), EditError> {
        self.nodes.get(node).and_then(|node| node.place).ok_or(EditError::Removed)
    }

    pub(super) fn touch(&mut self, node: NodeId) {
        self.changes.extend(self.nodes[node].place.map(|(line, index)| (line, index..index + 1)));
    }

    /// What has changed since the last call, for those who keep a copy.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    /// The move that is played right before index `index` of a line.
    fn previous(&self, mut line: LineId, mut index: usize) -> Option<NodeId> {
        while index == 0 {
            (line, index) = self.nodes[self.lines[line].anchor?].place?;
        }
        Some(self.lines[line].nodes[index - 1])
    }

    /// The board, with all its history, on which move `index` of a line is played. Each board is
    /// made once, so a walk over all of them takes linear time.
    pub fn board_before(&self, line: LineId, index: usize) -> Result<&Board, EditError> {
        let mut board = self.start.as_ref().ok_or(EditError::NoStart)?;
        let (mut unknown, mut next) = (Vec::new(), self.previous(line, index));
        while let Some(node) = next.map(|id| &self.nodes[id]) {
            if let Some(known) = node.board.get() {
                board = known;
                break;
            }
            unknown.push(node);
            next = node.place.and_then(|(line, index)| self.previous(line, index));
        }
        for node in unknown.into_iter().rev() {
            let after = played(board, node.mv)?;
            board = node.board.get_or_init(|| after.into());
        }
        Ok(board)
    }

    /// The board after so many moves of a line, with only those as its history.
    pub fn line_board(&self, line: LineId, plies: usize) -> Result<Board, EditError> {
        if line == Self::MAIN {
            return self.board_before(line, plies).cloned();
        }
        let (start, nodes) =
            (self.board_before(line, 0)?.without_history(), &self.line(line)[..plies]);
        nodes.iter().try_fold(start, |board, &node| played(&board, self.nodes[node].mv))
    }

    pub fn san(&self, node: NodeId) -> Result<String, EditError> {
        let ((line, index), mv) = (self.place(node)?, self.nodes[node].mv);
        let board = self.board_before(line, index)?;
        Ok(board.position().san(board.rules(), play_of(board, mv)?).to_string())
    }

    /// Adds a line that is not yet among its anchor's variations.
    pub(super) fn new_line(&mut self, anchor: NodeId) -> LineId {
        self.lines.push(Line { anchor: Some(anchor), ..Line::default() });
        self.lines.len() - 1
    }

    /// Adds an empty variation after the others of `anchor`.
    pub fn add_variation(&mut self, anchor: NodeId) -> LineId {
        let line = self.new_line(anchor);
        self.nodes[anchor].variations.push(line);
        line
    }

    /// Adds a move at the end of a line, unchecked.
    #[inline]
    pub fn push(&mut self, line: LineId, mv: Move) -> NodeId {
        let (id, nodes) = (self.nodes.len(), &mut self.lines[line].nodes);
        self.nodes.push(Node {
            mv,
            place: Some((line, nodes.len())),
            comment: String::new(),
            nags: Vec::new(),
            variations: Vec::new(),
            board: OnceLock::new(),
        });
        nodes.push(id);
        id
    }

    /// Puts nodes that are in no line at the end of one.
    pub(super) fn extend(&mut self, line: LineId, nodes: Vec<NodeId>) {
        for node in nodes {
            self.nodes[node].place = Some((line, self.lines[line].nodes.len()));
            self.lines[line].nodes.push(node);
        }
    }

    /// The moves of a line from `index` on, and all that hangs on them, in the order written.
    pub fn walk(&self, line: LineId, index: usize) -> Vec<NodeId> {
        let (mut order, mut open) = (Vec::new(), vec![self.line(line)[index..].iter()]);
        while let Some(rest) = open.last_mut() {
            let Some(&node) = rest.next() else {
                open.pop();
                continue;
            };
            order.push(node);
            open.extend(self.nodes[node].variations.iter().rev().map(|&one| self.line(one).iter()));
        }
        order
    }
}

fn play_of(board: &Board, mv: Move) -> Result<Play, EditError> {
    let play = board.position().playable(board.rules(), mv);
    play.ok_or_else(|| EditError::Illegal(board.clone().into(), mv))
}

/// The board after a move.
pub(super) fn played(board: &Board, mv: Move) -> Result<Board, EditError> {
    Ok(board.after(play_of(board, mv)?))
}
