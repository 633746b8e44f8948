//! A game that has been read or made already.

use std::sync::Arc;

use crate::error::{Cause, PgnError};
use crate::parse::{Comment, Form, Parser, Tag};
use crate::tree::Tree;
use crate::values::GameResult;
use crate::write::TagList;

#[derive(Debug)]
pub struct GivenGame {
    pub tags: TagList,
    pub tree: Tree,
    pub result: GameResult,
    pub error: Option<PgnError>,
    /// Whether the error left the main line short.
    pub is_cut: bool,
    pub notices: Vec<String>,
    /// As it would be written, if anything will ask.
    pub text: String,
}

impl GivenGame {
    /// The comment before the first move and that on each, after the brace that a [`Comment`] has.
    pub fn comments(&self) -> Vec<String> {
        let nodes = [Tree::MAIN].into_iter().chain(self.tree.line(Tree::MAIN));
        nodes.map(|id| ["{", self.tree.node(id).comment()].concat()).collect()
    }
}

impl<'t> Parser<'t> {
    /// Makes it the current game, with nothing to parse. `comments` are its own.
    pub fn take_given(&mut self, given: &'t Arc<GivenGame>, comments: &'t [String]) {
        let game = &mut self.game;
        game.number += 1;
        game.form = Form::Given(given);
        game.text = given.text.as_bytes();
        game.result = given.result;
        game.is_cut = given.is_cut;
        game.error = given.error.clone().map(Box::new);
        let notice =
            |message: &String| PgnError::unplaced(String::new(), Cause::Earlier(message.clone()));
        game.notices = given.notices.iter().map(notice).collect();
        game.tags = Default::default();
        game.tags.add_given(Tag::all_given(&given.tags));
        let comments = comments.iter().enumerate().filter(|(_, text)| text.len() > 1);
        game.comments = comments.map(|(plays, text)| (plays, Comment(text.as_bytes()))).collect();
        game.plays.clear();
        game.nags.clear();
        game.start = None;
        let Ok(start) = given.tree.board(Tree::MAIN) else { return };
        game.rules = start.rules().clone();
        game.start = Some(*start.position());
        game.end = *start.position();
        for node in given.tree.line(Tree::MAIN).into_iter().map(|id| given.tree.node(id)) {
            let play = node.mv().and_then(|mv| game.end.playable(&game.rules, mv));
            let play = play.expect("a tree holds only legal moves");
            game.nags.extend(node.nags().iter().map(|&nag| (game.plays.len(), nag)));
            game.end.apply(&game.rules, play);
            game.plays.push(play);
        }
        game.doubt_time_control();
    }
}
