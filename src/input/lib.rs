//! Sources, sinks, and one pass over them. Nothing here knows a game.
//!
//! A [`Source`] gives records, or bytes. Those are unpacked and decoded to a [`Text`], which a
//! [`Format`] cuts into jobs. A [`Pass`] has its [`Subject`] read the jobs on several threads, each
//! into a [`Collector`], in an order that no thread count changes.

mod archive;
mod compression;
mod encoding;
mod error;
mod origin;
mod pass;
mod readers;
mod sink;
mod source;
mod text;

pub use encoding::{Decoder, Encoding, decode, first_invalid};
pub use error::ReadError;
pub use origin::{Extent, Origin};
pub use pass::{Collector, Fault, Faults, OnError, Pass, PassError, Report, Subject, Turn, check};
pub use readers::{Meter, Reader};
pub use sink::Compressor;
pub use source::{Content, Format, Jobs, Source, jobs};
pub use text::{Bytes, Text};
