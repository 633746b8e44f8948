//! Making one game from another.

use std::sync::Arc;

use crate::notation::claimed_rights;
use crate::rules::{Homes, Laws, PieceKind, Preset, Rules, RulesError, Setting};
use crate::setup::Validation;
use crate::types::{Color, Letter, Letters, Position, Size};
use crate::variant::STARTING_FEN;

/// What a game does differently from its base.
#[derive(Clone, Copy, Debug)]
pub struct Changes<'a> {
    /// Each is added, or replaces the kind of the same letter.
    pub kinds: &'a [Arc<PieceKind>],
    /// The letters of the base's kinds that the game lacks.
    pub without: &'a str,
    /// Some [`Laws`], by name.
    pub laws: &'a [(&'a str, Setting)],
    /// The letters that a pawn may promote to: those of both sides, or White's, a slash, and Black's.
    pub promotions: Option<&'a str>,
    /// The board. Another size needs a `start`.
    pub size: Option<Size>,
    /// The FEN that games begin from.
    pub start: Option<&'a str>,
    /// What the game is called in its Variant tag.
    pub name: Option<&'a str>,
}

impl Changes<'_> {
    /// No change at all.
    pub const NONE: Self = Self {
        kinds: &[],
        without: "",
        laws: &[],
        promotions: None,
        size: None,
        start: None,
        name: None,
    };
}

impl Rules {
    /// These rules, with some changes.
    ///
    /// # Errors
    /// If the kinds, laws, promotions, size and start do not make a game, or the name is not one line.
    pub fn vary(&self, changes: Changes) -> Result<Self, RulesError> {
        for (index, kind) in changes.kinds.iter().enumerate() {
            if let Some(twin) = changes.kinds[..index].iter().find(|k| k.letter == kind.letter) {
                let first = twin.name.clone();
                let second = kind.name.clone();
                return Err(RulesError::RepeatedLetter(kind.letter, first, second));
            }
        }
        let size = changes.size.unwrap_or(self.size());
        let name = changes.name.unwrap_or(&self.name);
        if size != self.size() && changes.start.is_none() {
            return Err(RulesError::NoStart(size, self.name.clone(), self.size()));
        }
        let gone = self.read_without(changes)?;
        let mut laws = self.laws.without(gone);
        for (name, setting) in changes.laws {
            laws.set(name, setting)?;
        }
        let kept = self.kinds().filter(|kind| !gone.has(kind.letter));
        let kinds: Vec<_> = kept.chain(changes.kinds).cloned().collect();
        let mut promotions = self.promotion_letters();
        promotions.retain(|symbol| !gone.iter().any(|letter| symbol == letter.lower().into()));
        let start = self.start.fen(self);
        let promotions = changes.promotions.unwrap_or(&promotions);
        let inherited = inherited_start(start.as_str(), &self.laws, &laws);
        let start = changes.start.unwrap_or(&inherited);
        Self::assemble(self.preset, laws, &kinds, promotions, size, start)?.renamed(name)
    }

    pub(crate) fn renamed(mut self, name: &str) -> Result<Self, RulesError> {
        if !is_a_name(name) {
            return Err(RulesError::Name(name.into()));
        }
        self.name = name.into();
        Ok(self)
    }

    fn read_without(&self, changes: Changes) -> Result<Letters, RulesError> {
        let read = |symbol: char| {
            let letter = u8::try_from(symbol).ok().and_then(Letter::from_ascii);
            let why = match letter.filter(|&letter| self.has(letter)) {
                Some(letter) if changes.kinds.iter().all(|kind| kind.letter != letter) => {
                    return Ok(letter);
                }
                Some(_) => "which is also the letter of a kind that is given",
                None => "and the base has no kind with that letter",
            };
            Err(RulesError::Law { name: "without".into(), why: format!("names {symbol:?}, {why}") })
        };
        changes.without.chars().map(read).collect()
    }

    pub(crate) fn assemble(
        preset: &'static Preset,
        laws: Laws,
        kinds: &[Arc<PieceKind>],
        promotions: &str,
        size: Size,
        start: &str,
    ) -> Result<Self, RulesError> {
        let mut rules = Self::compile(preset, laws, kinds, promotions, size)?;
        let fail = |why: String| RulesError::Start { fen: start.into(), why };
        if rules.is_wide() && rules.castles {
            let placement = start.trim().split([' ', '_']).next().unwrap_or_default();
            let pieces = read_start(&rules, placement, Validation::None).map_err(fail)?;
            let steps = rules.strategy(laws.castling_king);
            rules.homes = [Color::Black, Color::White]
                .map(|color| Homes::of(&pieces, color, &laws, size, steps));
        }
        rules.start = read_start(&rules, start, Validation::None).map_err(fail)?;
        // New pieces need not suit the usual start of chess, since a board can be given another.
        let usual = rules.laws == Laws::CHESS && rules.start.fen(&rules).as_str() == STARTING_FEN;
        rules.standard = usual && rules.orthodox;
        if !usual && let Some(why) = rules.fault_in_start(start) {
            return Err(fail(why));
        }
        Ok(rules)
    }

    fn fault_in_start(&self, fen: &str) -> Option<String> {
        if let Err(why) = read_start(self, fen, Validation::Playable) {
            return Some(why);
        }
        if self.start.variant_ending(self).is_some() {
            return Some("the game would be over already".into());
        }
        if claimed_rights(fen) == self.start.castling().len() as usize {
            return None;
        }
        let Laws { castling, castling_rooks, castling_rank, .. } = self.laws;
        let why = if !castling {
            "its base has no castling, or castling=False is set".into()
        } else if !self.castles {
            "castling needs eight files, or castling_files".into()
        } else {
            let rank = if castling_rank == 1 { "first" } else { "castling" };
            let rook = format!("a piece with the letter {castling_rooks}");
            format!("one lacks its king, or {rook}, in place on the {rank} rank")
        };
        Some(format!("it has castling rights, and {why}"))
    }
}

/// The start of a base, without what the new laws have no place for: castling rights, empty pockets,
/// and a number of checks.
fn inherited_start(fen: &str, old: &Laws, new: &Laws) -> String {
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !new.castling {
        fields[2] = "-";
    }
    if !new.drops {
        fields[0] = fields[0].trim_end_matches("[]");
    }
    if old.checks_to_win.is_some() && old.checks_to_win != new.checks_to_win {
        fields.remove(4);
    }
    fields.join(" ")
}

fn read_start(rules: &Rules, fen: &str, validation: Validation) -> Result<Position, String> {
    Position::from_fen(rules, fen, None, validation).map_err(|error| error.fault.unadvised())
}

fn is_a_name(name: &str) -> bool {
    (1..=100).contains(&name.chars().count())
        && name == name.trim()
        && !name.contains(char::is_control)
}
