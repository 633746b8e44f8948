//! The rows of a table as games.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use frame::cells::{Cells, LayoutError, Style, cells, find_column, is_text, owned};
use frame::{Incoming, Stream, malformed};
use pgn::{
    Cause, GameResult, MAX_TAGS, Parser, Row, RowChunk, RowChunks, ScanError, ends_with_result,
};

const CHUNK_BYTES: usize = 1 << 20;
const MOST_ROWS: usize = 1 << 13;

enum Role {
    Moves,
    /// The text that opens the tag, up to its value.
    Tag(String),
    Fen,
    /// A map from names to values, as our own `tags` column is.
    Tags,
}

/// What each column of a table is to its games.
struct Roles {
    roles: Vec<Role>,
    moves: (usize, String),
    result: Option<usize>,
}

/// A name that a tag can have.
fn tag_name(name: &str) -> String {
    let name = name.strip_prefix("tag:").unwrap_or(name).trim();
    let fit = |symbol: char| if symbol > '%' && !"[]{}".contains(symbol) { symbol } else { '_' };
    let name: String = name.chars().take(50).map(fit).collect();
    if name.is_empty() { "_".into() } else { name }
}

/// The tags of the PGN standard, and those that this library reads.
#[rustfmt::skip]
const USUAL_TAGS: [&str; 39] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteTitle", "BlackTitle",
    "WhiteElo", "BlackElo", "WhiteUSCF", "BlackUSCF", "WhiteNA", "BlackNA", "WhiteType", "BlackType",
    "EventDate", "EventSponsor", "Section", "Stage", "Board", "Opening", "Variation", "SubVariation",
    "ECO", "Time", "UTCTime", "UTCDate", "TimeControl", "SetUp", "FEN", "Termination", "Annotator",
    "Mode", "PlyCount", "Variant", "WhiteRatingDiff", "BlackRatingDiff",
];

/// The tag of a column. One such as `white` or `white_elo` gets its usual spelling, unless another
/// column has that.
fn column_tag(name: &str, names: &[String]) -> String {
    let tag = tag_name(name);
    let joined = tag.replace('_', "");
    let usual = USUAL_TAGS.into_iter().find(|usual| usual.eq_ignore_ascii_case(&joined));
    usual
        .filter(|&usual| names.iter().all(|other| tag_name(other) != usual))
        .map_or(tag, Into::into)
}

/// About how many bytes the values take once each row has its own copy.
fn written_size(column: &ArrayRef) -> usize {
    let data = column.to_data();
    let shared = match column.data_type() {
        DataType::Dictionary(..) | DataType::RunEndEncoded(..) => data.child_data().last(),
        _ => None,
    };
    let values = shared.unwrap_or(&data);
    let bytes = match values.data_type() {
        // A view begins with its length.
        DataType::Utf8View | DataType::BinaryView => {
            values.buffer::<u128>(0)[..values.len()].iter().map(|&view| view as u32 as usize).sum()
        }
        _ => values.get_slice_memory_size().unwrap_or_else(|_| values.get_buffer_memory_size()),
    };
    bytes.div_ceil(values.len().max(1)).saturating_mul(column.len())
}

impl Roles {
    fn new(stream: &Stream, moves: &str, fen: Option<&str>) -> Result<Self, LayoutError> {
        let Stream { names, empty, .. } = stream;
        let find = |name, lists| {
            let index = find_column(names, name)?;
            let (name, found) = (names[index].clone(), empty[index].data_type().clone());
            if is_text(&found, lists) {
                Ok(index)
            } else {
                Err(LayoutError::NotText { name, found })
            }
        };
        let (moves, fen) = (find(moves, true)?, fen.map(|fen| find(fen, false)).transpose()?);
        if names.len() > MAX_TAGS {
            return Err(LayoutError::TooMany { found: names.len(), most: MAX_TAGS });
        }
        let (mut roles, mut taken, mut result) = (Vec::new(), HashSet::new(), None);
        for (index, (name, column)) in names.iter().zip(empty).enumerate() {
            if cells(column, Style::Pgn).is_none() {
                return Err(LayoutError::Unreadable {
                    name: name.clone(),
                    found: column.data_type().clone(),
                });
            }
            let mut tag = column_tag(name, names);
            roles.push(match () {
                _ if index == moves => Role::Moves,
                _ if Some(index) == fen => Role::Fen,
                _ if column.as_map_opt().is_some() && tag.eq_ignore_ascii_case("tags") => {
                    Role::Tags
                }
                _ => {
                    while taken.contains(&tag) || fen.is_some() && tag.eq_ignore_ascii_case("FEN") {
                        tag.push('_');
                    }
                    if tag == "Result" {
                        result = Some(index);
                    }
                    taken.insert(tag.clone());
                    Role::Tag(format!("[{tag} \""))
                }
            });
        }
        Ok(Self { roles, moves: (moves, names[moves].clone()), result })
    }

    /// Cuts a batch into chunks of about a megabyte.
    fn chunks(
        self: &Arc<Self>,
        batch: Incoming,
    ) -> impl Iterator<Item = Box<dyn RowChunk>> + use<> {
        let (roles, rows) = (self.clone(), batch.rows());
        let bytes = batch.columns.iter().map(written_size).fold(0, usize::saturating_add);
        let step = (CHUNK_BYTES * rows / bytes.max(1)).clamp(64, MOST_ROWS);
        let batch = Arc::new(batch);
        (0..rows).step_by(step).map(move |start| {
            let rows = start..rows.min(start + step);
            Box::new(Chunk { roles: roles.clone(), batch: batch.clone(), rows }) as _
        })
    }
}

