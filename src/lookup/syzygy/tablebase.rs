//! The tables in some folders, each opened when it is first needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::checksum::{self, is_intact};
use super::material::Material;
use super::table::{Metric, TableFile};
use crate::file::{Fault, FileError, Storage};

const EXPECTED: &str = "a Syzygy table";
const MOST_BYTES_IN_MEMORY: u64 = 512 << 20;
/// A full set has 3,022 files, and a process may often hold only 256 open.
const MOST_OPEN_FILES: u64 = 64;

/// Why there is no answer.
#[derive(Debug)]
pub enum Miss {
    NoTable,
    /// It needs the disk, and the caller would not wait.
    WouldWait,
    File(Box<FileError>),
}

impl Miss {
    /// An answer for which only a file's fault is an error.
    pub fn as_none<T>(answer: Result<T, Self>) -> Result<Option<T>, FileError> {
        match answer {
            Err(Self::File(error)) => Err(*error),
            other => Ok(other.ok()),
        }
    }
}

struct Slot {
    path: PathBuf,
    table: OnceLock<TableFile>,
}

/// A set of tables. Any number of threads may probe it at once, and none waits for another.
#[derive(Default)]
pub struct Tablebase {
    /// By metric.
    slots: BTreeMap<Material, [Option<Slot>; 2]>,
    most_pieces: usize,
    bytes_in_memory: AtomicU64,
    open_files: AtomicU64,
}

/// Takes `amount` from an allowance, if that much is left.
fn try_reserve(spent: &AtomicU64, amount: u64, most: u64) -> bool {
    spent
        .fetch_update(Relaxed, Relaxed, |sum| Some(sum + amount).filter(|&sum| sum <= most))
        .is_ok()
}

fn named(path: &Path) -> Option<(Material, Metric)> {
    let (stem, extension) = path.file_name()?.to_str()?.split_once('.')?;
    Some((Material::named(stem)?, Metric::of_extension(extension)?))
}

impl Tablebase {
    /// Notes the files with names such as `KRPvKR.rtbw`, and returns how many there are. Of two with
    /// one name, the first stays.
    pub fn add_folder(&mut self, folder: &Path) -> Result<usize, FileError> {
        let paths = folder.read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>()
        });
        let paths = paths.map_err(|error| FileError::Read { path: folder.into(), error })?;
        Ok(paths.into_iter().map(|path| usize::from(self.add(path, OnceLock::new()))).sum())
    }

    /// Adds a table that is in memory, trusting it as far as one too large for its checksum.
    pub fn add_unchecked(&mut self, name: &Path, bytes: Vec<u8>) -> Result<(), FileError> {
        let size = bytes.len() as u64;
        let table = named(name).ok_or(Fault::Damaged("its name is not that of a table")).and_then(
            |(material, metric)| TableFile::parse(Storage::Memory(bytes), size, metric, material),
        );
        self.add(name.into(), table.map_err(|fault| fault.in_file(name, EXPECTED))?.into());
        Ok(())
    }

    fn add(&mut self, path: PathBuf, table: OnceLock<TableFile>) -> bool {
        let Some((material, metric)) = named(&path) else { return false };
        self.slots.entry(material.either_way()).or_default()[metric as usize]
            .get_or_insert(Slot { path, table });
        self.most_pieces = self.most_pieces.max(material.pieces());
        true
    }

    /// The number of pieces in the largest table.
    pub fn most_pieces(&self) -> usize {
        self.most_pieces
    }

    /// Puts a question to the table of some material.
    #[inline]
    pub(super) fn ask<T>(
        &self,
        (material, metric): (Material, Metric),
        may_wait: bool,
        question: impl FnOnce(&TableFile) -> Result<T, Fault>,
    ) -> Result<T, Miss> {
        let slots = self.slots.get(&material.either_way());
        let slot = slots.and_then(|slots| slots[metric as usize].as_ref()).ok_or(Miss::NoTable)?;
        let answer = match slot.table.get() {
            Some(table) if may_wait || table.is_in_memory() => question(table),
            _ if !may_wait => return Err(Miss::WouldWait),
            _ => self.open(slot, material, metric).and_then(question),
        };
        answer.map_err(|fault| Miss::File(fault.in_file(&slot.path, EXPECTED).into()))
    }

    /// Opens and checks a file. It holds no lock, which a forked child could find taken for ever, so
    /// two threads may both do the work.
    #[cold]
    fn open<'a>(
        &self,
        slot: &'a Slot,
        material: Material,
        metric: Metric,
    ) -> Result<&'a TableFile, Fault> {
        let (file, size) = Storage::open(&slot.path)?;
        let mut table = TableFile::parse(file, size, metric, material)?;
        let mut whole = Vec::new();
        if size <= checksum::LARGEST && !is_intact(table.bytes.get(0, size as usize, &mut whole)?) {
            return Err(Fault::Damaged("its checksum is wrong"));
        }
        Ok(slot.table.get_or_init(|| {
            if !whole.is_empty() && try_reserve(&self.bytes_in_memory, size, MOST_BYTES_IN_MEMORY) {
                table.bytes = Storage::Memory(whole);
            } else if !try_reserve(&self.open_files, 1, MOST_OPEN_FILES) {
                table.bytes = Storage::Closed(slot.path.clone());
            }
            table
        }))
    }
}
