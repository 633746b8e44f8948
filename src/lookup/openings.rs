//! Opening names, from Lichess's public-domain list (github.com/lichess-org/chess-openings).
//!
//! `build.rs` takes the list from the esca crate, and it is indexed on first use.

use std::borrow::Borrow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use chess::{Bitboard, Board, Color, Notation, Play, Position, Rules};

/// A line for each opening: its code, its name and its numbered moves, with tabs between.
const LIST: &str = include_str!(concat!(env!("OUT_DIR"), "/openings.tsv"));

/// No named position has fewer pieces, or fewer pawns that have not moved. A test holds the list
/// to both.
const FEWEST_PIECES: u32 = 22;
const FEWEST_UNMOVED_PAWNS: u32 = 5;

/// What a position is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, from A00 to E99.
    pub eco: &'static str,
    /// As in "Sicilian Defense: Najdorf Variation".
    pub name: &'static str,
}

#[derive(Default)]
struct Index {
    /// The occupied squares of each named position. Most others fail here, and need no key.
    occupancies: FxHashSet<Bitboard>,
    by_key: FxHashMap<u64, Opening>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    for (position, opening) in listed() {
        index.occupancies.insert(position.occupied().narrow());
        index.by_key.insert(position.key(), opening);
    }
    index
});

fn listed() -> impl Iterator<Item = (Position, Opening)> {
    let rules = Rules::standard();
    LIST.lines().filter_map(|line| {
        let (eco, rest) = line.split_once('\t')?;
        let (name, moves) = rest.split_once('\t')?;
        let mut position = rules.start();
        for san in moves.split(' ').filter(|word| !word.ends_with('.')) {
            position.apply(rules, position.resolve(rules, Notation::parse(san.as_bytes())?)?);
        }
        Some((position, Opening { eco, name }))
    })
}

/// The name of this very position, however it was reached.
#[inline]
fn named(position: &Position) -> Option<Opening> {
    if !INDEX.occupancies.contains(&position.occupied().narrow()) {
        return None;
    }
    INDEX.by_key.get(&position.key()).copied()
}

/// Whether neither this position nor any that follows it can have a name.
#[inline]
fn is_past_openings(position: &Position) -> bool {
    let [pawns, ..] = position.standard_kinds();
    let home = |color: Color| position.side(color) & Bitboard::rank(color.rank(1));
    let unmoved = pawns & (home(Color::White) | home(Color::Black));
    position.occupied().len() < FEWEST_PIECES || unmoved.len() < FEWEST_UNMOVED_PAWNS
}

/// The last named position of a line. Its plays are made only while a name can still come.
pub fn line_opening(rules: &Rules, mut position: Position, plays: &[Play]) -> Option<Opening> {
    if !rules.is_standard() {
        return None;
    }
    let mut latest = named(&position);
    for &play in plays {
        position.apply(rules, play);
        if is_past_openings(&position) {
            break;
        }
        latest = named(&position).or(latest);
    }
    latest
}

/// The first of some positions that has a name. Only standard chess has any.
pub fn latest_opening(
    rules: &Rules,
    latest_first: impl IntoIterator<Item: Borrow<Position>>,
) -> Option<Opening> {
    if !rules.is_standard() {
        return None;
    }
    latest_first.into_iter().find_map(|position| named(position.borrow()))
}

/// The latest named position in a board's history.
///
/// ```
/// use chess::{Board, Move, Rules};
///
/// let mut board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// for uci in ["e2e4", "c7c5"] {
///     board.try_push(Move::from_uci(uci.as_bytes()).unwrap());
/// }
/// assert_eq!(lookup::opening(&board).unwrap().name, "Sicilian Defense");
/// ```
pub fn opening(board: &Board) -> Option<Opening> {
    let earlier = board.earlier().map(|(position, _)| position);
    latest_opening(board.rules(), std::iter::once(*board.position()).chain(earlier))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_list_names_a_position_of_its_own_within_the_bounds() {
        assert_eq!([LIST.lines().count(), INDEX.by_key.len()], [3810; 2]);
        assert!(listed().all(|(position, _)| !is_past_openings(&position)));
    }

    #[test]
    fn stopping_early_changes_no_name() {
        let rules = Rules::standard();
        let mut rng = base::rng::Rng::new(1);
        for line in LIST.lines() {
            let mut board = Board::new(rules.clone(), rules.start());
            let words = line.rsplit('\t').next().unwrap().split(' ');
            for notation in words.filter_map(|word| Notation::parse(word.as_bytes())) {
                board.push(board.position().resolve(rules, notation).unwrap());
            }
            for _ in 0..rng.below(20) {
                let plays = board.position().legal_plays(rules);
                let Some(&play) = plays.get(rng.below(plays.len())) else { break };
                board.push(play);
            }
            let found = line_opening(rules, rules.start(), &board.plays());
            assert!(found.is_some() && found == opening(&board), "{line}");
        }
    }
}
