//! `Hand`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::classes::PyMeld;
use super::{args, records};
use crate::args::{Object, Wrap, unknown_name};
use crate::chess::compare::{answer, hash_of, mismatch};
use crate::errors::OrRaise;
use crate::pickling::{Reduced, reduce, with_keywords};
use mahjong::notation::parse_tiles;
use mahjong::score::Arrival;
use mahjong::{Counts, Hand, Melds, Mode, Suit, TableRules};

/// A Sichuan mahjong hand: standing tiles, declared melds and a void suit.
///
/// `tiles` is text such as `"123m456p"`, a list of tiles or ids, or 27 counts. There are 13 or 14,
/// less three for each meld. A shorter hand given without its melds answers all but questions of
/// fan. With no `void`, every answer takes the best choice that the melds leave open.
#[pyclass(name = "Hand", module = "pieceworks.mahjong", frozen)]
pub struct PyHand(pub Hand);

returned_as!(Hand => PyHand, |hand, py| Bound::new(py, PyHand(hand)));

fn seen_counts(seen: Option<&Object<'_>>) -> PyResult<Counts> {
    seen.map_or(Ok(Counts::default()), args::counts)
}

svg_methods! {
    /// A picture of the hand, as SVG text, over any `caption`. `size` and `numerals` are as for
    /// `Tile.svg`.
    PyHand => mahjong_pictures.hand_svg
}

