//! Layouts by name, and the rules that they are for.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::args::{self, Int, unknown_name};
use crate::chess::RulesArg;
use crate::errors::OrRaise;
use crate::positions::default_rules;
use chess::Rules;
use ml::chess::{Encoder, Numbering, PlaneLayout};

pub fn numbering(name: &str) -> PyResult<Numbering> {
    Numbering::named(name).ok_or_else(|| unknown_name("actions", name, &Numbering::NAMES))
}

/// The `planes` and `actions` arguments.
#[derive(Clone, Copy)]
pub struct Layouts {
    pub planes: PlaneLayout,
    pub actions: Option<Numbering>,
}

impl Layouts {
    pub fn named(planes: &str, actions: Option<&str>) -> PyResult<Self> {
        let known = PlaneLayout::named(planes);
        let planes = known.ok_or_else(|| unknown_name("planes", planes, &PlaneLayout::NAMES))?;
        Ok(Self { planes, actions: actions.map(numbering).transpose()? })
    }

    /// The rules that were `given`, or else those of the `first` board, if these layouts take any.
    pub fn rules(
        self,
        given: Option<RulesArg>,
        first: impl FnOnce() -> Option<Arc<Rules>>,
    ) -> Arc<Rules> {
        let take_any = self.planes == PlaneLayout::Pieces
            && self.actions.is_none_or(|actions| actions == Numbering::Squares);
        let rules = given.map(|rules| rules.0).or_else(|| take_any.then(first)?);
        rules.unwrap_or_else(|| default_rules().clone())
    }

    /// For `rows` positions at a time.
    pub fn encoder(
        self,
        rules: Arc<Rules>,
        threads: Option<Int>,
        rows: usize,
    ) -> PyResult<Encoder> {
        // Counting the cores costs more than a small batch does.
        let threads = threads.or((rows <= self.planes.rows_per_job()).then_some(Int(1)));
        Encoder::new(rules, self.planes, self.actions, args::threads(threads)?).or_raise()
    }
}
