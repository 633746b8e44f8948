//! The files within a zip archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use zip::ZipArchive;
use zip::read::ZipFile;
use zip::result::ZipError;

use crate::encoding::Encoding;
use crate::error::ReadError;
use crate::readers::{Named, Reader};
use crate::text::Bytes;

/// An archive is read from its end, so one that is not on disk is copied aside: past this, to disk.
const SPOOL_BYTES: usize = 64 << 20;
const HEAD_BYTES: u64 = 4096;

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// The archive's bytes, which its members read one after another.
#[derive(Clone)]
struct Shared(Arc<Mutex<dyn Seekable>>);

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.lock().map_err(|_| io::ErrorKind::Other)?.read(buffer)
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.lock().map_err(|_| io::ErrorKind::Other)?.seek(to)
    }
}

type Unpacking<'a> = ZipFile<'a, Shared>;

self_cell::self_cell!(
    struct OpenMember {
        owner: self_cell::MutBorrow<ZipArchive<Shared>>,
        #[not_covariant]
        dependent: Unpacking,
    }
);

impl Read for OpenMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, file| file.read(buffer))
    }
}

fn failure(name: &str, error: ZipError) -> ReadError {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => {
            ReadError::Archive { name: name.into(), format: "zip", offset: 0, error: error.into() }
        }
        // An odd method, or a password.
        _ => {
            let found = format!("zip data that cannot be read: {error}");
            ReadError::Format { name: name.into(), found, wanted: "PGN" }
        }
    }
}

fn open(archive: ZipArchive<Shared>, index: usize, name: String) -> io::Result<Reader> {
    let owner = self_cell::MutBorrow::new(archive);
    let member = OpenMember::try_new(owner, |archive| archive.borrow_mut().by_index(index));
    let reader = Box::new(member.map_err(|error| io::Error::other(failure(&name, error)))?);
    Ok(Box::new(Named { reader, name, compression: Some("zip"), offset: 0 }))
}

fn seekable(path: Option<&Path>, mut reader: Reader) -> io::Result<Shared> {
    if let Some(path) = path {
        return Ok(Shared(Arc::new(Mutex::new(File::open(path)?))));
    }
    let mut copy = tempfile::spooled_tempfile(SPOOL_BYTES);
    io::copy(&mut reader, &mut copy)?;
    Ok(Shared(Arc::new(Mutex::new(copy))))
}

pub struct Member {
    pub name: String,
    /// Its size in the archive.
    pub packed_bytes: u64,
    pub bytes: Bytes,
}

/// The members that are `wanted`, in order, as `matches` tells from a name and the first bytes.
pub fn members(
    name: &str,
    path: Option<&Path>,
    reader: Reader,
    encoding: &Encoding,
    wanted: &'static str,
    matches: &dyn Fn(&str, &[u8]) -> bool,
) -> Result<Vec<Member>, ReadError> {
    let failed = |error| ReadError::of(name, error);
    let damaged = |error| failure(name, error);
    let archive = ZipArchive::new(seekable(path, reader).map_err(failed)?).map_err(damaged)?;
    let mut members = Vec::new();
    let mut others = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(damaged)?;
        let inner = entry.name().map_err(damaged)?;
        // macOS adds a hidden twin of each file.
        if entry.is_dir() || inner.rsplit('/').next().is_some_and(|last| last.starts_with("._")) {
            continue;
        }
        let name = format!("{name}/{}", inner.escape_debug());
        let lower = inner.to_lowercase();
        let plain = [".gz", ".bz2", ".zst"].iter().find_map(|suffix| lower.strip_suffix(suffix));
        let mut head = Vec::new();
        let reader = open(archive.clone(), index, name.clone()).map_err(failed)?;
        reader.take(HEAD_BYTES).read_to_end(&mut head).map_err(failed)?;
        // The zeros of UTF-16.
        head.retain(|&byte| byte != 0);
        if matches(plain.unwrap_or(&lower), &head) {
            let (archive, own_name) = (archive.clone(), name.clone());
            let open = Box::new(move || open(archive, index, own_name));
            let bytes = Bytes { open, path: None, encoding: encoding.clone(), is_text: false };
            members.push(Member { name, packed_bytes: entry.compressed_size(), bytes });
        } else {
            others.push(inner.escape_debug().to_string());
        }
    }
    if members.is_empty() {
        return Err(without_members(name, wanted, &others));
    }
    Ok(members)
}

fn without_members(name: &str, wanted: &'static str, others: &[String]) -> ReadError {
    let is_office = others.iter().any(|name| name == "[Content_Types].xml");
    let kind = if is_office { "Microsoft Office" } else { "zip" };
    let held = match others.len() {
        0 => "nothing".into(),
        1..=5 => others.join(", "),
        _ => others[..5].join(", ") + " and more",
    };
    let found = format!("{kind} data with no {wanted} in it: it holds {held}");
    ReadError::Format { name: name.into(), found, wanted }
}
