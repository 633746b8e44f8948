//! What one game may hold.

/// The most bytes that one game may take. Real ones, engine analysis included, stay under 1 MiB.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// The most moves of one game, with its variations. No game by the rules has a twentieth as many.
pub const MAX_PLIES: usize = 500_000;
/// How deep variations may nest.
pub const MAX_NESTING: usize = 1000;
/// The most tags that one game may have.
pub const MAX_TAGS: usize = 1000;
/// How many minor faults of one game are listed. The rest are only counted.
pub const MAX_NOTICES: usize = 100;
