//! Reading sources on several threads, with results in file order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::chunks::{Buffer, CHUNK_BYTES, Chunk, Chunker};
use super::parser::Parser;
use super::source::failure;
use super::text::count_lines;
use super::{Encoding, Filter, Game, Part, PgnError, ScanError, Source, Stride};
use crate::parallel::{self, Stop, lock};

/// The id of a game is its number in its file, from 1, plus this for each file before.
const IDS_PER_SOURCE: u64 = 10_000_000_000;
/// A round ends early after this many games, since tiny games can make far more output than input.
const GAMES_PER_ROUND: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Keep,
    Skip,
    Raise,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// `None` hands over every game with its moves unread.
    pub filter: Option<Filter>,
    pub on_error: OnError,
    pub encoding: Encoding,
}

/// Gathers the games of one chunk.
pub trait Collector: Send {
    type Output: Send;

    fn game(&mut self, game: &Game);

    /// Only now is it known how many games and lines came before the chunk.
    fn finish(self, origin: &Origin) -> Self::Output;
}

/// Where a chunk begins.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    label: Option<Arc<str>>,
    source: u64,
    pub part: Part,
}

impl Origin {
    /// The id of the game with this [`Game::number`].
    pub fn id(&self, number: u64) -> i64 {
        self.source.wrapping_mul(IDS_PER_SOURCE).wrapping_add(self.part.games + number) as i64
    }

    /// Turns numbers within the chunk into numbers within the source.
    pub fn place(&self, error: &mut PgnError) {
        error.source = self.label.as_deref().map(Into::into);
        error.game += self.part.games;
        error.line += self.part.lines;
        error.offset += self.part.offset;
    }
}

/// What the warning at the end of a scan tells.
#[derive(Debug, Default)]
pub struct Report {
    /// Those that passed the filter, good or bad.
    pub games: u64,
    pub bad_games: u64,
    pub first_error: Option<Box<PgnError>>,
    /// Oddities that cost no game.
    pub notices: u64,
    pub first_notice: Option<Box<PgnError>>,
}

impl Report {
    fn add(&mut self, mut later: Self, origin: &Origin) {
        self.games += later.games;
        self.bad_games += later.bad_games;
        self.notices += later.notices;
        later
            .first_error
            .iter_mut()
            .chain(&mut later.first_notice)
            .for_each(|error| origin.place(error));
        self.first_error = self.first_error.take().or(later.first_error);
        self.first_notice = self.first_notice.take().or(later.first_notice);
    }

    /// `None` if all was well.
    pub fn warning(&self, on_error: OnError) -> Option<String> {
        let plural = |count| if count == 1 { "" } else { "s" };
        let fate = if on_error == OnError::Keep { "kept up to the fault" } else { "left out" };
        let bad = self.first_error.as_ref().map(|first| {
            format!(
                "{} bad game{} of {}, {fate}. The first: {first}",
                self.bad_games,
                plural(self.bad_games),
                self.games
            )
        });
        let odd = self.first_notice.as_ref().map(|first| {
            format!("{} minor fault{}. The first: {first}", self.notices, plural(self.notices))
        });
        [bad, odd].into_iter().flatten().reduce(|bad, odd| format!("{bad}\nAlso {odd}"))
    }
}

struct OpenSource {
    chunker: Chunker,
    name: String,
    format: Option<&'static str>,
    strict: bool,
    offset: u64,
    /// Taken by the first chunk.
    origin: Option<Origin>,
}

/// The chunks of all sources, in order.
struct Feed {
    sources: VecDeque<Source>,
    open: Option<OpenSource>,
    chunk_bytes: usize,
    stride: Stride,
    progress: Arc<AtomicU64>,
}

struct Job {
    chunk: Chunk,
    stride: Stride,
    strict: bool,
    /// Set for the first chunk of a source.
    origin: Option<Origin>,
}

impl Feed {
    fn next(
        &mut self,
        encoding: &Encoding,
        spares: &Mutex<Vec<Buffer>>,
        stop: &Stop,
    ) -> Result<Option<Job>, ScanError> {
        loop {
            if let Some(open) = &mut self.open {
                let spare = lock(spares).pop().unwrap_or_default();
                let chunk = open
                    .chunker
                    .next(spare, stop)
                    .map_err(|error| failure(&open.name, open.format, open.offset, error))?;
                if let Some(chunk) = chunk {
                    open.offset += chunk.buffer.text().len() as u64;
                    return Ok(Some(Job {
                        chunk,
                        stride: self.stride.next_chunk(),
                        strict: open.strict,
                        origin: open.origin.take(),
                    }));
                }
            }
            self.open = None;
            let Some(source) = self.sources.pop_front() else { return Ok(None) };
            let (name, part) = (source.name.clone(), source.part);
            let origin = Origin {
                label: source.is_one_of_many.then(|| name.as_str().into()),
                source: source.index,
                part,
            };
            let text = source.into_text(encoding, self.progress.clone())?;
            let (format, strict) = (text.format, text.strict);
            let chunker = Chunker::new(text, self.chunk_bytes);
            self.open = Some(OpenSource {
                chunker,
                name,
                format,
                strict,
                offset: part.offset,
                origin: Some(origin),
            });
        }
    }
}

