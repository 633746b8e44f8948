//! `Table.from_view`: what a player sees, in the forms that they would type it.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString, PyTuple, PyType};

use super::args;
use super::hand::PyHand;
use super::table::PyTable;
use crate::args::{Int, Object, Wrap, unknown_name};
use crate::detach::interruptible;
use crate::errors::{OrRaise, PieceworksError, Raise, TileError, at_index};
use base::rng::Rng;
use mahjong::notation::{parse_melds, parse_suit};
use mahjong::worlds::{After, Offered, Outline, OutlineError, from_outline};
use mahjong::{Counts, Kind, Melds, Mode, Suit, TableRules};

/// Each seat can win on every tile of the wall at most.
const MOST_WINS: usize = 4 * 56;

impl Raise for OutlineError {
    fn raised(self) -> PyErr {
        match self {
            Self::Stopped(error) => error.raised(),
            Self::Seat(..) | Self::Copies(..) | Self::HandSize { .. } => {
                TileError::new_err(self.to_string())
            }
            _ => PieceworksError::new_err(self.to_string()),
        }
    }
}

fn check_count(name: &str, found: usize, seats: usize) -> PyResult<()> {
    let message = match found {
        _ if found == seats => return Ok(()),
        _ if found < seats => {
            format!("{name} needs an item for each of {seats} seats, not {found}")
        }
        _ => format!("{name} needs an item for each of {seats} seats, and has more"),
    };
    Err(PieceworksError::new_err(message))
}

