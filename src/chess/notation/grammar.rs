//! What written moves look like in a game: which squares they can name, and how ranks are counted.

use crate::rules::Rules;
use crate::types::{Letter, Size, Square};

/// How the ranks in a move are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranks {
    /// From 1, as in UCI and SAN.
    FromOne,
    /// From 0, as in ICCS, and in XBoard's SAN of xiangqi.
    FromZero,
    /// For one move of xiangqi: from 1, but for what can only be ICCS, such as `h0g2` and `H2-E2`.
    Uci,
    /// For one move of xiangqi: two bare squares from 0 unless one is on rank 10, and SAN from 1.
    Iccs,
}

/// The part of the rules that it takes to read a move, before any board is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grammar {
    /// At least eight by eight.
    pub(super) size: Size,
    pub(super) ranks: Ranks,
    pub(super) is_xiangqi: bool,
    /// Whether the horse, `n`, is written `H`, and the elephant, `b`, is written `E`.
    has_synonyms: bool,
}

const SYNONYMS: [(Letter, Letter); 2] = [
    (Letter::KNIGHT, Letter::from_ascii(b'h').unwrap()),
    (Letter::BISHOP, Letter::from_ascii(b'e').unwrap()),
];

impl Grammar {
    /// That of chess, and of most games on up to 64 squares.
    pub const CHESS: Self =
        Self { size: Size::FULL, ranks: Ranks::FromOne, is_xiangqi: false, has_synonyms: false };
    /// For a move of a game that is not known.
    pub const LARGEST: Self = Self { size: Size::LARGEST, ..Self::CHESS };
    /// That of xiangqi.
    pub const XIANGQI: Self = Self {
        size: Size::new(9, 10).unwrap(),
        ranks: Ranks::Uci,
        is_xiangqi: true,
        has_synonyms: true,
    };

    /// One of these reads any move of any game.
    pub const ANY: [Self; 3] =
        [Self::LARGEST, Self::XIANGQI, Self { ranks: Ranks::FromZero, ..Self::XIANGQI }];

    /// The same with ranks numbered in another way.
    pub fn with(self, ranks: Ranks) -> Self {
        let is_for_xiangqi = matches!(ranks, Ranks::Uci | Ranks::Iccs);
        Self {
            ranks: if is_for_xiangqi && !self.may_count_from_zero() {
                Ranks::FromOne
            } else {
                ranks
            },
            ..self
        }
    }

    /// Whether some programs count this game's ranks from 0.
    pub fn may_count_from_zero(self) -> bool {
        self.is_xiangqi && self.size.ranks() == 10
    }

    /// Whether [`Pattern::parse_word`](crate::Pattern::parse_word) reads its moves rightly.
    #[inline]
    pub fn is_usual(self) -> bool {
        self.ranks == Ranks::FromOne && !self.is_xiangqi
    }

    /// The kind that a letter stands for.
    #[inline]
    pub fn meant(self, written: Letter) -> Letter {
        let mut synonyms = SYNONYMS.into_iter().filter(|_| self.has_synonyms);
        synonyms.find(|pair| pair.1 == written).map_or(written, |pair| pair.0)
    }

    /// The letter that SAN has for a kind.
    #[inline]
    pub fn written(self, kind: Letter) -> Letter {
        let mut synonyms = SYNONYMS.into_iter().filter(|_| self.has_synonyms);
        synonyms.find(|pair| pair.0 == kind).map_or(kind, |pair| pair.1)
    }

    #[inline]
    pub(super) fn file(self, letter: u8) -> Option<u8> {
        Some(letter.wrapping_sub(b'a')).filter(|&file| file < self.size.files())
    }

    #[inline]
    pub(super) fn rank(self, digits: &[u8]) -> Option<u8> {
        let rank = match (digits, self.ranks) {
            (&[digit @ b'0'..=b'9'], Ranks::FromZero) => digit - b'0',
            (_, Ranks::FromZero) => return None,
            (&[digit @ b'1'..=b'9'], _) => digit - b'1',
            (b"10", _) => 9,
            _ => return None,
        };
        (rank < self.size.ranks()).then_some(rank)
    }

    /// What comes before the square that `text` ends with, and that square.
    #[inline]
    pub(super) fn split_square(self, text: &[u8]) -> Option<(&[u8], Square)> {
        let digits = 1 + usize::from(text.ends_with(b"10"));
        let (rest, rank) = text.split_at(text.len().checked_sub(digits)?);
        let (&file, head) = rest.split_last()?;
        Some((head, Square::at(self.file(file)?, self.rank(rank)?)))
    }

    #[inline]
    pub(super) fn square(self, text: &[u8]) -> Option<Square> {
        self.split_square(text).filter(|(head, _)| head.is_empty()).map(|(_, square)| square)
    }
}

impl Rules {
    /// How a move of this game is read, when it stands by itself.
    #[inline]
    pub fn grammar(&self) -> Grammar {
        let is_xiangqi = self.is_xiangqi();
        Grammar {
            size: self.size().padded(),
            ranks: Ranks::FromOne,
            is_xiangqi,
            has_synonyms: is_xiangqi && !SYNONYMS.iter().any(|pair| self.has(pair.1)),
        }
        .with(Ranks::Uci)
    }
}
