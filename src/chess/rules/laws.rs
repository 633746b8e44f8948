//! The rules of a game, other than its pieces, board and start, as data.

use super::error::RulesError;
use super::setting::{Counting, Files, Limits, Setting, Value, Worth, Zone};
use crate::types::{Letter, Letters, Size};

/// Declares each law once: its field, its value in chess, and its name for those who set it.
macro_rules! laws {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $chess:expr,)*) => {
        /// What a game keeps, whatever pieces and board it is played with.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct Laws {
            $($(#[$doc])* pub $name: $type,)*
            /// Whether one side has no king, and pawns may take their double step from the first
            /// rank too, safe from en passant. Only the base `horde` sets it.
            pub horde: bool,
        }

        impl Laws {
            /// Those of standard chess.
            pub const CHESS: Self = Self { $($name: $chess,)* horde: false };
            /// The names that [`Self::set`] takes.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// Sets one law by its name.
            ///
            /// # Errors
            /// If there is no such law, or it cannot have that value.
            pub fn set(&mut self, name: &str, setting: &Setting) -> Result<(), RulesError> {
                let fail = |why| RulesError::Law { name: name.into(), why };
                match name {
                    $(stringify!($name) => self.$name = Value::read(setting).map_err(fail)?,)*
                    _ => return Err(fail("is not a rule that can be set".into())),
                }
                Ok(())
            }

            /// Each name with its value.
            pub fn settings(&self) -> Vec<(&'static str, Setting)> {
                vec![$((stringify!($name), self.$name.write())),*]
            }
        }
    };
}

laws! {
    /// The kinds that must not be left in check. A side has one such piece.
    royal: Letters = Letters::of(Letter::KING),
    /// Whether the royal pieces may see each other along a rank or a file.
    facing_kings: bool = true,
    /// Whether a move may give check.
    checks: bool = true,
    /// Whether a side that can capture must.
    must_capture: bool = false,
    /// Whether a capture destroys the captor, and every piece beside it but pawns.
    explosions: bool = false,

    /// The kinds that promote, and whose moves reset the halfmove clock.
    pawns: Letters = Letters::of(Letter::PAWN),
    /// Whether the standard pawn keeps its double step. Any other pawn says so itself.
    double_step: bool = true,
    /// Those of the pawns that take, and are taken, en passant.
    en_passant: Letters = Letters::ANY,
    /// Where a pawn's move must end for it to promote.
    promotion_zone: Zone = Zone::LastRanks(1),
    /// Whether a pawn may stay one, on a square from which it can still move.
    promotion_optional: bool = false,
    /// The most pieces of each kind that a side can have by promotion.
    promotion_limits: Limits = Limits::NONE,

    /// Whether there is castling. A board of under eight files also needs `castling_files`.
    castling: bool = true,
    /// The kind that castles. Unless it is royal, it may do so under attack.
    castling_king: Letter = Letter::KING,
    /// The kinds that it castles with.
    castling_rooks: Letters = Letters::of(Letter::ROOK),
    /// Where it ends. By default, on the c-file and on the last file but one.
    castling_files: Option<Files> = None,
    /// The rank on which a side castles, counted from 1.
    castling_rank: u8 = 1,

    /// Whether a piece can be dropped from a pocket instead of a move.
    drops: bool = false,
    /// Whether, with drops, a captured piece goes into the captor's pocket.
    pocket_captures: bool = true,
    /// Where pieces can be dropped. A pawn's first rank and promotion zone are left out.
    drop_zone: Zone = Zone::Anywhere,

    /// What it is worth to be in check with no move.
    checkmate: Worth = Worth::Loss,
    /// What it is worth to have no move otherwise.
    stalemate: Worth = Worth::Draw,
    /// What it is worth to be on move in a position that has stood `repetitions` times.
    repetition: Worth = Worth::Draw,
    /// How often a position must stand for that. A draw can then be claimed, and is forced two later.
    repetitions: Option<u8> = Some(3),
    /// Whether a side that repeats by giving check with every move loses.
    perpetual_check: bool = false,
    /// Whether one that repeats by chasing a piece of xiangqi with every move loses.
    perpetual_chase: bool = false,
    /// The moves without progress after which a draw can be claimed. Half as many more force it.
    move_rule: Option<u16> = Some(50),
    /// Whether a pawn's move is progress even if the pawn could take it back.
    pawn_moves_reset: bool = true,
    /// The count that draws an endgame without pawns.
    counting: Option<Counting> = None,

    /// The kinds of which a side must keep more than `extinction_count`, each by itself.
    extinction: Letters = Letters::NONE,
    /// How many pieces are too few.
    extinction_count: u8 = 0,
    /// What it is worth to have too few.
    extinction_result: Worth = Worth::Loss,
    /// Whether a bare king loses, unless it can bare the other at once.
    bare_king: bool = false,
    /// The squares that win, for `goal_count` of `goal_pieces`.
    goal: Zone = Zone::Nowhere,
    /// The kinds that count in the goal.
    goal_pieces: Letters = Letters::of(Letter::KING),
    /// How many of them must stand there.
    goal_count: u8 = 1,
    /// Whether Black's king has one move in which to draw level with White's.
    goal_reply: bool = false,
    /// The number of checks that wins.
    checks_to_win: Option<u8> = None,
}

