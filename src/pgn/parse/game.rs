//! One game as the parser hands it over.

use std::sync::Arc;

use super::comment::{Comment, join_comments};
use super::tags::Tags;
use crate::error::PgnError;
use crate::text::trimmed;
use crate::values::GameResult;
use base::rng::mix;
use chess::{Move, Play, Position, Rules};

/// Borrows the chunk's text, and is overwritten by the next game.
#[derive(Debug)]
pub struct Game<'t> {
    /// From 1, within the chunk. [`Origin::id`](crate::Origin::id) turns it into the game's id.
    pub number: u64,
    /// The lines and the bytes of the chunk before this game.
    pub lines_before: u64,
    pub offset: usize,
    /// Whether it begins a line, at which the text can be cut without a change to any game.
    pub can_begin_shard: bool,
    /// Every byte from the game before to the next one.
    pub text: &'t [u8],
    pub tags: Tags<'t>,
    /// The Result tag, or the end of the movetext where the tag gives none.
    pub result: GameResult,
    /// What the tags name, or the reader's own where they are at fault.
    pub rules: Arc<Rules>,
    /// `None` if the variant or the FEN is at fault.
    pub start: Option<Position>,
    /// The position after `plays`.
    pub end: Position,
    /// The main line, up to a fault in it.
    pub plays: Vec<Play>,
    /// The comments of the main line, each with the number of plays before it.
    pub(super) comments: Vec<(usize, Comment<'t>)>,
    /// Its NAGs, each with the index of its play.
    pub(super) nags: Vec<(usize, u32)>,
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

    /// The text without the white space around it.
    pub fn trimmed_text(&self) -> &'t [u8] {
        trimmed(self.text)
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

    /// Each comment on a play of the main line, with that play's index.
    #[inline]
    pub fn raw_comments(&self) -> impl DoubleEndedIterator<Item = (usize, &'t [u8])> {
        let opening = self.comments.iter().take_while(|(plays, _)| *plays == 0).count();
        self.comments[opening..].iter().map(|(plays, comment)| (plays - 1, comment.text()))
    }

    /// The text on each play of the main line: empty where there is none.
    pub fn comments(&self) -> impl Iterator<Item = String> {
        let mut groups =
            self.comments.chunk_by(|a, b| a.0 == b.0).filter(|group| group[0].0 > 0).peekable();
        (1..=self.plays.len()).map(move |ply| {
            let group = groups.next_if(|group| group[0].0 == ply).unwrap_or_default();
            join_comments(group.iter().map(|(_, comment)| *comment))
        })
    }
}
