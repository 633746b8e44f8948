//! The tables of all the kinds of a game, and the powers by which the generator sorts them.

use std::sync::{Arc, LazyLock};

use super::kind::PieceKind;
use super::laws::Laws;
use super::movement::Movement;
use super::strategy::Strategy;
use super::tables::{Tables, king_zone};
use crate::types::{Bitboard, BySquare, Color, Letter, Piece, Power, Powers, Size, Word};

/// The tables of one strategy, by colour.
pub type Pair<W> = [Arc<Movement<W>>; 2];

pub fn compile<W: Word>(strategy: &Strategy, size: Size) -> Pair<W> {
    [Color::Black, Color::White].map(|color| Arc::new(Movement::compile(strategy, color, size)))
}

static STANDARD: LazyLock<[Pair<u64>; 6]> = LazyLock::new(|| {
    PieceKind::standard().each_ref().map(|kind| compile(&kind.strategy, Size::FULL))
});

/// As [`compile`], but the standard six share their tables.
pub fn compile_narrow(strategy: &Strategy, size: Size) -> Pair<u64> {
    match PieceKind::standard().iter().position(|kind| kind.strategy == *strategy) {
        Some(index) if size == Size::FULL => STANDARD[index].clone(),
        _ => compile(strategy, size),
    }
}

/// Tells whether a strategy does exactly what some of the standard six do together, on a board of
/// this size or of eight by eight. They are given by their places in [`PieceKind::standard`].
pub fn comparing(strategy: &Strategy, size: Size) -> impl Fn(&[usize]) -> bool {
    // Black's tables are White's turned round, so White's decide.
    let table = size.is_narrow().then(|| compile_narrow(strategy, Size::FULL));
    move |parts| match &table {
        _ if strategy.has_regions() => false,
        Some([_, white]) => {
            white.is_union_of(&parts.iter().map(|&part| &*STANDARD[part][1]).collect::<Vec<_>>())
        }
        None => {
            let parts = parts.iter().map(|&part| PieceKind::standard()[part].strategy.clone());
            parts.reduce(|all, part| all.union(&part)).as_ref() == Some(strategy)
        }
    }
}

/// Sorts a kind by what it does.
pub fn powers_of(letter: Letter, strategy: &Strategy, size: Size, laws: &Laws) -> Powers {
    let role = |role, usual| {
        Powers::of(role) | if usual { Powers::NONE } else { Powers::of(Power::Exotic) }
    };
    if laws.pawns.has(letter) {
        // The generator reads the ranks of the double step from the rules.
        let single = |strategy: &Strategy| strategy.double_stepping_from(None);
        return role(Power::Pawn, single(strategy) == single(&PieceKind::standard()[0].strategy));
    }
    let does = comparing(strategy, size);
    if laws.royal.has(letter) {
        return role(Power::Royal, does(&[5]));
    }
    let basics = [(Power::Jumps, 1), (Power::Diagonal, 2), (Power::Orthogonal, 3)];
    (1..8)
        .find_map(|subset| {
            let chosen = (0..3).filter(|bit| subset >> bit & 1 == 1).map(|i| basics[i]);
            let (powers, parts): (Vec<_>, Vec<_>) = chosen.unzip();
            does(&parts).then(|| powers.into_iter().collect())
        })
        .unwrap_or(Powers::of(Power::Exotic))
}

/// For a king on one square: from where some exotic enemy could reach it, or each [`king_zone`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ExoticThreats<W> {
    pub king: Bitboard<W>,
    pub zones: [Bitboard<W>; 2],
}

#[derive(Debug)]
pub struct Movements<W: Word> {
    /// By [`Piece::index`]. Unused letters hold a piece that cannot move.
    pieces: [Arc<Movement<W>>; 64],
    pub tables: &'static Tables<W>,
    /// By the king's colour.
    pub exotic_threats: [BySquare<W, ExoticThreats<W>>; 2],
}

impl<W: Word> Movements<W> {
    /// Each of `kinds` is a letter, its powers and its tables.
    pub fn new(
        tables: &'static Tables<W>,
        kinds: impl IntoIterator<Item = (Letter, Powers, Pair<W>)>,
    ) -> Self {
        let unused = Arc::<Movement<W>>::default();
        let mut pieces = std::array::from_fn(|_| unused.clone());
        let mut exotic = Vec::new();
        for (letter, powers, pair) in kinds {
            if powers.has(Power::Exotic) {
                exotic.push(pair.clone());
            }
            for color in Color::ALL {
                pieces[letter.of(color).index()] = pair[color as usize].clone();
            }
        }
        let exotic_threats = [Color::Black, Color::White].map(|color| {
            let sources = |to| {
                let theirs = exotic.iter().map(|pair| pair[!color as usize].sources(to));
                theirs.fold(Bitboard::EMPTY, |all, sources| all | sources)
            };
            BySquare::new(|king| ExoticThreats {
                king: sources(king),
                zones: [false, true]
                    .map(|castling| king_zone(&tables.king, king, castling).union_of(sources)),
            })
        });
        Self { pieces, tables, exotic_threats }
    }

    #[inline(always)]
    pub fn of(&self, piece: Piece) -> &Movement<W> {
        &self.pieces[piece.index()]
    }
}
