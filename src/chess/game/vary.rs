//! Making one game from another.

use std::sync::Arc;

use crate::notation::claimed_rights;
use crate::rules::{Laws, PieceKind, Preset, Rules, RulesError};
use crate::setup::Validation;
use crate::types::{Position, Size};
use crate::variant::STARTING_FEN;

/// What a game does differently from its base.
#[derive(Clone, Copy, Debug)]
pub struct Changes<'a> {
    /// Each is added, or replaces the kind of the same letter.
    pub kinds: &'a [Arc<PieceKind>],
    /// The letters that a pawn may promote to.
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
    pub const NONE: Self =
        Self { kinds: &[], promotions: None, size: None, start: None, name: None };
}

impl Rules {
    /// These rules, with some changes.
    ///
    /// # Errors
    /// If the kinds, promotions, size and start do not make a game, or the name is not one line.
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
        } else if !is_a_name(name) {
            return Err(RulesError::Name(name.into()));
        }
        let kinds: Vec<_> = self.kinds().chain(changes.kinds).cloned().collect();
        let promotions = self.promotion_letters();
        let start = self.start.fen(self);
        let promotions = changes.promotions.unwrap_or(&promotions);
        let start = changes.start.unwrap_or(start.as_str());
        let mut rules = Self::assemble(self.preset, &kinds, promotions, size, start)?;
        rules.name = name.into();
        Ok(rules)
    }

    pub(super) fn assemble(
        preset: &'static Preset,
        kinds: &[Arc<PieceKind>],
        promotions: &str,
        size: Size,
        start: &str,
    ) -> Result<Self, RulesError> {
        let mut rules = Self::compile(preset, kinds, promotions, size)?;
        let fail = |why: String| RulesError::Start { fen: start.into(), why };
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
        if claimed_rights(fen) == self.start.boards.castling.len() as usize {
            return None;
        }
        let why = if self.size().files() < 8 {
            "castling needs eight files"
        } else if !self.laws.castling {
            "its base has no castling"
        } else {
            "one lacks its king, or a piece with the letter r, in place on the first rank"
        };
        Some(format!("it has castling rights, and {why}"))
    }

    /// The letters that a pawn may promote to.
    pub fn promotion_letters(&self) -> String {
        self.promotions().iter().map(|letter| char::from(letter.lower())).collect()
    }
}

fn read_start(rules: &Rules, fen: &str, validation: Validation) -> Result<Position, String> {
    Position::from_fen(rules, fen, None, validation).map_err(|error| error.fault.unadvised())
}

fn is_a_name(name: &str) -> bool {
    (1..=100).contains(&name.chars().count())
        && name == name.trim()
        && !name.contains(char::is_control)
}
