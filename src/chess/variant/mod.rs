//! The built-in games as data, and the code behind the laws that chess lacks. `hooks` has the few
//! places at which the rest of the code asks.

mod counting;
mod endings;
mod explosions;
mod hooks;
mod horde;
mod material;
mod pockets;
mod presets;

pub use hooks::{
    UncertainMoves, after_play, cannot_win, checks_given, ending, has_own_code, has_side_effects,
    needs_king, ruling, setup_fault, threats, uncertain_moves,
};
pub use presets::{PRESETS, STARTING_FEN};
