//! A column, as some state and two closures.

use arrow_array::ArrayRef;

use super::study::{Needs, Study};
use frame::builders::Builder;
use pgn::{Game, Origin};

/// The rows that one game adds: one, or one for each move.
pub struct Rows<'a> {
    pub game: &'a Game<'a>,
    pub study: &'a Study,
    pub count: usize,
    pub room: &'a mut Option<usize>,
}

impl Rows<'_> {
    /// How often to add a value of this size: for each row, or not at all once the batch is too large.
    pub fn repeats(&mut self, bytes: usize) -> usize {
        *self.room = self.room.and_then(|room| room.checked_sub(bytes.checked_mul(self.count)?));
        self.room.map_or(0, |_| self.count)
    }
}

trait Filling: Send {
    fn add(&mut self, rows: &mut Rows);
    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef;
}

impl<S, A, F> Filling for (S, A, F)
where
    S: Send,
    A: Fn(&mut S, &mut Rows) + Send,
    F: FnOnce(S, &Origin) -> ArrayRef + Send,
{
    fn add(&mut self, rows: &mut Rows) {
        self.1(&mut self.0, rows);
    }

    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef {
        self.2(self.0, origin)
    }
}

pub struct Column {
    pub needs: Needs,
    filling: Box<dyn Filling>,
}

impl Column {
    pub fn new<S: Send + 'static>(
        state: S,
        add: impl Fn(&mut S, &mut Rows) + Send + 'static,
        finish: impl FnOnce(S, &Origin) -> ArrayRef + Send + 'static,
    ) -> Self {
        Self { needs: Needs::NONE, filling: Box::new((state, add, finish)) }
    }

    pub fn built<B: Builder>(add: impl Fn(&mut B, &mut Rows) + Send + 'static) -> Self {
        Self::new(B::default(), add, |builder, _| builder.finish())
    }

    pub fn needing(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub fn add(&mut self, rows: &mut Rows) {
        self.filling.add(rows);
    }

    pub fn finish(self, origin: &Origin) -> ArrayRef {
        self.filling.finish(origin)
    }
}
