//! The names of motifs and themes, and sets of them.

use std::ops::BitOrAssign;

macro_rules! themes {
    ($($theme:ident $name:literal)*) => {
        /// A motif of a move or a theme of a line.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Theme {
            $(#[doc = $name] $theme,)*
        }

        impl Theme {
            const ALL: &[Self] = &[$(Self::$theme),*];

            /// What Lichess calls it.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

// Sorted by name.
themes! {
    AdvancedPawn "advancedPawn"
    AnastasiaMate "anastasiaMate"
    ArabianMate "arabianMate"
    Attraction "attraction"
    BackRankMate "backRankMate"
    BishopEndgame "bishopEndgame"
    BodenMate "bodenMate"
    CapturingDefender "capturingDefender"
    Castling "castling"
    Deflection "deflection"
    DiscoveredAttack "discoveredAttack"
    DiscoveredCheck "discoveredCheck"
    DoubleCheck "doubleCheck"
    EnPassant "enPassant"
    Fork "fork"
    HangingPiece "hangingPiece"
    HookMate "hookMate"
    Intermezzo "intermezzo"
    KnightEndgame "knightEndgame"
    Mate "mate"
    MateIn1 "mateIn1"
    MateIn2 "mateIn2"
    MateIn3 "mateIn3"
    MateIn4 "mateIn4"
    MateIn5 "mateIn5"
    PawnEndgame "pawnEndgame"
    Pin "pin"
    Promotion "promotion"
    QueenEndgame "queenEndgame"
    QueenRookEndgame "queenRookEndgame"
    QuietMove "quietMove"
    RookEndgame "rookEndgame"
    Sacrifice "sacrifice"
    Skewer "skewer"
    SmotheredMate "smotheredMate"
    TrappedPiece "trappedPiece"
    UnderPromotion "underPromotion"
    XRayAttack "xRayAttack"
}

impl Theme {
    /// The theme of that name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|theme| theme.name() == name)
    }
}

/// A set of themes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Themes(u64);

impl Themes {
    /// No theme.
    pub const NONE: Self = Self(0);

    /// Those that [`motifs`](crate::motifs) can give.
    pub const MOTIFS: Self = Self::of(&[
        Theme::AnastasiaMate,
        Theme::ArabianMate,
        Theme::BackRankMate,
        Theme::BodenMate,
        Theme::DiscoveredAttack,
        Theme::DiscoveredCheck,
        Theme::DoubleCheck,
        Theme::Fork,
        Theme::HangingPiece,
        Theme::HookMate,
        Theme::Pin,
        Theme::Sacrifice,
        Theme::Skewer,
        Theme::SmotheredMate,
    ]);

    /// The set of these.
    pub const fn of(themes: &[Theme]) -> Self {
        match themes {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    /// Adds a theme.
    #[inline]
    pub fn add(&mut self, theme: Theme) {
        self.add_if(theme, true);
    }

    /// Adds `theme` if it `holds`.
    #[inline]
    pub fn add_if(&mut self, theme: Theme, holds: bool) {
        self.0 |= u64::from(holds) << theme as u8;
    }

    /// Whether it has this theme.
    #[inline]
    pub fn contains(self, theme: Theme) -> bool {
        self.0 >> theme as u8 & 1 == 1
    }

    /// Whether the two have a theme in common.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The names, sorted.
    #[inline]
    pub fn names(mut self) -> impl Iterator<Item = &'static str> {
        std::iter::from_fn(move || {
            let theme = Theme::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(theme.name())
        })
    }
}

impl BitOrAssign for Themes {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
