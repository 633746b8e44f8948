//! Where a plain file can be cut.

use super::{Collector, Encoding, Game, OnError, Options, Origin, Part, Scan, ScanError, Source};
use crate::parallel::Stop;

/// The games that begin a line.
struct Starts(Vec<Part>);

impl Collector for Starts {
    type Output = Vec<Part>;

    fn game(&mut self, game: &Game) {
        if game.begins_line {
            self.0.push(Part {
                offset: game.offset as u64,
                games: game.number - 1,
                lines: game.lines_before,
            });
        }
    }

    fn finish(self, origin: &Origin) -> Vec<Part> {
        self.0.into_iter().map(|start| origin.part + start).collect()
    }
}

/// The beginnings of parts of at least `size` bytes, after the first part: none for a compressed
/// or transcoded file, which has no byte ranges to cut.
///
/// This takes one pass with the real parser, moves unread. Nothing less can tell a tag from a line
/// in a comment for certain, or give each part the numbers of its games and lines.
pub fn find_cuts(
    source: impl Fn() -> Source,
    size: u64,
    encoding: Encoding,
    threads: usize,
    stop: &Stop,
) -> Result<Vec<Part>, ScanError> {
    let text = source().into_text(&encoding, Default::default())?;
    let mut cuts: Vec<Part> = Vec::new();
    if text.format.is_some() || text.transcoded {
        return Ok(cuts);
    }
    let mut scan =
        Scan::new(vec![source()], Options { filter: None, on_error: OnError::Keep, encoding });
    loop {
        let round = scan.round(threads, stop, || Starts(Vec::new()))?;
        if round.is_empty() {
            return Ok(cuts);
        }
        for start in round.into_iter().flatten() {
            if start.games > 0 && start.offset - cuts.last().map_or(0, |cut| cut.offset) >= size {
                cuts.push(start);
            }
        }
    }
}
