//! Parsing one chunk, on any thread.

use std::sync::Mutex;

use super::chunks::Buffer;
use super::feed::{Content, Job};
use super::filter::Filter;
use super::report::{OnError, Report};
use crate::input::{Encoding, Extent};
use crate::parse::{Game, Parser, Rulebook, Tags};
use crate::text::count_lines;
use base::parallel::lock;

#[derive(Clone, Debug)]
pub struct Options {
    /// `None` hands over every game with its moves unread.
    pub filter: Option<Filter>,
    pub on_error: OnError,
    pub encoding: Encoding,
    pub rulebook: Rulebook,
}

impl Default for Options {
    /// Every game is checked, and bad ones are kept.
    fn default() -> Self {
        Self {
            filter: Some(Filter::default()),
            on_error: OnError::Keep,
            encoding: Encoding::default(),
            rulebook: Rulebook::default(),
        }
    }
}

/// What is done with a game that a filter has let through, or with one that it has only missed.
pub type Collect<'a> = &'a mut dyn FnMut(&Game, bool);

/// Reports and collects a game whose tags were chosen, if its moves are too. False if that ends the scan.
fn offer(game: &mut Game, options: &Options, report: &mut Report, collect: Collect) -> bool {
    let found = match &options.filter {
        Some(filter) if !filter.accepts_game(game) => return true,
        Some(filter) => filter.search(game),
        None => Some(None),
    };
    // A bad game might have matched beyond its fault.
    if found.is_none() && game.error.is_none() {
        return true;
    }
    game.match_ply = found.flatten();
    report.note(game.error.as_deref(), &game.notices);
    match options.on_error {
        OnError::Skip if game.error.is_some() => {}
        OnError::Raise if game.error.is_some() => return false,
        _ => collect(game, found.is_some()),
    }
    true
}

/// Gives `collect` the chunk's games, and returns its faults and its size. The id of a game is its
/// number plus `ids_from`, which need be right only if the filter asks for ids.
pub fn parse(
    job: Job,
    ids_from: i64,
    options: &Options,
    spares: &Mutex<Vec<Buffer>>,
    collect: Collect,
) -> (Report, Extent) {
    let (filter, mut report) = (options.filter.as_ref(), Report::default());
    let choose = |number, tags: &Tags| {
        let id = ids_from.wrapping_add(number as i64);
        job.stride.holds(number)
            && filter.is_some_and(|filter| {
                filter.accepts_id(id) && filter.accepts(tags, &options.rulebook)
            })
    };
    let mut goes_on = |parser: &mut Parser, report: &mut Report| {
        filter.is_some() && !parser.wanted || offer(&mut parser.game, options, report, collect)
    };
    let (buffer, size) = match job.content {
        Content::Text(chunk) => {
            let text = chunk.buffer.text();
            let mut parser = Parser::new(
                if chunk.discarded { &[] } else { text },
                &options.rulebook,
                job.dialect,
            );
            loop {
                if !parser.next_game(choose) {
                    report.loose.note(&parser.game.notices);
                    break;
                } else if !goes_on(&mut parser, &mut report) {
                    break;
                }
            }
            let Game { number: games, lines_before, offset, .. } = parser.game;
            let lines = lines_before + count_lines(&text[offset..]);
            let size = Extent { bytes: text.len() as u64, games, lines };
            (chunk.buffer, size)
        }
        Content::Rows(chunk) => {
            let mut buffer = lock(spares).pop().unwrap_or_default();
            let rows = buffer.overwrite(|text| chunk.write(text));
            let (text, count) = (buffer.text(), rows.len() as u64);
            let mut parser = Parser::new(&[], &options.rulebook, job.dialect);
            for row in rows {
                parser.next_row(&text[..row.end], row.fault.map(|fault| *fault), choose);
                if !goes_on(&mut parser, &mut report) {
                    break;
                }
            }
            (buffer, Extent { bytes: 0, games: count, lines: count })
        }
    };
    lock(spares).push(buffer);
    (report, size)
}