/// Each row as a game, with its moves and its start in the columns named.
pub fn games_of(stream: Stream, moves: &str, fen: Option<&str>) -> Result<RowChunks, ScanError> {
    let roles =
        Arc::new(Roles::new(&stream, moves, fen).map_err(|fault| malformed(&stream.name, fault))?);
    Ok(Box::new(stream.batches.flat_map(move |batch| -> RowChunks {
        match batch {
            Ok(batch) => Box::new(roles.chunks(batch).map(Ok)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    })))
}

struct Chunk {
    roles: Arc<Roles>,
    batch: Arc<Incoming>,
    rows: Range<usize>,
}

/// Appends a tag, unless its value is null. A tag cannot hold a line break.
#[inline]
fn tag(opening: &str, cells: &Cells, row: usize, text: &mut Vec<u8>) {
    let start = text.len();
    text.extend_from_slice(opening.as_bytes());
    if !cells(row, text) {
        return text.truncate(start);
    }
    let value = start + opening.len();
    if text[value..]
        .iter()
        .fold(false, |any, &byte| any | matches!(byte, b'"' | b'\\' | b'\n' | b'\r'))
    {
        for byte in text.split_off(value) {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(if matches!(byte, b'\n' | b'\r') { b' ' } else { byte });
        }
    }
    text.extend_from_slice(b"\"]\n");
}

/// Drops each line of tags from `start` on whose name comes again, there or in `later`. A name that
/// came twice would begin another game.
fn drop_repeats(text: &mut Vec<u8>, start: usize, later: &[u8]) {
    let (lines, later) = (text.split_off(start), Parser::tags(later));
    let later = Vec::from_iter(later.iter().map(|(name, _)| name));
    let mut seen: HashSet<&[u8]> = later.iter().map(|name| name.as_bytes()).collect();
    let last_first = lines.split_inclusive(|&byte| byte == b'\n').rev();
    let kept = last_first.filter(|line| {
        seen.insert(line[1..].split(|&byte| byte == b' ').next().unwrap_or_default())
    });
    Vec::from_iter(kept).into_iter().rev().for_each(|line| text.extend_from_slice(line));
}

fn readable(column: &ArrayRef) -> Cells<'_> {
    cells(column, Style::Pgn).expect("the types were checked")
}

impl RowChunk for Chunk {
    fn write(&self, text: &mut Vec<u8>) -> Vec<Row> {
        let (Roles { roles, moves, result }, Incoming { columns, faults }) =
            (&*self.roles, &*self.batch);
        let cells: Vec<_> = columns.iter().map(readable).collect();
        let has_set_up =
            roles.iter().any(|role| matches!(role, Role::Tag(tag) if tag == "[SetUp \""));
        let write = |row: usize| {
            let (start, mut may_repeat) = (text.len(), false);
            for ((role, cells), column) in roles.iter().zip(&cells).zip(columns) {
                match role {
                    Role::Moves => {}
                    Role::Tag(opening) => tag(opening, cells, row, text),
                    Role::Fen if has_set_up => tag("[FEN \"", cells, row, text),
                    Role::Fen => tag("[SetUp \"1\"]\n[FEN \"", cells, row, text),
                    Role::Tags if column.is_null(row) => {}
                    Role::Tags => {
                        let pairs = column.as_map().value(row);
                        let (names, values) =
                            (readable(pairs.column(0)), readable(pairs.column(1)));
                        for pair in 0..pairs.column(0).len() {
                            let name = tag_name(&owned(&names, pair).unwrap_or_default());
                            tag(&format!("[{name} \""), &values, pair, text);
                        }
                        may_repeat = true;
                    }
                }
            }
            let tags_end = text.len();
            text.extend((tags_end > start).then_some(b'\n'));
            let mut movetext = text.len();
            let is_given = cells[moves.0](row, text);
            // The column may hold whole games, with tags of their own.
            let has_tags = text[movetext..].trim_ascii_start().starts_with(b"[");
            if has_tags || may_repeat {
                let given = text.split_off(movetext);
                text.truncate(tags_end);
                drop_repeats(text, start, &given);
                text.extend((!has_tags && text.len() > start).then_some(b'\n'));
                movetext = text.len();
                text.extend_from_slice(given.trim_ascii());
            }
            if !ends_with_result(&text[movetext..]) {
                let needs_line = memchr::memchr2(b';', b'%', &text[movetext..]).is_some()
                    || text.ends_with(b"]");
                text.extend((text.len() > movetext).then_some(if needs_line {
                    b'\n'
                } else {
                    b' '
                }));
                let end = text.len();
                result.map(|result| cells[result](row, text));
                let known = str::from_utf8(&text[end..]).ok().and_then(GameResult::parse);
                text.truncate(end);
                text.extend_from_slice(known.unwrap_or(GameResult::Unknown).as_str().as_bytes());
            }
            let fault = match faults.binary_search_by_key(&row, |fault| fault.0) {
                Ok(at) => Some(format!("is in a row that {}", faults[at].1)),
                Err(_) => (!is_given).then(|| "is null".into()),
            };
            Row {
                end: text.len(),
                fault: fault.map(|fault| (moves.1.clone(), Cause::Row(fault)).into()),
            }
        };
        self.rows.clone().map(write).collect()
    }
}
