//! What each column of a table is to its games.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use frame::cells::{Cells, LayoutError, Style, cells, find_column, is_text, owned};
use frame::{Incoming, Stream, TableFormat, csv_stream};
use input::{Format, Jobs, ReadError, Text};
use pgn::{Cause, Chunk, MAX_TAGS, RowChunk, Rows};

const CHUNK_BYTES: usize = 1 << 20;
const MOST_ROWS: usize = 1 << 13;

enum Role {
    Moves,
    Tag(String),
    Fen,
    /// A map from names to values, as our own `tags` column is.
    Tags,
}

struct Roles {
    roles: Vec<Role>,
    moves: (usize, String),
    is_strict: bool,
}

fn tag_name(column: &str) -> &str {
    column.strip_prefix("tag:").unwrap_or(column).trim()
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
    let joined = tag.replace(['_', ' '], "");
    let usual = USUAL_TAGS.into_iter().find(|usual| usual.eq_ignore_ascii_case(&joined));
    usual.filter(|&usual| names.iter().all(|other| tag_name(other) != usual)).unwrap_or(tag).into()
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
        let mut roles = Vec::new();
        let mut taken = HashSet::new();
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
                    taken.insert(tag.clone());
                    Role::Tag(tag)
                }
            });
        }
        Ok(Self { roles, moves: (moves, names[moves].clone()), is_strict: stream.is_strict })
    }

    /// Cuts a batch into chunks of about a megabyte.
    fn chunks(self: &Arc<Self>, batch: Incoming) -> impl Iterator<Item = Chunk> + use<> {
        let (roles, rows) = (self.clone(), batch.rows());
        let bytes = batch.columns.iter().map(written_size).fold(0, usize::saturating_add);
        let step = (CHUNK_BYTES * rows / bytes.max(1)).clamp(64, MOST_ROWS);
        let batch = Arc::new(batch);
        (0..rows).step_by(step).map(move |start| {
            let rows = start..rows.min(start + step);
            Chunk::Rows(Box::new(Part { roles: roles.clone(), batch: batch.clone(), rows }))
        })
    }
}

/// Each row of a table as a game, with its moves and its start in the columns named.
pub struct GameRows {
    pub moves: String,
    pub fen: Option<String>,
}

impl Format<Chunk> for GameRows {
    fn name(&self) -> &'static str {
        "CSV, or a Parquet file given by its path"
    }

    fn matches(&self, name: &str, _: &[u8]) -> bool {
        name.ends_with(".csv") || name.ends_with(".tsv")
    }

    fn jobs(&self, text: Text) -> Result<Jobs<Chunk>, ReadError> {
        self.rows(csv_stream(text)?)
    }
}

impl TableFormat<Chunk> for GameRows {
    fn rows(&self, table: Stream) -> Result<Jobs<Chunk>, ReadError> {
        let roles = Roles::new(&table, &self.moves, self.fen.as_deref());
        let roles = Arc::new(roles.map_err(|fault| ReadError::malformed(&table.name, fault))?);
        Ok(input::jobs(table.batches.map(move |batch| Ok(roles.chunks(batch?)))))
    }
}

struct Part {
    roles: Arc<Roles>,
    batch: Arc<Incoming>,
    rows: Range<usize>,
}

fn readable(column: &ArrayRef) -> Cells<'_> {
    cells(column, Style::Pgn).expect("the types were checked")
}

impl RowChunk for Part {
    fn write(&self, out: &mut Rows) {
        let Roles { roles, moves, is_strict } = &*self.roles;
        let Incoming { columns, faults } = &*self.batch;
        let cells: Vec<_> = columns.iter().map(readable).collect();
        let mut text = Vec::new();
        out.is_strict = *is_strict;
        for row in self.rows.clone() {
            let mut may_repeat = false;
            for ((role, cells), column) in roles.iter().zip(&cells).zip(columns) {
                text.clear();
                match role {
                    Role::Tags if column.is_valid(row) => {
                        let pairs = column.as_map().value(row);
                        let [names, values] = [0, 1].map(|side| readable(pairs.column(side)));
                        for pair in 0..pairs.column(0).len().min(MAX_TAGS) {
                            text.clear();
                            if values(pair, &mut text) {
                                out.set(&owned(&names, pair).unwrap_or_default(), &text);
                            }
                        }
                        may_repeat = true;
                    }
                    Role::Moves | Role::Tags => {}
                    _ if !cells(row, &mut text) => {}
                    Role::Tag(name) if may_repeat || name == "SetUp" => out.set(name, &text),
                    Role::Tag(name) => out.push(name, &text),
                    Role::Fen => {
                        out.set("SetUp", b"1");
                        out.set("FEN", &text);
                    }
                }
            }
            text.clear();
            let is_given = cells[moves.0](row, &mut text);
            let fault = match faults.binary_search_by_key(&row, |fault| fault.0) {
                Ok(at) => Some(format!("is in a row that {}", faults[at].1)),
                Err(_) => (!is_given).then(|| "is null".into()),
            };
            out.end(&text, fault.map(|fault| (moves.1.clone(), Cause::Row(fault))));
        }
    }
}
