//! The `Conditions` of `pieceworks.pgn._filter`, as the core's filter.

use pyo3::prelude::*;

use crate::chess::RulesArg;
use crate::errors::OrRaise;
use crate::errors::{FenError, PieceworksError};
use crate::positions::default_rules;
use base::text::quoted;
use chess::{Letter, Piece, Position, Square, Validation};
use pgn::{Date, Filter, GameResult, Material, PositionFilter, Speed, variant_name};

#[derive(FromPyObject)]
pub struct Conditions {
    min_elo: Option<i64>,
    max_elo: Option<i64>,
    players: Option<Vec<String>>,
    white: Option<Vec<String>>,
    black: Option<Vec<String>>,
    results: Option<Vec<String>>,
    eco: Option<Vec<(String, String)>>,
    speeds: Option<Vec<String>>,
    since: Option<i32>,
    until: Option<i32>,
    tags: Vec<(String, Vec<String>)>,
    variants: Option<Vec<String>>,
    /// In order.
    games: Option<Vec<i64>>,
    min_plies: usize,
    /// FENs. One that comes with rules is a board's, and so has been checked.
    positions: Option<Vec<(String, Option<RulesArg>)>>,
    pieces: Option<Vec<(u8, Option<char>)>>,
    material: Option<Vec<String>>,
    mirrored: bool,
}

/// A position, and its mirror image.
fn position((fen, rules): &(String, Option<RulesArg>)) -> PyResult<(Position, Position)> {
    let (rules, validation) = match rules {
        Some(rules) => (&rules.0, Validation::None),
        None => (default_rules(), Validation::Study),
    };
    let position = Position::from_fen(rules, fen, None, validation).or_raise()?;
    if fen.split([' ', '_']).filter(|field| !field.is_empty()).count() < 3 {
        return Err(FenError::new_err(format!(
            "a position includes the side to move and the castling rights, which {} lacks: to look for pieces alone, use pieces=",
            quoted(fen)
        )));
    }
    Ok((position, position.mirrored(rules)))
}

impl Conditions {
    fn pieces(&self) -> Vec<(Square, Option<Piece>)> {
        let piece = |symbol: char| Piece::from_symbol(symbol.try_into().ok()?);
        let given = self.pieces.iter().flatten();
        given.map(|&(square, symbol)| (Square::new(square % 64), symbol.and_then(piece))).collect()
    }

    fn material(&self) -> PyResult<Option<Vec<Material>>> {
        let parse =
            |texts: &Vec<String>| texts.iter().map(|text| text.parse()).collect::<Result<_, _>>();
        let parsed = self.material.as_ref().map(parse).transpose();
        parsed.map_err(|error: pgn::BadMaterial| PieceworksError::new_err(error.to_string()))
    }

    /// The kinds of piece that are asked for.
    pub fn letters(&self) -> PyResult<Vec<Letter>> {
        let placed = self.pieces().into_iter().filter_map(|(_, piece)| Some(piece?.letter()));
        Ok(self.material()?.iter().flatten().flat_map(Material::letters).chain(placed).collect())
    }

    fn position_filter(&self) -> PyResult<Option<PositionFilter>> {
        if self.positions.is_none() && self.pieces.is_none() && self.material.is_none() {
            return Ok(None);
        }
        let read =
            |given: &Vec<_>| given.iter().map(position).collect::<PyResult<(Vec<_>, Vec<_>)>>();
        let (positions, images) = self.positions.as_ref().map(read).transpose()?.unzip();
        let filter = PositionFilter::new(positions.as_deref(), self.pieces(), self.material()?);
        Ok(Some(if self.mirrored { filter.or_mirrored(images.as_deref()) } else { filter }))
    }

    pub fn into_filter(self) -> PyResult<Filter> {
        let speed = |name: &String| Speed::ALL.into_iter().find(|speed| speed.name() == name);
        let lower =
            |names: Vec<String>| names.iter().map(|name| name.trim().to_lowercase()).collect();
        Ok(Filter {
            positions: self.position_filter()?,
            min_elo: self.min_elo,
            max_elo: self.max_elo,
            players: self.players.map(lower),
            white: self.white.map(lower),
            black: self.black.map(lower),
            results: (self.results)
                .map(|all| all.iter().filter_map(|one| GameResult::parse(one)).collect()),
            eco: self.eco,
            speeds: self.speeds.map(|names| names.iter().filter_map(speed).collect()),
            since: self.since.map(Date),
            until: self.until.map(Date),
            tags: self
                .tags
                .into_iter()
                .map(|(name, all)| (name, all.into_iter().collect()))
                .collect(),
            variants: self
                .variants
                .map(|names| names.iter().map(|name| variant_name(name)).collect()),
            games: self.games,
            min_plies: self.min_plies,
        })
    }
}

/// Raises unless the conditions can be read.
#[pyfunction]
pub fn check_conditions(conditions: Conditions) -> PyResult<()> {
    conditions.into_filter().map(drop)
}

/// The first and the last day that a text can mean, counted from 1970.
#[pyfunction]
pub fn date_range(text: &str) -> Option<(i32, i32)> {
    Date::range(text).map(|days| (days.start().0, days.end().0))
}

#[pyfunction]
pub fn is_known_variant(name: &str) -> bool {
    pgn::is_known_variant(name)
}