/// One chunk, parsed.
struct Parsed<C> {
    collector: C,
    report: Report,
    origin: Option<Origin>,
    /// Its own bytes, games and lines.
    size: Part,
}

/// No thread runs between calls, so a scan can be dropped, or its process forked, at any time.
pub struct Scan {
    feed: Feed,
    options: Options,
    spares: Mutex<Vec<Buffer>>,
    /// Of the next chunk.
    origin: Origin,
    report: Report,
    /// To be returned once the results before it have been.
    failure: Option<ScanError>,
}

impl Scan {
    pub fn new(sources: Vec<Source>, options: Options) -> Self {
        let feed = Feed {
            sources: sources.into(),
            open: None,
            chunk_bytes: CHUNK_BYTES,
            stride: Stride::ALL,
            progress: Arc::default(),
        };
        Self {
            feed,
            options,
            spares: Mutex::default(),
            origin: Origin::default(),
            report: Report::default(),
            failure: None,
        }
    }

    /// Small chunks put many cuts into a small text, for tests.
    pub fn with_chunk_bytes(mut self, bytes: usize) -> Self {
        self.feed.chunk_bytes = bytes.max(1);
        self
    }

    /// Reads only some of the games. Scans of the same sources with each stride read every game once.
    pub fn with_stride(mut self, stride: Stride) -> Self {
        self.feed.stride = stride;
        self
    }

    /// Bytes taken from the sources so far, before decompression.
    pub fn bytes_read(&self) -> u64 {
        self.feed.progress.load(Relaxed)
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// What to tell the user once the scan has ended, if anything.
    pub fn warning(&self) -> Option<String> {
        self.report.warning(self.options.on_error)
    }

    /// Reads some chunks, each into a collector of its own. An empty result is the end, and so is
    /// whatever follows an error. The chunks are the same for any number of threads.
    pub fn round<C: Collector>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, ScanError> {
        let outputs = if self.failure.is_none() {
            self.try_round(threads, stop, collector)
        } else {
            Ok(Vec::new())
        };
        if outputs.as_ref().is_ok_and(|outputs| !outputs.is_empty()) {
            return outputs;
        }
        (self.feed.sources, self.feed.open) = (VecDeque::new(), None);
        self.failure.take().map_or(outputs, Err)
    }

    fn try_round<C: Collector>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, ScanError> {
        let Self { feed, options, spares, failure, .. } = self;
        let games = AtomicU64::new(0);
        // Threads idle at the end of a round, so it has to be many chunks long.
        let chunks = if threads == 1 { 1 } else { (4 * threads).max(48) };
        let jobs = std::iter::from_fn(|| {
            (games.load(Relaxed) < GAMES_PER_ROUND).then_some(())?;
            feed.next(&options.encoding, spares, stop)
                .map_err(|error| *failure = Some(error))
                .ok()?
        });
        let parsed = parallel::map(threads, stop, jobs.take(chunks), |job| {
            let parsed = parse(&job, options, collector());
            games.fetch_add(parsed.size.games, Relaxed);
            lock(spares).push(job.chunk.buffer);
            parsed
        })?;
        let mut placed = Vec::new();
        for Parsed { collector, report, origin, size } in parsed {
            let origin = origin.unwrap_or_else(|| self.origin.clone());
            self.origin = Origin { part: origin.part + size, ..origin.clone() };
            self.report.add(report, &origin);
            placed.push((collector, origin));
            if self.options.on_error == OnError::Raise
                && let Some(error) = self.report.first_error.take()
            {
                self.failure = Some(error.into());
                break;
            }
        }
        Ok(parallel::map(threads, stop, placed.into_iter(), |(collector, origin)| {
            collector.finish(&origin)
        })?)
    }
}

fn parse<C: Collector>(job: &Job, options: &Options, mut collector: C) -> Parsed<C> {
    let (text, mut report) = (job.chunk.buffer.text(), Report::default());
    let mut parser = Parser::new(
        if job.chunk.discarded { &[] } else { text },
        options.filter.as_ref(),
        job.strict,
    );
    parser.stride = job.stride;
    parser.ends_source = job.chunk.ends_source;
    loop {
        let exists = parser.next_game();
        if parser.wanted || !exists {
            report.notices += parser.notices.0;
            report.first_notice = report.first_notice.or(parser.notices.1.take());
        }
        if !exists {
            break;
        } else if !parser.wanted && options.filter.is_some() {
            continue;
        }
        report.games += 1;
        if let Some(error) = &parser.game.error {
            report.bad_games += 1;
            report.first_error.get_or_insert_with(|| error.clone());
            match options.on_error {
                OnError::Keep => {}
                OnError::Skip => continue,
                OnError::Raise => break,
            }
        }
        collector.game(&parser.game);
    }
    let Game { number: games, lines_before, offset, .. } = parser.game;
    let size = Part {
        offset: text.len() as u64,
        games,
        lines: lines_before + count_lines(&text[offset..]),
    };
    Parsed { collector, report, origin: job.origin.clone(), size }
}