/// Reads an item for each seat, of which any may be None.
fn by_seat<T: Default>(
    name: &str,
    value: Option<&Object<'_>>,
    mode: Mode,
    read: fn(&Object<'_>) -> PyResult<T>,
) -> PyResult<[T; 4]> {
    let mut all = <[T; 4]>::default();
    let Some(value) = value else { return Ok(all) };
    let expected = format!("{name} as a list with an item for each seat");
    if value.is_instance_of::<PyString>() {
        return Err(args::wrong_type(&expected, value));
    }
    let items = args::items(value, mode.seats(), &expected)?;
    if !items.is_empty() {
        check_count(name, items.len(), mode.seats())?;
    }
    for (seat, item) in items.iter().enumerate().filter(|(_, item)| !item.is_none()) {
        let placed = |error| at_index(value.py(), &format!("{name} of seat"), seat, error);
        all[seat] = read(item).map_err(placed)?;
    }
    Ok(all)
}

fn melds(value: &Object<'_>) -> PyResult<Melds> {
    args::text(value).map_or_else(|| args::melds(value), |text| parse_melds(&text).or_raise())
}

/// A suit for each seat, or their letters.
fn voids(value: Option<&Object<'_>>, mode: Mode) -> PyResult<[Option<Suit>; 4]> {
    let Some(text) = value.and_then(|value| args::text(value)) else {
        return by_seat("voids", value, mode, |suit| args::suit(suit).map(Some));
    };
    let letters =
        text.chars().filter(|&letter| !letter.is_whitespace() && !",，、".contains(letter));
    let suits = letters.take(5).map(|letter| parse_suit(&letter.to_string()));
    let suits = suits.collect::<Result<Vec<_>, _>>().or_raise()?;
    check_count("voids", suits.len(), mode.seats())?;
    Ok(std::array::from_fn(|seat| suits.get(seat).copied()))
}

fn seat(value: &Object<'_>, name: &str, mode: Mode) -> PyResult<usize> {
    args::integer(value, &format!("{name} as a number"))?.within(name, 0..=mode.seats() - 1)
}

/// Seats, each alone or with its winning tiles: in a mapping, a pair or a `Win`.
fn wins(value: Option<&Object<'_>>, mode: Mode) -> PyResult<[Vec<Option<Kind>>; 4]> {
    let mut wins = <[Vec<_>; 4]>::default();
    let Some(value) = value else { return Ok(wins) };
    let listed = match value.cast::<PyMapping>() {
        Ok(_) => value.call_method0("items")?,
        Err(_) => value.clone(),
    };
    let expected = "winners as a list of seats, or a dict from seats to winning tiles";
    for item in args::items(&listed, MOST_WINS, expected)? {
        let (winner, tiles) = match item.cast::<PyTuple>() {
            Ok(pair) if pair.len() > 1 => (pair.get_item(0)?, Some(pair.get_item(1)?)),
            _ => (item, None),
        };
        let kinds = match tiles.filter(|tiles| !tiles.is_none()) {
            Some(tile) if tile.extract::<Int>().is_ok() => vec![args::kind(&tile)?],
            Some(tiles) => args::kinds(&tiles)?,
            None => Vec::new(),
        };
        let own = &mut wins[seat(&winner, "a winner's seat", mode)?];
        if kinds.is_empty() {
            own.push(None);
        }
        own.extend(kinds.into_iter().map(Some));
        if own.len() > MOST_WINS / 4 {
            return Err(PieceworksError::new_err("a seat has more wins than the wall has tiles"));
        }
    }
    Ok(wins)
}

/// A tile, or a tuple with as many of the fields of an `Offer` as are known.
fn offered(value: &Object<'_>, mode: Mode) -> PyResult<Offered> {
    let Ok(fields) = value.cast::<PyTuple>() else {
        return Ok(Offered { kind: args::kind(value)?, ..Offered::default() });
    };
    if !(2..=4).contains(&fields.len()) || args::text(&fields.get_item(1)?).is_some() {
        return Err(args::wrong_type("offer as a tile, (tile, seat) or an Offer", value));
    }
    let field = |place| fields.get_item(place).ok().filter(|field| !field.is_none());
    let flag = |place| field(place).map_or(Ok(false), |flag| flag.extract());
    Ok(Offered {
        kind: args::kind(&fields.get_item(0)?)?,
        seat: field(1).map(|field| seat(&field, "the offer's seat", mode)).transpose()?,
        robbing: flag(2)?,
        after_kong: flag(3)?,
    })
}

fn after(name: &str) -> PyResult<After> {
    match name {
        "pung" => Ok(After::Pung),
        "kong" => Ok(After::Kong),
        _ => Err(unknown_name("after", name, &["pung", "kong"])),
    }
}

#[pymethods]
impl PyTable {
    /// A table at which seat 0 is to act, and sees just this. Seat 1 plays after it.
    ///
    /// - `hand`: its standing tiles, with the one just drawn last, unless `drawn` names that.
    /// - `melds`, `discards`, `voids`: an item for each seat. Discards are those that lie on the
    ///   table, oldest first. In text, a concealed kong is in round brackets.
    /// - `winners`: the seats that have won, or a dict from those to their winning tiles.
    /// - `tiles_left`: checked against the rest, from which it otherwise follows.
    /// - `offer`: the tile that can be claimed, or `(tile, seat)`, or an `Offer`.
    /// - `after`: "pung" or "kong", if it has just made one.
    /// - `given`: the tiles that it has chosen for the pass of three.
    ///
    /// The hidden tiles, the order of past turns and so the scores are made up, by `seed`. A view
    /// that cannot arise raises `PieceworksError`, which says why.
    #[classmethod]
    #[pyo3(
        signature = (
            hand, *, melds = None, discards = None, voids = None, winners = None, tiles_left = None,
            offer = None, drawn = None, after = None, given = None, dealer = None, mode = Wrap(Mode::FourPlayer),
            rules = None, seed = Int(0),
        ),
        text_signature = "($cls, hand, *, melds=None, discards=None, voids=None, winners=None, \
            tiles_left=None, offer=None, drawn=None, after=None, given=None, dealer=None, mode=..., \
            rules=None, seed=0)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn from_view(
        _class: &Bound<'_, PyType>,
        hand: &Object<'_>,
        melds: Option<&Object<'_>>,
        discards: Option<&Object<'_>>,
        voids: Option<&Object<'_>>,
        winners: Option<&Object<'_>>,
        tiles_left: Option<Int>,
        offer: Option<&Object<'_>>,
        drawn: Option<&Object<'_>>,
        after: Option<&str>,
        given: Option<&Object<'_>>,
        dealer: Option<Int>,
        mode: Wrap<Mode>,
        rules: Option<Wrap<TableRules>>,
        seed: Int,
    ) -> PyResult<Self> {
        let mode = mode.get();
        let whole = hand.cast::<PyHand>().ok().map(|hand| hand.get().0);
        let mut outline = Outline {
            mode,
            rules: rules.unwrap_or_default().get(),
            hand: whole
                .map_or_else(|| args::kinds(hand), |hand| Ok(hand.counts().copies().collect()))?,
            drawn: drawn.map(args::kind).transpose()?,
            after: after.map(self::after).transpose()?,
            given: given.map_or(Ok(Counts::default()), args::counts)?,
            melds: by_seat("melds", melds, mode, self::melds)?,
            discards: by_seat("discards", discards, mode, args::kinds)?,
            voids: self::voids(voids, mode)?,
            wins: wins(winners, mode)?,
            tiles_left: tiles_left
                .map(|left| left.within("tiles_left", 0..=mode.draws()))
                .transpose()?,
            offer: offer.map(|offer| offered(offer, mode)).transpose()?,
            dealer: dealer.map(|seat| seat.within("dealer", 0..=mode.seats() - 1)).transpose()?,
        };
        if let Some(hand) = whole {
            add_own(&mut outline, hand.melds(), hand.void())?;
        }
        let mut rng = Rng::stream(seed.seed()?, 0);
        let table = interruptible(hand.py(), |stop| from_outline(&outline, &mut rng, stop))?;
        Ok(table.or_raise()?.into())
    }
}

/// A `Hand` brings melds and a void suit, which may also have been given for its seat.
fn add_own(outline: &mut Outline, melds: Melds, void: Option<Suit>) -> PyResult<()> {
    let listed = &mut outline.melds[0];
    let named = &mut outline.voids[0];
    if listed.is_empty() {
        *listed = melds;
    }
    *named = named.or(void);
    if melds.iter().all(|meld| listed.contains(meld)) && (void.is_none() || void == *named) {
        return Ok(());
    }
    Err(TileError::new_err("the hand's melds or void suit are not those given for seat 0"))
}
