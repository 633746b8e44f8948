//! Declared sets.

use std::fmt;
use std::ops::Deref;

use super::{Counts, Kind, TileError};

/// The type of a meld.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// Three alike, of which one was claimed.
    #[default]
    Pung,
    /// Four alike, with a claimed tile among them.
    Kong,
    /// Four alike, all from the hand.
    ConcealedKong,
}

/// A declared set. Sichuan mahjong has no chow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meld {
    /// The tile that it is made of.
    pub kind: Kind,
    /// How many there are, and how they came.
    pub form: Form,
}

impl Meld {
    /// The meld of these tiles.
    ///
    /// # Errors
    /// Unless they are three or four alike, and four if `concealed`.
    pub fn new(kinds: &[Kind], concealed: bool) -> Result<Self, TileError> {
        let alike = kinds.windows(2).all(|pair| pair[0] == pair[1]);
        let form = match (alike, kinds.len(), concealed) {
            (true, 3, false) => Form::Pung,
            (true, 3, true) => return Err(TileError::ConcealedPung(kinds[0])),
            (true, 4, false) => Form::Kong,
            (true, 4, true) => Form::ConcealedKong,
            _ => return Err(TileError::NotAMeld(Counts::of(kinds.iter().copied())?.to_string())),
        };
        Ok(Self { kind: kinds[0], form })
    }

    /// Splits melds that were written one after another.
    pub fn split(kinds: &[Kind]) -> Result<Vec<Self>, TileError> {
        let runs = kinds.chunk_by(|a, b| a == b).map(|run| Self::new(run, false));
        // The whole text says more than a lone tile of it, unless it has a fifth copy.
        runs.collect::<Result<_, _>>().or_else(|_| Self::new(kinds, false).map(|meld| vec![meld]))
    }

    /// Whether it has four tiles, concealed or not.
    pub fn is_kong(self) -> bool {
        self.form != Form::Pung
    }

    /// The number of tiles: 3 or 4.
    pub fn size(self) -> u8 {
        3 + u8::from(self.is_kong())
    }
}

impl fmt::Display for Meld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (1..self.size()).try_for_each(|_| write!(f, "{}", self.kind.number()))?;
        self.kind.fmt(f)
    }
}

/// Up to four melds, held inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(8))] // As for `Counts`.
pub struct Melds {
    items: [Meld; 4],
    len: u8,
}

impl Melds {
    /// Holds these melds. More than four are an error.
    pub fn of(melds: &[Meld]) -> Result<Self, TileError> {
        if melds.len() > 4 {
            return Err(TileError::TooManyMelds);
        }
        Ok(melds.iter().fold(Self::default(), |all, &meld| all.with(meld)))
    }

    /// Adds a meld to fewer than four.
    pub(super) fn with(mut self, meld: Meld) -> Self {
        self.items[usize::from(self.len)] = meld;
        self.len += 1;
        self
    }

    #[inline]
    pub(crate) fn sorted(mut self) -> Self {
        self.items[..self.len.into()].sort_unstable_by_key(|meld| meld.kind);
        self
    }

    /// The number of kongs.
    #[inline]
    pub(crate) fn kongs(&self) -> usize {
        self.iter().filter(|meld| meld.is_kong()).count()
    }

    pub(crate) fn has_pung(&self, kind: Kind) -> bool {
        self.contains(&Meld { kind, form: Form::Pung })
    }

    /// Turns the pung of a kind into a kong.
    pub(super) fn extend_pung(&mut self, kind: Kind) {
        let melds = &mut self.items[..self.len.into()];
        for meld in melds.iter_mut().filter(|meld| meld.kind == kind) {
            meld.form = Form::Kong;
        }
    }

    /// `counts` with the tiles of these melds on top.
    pub(crate) fn added_to(&self, mut counts: Counts) -> Counts {
        for meld in self.iter() {
            counts[meld.kind] += meld.size();
        }
        counts
    }
}

impl Deref for Melds {
    type Target = [Meld];

    fn deref(&self) -> &[Meld] {
        &self.items[..self.len.into()]
    }
}
