//! Games as the subject of a pass: reading one chunk, on any thread.

use super::chunks::Chunk;
use super::filter::Filter;
use crate::error::PgnError;
use crate::parse::{Dialect, Game, Parser, Rulebook, Tags};
use crate::text::count_lines;
use input::{Extent, OnError, Origin, Pass, Report, Subject, Turn};

/// ```
/// use base::parallel::Stop;
/// use input::Source;
/// use pgn::{Games, Pgn, Scan, Tally};
///
/// let source = Source::from_bytes(b"1. e4 e5 1-0\n\n1. d4 *".to_vec(), Pgn::default());
/// let mut scan = Scan::new(vec![source], Games::default());
/// let chunks = scan.round(1, &Stop::never(), Tally::default).unwrap();
/// assert_eq!((chunks[0].plies, scan.report.records), (3, 2));
/// ```
pub type Scan = Pass<Games>;

/// Every `count`th game, from the one at `index`: a share for readers that never talk to each other.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub index: u64,
    pub count: u64,
}

impl Stride {
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// `number` counts from 1 within the chunk: nothing more is known before the moves are read.
    /// Chunks take turns, so files of one game each are dealt evenly too.
    #[inline]
    fn holds(self, chunk: u64, number: u64) -> bool {
        self.count == 1 || (number - 1) % self.count == self.index.wrapping_add(chunk) % self.count
    }
}

/// Which games to read, and how.
#[derive(Clone, Debug)]
pub struct Games {
    /// `None` hands over every game with its moves unread.
    pub filter: Option<Filter>,
    pub on_error: OnError,
    pub rulebook: Rulebook,
    pub stride: Stride,
}

impl Default for Games {
    /// Every game is checked, and bad ones are kept.
    fn default() -> Self {
        Self {
            filter: Some(Filter::default()),
            on_error: OnError::Keep,
            rulebook: Rulebook::default(),
            stride: Stride::ALL,
        }
    }
}

type Collect<'a> = &'a mut dyn FnMut(&Game, bool);

impl Games {
    /// What becomes of a bad game that is not left out.
    pub const KEPT: &str = "kept up to the fault";

    fn ids(&self) -> Option<&[i64]> {
        self.filter.as_ref()?.games.as_deref()
    }

    /// Reports and collects the last game, if it is chosen. False if that ends the scan.
    fn offer(&self, parser: &mut Parser, report: &mut Report<PgnError>, collect: Collect) -> bool {
        let game = &mut parser.game;
        let found = match &self.filter {
            Some(filter) if !parser.wanted || !filter.tags.accepts_game(game) => return true,
            Some(filter) => filter.search(game),
            None => Some(None),
        };
        // A bad game might have matched beyond its fault.
        if found.is_none() && game.error.is_none() {
            return true;
        }
        game.match_ply = found.flatten();
        report.note(game.error.as_deref(), &game.notices);
        report.steps += game.plays.len() as u64;
        match self.on_error {
            OnError::Skip if game.error.is_some() => {}
            OnError::Raise if game.error.is_some() => return false,
            _ => collect(game, found.is_some()),
        }
        true
    }
}

impl Subject for Games {
    type Job = Chunk;
    type Record<'a> = Game<'a>;
    type Fault = PgnError;

    const NOUN: &str = "game";
    const JOBS_PER_ROUND: usize = 48;

    fn on_error(&self) -> OnError {
        self.on_error
    }

    /// An id is known only once all games before it have been counted.
    fn is_sequential(&self) -> bool {
        self.ids().is_some()
    }

    fn is_done(&self, origin: &Origin) -> bool {
        self.ids().is_some_and(|ids| ids.last().is_none_or(|&last| last <= origin.id(0)))
    }

    fn read(
        &self,
        chunk: Chunk,
        turn: &Turn,
        report: &mut Report<PgnError>,
        collect: Collect,
    ) -> Extent {
        let choose = |number, tags: &Tags| {
            self.stride.holds(turn.jobs_before, number)
                && self.filter.as_ref().is_some_and(|filter| {
                    filter.accepts_id(turn.origin.id(number))
                        && filter.tags.accepts(tags, &self.rulebook)
                })
        };
        match chunk {
            Chunk::Text(chunk) => {
                let text = chunk.text();
                let parsed = if chunk.discarded { &[] } else { text };
                let mut parser = Parser::new(parsed, &self.rulebook, chunk.dialect);
                loop {
                    if !parser.next_game(choose) {
                        report.loose.note(&parser.game.notices);
                        break;
                    } else if !self.offer(&mut parser, report, collect) {
                        break;
                    }
                }
                let Game { number: records, lines_before, offset, .. } = parser.game;
                let lines = lines_before + count_lines(&text[offset..]);
                Extent { bytes: text.len() as u64, records, lines }
            }
            Chunk::Rows(chunk) => {
                let mut count = 0;
                let mut goes_on = true;
                let wanted = |bytes: &[u8]| {
                    self.filter.as_ref().is_none_or(|filter| filter.could_match(bytes))
                };
                chunk.write(&wanted, &mut |rows| {
                    let mut parser = Parser::new(&[], &self.rulebook, rows.dialect());
                    parser.game.number = count;
                    goes_on = goes_on
                        && rows.iter().all(|(skipped, row)| {
                            parser.game.number += skipped;
                            parser.next_row(row, choose);
                            self.offer(&mut parser, report, collect)
                        });
                    count += rows.count();
                });
                Extent { bytes: 0, records: count, lines: count }
            }
            Chunk::Given(games) => {
                let comments: Vec<_> = games.iter().map(|game| game.comments()).collect();
                let mut parser = Parser::new(&[], &self.rulebook, Dialect::default());
                for (game, comments) in games.iter().zip(&comments) {
                    parser.take_given(game, comments);
                    parser.wanted = choose(parser.game.number, &parser.game.tags);
                    if !self.offer(&mut parser, report, collect) {
                        break;
                    }
                }
                Extent { records: games.len() as u64, ..Extent::default() }
            }
        }
    }
}
