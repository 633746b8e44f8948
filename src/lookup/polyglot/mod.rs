//! Polyglot opening books: records of 16 bytes, in the order of their keys.
//!
//! A record is a position's key, a move, a weight and four bytes that nobody uses, all big-endian.

mod book;
mod key;
mod numbers;
mod writer;

pub use book::{Book, Entry, choose};
pub use key::polyglot_key;
pub use writer::BookWriter;
