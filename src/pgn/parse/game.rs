//! One game as the parser hands it over.

use std::any::Any;
use std::sync::Arc;

use super::comment::{Comment, join_comments};
use super::tags::Tags;
use crate::error::PgnError;
use crate::values::{GameResult, clock};
use base::rng::mix;
use chess::{Move, Play, Position, Rules};

/// How a game came.
#[derive(Clone, Copy)]
pub enum Form<'t> {
    Text,
    Row,
    /// A row whose text is a packed game.
    Packed,
    /// With the `Arc<GivenGame>` that it is, whose tree the grammar does not know.
    Given(&'t (dyn Any + Sync)),
}

/// Borrows the chunk's text, and is overwritten by the next game.
pub struct Game<'t> {
    /// From 1, within the chunk. [`input::Origin::id`] turns it into the game's id.
    pub number: u64,
    /// The lines and the bytes of the chunk before this game.
    pub lines_before: u64,
    pub offset: usize,
    /// Whether it begins a line, at which the text can be cut without a change to any game.
    pub can_begin_shard: bool,
    /// Every byte from the game before to the next one. Of a row, its movetext.
    pub text: &'t [u8],
    pub form: Form<'t>,
    pub tags: Tags<'t>,
    /// The Result tag, or else the end of the movetext, unless a mate contradicts that.
    pub result: GameResult,
    /// What the tags name, or the reader's own where they are at fault.
    pub rules: Arc<Rules>,
    /// `None` if the variant or the FEN is at fault.
    pub start: Option<Position>,
    /// The position after `plays`.
    pub end: Position,
    /// The main line, up to a fault in it.
    pub plays: Vec<Play>,
    /// Whether there is such a fault.
    pub is_cut: bool,
    /// The comments of the main line, each with the number of plays before it.
    pub(crate) comments: Vec<(usize, Comment<'t>)>,
    /// Its NAGs, each with the index of its play.
    pub(crate) nags: Vec<(usize, u32)>,
    /// The plays before the first position that a filter was looking for.
    pub match_ply: Option<usize>,
    pub error: Option<Box<PgnError>>,
    /// The minor faults, in the order found. Past a limit, one last entry stands for the rest.
    pub notices: Vec<PgnError>,
}

impl<'t> Game<'t> {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self {
            number: 0,
            lines_before: 0,
            offset: 0,
            can_begin_shard: true,
            text: &[],
            form: Form::Text,
            is_cut: false,
            tags: Tags::default(),
            result: GameResult::Unknown,
            start: None,
            end: rules.start(),
            rules,
            plays: Vec::new(),
            comments: Vec::new(),
            nags: Vec::new(),
            match_ply: None,
            error: None,
            notices: Vec::new(),
        }
    }

    /// Whether it begins where its rules do.
    pub(crate) fn has_usual_start(&self) -> bool {
        self.start.is_some_and(|start| start.is_same_start(&self.rules.start()))
    }

    pub(super) fn is_row(&self) -> bool {
        matches!(self.form, Form::Row | Form::Packed)
    }

    /// Broadcasts write `90+30` for 90 minutes, which only the clocks can show. If they do, this
    /// marks the tag, and returns its place and the first clock.
    pub(crate) fn doubt_time_control(&mut self) -> Option<(usize, f64)> {
        let on_plays = self.comments.iter().skip_while(|(plays, _)| *plays == 0);
        let seconds = on_plays.take(2).find_map(|(_, comment)| clock(comment.text()))?;
        let tag = *self.tags.find("TimeControl")?;
        // The leading digits rule out nearly every game, for a fraction of the cost of reading it.
        let digits = tag.raw().iter().take(6).take_while(|byte| byte.is_ascii_digit());
        let leading = digits.fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
        self.tags.time_control_is_doubted =
            f64::from(10 * leading) < seconds && !self.tags.time_control()?.allows(seconds);
        self.tags.time_control_is_doubted.then_some((tag.at, seconds))
    }

    /// Each play of the main line, with the position before it.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Play)> {
        let (rules, mut position) = (&*self.rules, self.start.unwrap_or(self.end));
        self.plays.iter().map(move |&play| {
            let before = position;
            position.apply(rules, play);
            (before, play)
        })
    }

    /// The main line, as users write it.
    #[inline]
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        // That depends only on the rules and on whether the game is Chess960, so any position serves.
        let by_capture = self.end.castles_by_capture(&self.rules);
        self.plays.iter().map(move |&play| play.to_move(by_capture))
    }

    /// Two hashes of the rules, the start and the main line. The low one is the `moves_hash` column,
    /// which users store, so it may not change.
    pub fn fingerprint(&self) -> Option<u128> {
        let mut low = self.start?.key();
        let mut high = mix(!low);
        let mut add = |bytes: &[u8]| {
            let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            (low, high) = (mix(low.wrapping_add(word)), mix(high.rotate_left(32) ^ word));
        };
        if !self.rules.is_standard() {
            self.rules.tag().as_bytes().chunks(8).for_each(&mut add);
        }
        self.moves().for_each(|mv| add(mv.uci().as_bytes()));
        Some(u128::from(high) << 64 | u128::from(low))
    }

    /// The NAGs of each play of the main line.
    pub fn nags(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        let mut groups = self.nags.chunk_by(|a, b| a.0 == b.0).peekable();
        (0..self.plays.len()).map(move |index| {
            groups.next_if(|group| group[0].0 == index).unwrap_or_default().iter().map(|nag| nag.1)
        })
    }

    /// The comments of each play of the main line that has any, as one text, with that play's index.
    pub fn comments(&self) -> impl Iterator<Item = (usize, String)> {
        let groups = self.comments.chunk_by(|a, b| a.0 == b.0);
        groups.filter_map(|group| Some((group[0].0.checked_sub(1)?, joined(group))))
    }

    /// Visits the same, as far as it takes to read a clock or an evaluation: a lone comment is left as it
    /// was written.
    #[inline]
    pub fn each_comment(&self, mut visit: impl FnMut(usize, &[u8])) {
        let mut several;
        let mut rest = &self.comments[self.comments.partition_point(|(plies, _)| *plies == 0)..];
        while let [(plies, first), later @ ..] = rest {
            let mut text = first.text();
            if later.first().is_some_and(|next| next.0 == *plies) {
                std::hint::cold_path();
                let group;
                (group, rest) = rest.split_at(rest.partition_point(|next| next.0 == *plies));
                several = joined(group);
                text = several.as_bytes();
            } else {
                rest = later;
            }
            visit(plies - 1, text);
        }
    }
}

fn joined(comments: &[(usize, Comment)]) -> String {
    join_comments(comments.iter().map(|(_, comment)| *comment))
}
