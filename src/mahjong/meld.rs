//! Declared sets.

use std::fmt;
use std::ops::Deref;

use super::{Counts, Kind, TileError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    Pung,
    Kong,
    ConcealedKong,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meld {
    pub kind: Kind,
    pub form: Form,
}

impl Meld {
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

    pub fn is_kong(self) -> bool {
        self.form != Form::Pung
    }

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
    pub fn sorted(mut self) -> Self {
        self.items[..self.len.into()].sort_unstable_by_key(|meld| meld.kind);
        self
    }

    pub fn has_pung(&self, kind: Kind) -> bool {
        self.contains(&Meld { kind, form: Form::Pung })
    }

    /// Turns the pung of a kind into a kong.
    pub(super) fn extend_pung(&mut self, kind: Kind) {
        let melds = &mut self.items[..self.len.into()];
        melds.iter_mut().filter(|meld| meld.kind == kind).for_each(|meld| meld.form = Form::Kong);
    }

    /// `counts` with the tiles of these melds on top.
    pub fn added_to(&self, mut counts: Counts) -> Counts {
        self.iter().for_each(|meld| counts[meld.kind] += meld.size());
        counts
    }
}

impl Deref for Melds {
    type Target = [Meld];

    fn deref(&self) -> &[Meld] {
        &self.items[..self.len.into()]
    }
}
