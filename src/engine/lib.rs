//! A player for chess under any rules, and an exact solver of mates.
//!
//! The [`Evaluator`] reads what it knows of a game from its [`Rules`](chess::Rules). The [`Engine`]
//! searches with it, one depth at a time, on the caller's thread.
//!
//! ```
//! use base::parallel::Stop;
//! use chess::{Board, Position, Rules, Validation};
//! use engine::{Engine, Limits, Request, Score};
//!
//! let rules = Rules::standard();
//! let fen = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w";
//! let position = Position::from_fen(rules, fen, None, Validation::Playable).unwrap();
//! let board = Board::new(rules.clone(), position);
//! let limits = Limits { depth: Some(6), ..Limits::default() };
//! let mut thinking = Engine::new(1)?.think(&Request::new(&board, limits), &Stop::never());
//! assert_eq!(thinking.remove(0).score, Score::Mate(2));
//! # Ok::<(), base::memory::OutOfMemory>(())
//! ```

#![deny(missing_docs)]

mod eval;
mod mate;
mod play_out;
mod search;

pub use eval::{Evaluator, Pair, Weights, worth};
pub use mate::{MAX_MATE_MOVES, find_mate};
pub use play_out::play_out;
pub use search::{
    Clock, Engine, Limits, Line, MAX_MEGABYTES, MAX_SKILL, Request, Score, Techniques, Thinking,
};
