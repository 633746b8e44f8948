//! The built-in games. Each has a file that holds only how it differs from chess, and `hooks` has
//! the few places at which the rest of the code asks.

mod antichess;
mod atomic;
mod chess;
mod crazyhouse;
mod hooks;
mod horde;
mod king_of_the_hill;
mod minichess;
mod racing_kings;
mod shatranj;
mod three_check;

pub use chess::STARTING_FEN;
pub use hooks::{
    PRESETS, UncertainMoves, after_play, cannot_win, compulsory_targets, ending, has_own_code,
    has_side_effects, needs_king, ruling, setup_fault, stalemate, threats, uncertain_moves,
};