#[pymethods]
impl PyHand {
    #[new]
    #[pyo3(
        signature = (tiles, *, melds = None, void = None, mode = Wrap(Mode::FourPlayer)),
        text_signature = "(tiles, *, melds=(), void=None, mode=...)"
    )]
    fn new(
        tiles: &Object<'_>,
        melds: Option<&Object<'_>>,
        void: Option<&Object<'_>>,
        mode: Wrap<Mode>,
    ) -> PyResult<Self> {
        let counts = args::counts(tiles)?;
        let melds = melds.map_or(Ok(Melds::default()), args::melds)?;
        let void = void.map(args::suit).transpose()?;
        Hand::new(counts, melds, void, mode.get()).map(Self).or_raise()
    }

    /// How many standing tiles there are of each of the 27 kinds. Melds are not counted.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.counts().0)
    }

    /// The standing tiles in order, each as the first of its four copies.
    #[getter]
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        records::tile_tuple(py, self.0.counts().copies())
    }

    /// The declared pungs and kongs, in order of tile.
    #[getter]
    fn melds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.melds().iter().copied().map(Wrap))
    }

    /// The suit that the hand must do without, if one has been chosen.
    #[getter]
    fn void(&self) -> Option<Wrap<Suit>> {
        self.0.void().map(Wrap)
    }

    /// With `Mode.THREE_PLAYER` there are no characters to wait for.
    #[getter]
    fn mode(&self) -> Wrap<Mode> {
        Wrap(self.0.mode())
    }

    /// How many tiles the hand is from being ready: 0 is ready, and -1 is a win.
    fn shanten(&self) -> i8 {
        self.0.shanten()
    }

    /// Whether the hand is complete.
    fn is_win(&self) -> bool {
        self.0.shanten() < 0
    }

    /// Whether one more tile can complete the hand, after its best discard if it owes one.
    ///
    /// A hand that is complete already is a win, and not ready.
    fn is_ready(&self) -> bool {
        self.0.shanten() == 0
    }

    /// The tiles that complete a hand of 13, in order. Copies in melds do not rule a tile out.
    fn waits<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let waits = records::tuple(py, self.0.waits().or_raise()?.into_iter().map(Wrap))?;
        class!(py, mahjong._TileList)?.call1((waits,))
    }

    /// Each tile that lowers the shanten of a hand of 13, and how many copies of it are live.
    ///
    /// `seen` is the tiles in sight outside this hand and its melds, in any form that `Hand` takes.
    #[pyo3(signature = (seen = None))]
    fn useful_tiles<'py>(
        &self,
        py: Python<'py>,
        seen: Option<&Object<'_>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let useful = class!(py, mahjong._TileDict)?.call0()?.cast_into::<PyDict>()?;
        for (kind, live) in self.0.useful(&seen_counts(seen)?).or_raise()? {
            useful.set_item(Wrap(kind), live)?;
        }
        Ok(useful)
    }

    /// The legal discards from a hand of 14, best first: lowest shanten, then most live tiles.
    ///
    /// `seen` is as for `useful_tiles`. While the hand holds its void suit, only that is listed.
    /// `by="points"` ranks those that leave the hand ready by live tiles times value, under `rules`.
    #[pyo3(signature = (seen = None, *, by = "tiles", rules = None))]
    fn discards<'py>(
        &self,
        py: Python<'py>,
        seen: Option<&Object<'_>>,
        by: &str,
        rules: Option<Wrap<TableRules>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let seen = seen_counts(seen)?;
        let discards = match by {
            "tiles" => self.0.discards(&seen),
            "points" => self.0.discards_by_points(&seen, &rules.unwrap_or_default().get()),
            _ => return Err(unknown_name("by", by, &["tiles", "points"])),
        };
        discards.or_raise()?.iter().map(|discard| records::discard(py, discard)).collect()
    }

    /// The score when `winning_tile` completes this hand of 13.
    ///
    /// `after_kong` is a win on a kong's replacement if `self_draw`, and otherwise on the tile
    /// given up straight after a kong. `heavenly` and `earthly` are self-draws, and count only if
    /// `rules` give them fan. Raises `TileError` if the tile does not complete the hand.
    #[pyo3(signature = (
        winning_tile, *, self_draw = false, after_kong = false, robbed_kong = false,
        last_tile = false, heavenly = false, earthly = false, rules = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn score<'py>(
        &self,
        winning_tile: &Object<'py>,
        self_draw: bool,
        after_kong: bool,
        robbed_kong: bool,
        last_tile: bool,
        heavenly: bool,
        earthly: bool,
        rules: Option<Wrap<TableRules>>,
    ) -> PyResult<Object<'py>> {
        let self_draw = self_draw || heavenly || earthly;
        let rules = rules.unwrap_or_default().get();
        let arrival = Arrival { self_draw, after_kong, robbed_kong, last_tile, heavenly, earthly };
        let score = self.0.score(args::kind(winning_tile)?, arrival, &rules.fan).or_raise()?;
        records::score(winning_tile.py(), score, self_draw, &rules)
    }

    /// The most fan that any wait gives, before the cap, or None when the hand is not ready.
    #[pyo3(signature = (*, rules = None))]
    fn best_fan(&self, rules: Option<Wrap<TableRules>>) -> PyResult<Option<u16>> {
        self.0.best_fan(&rules.unwrap_or_default().get().fan).or_raise()
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        }
        let kinds = args::text(other).and_then(|text| parse_tiles(&text).ok());
        let has_tiles = kinds.is_some_and(|kinds| !kinds.is_empty());
        let advice = "write Hand(text) with its melds and void, or use str(hand)";
        mismatch("a Hand", other, has_tiles.then(|| advice.into()))
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    fn __str__(&self) -> String {
        self.0.counts().to_string()
    }

    fn __repr__(&self) -> String {
        let mut arguments = vec![format!("'{}'", self.0.counts())];
        let melds = self.0.melds();
        if !melds.is_empty() {
            let shortest = |meld: PyMeld| {
                if meld.concealed() { meld.__repr__() } else { format!("'{}'", meld.0) }
            };
            let melds: Vec<_> = melds.iter().map(|&meld| shortest(PyMeld(meld))).collect();
            arguments.push(format!("melds=[{}]", melds.join(", ")));
        }
        if let Some(void) = self.0.void() {
            arguments.push(format!("void='{}'", void.letter()));
        }
        if self.0.mode() == Mode::ThreePlayer {
            arguments.push("mode=Mode.THREE_PLAYER".into());
        }
        format!("Hand({})", arguments.join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let keywords = PyDict::new(py);
        keywords.set_item("melds", self.melds(py)?)?;
        keywords.set_item("void", self.0.void().map(Suit::letter))?;
        keywords.set_item("mode", self.0.mode().seats())?;
        with_keywords(reduce::<Self>(py, (self.__str__(),)), keywords)
    }
}
