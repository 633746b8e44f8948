//! Looking a position up, by bisecting the file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::key::{decode, en_passant_twins, polyglot_key};
use crate::file::{Fault, FileError, Storage};
use base::rng::{Rng, mix};
use chess::{Move, Position, Rules};

const EXPECTED: &str = "a Polyglot book";
const UNSORTED: Fault = Fault::Damaged("its entries are out of order");

type Record = [u8; 16];
const RECORDS_PER_PAGE: u64 = 256;
/// So at most 16 MiB of a book are in memory.
const MOST_PAGES: u64 = 4096;
/// The most records of one position: as many as there are codes for moves.
const MOST_RECORDS: usize = 1 << 16;

fn key_of(record: &Record) -> u64 {
    (u128::from_be_bytes(*record) >> 64) as u64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Move,
    pub weight: u16,
}

pub struct Book {
    path: PathBuf,
    bytes: Storage,
    /// How many are in order.
    records: u64,
    /// The few after those, which some makers of books leave unsorted.
    tail: Vec<Record>,
    /// The pages read last, each with its number, in the one slot that it can have.
    slots: Vec<(Option<u64>, Vec<u8>)>,
}

/// The last records, from the first that is out of order: at most a page, and an eighth of the file.
fn unsorted_tail(bytes: &Storage, records: u64) -> Result<Vec<Record>, Fault> {
    let count = records.min(RECORDS_PER_PAGE.min(records / 8) + 1);
    let last = bytes.get(16 * (records - count), 16 * count as usize, &mut Vec::new())?.to_vec();
    let last: &[Record] = last.as_chunks().0;
    let first = last.windows(2).position(|pair| key_of(&pair[0]) > key_of(&pair[1]));
    Ok(first.map_or_else(Vec::new, |first| last[first + 1..].to_vec()))
}

impl Book {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let book = Storage::open(path).and_then(|(bytes, size)| Self::new(path, bytes, size));
        book.map_err(|fault| fault.in_file(path, EXPECTED))
    }

    /// A book that is in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        let path = Path::new("the data");
        let size = bytes.len() as u64;
        Self::new(path, Storage::Memory(bytes), size).map_err(|fault| fault.in_file(path, EXPECTED))
    }

    fn new(path: &Path, bytes: Storage, size: u64) -> Result<Self, Fault> {
        if !size.is_multiple_of(16) {
            return Err(Fault::Damaged("its size is not a multiple of 16 bytes"));
        }
        let pages = (size / 16).div_ceil(RECORDS_PER_PAGE);
        let slots = vec![(None, Vec::new()); pages.min(MOST_PAGES) as usize];
        let tail = unsorted_tail(&bytes, size / 16)?;
        let records = size / 16 - tail.len() as u64;
        let pages = records.div_ceil(RECORDS_PER_PAGE);
        let mut book = Self { path: path.into(), bytes, records, tail, slots };
        // The format has no signature. Order is all that tells a book from any other file.
        if pages > 0 && key_of(&book.page(0)?[0]) > key_of(&book.page(pages - 1)?[0]) {
            return Err(UNSORTED);
        }
        Ok(book)
    }

    /// The number of records in the file.
    pub fn records(&self) -> u64 {
        self.records + self.tail.len() as u64
    }

    fn page(&mut self, number: u64) -> Result<&[Record], Fault> {
        let fits = self.records <= MOST_PAGES * RECORDS_PER_PAGE;
        let slot = if fits { number } else { mix(number) % MOST_PAGES };
        let (held, page) = &mut self.slots[slot as usize];
        if *held != Some(number) {
            let first = number * RECORDS_PER_PAGE;
            let length = 16 * RECORDS_PER_PAGE.min(self.records - first) as usize;
            let read = self.bytes.get(16 * first, length, &mut Vec::new())?.to_vec();
            if !read.as_chunks().0.is_sorted_by_key(key_of) {
                return Err(UNSORTED);
            }
            *held = Some(number);
            *page = read;
        }
        Ok(page.as_chunks().0)
    }

    /// Visits the records that have this key.
    fn find(&mut self, key: u64, mut visit: impl FnMut(&Record)) -> Result<(), Fault> {
        self.tail.iter().filter(|record| key_of(record) == key).for_each(&mut visit);
        let pages = self.records.div_ceil(RECORDS_PER_PAGE);
        let mut low = 0;
        let mut high = pages;
        let mut bounds = 0..=u64::MAX;
        while low < high {
            let middle = low.midpoint(high);
            let last = self.page(middle)?.last().map_or(0, key_of);
            if !bounds.contains(&last) {
                return Err(UNSORTED);
            } else if last < key {
                low = middle + 1;
                bounds = last..=*bounds.end();
            } else {
                high = middle;
                bounds = *bounds.start()..=last;
            }
        }
        let mut count = 0;
        for number in low..pages {
            let page = self.page(number)?;
            for record in &page[page.partition_point(|record| key_of(record) < key)..] {
                if key_of(record) != key {
                    return Ok(());
                } else if count == MOST_RECORDS {
                    return Err(Fault::Damaged("it has over 65,536 entries for one position"));
                }
                count += 1;
                visit(record);
            }
        }
        Ok(())
    }

    /// The book's moves in a position of standard chess, the heaviest first.
    ///
    /// A weight of 0 marks a deleted entry, and an illegal move belongs to another position with
    /// the same key. Both are left out.
    pub fn entries(&mut self, position: &Position) -> Result<Vec<Entry>, FileError> {
        let mut entries = self.entries_by_key(position)?;
        if entries.is_empty() {
            for twin in en_passant_twins(position) {
                entries.extend(self.entries_by_key(&twin)?);
            }
        }
        entries.sort_by_key(|entry| Reverse(entry.weight));
        Ok(entries)
    }

    fn entries_by_key(&mut self, position: &Position) -> Result<Vec<Entry>, FileError> {
        let rules = Rules::standard();
        let mut entries = Vec::new();
        let Some(key) = polyglot_key(position) else { return Ok(entries) };
        let found = self.find(key, |record| {
            let [code, weight] = [8, 10].map(|at| u16::from_be_bytes([record[at], record[at + 1]]));
            let play = decode(code).and_then(|mv| position.playable(rules, mv));
            if let Some(play) = play.filter(|_| weight > 0) {
                entries.push(Entry { mv: position.to_move(rules, play), weight });
            }
        });
        found.map_err(|fault| fault.in_file(&self.path, EXPECTED))?;
        Ok(entries)
    }
}

/// One of a position's entries, each as likely as its weight. With one seed, the choices in
/// different positions are independent.
pub fn choose(entries: &[Entry], position: &Position, seed: u64) -> Option<Move> {
    let total = entries.iter().map(|entry| usize::from(entry.weight)).sum();
    let mut left = Rng::stream(seed, position.key()).below(total);
    for entry in entries {
        if left < entry.weight.into() {
            return Some(entry.mv);
        }
        left -= usize::from(entry.weight);
    }
    None
}
