//! A game in its packed form.

use super::tags::needed_tags;
use crate::packed::pack;
use crate::parse::Game;
use chess::{Board, Rules};

impl Game<'_> {
    /// Appends its packed form. False, with nothing appended, if its main line was cut.
    pub fn pack(&self, out: &mut Vec<u8>) -> bool {
        let Some(start) = self.start.filter(|_| !self.is_cut) else { return false };
        let is_usual = self.rules == *Rules::standard() && self.has_usual_start();
        let tags =
            if is_usual { Vec::new() } else { needed_tags(&Board::new(self.rules.clone(), start)) };
        pack(&tags, &self.rules, &start, &self.plays, out);
        true
    }
}
