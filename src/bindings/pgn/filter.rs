//! The `Conditions` of `pieceworks.pgn._filter`, as the core's filter.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use pyo3::prelude::*;

use crate::chess::RulesArg;
use crate::errors::{FenError, OrRaise, PieceworksError};
use crate::positions::default_rules;
use base::text::quoted;
use chess::{Letter, Piece, Position, Rules, Square, Validation};
use pgn::{
    Date, Filter, Game, GameResult, Line, Material, Pattern, PositionFilter, PositionTest,
    Promotion, Rulebook, Speed, TagFilter, variant_name,
};
use tables::{FactFilter, Wanted};
use tactics::{Theme, Themes};

#[derive(FromPyObject)]
enum PromotionArg {
    Flag(bool),
    Letters(Vec<String>),
}

#[derive(FromPyObject)]
enum FactValue {
    Flag(bool),
    Range((i64, i64)),
    Word(String),
}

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
    name_parts: Option<Vec<String>>,
    lines: Option<Vec<String>>,
    motifs: Option<Vec<String>>,
    endings: Option<Vec<String>>,
    promotion: Option<PromotionArg>,
    facts: Option<Vec<(String, Vec<FactValue>)>>,
    stable_plies: usize,
}

fn refusal(error: impl Display) -> PyErr {
    PieceworksError::new_err(error.to_string())
}

fn parsed<T: FromStr<Err: Display>>(texts: &Option<Vec<String>>) -> PyResult<Option<Vec<T>>> {
    let parse = |all: &Vec<String>| all.iter().map(|text| text.parse().map_err(refusal)).collect();
    texts.as_ref().map(parse).transpose()
}

fn motifs(names: &[String]) -> Themes {
    let mut motifs = Themes::NONE;
    for motif in names.iter().filter_map(|name| Theme::from_name(name)) {
        motifs |= Themes::of(&[motif]);
    }
    motifs
}

/// Standard chess, unless the FEN is that of a built-in game with another board.
fn rules_of(fen: &str) -> &'static Arc<Rules> {
    let names = ["chess", "xiangqi", "capablanca", "grand", "minixiangqi", "losalamos", "gardner"];
    let reads =
        |rules: &&Arc<Rules>| Position::from_fen(rules, fen, None, Validation::Study).is_ok();
    names.into_iter().filter_map(Rules::named).find(reads).unwrap_or(default_rules())
}

/// A position, and its mirror image.
fn position((fen, rules): &(String, Option<RulesArg>)) -> PyResult<(Position, Position)> {
    let (rules, validation) = match rules {
        Some(rules) => (&rules.0, Validation::None),
        None => (rules_of(fen), Validation::Study),
    };
    let position = Position::from_fen(rules, fen, None, validation).or_raise()?;
    if fen.split([' ', '_']).filter(|field| !field.is_empty()).count()
        < 2 + usize::from(rules.has_castling())
    {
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
        given
            .map(|&(square, symbol)| (Square::new(square % Square::COUNT), symbol.and_then(piece)))
            .collect()
    }

    /// Raises if they ask for a square, a move or a piece that none of the accepted rules has.
    pub fn check(&self, rulebook: &Rulebook) -> PyResult<()> {
        for line in self.lines.iter().flatten() {
            Line::check(line, rulebook.grammars()).map_err(refusal)?;
        }
        let square =
            self.pieces().into_iter().map(|(at, _)| at).find(|&at| !rulebook.has_square(at));
        let letter = self.letters()?.into_iter().find(|&one| !rulebook.has_letter(one));
        let lacking = match (square, letter) {
            (Some(square), _) => format!("the square {square}"),
            (_, Some(letter)) => format!("a piece {}", char::from(letter.upper())),
            _ => return Ok(()),
        };
        Err(refusal(format!("the filter asks for {lacking}, which none of the accepted rules has")))
    }

    /// The kinds of piece that are asked for.
    fn letters(&self) -> PyResult<Vec<Letter>> {
        let placed = self.pieces().into_iter().filter_map(|(_, piece)| Some(piece?.letter()));
        let mut letters: Vec<Letter> = placed.collect();
        letters.extend(parsed(&self.material)?.iter().flatten().flat_map(Material::letters));
        letters.extend(parsed(&self.lines)?.iter().flatten().flat_map(Line::letters));
        if let Some(Promotion::To(promoted)) = self.promotion() {
            letters.extend(promoted);
        }
        Ok(letters)
    }

    fn promotion(&self) -> Option<Promotion> {
        Some(match self.promotion.as_ref()? {
            PromotionArg::Flag(false) => Promotion::Never,
            PromotionArg::Flag(true) => Promotion::Any,
            PromotionArg::Letters(all) => {
                Promotion::To(all.iter().filter_map(|letter| Letter::parse(letter)).collect())
            }
        })
    }

    fn facts(&self) -> PyResult<Option<Arc<dyn PositionTest>>> {
        let Some(facts) = &self.facts else { return Ok(None) };
        let wanted = |value: &FactValue| match value {
            &FactValue::Flag(flag) => Wanted::Flag(flag),
            &FactValue::Range((least, most)) => Wanted::Range(least..=most),
            FactValue::Word(word) => Wanted::Word(word.clone()),
        };
        let facts =
            facts.iter().map(|(name, all)| (name.clone(), all.iter().map(wanted).collect()));
        Ok(Some(Arc::new(FactFilter::new(facts).map_err(refusal)?)))
    }

    fn position_filter(&self, positions: Option<&[Position]>) -> PyResult<Option<PositionFilter>> {
        let material = parsed(&self.material)?;
        let facts = self.facts()?;
        if positions.is_none() && self.pieces.is_none() && material.is_none() && facts.is_none() {
            return Ok(None);
        }
        Ok(Some(PositionFilter::new(positions, self.pieces(), material, facts, self.stable_plies)))
    }

    /// With its mirror images, if they count.
    fn pattern(&self) -> PyResult<(Option<Pattern>, Vec<Pattern>)> {
        let read =
            |given: &Vec<_>| given.iter().map(position).collect::<PyResult<(Vec<_>, Vec<_>)>>();
        let (positions, images) = self.positions.as_ref().map(read).transpose()?.unzip();
        let position = self.position_filter(positions.as_deref())?;
        if position.is_none() && self.lines.is_none() {
            return Ok((None, Vec::new()));
        }
        let pattern = Pattern { position, lines: parsed(&self.lines)? };
        let images = if self.mirrored { pattern.images(images.as_deref()) } else { Vec::new() };
        Ok((Some(pattern), images))
    }

    pub fn into_filter(self) -> PyResult<Filter> {
        let speed = |name: &String| Speed::ALL.into_iter().find(|speed| speed.name() == name);
        let lower =
            |names: Vec<String>| names.iter().map(|name| name.trim().to_lowercase()).collect();
        let ending = |name: &String| Game::ENDINGS.into_iter().find(|one| one.name() == name);
        let (pattern, images) = self.pattern()?;
        let promotion = self.promotion();
        let tags = TagFilter {
            name_parts: (self.name_parts)
                .map(|parts| parts.iter().map(|part| part.to_lowercase()).collect()),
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
            values: self
                .tags
                .into_iter()
                .map(|(name, all)| (name, all.into_iter().collect()))
                .collect(),
            variants: self
                .variants
                .map(|names| names.iter().map(|name| variant_name(name)).collect()),
        };
        Ok(Filter {
            pattern,
            images,
            promotion,
            motifs: self.motifs.as_deref().map(motifs),
            endings: self.endings.map(|names| names.iter().filter_map(ending).collect()),
            tags,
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
