//! What each side's pawns can become.

use std::fmt;

use super::error::RulesError;
use super::laws::Laws;
use crate::types::{Color, Letter, Letters};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Promotions {
    /// By colour, each in the order given.
    sides: [Vec<Letter>; 2],
    /// White's, and then those that only Black has.
    all: Vec<Letter>,
}

impl Promotions {
    /// Reads the letters of both sides, or White's, a slash, and Black's.
    pub fn read(text: &str, known: Letters, laws: &Laws) -> Result<Self, RulesError> {
        let (white, black) = text.split_once('/').unwrap_or((text, text));
        let sides = [read_side(black, known, laws)?, read_side(white, known, laws)?];
        let mut all = sides[1].clone();
        all.extend(sides[0].iter().filter(|letter| !sides[1].contains(letter)));
        if laws.have_promotion() && sides.iter().any(Vec::is_empty) {
            return Err(RulesError::NoPromotion);
        }
        Ok(Self { sides, all })
    }

    #[inline]
    pub fn all(&self) -> &[Letter] {
        &self.all
    }

    #[inline]
    pub fn of(&self, color: Color) -> &[Letter] {
        &self.sides[color as usize]
    }

    pub fn are_shared(&self) -> bool {
        self.sides[0] == self.sides[1]
    }
}

fn read_side(text: &str, known: Letters, laws: &Laws) -> Result<Vec<Letter>, RulesError> {
    let mut promotions = Vec::new();
    for symbol in text.chars() {
        let letter = u8::try_from(symbol).ok().and_then(Letter::from_ascii);
        match letter.filter(|&letter| known.has(letter)) {
            None => return Err(RulesError::UnknownPromotion(symbol)),
            Some(letter) if laws.pawns.has(letter) || laws.royal.has(letter) => {
                return Err(RulesError::ForbiddenPromotion(letter));
            }
            Some(letter) if promotions.contains(&letter) => {
                return Err(RulesError::RepeatedPromotion(letter));
            }
            Some(letter) => promotions.push(letter),
        }
    }
    Ok(promotions)
}

impl fmt::Display for Promotions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = self
            .sides
            .each_ref()
            .map(|side| side.iter().map(Letter::to_string).collect::<String>());
        if self.are_shared() { f.write_str(&white) } else { write!(f, "{white}/{black}") }
    }
}
