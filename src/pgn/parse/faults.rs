//! Keeping a game's faults, each with its line and the text at fault.

use std::borrow::Cow;

use super::lexer::{Lexer, Token};
use super::parser::Parser;
use super::tag::Tag;
use crate::error::{Cause, Fault, PgnError};
use crate::limits::MAX_NOTICES;
use crate::text::{count_lines, decode, line_end, within_sight};

/// The text that a fault at `at` is about.
fn culprit<'t>(text: &'t [u8], at: usize, cause: &Cause) -> Cow<'t, str> {
    let text = within_sight(text, at);
    match cause {
        Cause::Variant(_)
        | Cause::Xiangqi
        | Cause::Definition(_)
        | Cause::Fen(_)
        | Cause::OtherClock(_) => {
            let tag = Tag::parse(text, at).map(|(tag, _)| tag);
            tag.or_else(|| Tag::damaged(text, at).meant).map(|tag| tag.value()).unwrap_or_default()
        }
        Cause::Tag
        | Cause::CutTag
        | Cause::CurledQuotes
        | Cause::DroppedTag
        | Cause::MendedTag(_)
        | Cause::RepeatedTag
        | Cause::TooManyTags => decode(Tag::written(text, at)),
        Cause::UnclosedComment | Cause::RunOnComment | Cause::GameInComment => "{".into(),
        Cause::OtherWinner(_) if let Some((tag, _)) = Tag::parse(text, at) => tag.value(),
        Cause::TooLong
        | Cause::TooManyPlies
        | Cause::Encoding
        | Cause::NotPgn(_)
        | Cause::NotAGame => String::from_utf8_lossy(&text[at..line_end(text, at).min(at + 20)]),
        _ => {
            let mut lexer = Lexer { at, ..Lexer::new(text) };
            lexer.next();
            decode(lexer.token())
        }
    }
}

impl<'t> Parser<'t> {
    fn placed(&mut self, at: usize, cause: Cause) -> PgnError {
        let given = self.game.tags.list.iter().find(|tag| tag.at == at && tag.is_given());
        let given = given.map(Tag::value);
        let (text, at) = (self.lexer.text, at.min(self.lexer.text.len()));
        let (from, lines) = if self.counted.0 <= at { self.counted } else { (0, 0) };
        self.counted = (at, lines + count_lines(&text[from..at]));
        PgnError {
            source: None,
            game: self.game.number,
            line: self.game.lines_before + self.counted.1 + 1,
            offset: (self.game.offset + at) as u64,
            token: given.unwrap_or_else(|| culprit(text, at, &cause)).chars().take(200).collect(),
            cause,
        }
    }

    /// Checks no more moves. The game's error is the first fault that leaves its main line short.
    #[cold]
    pub(super) fn fail(&mut self, (at, cause): Fault) {
        self.live = false;
        self.game.is_cut = true;
        if std::mem::take(&mut self.error_is_in_variation)
            && let Some(earlier) = self.game.error.take_if(|error| !error.cause.is_limit())
        {
            self.notice(earlier.offset as usize - self.game.offset, earlier.cause);
        }
        if self.game.error.is_none() {
            self.game.error = Some(self.placed(at, cause).into());
        }
    }

    /// A fault that costs only its variation. Those after the first are listed with the minor ones.
    #[cold]
    pub(super) fn fail_variation(&mut self, (at, cause): Fault) {
        if self.game.error.is_some() {
            return self.notice(at, cause);
        }
        self.game.error = Some(self.placed(at, cause).into());
        self.error_is_in_variation = true;
    }

    #[cold]
    pub(super) fn notice(&mut self, at: usize, cause: Cause) {
        // These come in numbers or not at all, and say the same each time.
        if matches!(cause, Cause::Decoration | Cause::CurledQuotes)
            && self.game.notices.iter().any(|earlier| earlier.cause == cause)
        {
            return;
        } else if let Some(PgnError { cause: Cause::More(count), .. }) =
            self.game.notices.last_mut()
        {
            return *count += 1;
        }
        let mut notice = self.placed(at, cause);
        if self.game.notices.len() == MAX_NOTICES {
            notice.cause = Cause::More(1);
        }
        self.game.notices.push(notice);
    }

    /// Notes the last token, which is a blemish.
    pub(super) fn pass_over(&mut self, token: Token) {
        let cause = match token {
            Token::Stray => Cause::Stray,
            Token::UnopenedComment => Cause::UnopenedComment,
            _ => Cause::Decoration,
        };
        self.notice(self.lexer.start, cause);
    }

    /// Forgets the faults from `at` on, where the next game has turned out to begin.
    pub(super) fn forget_from(&mut self, at: usize) {
        let offset = (self.game.offset + at) as u64;
        self.game.notices.retain(|notice| notice.offset < offset);
        self.live |= self.game.error.take_if(|error| error.offset >= offset).is_some();
    }
}
