//! A column, as some state and two closures.

use arrow_array::ArrayRef;

use crate::builders::Builder;
use input::Origin;

/// What the columns of one table take their values from, for any lifetime.
pub trait Rows: 'static {
    type Of<'a>;
}

trait Filling<R: Rows>: Send {
    fn add(&mut self, rows: &R::Of<'_>);
    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef;
}

impl<R: Rows, S, A, F> Filling<R> for (S, A, F)
where
    S: Send,
    A: Fn(&mut S, &R::Of<'_>) + Send,
    F: FnOnce(S, &Origin) -> ArrayRef + Send,
{
    fn add(&mut self, rows: &R::Of<'_>) {
        self.1(&mut self.0, rows);
    }

    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef {
        self.2(self.0, origin)
    }
}

pub struct Column<R: Rows> {
    /// Flags for what its table has to work out for it.
    pub needs: u8,
    filling: Box<dyn Filling<R>>,
}

impl<R: Rows> Column<R> {
    pub fn new<S: Send + 'static>(
        state: S,
        add: impl Fn(&mut S, &R::Of<'_>) + Send + 'static,
        finish: impl FnOnce(S, &Origin) -> ArrayRef + Send + 'static,
    ) -> Self {
        Self { needs: 0, filling: Box::new((state, add, finish)) }
    }

    pub fn built<B: Builder>(add: impl Fn(&mut B, &R::Of<'_>) + Send + 'static) -> Self {
        Self::new(B::default(), add, |builder, _| builder.finish())
    }

    pub fn needing(self, needs: u8) -> Self {
        Self { needs, ..self }
    }

    pub fn add(&mut self, rows: &R::Of<'_>) {
        self.filling.add(rows);
    }

    pub fn finish(self, origin: &Origin) -> ArrayRef {
        self.filling.finish(origin)
    }
}
