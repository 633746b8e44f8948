//! The look-up tables that all rules share, filled from the standard strategies on first use.

use std::array::from_fn;
use std::sync::LazyLock;

use super::castling::Castle;
use super::strategy::{Ray, reach};
use super::{Bitboard, Color, MoveType, PieceKind, Square, engine, magics};

/// A power of two that holds the 107,648 slider entries, so that a mask replaces the bounds check.
pub const SLIDER_SLOTS: usize = 1 << 17;

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables::new(engine::has_fast_pext()));

/// How to find one slider's targets from one square.
#[derive(Clone, Copy, Debug)]
pub struct Slider {
    /// The squares whose occupancy matters.
    pub mask: u64,
    pub magic: u64,
    pub shift: u32,
    pub offset: u32,
    /// The targets on an empty board.
    pub rays: Bitboard,
}

impl Slider {
    #[inline(always)]
    pub fn magic_index(&self, occupied: Bitboard) -> usize {
        ((occupied.0 & self.mask).wrapping_mul(self.magic) >> self.shift) as usize
    }
}

/// The squares from which each basic movement could attack some square of a zone.
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    pub jumps: Bitboard,
    pub diagonal: Bitboard,
    pub orthogonal: Bitboard,
}

#[derive(Debug)]
pub struct Tables {
    /// Whether `targets` is ordered for PEXT, which this processor then has, or for the magics.
    pub pext: bool,
    pub targets: Box<[Bitboard; SLIDER_SLOTS]>,
    pub orthogonal: [Slider; 64],
    pub diagonal: [Slider; 64],
    pub knight: [Bitboard; 64],
    pub king: [Bitboard; 64],
    /// By colour.
    pub pawn_attacks: [[Bitboard; 64]; 2],
    /// For a king's steps; then for those and its castling paths.
    pub threats: [[Threats; 64]; 2],
    between: [[Bitboard; 64]; 64],
}

impl Tables {
    fn new(pext: bool) -> Self {
        let [pawn, knight, bishop, rook, queen, king] = PieceKind::standard();
        let rays = |kind: &PieceKind, color| kind.strategy.rays(color, MoveType::Attack);
        let open = |kind: &PieceKind, color| -> [Bitboard; 64] {
            let rays = rays(kind, color);
            from_fn(|from| reach(&rays, Square::new(from as u8), Bitboard::EMPTY))
        };
        let mut targets = Vec::with_capacity(SLIDER_SLOTS);
        let orthogonal =
            sliders(&rays(rook, Color::White), &magics::ORTHOGONAL, pext, &mut targets);
        let diagonal = sliders(&rays(bishop, Color::White), &magics::DIAGONAL, pext, &mut targets);
        targets.resize(SLIDER_SLOTS, Bitboard::EMPTY);

        let mut between = [[Bitboard::EMPTY; 64]; 64];
        for ray in rays(queen, Color::White) {
            for from in Square::all() {
                ray.path(from).fold(Bitboard::EMPTY, |passed, to| {
                    between[from.index()][to.index()] = passed;
                    passed | to.bit()
                });
            }
        }

        let [knight, bishop, rook, king] =
            [knight, bishop, rook, king].map(|k| open(k, Color::White));
        let threats = [false, true].map(|castling| {
            from_fn(|from| {
                let zone =
                    king[from] | Castle::any_king_path(Square::new(from as u8)).when(castling);
                let around = |table: &[Bitboard; 64]| {
                    zone.into_iter()
                        .fold(Bitboard::EMPTY, |all, square| all | table[square.index()])
                };
                Threats {
                    jumps: around(&knight),
                    diagonal: around(&bishop),
                    orthogonal: around(&rook),
                }
            })
        });
        Self {
            pext,
            targets: targets.try_into().expect("resized to fit"),
            orthogonal,
            diagonal,
            knight,
            king,
            pawn_attacks: [Color::Black, Color::White].map(|color| open(pawn, color)),
            threats,
            between,
        }
    }

    /// The squares strictly between two on one of the queen's lines; otherwise none.
    #[inline(always)]
    pub fn between(&self, from: Square, to: Square) -> Bitboard {
        self.between[from.index()][to.index()]
    }
}

/// Appends a slider's targets for every square and every set of blockers.
fn sliders(
    rays: &[Ray],
    magics: &[u64; 64],
    pext: bool,
    targets: &mut Vec<Bitboard>,
) -> [Slider; 64] {
    // Walking every ray for each of 100,000 entries is slow. A blocker hides its own path instead.
    let paths: Vec<(bool, [Bitboard; 64])> = rays
        .iter()
        .map(|ray| {
            (ray.step.offset() > 0, from_fn(|from| ray.path(Square::new(from as u8)).collect()))
        })
        .collect();
    from_fn(|from| {
        let (mut all, mut mask) = (Bitboard::EMPTY, 0);
        for (_, path) in &paths {
            all |= path[from];
            mask |=
                path[from].into_iter().filter(|to| path[to.index()].any()).collect::<Bitboard>().0;
        }
        let (bits, offset) = (mask.count_ones(), targets.len());
        let slider = Slider {
            mask,
            magic: magics[from],
            shift: 64 - bits,
            offset: offset as u32,
            rays: all,
        };
        targets.resize(offset + (1 << bits), Bitboard::EMPTY);
        // Subsets of the mask come up in the order that PEXT numbers them.
        let mut blockers = Bitboard::EMPTY;
        for count in 0..1 << bits {
            let hidden = paths.iter().fold(Bitboard::EMPTY, |hidden, (ascending, path)| {
                let on_path = path[from] & blockers;
                let nearest = if *ascending { on_path.first() } else { on_path.last() };
                nearest.map_or(hidden, |square| hidden | path[square.index()])
            });
            targets[offset + if pext { count } else { slider.magic_index(blockers) }] =
                all & !hidden;
            blockers.0 = blockers.0.wrapping_sub(mask) & mask;
        }
        slider
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn magics_find_what_the_strategies_say_for_every_set_of_blockers() {
        let tables = Tables::new(false);
        let [_, _, bishop, rook, ..] = PieceKind::standard();
        for (kind, sliders) in [(bishop, &tables.diagonal), (rook, &tables.orthogonal)] {
            let rays = kind.strategy.rays(Color::White, MoveType::Attack);
            for (from, slider) in Square::all().zip(sliders) {
                let mut blockers = Bitboard::EMPTY;
                for _ in 0..1 << slider.mask.count_ones() {
                    let found =
                        tables.targets[slider.offset as usize + slider.magic_index(blockers)];
                    assert_eq!(found, reach(&rays, from, blockers));
                    blockers.0 = blockers.0.wrapping_sub(slider.mask) & slider.mask;
                }
            }
        }
    }
}
