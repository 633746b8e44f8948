//! Where a plain file can be cut.

use super::collector::{Collector, Origin};
use super::job::Options;
use super::rounds::Scan;
use crate::error::ScanError;
use crate::input::{Encoding, Extent, Opened, Source};
use crate::parse::Game;
use base::parallel::Stop;

/// The games that a shard can begin with.
struct Starts(Vec<Extent>);

impl Collector for Starts {
    type Output = Vec<Extent>;

    fn game(&mut self, game: &Game) {
        if game.can_begin_shard {
            self.0.push(Extent {
                bytes: game.offset as u64,
                games: game.number - 1,
                lines: game.lines_before,
            });
        }
    }

    fn finish(self, origin: &Origin) -> Vec<Extent> {
        self.0.into_iter().map(|start| origin.before + start).collect()
    }
}

/// The beginnings of parts of at least `size` bytes, after the first part: none for a compressed,
/// transcoded or foreign file, whose byte ranges cannot be read alone.
///
/// This takes one pass with the real parser, moves unread. Nothing less can tell a tag from a line
/// in a comment for certain, or give each part the numbers of its games and lines.
pub fn find_cuts(
    source: impl Fn() -> Source,
    size: u64,
    encoding: Encoding,
    threads: usize,
    stop: &Stop,
) -> Result<Vec<Extent>, ScanError> {
    let mut cuts: Vec<Extent> = Vec::new();
    let Opened::Text(text) = source().open(&encoding, Default::default())? else { return Ok(cuts) };
    if text.format.is_some() || text.transcoded || text.foreign.is_some() {
        return Ok(cuts);
    }
    let mut scan =
        Scan::new(vec![source()], Options { filter: None, encoding, ..Options::default() });
    loop {
        let round = scan.round(threads, stop, || Starts(Vec::new()))?;
        if round.is_empty() {
            return Ok(cuts);
        }
        for start in round.into_iter().flatten() {
            if start.games > 0 && start.bytes - cuts.last().map_or(0, |cut| cut.bytes) >= size {
                cuts.push(start);
            }
        }
    }
}
