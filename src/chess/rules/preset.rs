//! What a built-in game is made of.

use super::laws::Laws;
use crate::types::{Letters, Size};

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// As a PGN Variant tag has it.
    pub tag: &'static str,
    /// Further spellings, in lower case, with only their letters and digits.
    pub aliases: &'static [&'static str],
    pub laws: Laws,
    pub size: Size,
    /// The name, letter, extended Betza notation and value of each kind that is not standard.
    pub kinds: &'static [(&'static str, &'static str, &'static str, f64)],
    /// The standard kinds that it lacks.
    pub without: Letters,
    pub promotions: &'static str,
    pub start: &'static str,
    /// Whether it has the notations of xiangqi, and its words for the parts of the board.
    pub is_xiangqi: bool,
}