/// How a game is won, where that tells which pieces are too few to win with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Mate,
    MateWithDrops,
    Explosion,
    Giveaway,
    Horde,
    /// Any piece that can give check may win.
    Checks,
    BareKing,
    /// Mate or stalemate, of a king that cannot leave a part of the board.
    Palace,
    /// Nothing is known.
    Other,
}

impl Laws {
    /// Whether a rule can end the game while there are moves left.
    pub(crate) fn have_ending(&self) -> bool {
        self.explosions
            || self.bare_king
            || !self.extinction.is_empty()
            || self.goal != Zone::Nowhere
            || self.checks_to_win.is_some()
    }

    /// Whether there are pawns, and squares on which they promote.
    pub(crate) fn have_promotion(&self) -> bool {
        !self.pawns.is_empty() && self.promotion_zone != Zone::Nowhere
    }

    /// Whether what comes of a repetition depends on the moves that led to it.
    #[inline]
    pub fn judge_perpetuals(&self) -> bool {
        self.perpetual_check || self.perpetual_chase
    }

    /// What a promoted piece goes into a pocket as: `p`, or else the first kind of pawn.
    pub(crate) fn main_pawn(&self) -> Letter {
        self.pawns.iter().next().filter(|_| !self.pawns.has(Letter::PAWN)).unwrap_or(Letter::PAWN)
    }

    /// Whether the generator of 64 squares knows them all. It has masks for the rules of chess and
    /// of its best-known variants, and the wide one judges whatever might be illegal.
    pub(crate) fn suit_masks(&self, castles: bool) -> bool {
        let usual = Self {
            facing_kings: true,
            pawns: Self::CHESS.pawns,
            en_passant: Letters::ANY,
            promotion_zone: Self::CHESS.promotion_zone,
            promotion_optional: false,
            promotion_limits: Limits::NONE,
            castling_king: Letter::KING,
            castling_rooks: Self::CHESS.castling_rooks,
            castling_files: None,
            castling_rank: 1,
            drop_zone: Zone::Anywhere,
            pawn_moves_reset: true,
            counting: None,
            ..*self
        };
        let extras = [self.must_capture, self.explosions, !self.checks, self.drops];
        *self == usual
            && extras.into_iter().filter(|&is_set| is_set).count() <= 1
            && (!castles || self.royal == Self::CHESS.royal && self.checks)
            && (!self.must_capture || self.royal.is_empty())
            && (!self.drops || self.move_rule.is_none())
    }

    pub(crate) fn aim(&self) -> Aim {
        let has_king = !self.royal.is_empty();
        let ways = [self.drops, self.explosions, self.bare_king, self.checks_to_win.is_some()];
        if self.goal != Zone::Nowhere
            || (self.checkmate, self.repetition) != (Worth::Loss, Worth::Draw)
            || ways.into_iter().filter(|&is_set| is_set).count() > 1
        {
            return Aim::Other;
        }
        let is_plain = !ways.contains(&true);
        let loses_all = self.extinction == Letters::ANY && self.extinction_count == 0 && is_plain;
        match (self.stalemate, self.extinction_result) {
            (Worth::Win, Worth::Win) if loses_all && self.must_capture && !has_king => {
                Aim::Giveaway
            }
            (Worth::Draw, Worth::Loss) if loses_all && self.horde => Aim::Horde,
            _ if !self.extinction.is_empty() || !has_king || self.horde => Aim::Other,
            (Worth::Loss, _) if self.bare_king => Aim::BareKing,
            (Worth::Loss, _) if is_plain && !self.facing_kings => Aim::Palace,
            (Worth::Draw, _) if self.judge_perpetuals() || self.bare_king => Aim::Other,
            // A king that bars a whole line helps any other piece to mate.
            (Worth::Draw, _) if !self.facing_kings && is_plain => Aim::Checks,
            (Worth::Draw, _) if !self.facing_kings => Aim::Other,
            (Worth::Draw, _) if self.drops => Aim::MateWithDrops,
            (Worth::Draw, _) if self.explosions => Aim::Explosion,
            (Worth::Draw, _) if self.checks_to_win.is_some() => Aim::Checks,
            (Worth::Draw, _) => Aim::Mate,
            _ => Aim::Other,
        }
    }

