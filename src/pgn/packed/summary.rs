//! What lets a search pass over a game of standard chess unplayed. Pieces only leave the board, and pawns
//! never come home, so its last material and the order in which its pawns left rule out most positions.

use chess::{Color, Letter, Piece, Play, Position, Rules};

/// A half byte for the last count of each of White's PNBRQ and then Black's; a byte each for the number of
/// promotions and of pawns that have left home; and a half byte for each of those in turn: its file, plus 8
/// for Black's. The low half of a byte comes first.
#[derive(Clone, Copy)]
pub struct Summary(pub(super) [u8; Self::BYTES]);

const PROMOTIONS: usize = 5;
const DEPARTED: usize = 6;
const ORDER: usize = 7;

/// The pawns that have not moved: a bit for each file of White's, and then of Black's.
#[inline]
pub fn home_pawns(position: &Position) -> u16 {
    let rank =
        |color: Color| position.pawns(color).narrow().0.to_le_bytes()[usize::from(color.rank(1))];
    u16::from_le_bytes([rank(Color::White), rank(Color::Black)])
}

fn place(piece: Piece) -> Option<usize> {
    let kind = Letter::STANDARD[..5].iter().position(|&letter| letter == piece.letter())?;
    Some(kind + if piece.color().is_white() { 0 } else { 5 })
}

impl Summary {
    pub(super) const BYTES: usize = 15;

    pub(super) fn of(plays: &[Play]) -> Self {
        let rules = Rules::standard();
        let mut summary = Self([0; _]);
        let mut position = rules.start();
        let mut home = u16::MAX;
        for &play in plays {
            position.apply(rules, play);
            summary.0[PROMOTIONS] += u8::from(play.promotion().is_some());
            while let left @ 1.. = home & !home_pawns(&position) {
                summary
                    .add(2 * ORDER + usize::from(summary.0[DEPARTED]), left.trailing_zeros() as u8);
                summary.0[DEPARTED] += 1;
                home ^= 1 << left.trailing_zeros();
            }
        }
        for place in position.pieces().filter_map(|(_, piece)| place(piece)) {
            summary.add(place, 1);
        }
        summary
    }

    fn add(&mut self, half: usize, value: u8) {
        self.0[half / 2] += value << (4 * (half % 2));
    }

    fn get(self, half: usize) -> u8 {
        self.0[half / 2] >> (4 * (half % 2)) & 15
    }

    /// How many such pieces the game ends with.
    #[inline]
    pub fn count(self, piece: Piece) -> u32 {
        place(piece).map_or((piece.letter() == Letter::KING).into(), |place| self.get(place).into())
    }

    /// How many pieces it ends with.
    #[inline]
    pub fn pieces(self) -> u32 {
        2 + (0..10).map(|place| u32::from(self.get(place))).sum::<u32>()
    }

    pub fn promotions(self) -> u32 {
        self.0[PROMOTIONS].into()
    }

    /// Each value that [`home_pawns`] has during the game.
    #[inline]
    pub fn home_pawns(self) -> impl Iterator<Item = u16> {
        let departures =
            (0..usize::from(self.0[DEPARTED]).min(16)).map(move |turn| self.get(2 * ORDER + turn));
        let later = departures.scan(u16::MAX, |home, pawn| {
            *home &= !(1 << pawn);
            Some(*home)
        });
        std::iter::once(u16::MAX).chain(later)
    }
}
