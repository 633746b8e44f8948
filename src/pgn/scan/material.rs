//! Patterns of material, such as `KRP*vKR`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use base::text::quoted;
use chess::{Color, Letter, Piece, Position, Square};

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "material must be like 'KRPvKR', with White first, P* for any number and P+ for at least one, not {}",
    quoted(.0)
)]
pub struct BadMaterial(String);

/// How many of each piece there may be. There are none of any other.
///
/// ```
/// use chess::Rules;
/// use pgn::Material;
///
/// let start = Rules::standard().start();
/// assert!("KQRRB+N+P*vKQR*BBNNP+".parse::<Material>().unwrap().matches(&start));
/// assert!(!"KQRRB+N+vKQR*BBNNP+".parse::<Material>().unwrap().matches(&start));
/// ```
#[derive(Clone, Debug)]
pub struct Material(Vec<(Piece, RangeInclusive<u32>)>);

const ANY: u32 = Square::COUNT as u32;

fn add(counts: &mut Vec<(Piece, RangeInclusive<u32>)>, piece: Piece, more: RangeInclusive<u32>) {
    match counts.iter_mut().find(|(other, _)| *other == piece) {
        Some((_, range)) => {
            *range = range.start() + more.start()..=ANY.min(range.end() + more.end())
        }
        None => counts.push((piece, more)),
    }
}

impl FromStr for Material {
    type Err = BadMaterial;

    fn from_str(text: &str) -> Result<Self, BadMaterial> {
        let bad = || BadMaterial(text.into());
        let (white, black) = text.trim().split_once('v').ok_or_else(bad)?;
        let mut counts: Vec<(Piece, RangeInclusive<u32>)> = Vec::new();
        for (color, side) in [(Color::White, white), (Color::Black, black)] {
            let mut bytes = side.trim().bytes().peekable();
            while let Some(byte) = bytes.next() {
                let piece =
                    Letter::from_ascii(byte).filter(|_| byte != b'v').ok_or_else(bad)?.of(color);
                let (least, most) = match bytes.next_if(|byte| matches!(byte, b'*' | b'+')) {
                    Some(mark) => (u32::from(mark == b'+'), ANY),
                    None => (1, 1),
                };
                add(&mut counts, piece, least..=most);
            }
        }
        if counts.is_empty() {
            return Err(bad());
        } else if counts.iter().all(|(piece, _)| piece.letter() != Letter::KING) {
            counts.extend(Color::ALL.map(|color| (Letter::KING.of(color), 0..=1)));
        }
        // Those that rule out the most positions come first.
        counts.sort_by_key(|(piece, range)| piece.letter() == Letter::KING || *range.end() == ANY);
        Ok(Self(counts))
    }
}

impl Material {
    #[inline(always)]
    pub fn matches(&self, position: &Position) -> bool {
        let named = self.0.iter().try_fold(0, |sum, (piece, range)| {
            let count = position.squares_of(*piece).len();
            range.contains(&count).then_some(sum + count)
        });
        named == Some(position.occupied().len())
    }

    /// How many of some `pieces` would have to leave the board before there were not too many of any kind.
    pub(super) fn excess(&self, pieces: u32, count: impl Fn(Piece) -> u32) -> u32 {
        let allowed =
            |(piece, range): &(Piece, RangeInclusive<u32>)| count(*piece).min(*range.end());
        pieces - self.0.iter().map(allowed).sum::<u32>()
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        self.0.iter().map(|(piece, _)| piece.letter())
    }

    /// With each piece changed into another.
    pub(super) fn map(&self, change: impl Fn(Piece) -> Piece) -> Self {
        let mut counts = Vec::new();
        self.0.iter().for_each(|(piece, range)| add(&mut counts, change(*piece), range.clone()));
        Self(counts)
    }

    /// The fewest and the most pieces of some kinds that a match can have.
    pub(super) fn count(&self, counts: impl Fn(Letter) -> bool) -> RangeInclusive<u32> {
        let ranges = self.0.iter().filter(|(piece, _)| counts(piece.letter()));
        ranges.fold(0..=0, |sum, (_, range)| sum.start() + range.start()..=sum.end() + range.end())
    }
}
