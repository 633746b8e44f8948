//! From a file or a stream to text. Compression, encodings and other kinds of file are all
//! recognised by content.

mod compression;
mod formats;
mod readers;
mod rows;
mod source;

pub use formats::Foreign;
pub use readers::{Decoder, Reader, failure};
pub use rows::{Row, RowChunk, RowChunks};
pub use source::{Encoding, Extent, Member, OpenRows, Opened, Source, Text, Unzip};
