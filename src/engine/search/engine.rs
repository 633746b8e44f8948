//! What lasts from one search to the next.

use std::sync::Arc;
use std::time::Instant;

use base::memory::OutOfMemory;
use base::parallel::Stop;
use chess::Rules;

use super::history::History;
use super::limits::Limits;
use super::node::Searcher;
use super::order::Moves;
use super::path::Path;
use super::score::MAX_PLY;
use super::table::Table;
use super::techniques::Techniques;
use super::thinking::{Line, Request, Thinking};
use crate::eval::{Evaluator, Weights};

/// The largest table.
pub const MAX_MEGABYTES: usize = 4096;

/// A player of any game. It works on one search at a time: the last that was begun.
pub struct Engine {
    weights: Weights,
    techniques: Techniques,
    table: Table,
    history: History,
    game: Option<(Evaluator, Path)>,
    must_forget: bool,
}

impl Engine {
    /// With a transposition table of that size.
    ///
    /// # Errors
    /// If there is not so much memory.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Self::with(megabytes, Weights::USUAL, Techniques::ALL)
    }

    /// An engine with other weights or techniques, for tests of strength.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn with(
        megabytes: usize,
        weights: Weights,
        techniques: Techniques,
    ) -> Result<Self, OutOfMemory> {
        let table = Table::new(megabytes.min(MAX_MEGABYTES))?;
        let history = History::new();
        Ok(Self { weights, techniques, table, history, game: None, must_forget: false })
    }

    /// Makes the next search independent of the earlier ones.
    pub fn forget(&mut self) {
        self.must_forget = true;
    }

    /// Begins a search. One with a limit on depth or nodes is independent of earlier ones.
    pub fn begin(&mut self, request: &Request) -> Thinking {
        let began = Instant::now();
        let rules = request.board.rules();
        let is_same = |known: &Arc<Rules>| **known == **rules;
        let kept = self.game.take().map(|game| game.0).filter(|known| is_same(known.rules()));
        let Limits { depth, nodes, .. } = request.limits;
        let forgets = self.must_forget || kept.is_none() || depth.is_some() || nodes.is_some();
        self.must_forget = false;
        self.table.begin_search(forgets);
        if forgets {
            self.history.clear();
        }
        let evaluator = kept.unwrap_or_else(|| Evaluator::new(rules.clone(), self.weights.clone()));
        self.game = Some((evaluator, Path::new(request.board)));
        Thinking::new(request, &mut self.searcher(&Stop::never()), began)
    }

    /// Takes the search that was begun last one ply deeper, or as far as its limits and `stop` allow.
    pub fn deepen(&mut self, thinking: &mut Thinking, stop: &Stop) {
        if thinking.is_over() {
            return;
        }
        let mut searcher = Searcher {
            deadline: thinking.began.checked_add(thinking.limits.times().1),
            most_nodes: thinking.limits.nodes.unwrap_or(u64::MAX),
            nodes: thinking.nodes,
            moves: (0..=MAX_PLY).map(|_| Moves::default()).collect(),
            lines: vec![Vec::new(); MAX_PLY + 2],
            ..self.searcher(stop)
        };
        thinking.deepen(&mut searcher);
        thinking.nodes = searcher.nodes;
    }

    /// A whole search, and its [lines](Thinking::lines).
    pub fn think(&mut self, request: &Request, stop: &Stop) -> Vec<Line> {
        let mut thinking = self.begin(request);
        while !thinking.is_over() {
            self.deepen(&mut thinking, stop);
        }
        thinking.lines()
    }

    /// One that can look at positions, but has no room yet to search them.
    fn searcher<'a>(&'a mut self, stop: &'a Stop<'a>) -> Searcher<'a> {
        let (evaluator, path) = self.game.as_mut().expect("a search has been begun");
        Searcher {
            rules: evaluator.rules(),
            evaluator,
            techniques: self.techniques.under(evaluator.rules()),
            table: &mut self.table,
            history: &mut self.history,
            path,
            stop,
            deadline: None,
            most_nodes: 0,
            nodes: 0,
            root_depth: 0,
            moves: Vec::new(),
            lines: Vec::new(),
        }
    }
}
