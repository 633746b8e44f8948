//! Where a plain file can be cut.

use std::sync::atomic::Ordering::Relaxed;

use super::chunks::Chunk;
use super::games::{Games, Scan};
use crate::error::ScanError;
use crate::parse::Game;
use base::parallel::Stop;
use input::{Collector, Extent, Origin, Source};

/// The games that a shard can begin with.
struct Starts(Vec<Extent>);

impl Collector<Games> for Starts {
    type Output = Vec<Extent>;

    fn add(&mut self, game: &Game) {
        if game.can_begin_shard {
            self.0.push(Extent {
                bytes: game.offset as u64,
                records: game.number - 1,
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
    source: Source<Chunk>,
    size: u64,
    threads: usize,
    stop: &Stop,
) -> Result<Vec<Extent>, ScanError> {
    let mut cuts: Vec<Extent> = Vec::new();
    let mut scan = Scan::new(vec![source], Games { filter: None, ..Games::default() });
    loop {
        let round = scan.round(threads, stop, || Starts(Vec::new()));
        if scan.meter().is_converted.load(Relaxed) {
            return Ok(Vec::new());
        }
        let round = round?;
        if round.is_empty() {
            return Ok(cuts);
        }
        for start in round.into_iter().flatten() {
            if start.records > 0 && start.bytes - cuts.last().map_or(0, |cut| cut.bytes) >= size {
                cuts.push(start);
            }
        }
    }
}