    /// The same laws for a game that lacks some kinds.
    pub(crate) fn without(mut self, gone: Letters) -> Self {
        for letters in [
            &mut self.royal,
            &mut self.pawns,
            &mut self.en_passant,
            &mut self.castling_rooks,
            &mut self.extinction,
            &mut self.goal_pieces,
        ] {
            *letters = letters.without(gone);
        }
        self.promotion_limits = self.promotion_limits.without(gone);
        self.castling &= !gone.has(self.castling_king) && !self.castling_rooks.is_empty();
        self
    }

    /// Checks that they make a game with these kinds, on this board.
    pub(crate) fn check(&self, known: Letters, size: Size) -> Result<(), RulesError> {
        let fail =
            |name: &str, why: &str| Err(RulesError::Law { name: name.into(), why: why.into() });
        let castler = if self.castling { Letters::of(self.castling_king) } else { Letters::NONE };
        let named = [
            ("royal", self.royal),
            ("pawns", self.pawns),
            ("en_passant", self.en_passant),
            ("promotion_limits", self.promotion_limits.letters()),
            ("castling_king", castler),
            ("castling_rooks", self.castling_rooks),
            ("extinction", self.extinction),
            ("goal_pieces", self.goal_pieces),
        ];
        for (name, letters) in named {
            let takes_any = matches!(name, "en_passant" | "extinction" | "goal_pieces");
            match letters.iter().find(|&letter| !known.has(letter)) {
                _ if letters == Letters::ANY && takes_any => {}
                _ if letters == Letters::ANY => return fail(name, "takes letters, and not '*'"),
                Some(letter) => {
                    return fail(name, &format!("names '{letter}', and no kind has that letter"));
                }
                None => {}
            }
        }
        let zones = [
            ("promotion_zone", self.promotion_zone),
            ("drop_zone", self.drop_zone),
            ("goal", self.goal),
        ];
        if let Some((name, _)) = zones.into_iter().find(|(_, zone)| zone.misses(size)) {
            return fail(name, &format!("has no square on a board of {size}"));
        }
        let meet = |a: Letters, b: Letters| a.iter().any(|letter| b.has(letter));
        let partners = if self.castling { self.castling_rooks } else { Letters::NONE };
        let has_king = !self.royal.is_empty();
        let races_kings = has_king && self.goal_pieces == self.royal && self.goal_count == 1;
        let needs = [
            ("pawns", !meet(self.pawns, self.royal), "cannot be royal"),
            ("castling_king", !meet(castler, self.pawns), "cannot be a pawn"),
            (
                "castling_rooks",
                [self.royal, self.pawns, castler].iter().all(|&other| !meet(partners, other)),
                "cannot be royal, pawns, or the kind that castles with them",
            ),
            (
                "castling_files",
                self.castling_files.is_none_or(|files| files.king < size.files()),
                "must be on the board",
            ),
            (
                "castling_rank",
                (1..=size.ranks() / 2).contains(&self.castling_rank),
                "must be in a side's own half of the board, counted from 1",
            ),
            (
                "repetitions",
                self.repetitions.is_none_or(|n| (2..=100).contains(&n)),
                "must be from 2 to 100, or None",
            ),
            ("move_rule", self.move_rule != Some(0), "must be at least 1, or None"),
            ("goal_count", self.goal_count > 0, "must be at least 1"),
            (
                "goal_pieces",
                self.goal == Zone::Nowhere || !self.goal_pieces.is_empty(),
                "names no kind",
            ),
            (
                "goal_reply",
                !self.goal_reply || races_kings,
                "needs a goal for the royal piece alone",
            ),
            (
                "checks_to_win",
                self.checks_to_win.is_none_or(|n| (1..=9).contains(&n)),
                "must be from 1 to 9, or None",
            ),
            (
                "checks_to_win",
                self.checks_to_win.is_none() || has_king && self.checks,
                "needs a royal piece that may be checked",
            ),
            (
                "checks",
                self.checks || !self.explosions,
                "cannot be forbidden where captures explode",
            ),
            ("bare_king", !self.bare_king || has_king, "needs a royal piece"),
            (
                "facing_kings",
                self.facing_kings || has_king && !self.explosions,
                "can be forbidden only with royal pieces and no explosions",
            ),
            (
                "perpetual_check",
                !self.judge_perpetuals() || self.repetitions.is_some(),
                "needs a number of repetitions",
            ),
            ("counting", self.counting.is_none() || !self.drops, "cannot be combined with drops"),
        ];
        match needs.into_iter().find(|(_, is_met, _)| !is_met) {
            Some((name, _, why)) => fail(name, why),
            None => Ok(()),
        }
    }
}
