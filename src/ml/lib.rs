//! Games as tensors: one [`Game`] trait under one vector [`Env`], with chess and mahjong as its games.

mod batches;
mod checkpoint;
pub mod chess;
mod env;
mod game;
pub mod mahjong;
pub mod search;
mod shuffle;
mod split;
mod tensors;

pub use batches::{BatchError, Batches, Sampler};
pub use checkpoint::{Checkpoint, Damaged};
pub use env::{Env, Output};
pub use game::{Game, Status};
pub use split::{BadSplit, Split};
pub use tensors::{Element, Planes, Shape, Tensors};
