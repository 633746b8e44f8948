//! Why a move is good or bad: exchanges, pins, motifs, themes and structure.
//!
//! All of it comes from the strategies and the values of the kinds, and so holds for any pieces.
//!
//! ```
//! use chess::{Notation, Rules};
//!
//! let rules = Rules::standard();
//! let mut position = rules.start();
//! let mut names = Vec::new();
//! for text in ["d4", "e6", "Nc3", "Bb4"] {
//!     let play = position.resolve(rules, Notation::parse(text.as_bytes()).unwrap()).unwrap();
//!     names.extend(tactics::motifs(rules, &position, play)?.names());
//!     position.apply(rules, play);
//! }
//! assert_eq!(names, ["pin"]);
//! # Ok::<(), tactics::Meaningless>(())
//! ```

#![deny(missing_docs)]

mod activity;
mod combinations;
mod exchange;
mod mates;
mod meaning;
mod motifs;
mod pawns;
mod pins;
mod scene;
mod step;
mod theme;
mod themes;

pub use activity::{bishop_pair, king_attackers, mobility};
pub use exchange::{hanging, see};
pub use meaning::Meaningless;
pub use motifs::motifs;
pub use pawns::{PawnStructure, pawn_structure};
pub use pins::{Pin, pins};
pub use theme::{Theme, Themes};
pub use themes::{puzzle_themes, themes};
