//! The terms of the evaluation, added up over the pieces of a position.

use chess::{Bitboard, Color, Lookup, Position, Rules, Square, Survey, Word};

use super::knowledge::Knowledge;
use super::pair::Pair;
use super::profile::Profile;
use super::role::Role;

/// What the terms come to for one side.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub score: Pair,
    /// The value of its pieces on the board, but for pawns.
    pub force: i32,
    pub moves: u32,
    /// Whether it has a piece that keeps to the light squares, and one that keeps to the dark.
    pub shades: [bool; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Side<W> {
    pub total: Total,
    pub pieces: Bitboard<W>,
    pub pawns: Bitboard<W>,
    pub passed: Bitboard<W>,
    pub blocked: Bitboard<W>,
    pub king: Option<Square>,
    /// The squares near the king.
    pub zone: Bitboard<W>,
    pub shelter: Pair,
    pub king_attacks: Bitboard<W>,
    /// What its pawns attack now, after a safe step, and ever.
    pub pawn_attacks: Bitboard<W>,
    pub push_attacks: Bitboard<W>,
    pub pawn_span: Bitboard<W>,
    /// What all but the king attack, and what they attack twice.
    pub attacks: Bitboard<W>,
    pub twice: Bitboard<W>,
    /// By tier: its pieces, what they attack, and where they can go to give check.
    pub tiers: [Bitboard<W>; 4],
    pub tier_attacks: [Bitboard<W>; 4],
    pub checks: [Bitboard<W>; 4],
    /// The danger that it brings to the other king.
    pub king_danger: Pair,
}

impl<W: Word> Side<W> {
    #[inline(always)]
    fn add_attacks(&mut self, attacks: Bitboard<W>) {
        self.twice |= self.attacks & attacks;
        self.attacks |= attacks;
    }

    #[inline(always)]
    pub fn guards(&self) -> Bitboard<W> {
        self.attacks | self.king_attacks
    }

    /// What is guarded by more than the king or one piece of the top tier.
    #[inline(always)]
    pub fn cheap_guards(&self) -> Bitboard<W> {
        self.attacks & !self.tier_attacks[3] | self.twice
    }
}

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub known: &'a Knowledge,
    pub rules: &'a Rules,
    pub position: &'a Position,
}

impl Survey for Terms<'_> {
    /// By colour.
    type Output = [Total; 2];

    #[inline(always)]
    fn run<W: Word>(self, lookup: impl Lookup<W>) -> [Total; 2] {
        let mut black = self.side(lookup, Color::Black);
        let mut white = self.side(lookup, Color::White);
        self.pawns(&mut black, &white);
        self.pawns(&mut white, &black);
        self.pieces(lookup, Color::Black, &mut black, &white);
        self.pieces(lookup, Color::White, &mut white, &black);
        let mut totals = [black.total, white.total];
        for (color, us, them) in [(Color::Black, &black, &white), (Color::White, &white, &black)] {
            totals[color as usize].score += self.threats(color, us, them)
                + self.control(color, us, them)
                + self.passed_pawns(color, us, them)
                + self.attack(lookup, color, us, them)
                + self.aims(color);
        }
        totals
    }
}

impl Terms<'_> {
    /// A side's king, and what its pawns attack.
    #[inline(always)]
    fn side<W: Word>(self, lookup: impl Lookup<W>, color: Color) -> Side<W> {
        let Self { known, position, .. } = self;
        let mut side = Side::<W> {
            pieces: position.side(color).cast(),
            pawns: position.pawns(color).cast(),
            king: position.king(color),
            ..Side::default()
        };
        for at in side.pawns {
            if let Some((_, front)) = self.pawn(at) {
                side.add_attacks(front.attacks.cast());
                side.pawn_span |= front.span.cast();
            }
        }
        side.pawn_attacks = side.attacks;
        side.tier_attacks[0] = side.attacks;
        if let Some(at) = side.king
            && let Some(king) = position.piece_at(at)
        {
            let profile = known.profile(king);
            side.zone = known.king_areas[color as usize][at.index()].zone.cast();
            side.king_attacks = lookup.targets(king, at, position.occupied().cast()).1;
            side.total.score =
                profile.piece_square[at.index()] + self.file(profile.role, color, at);
        }
        side
    }

    #[inline(always)]
    fn file(self, role: Role, color: Color, at: Square) -> Pair {
        let weights = &self.known.weights;
        let file = self.known.files[at.index()];
        if (self.position.pawns(color) & file).any() || self.rules.laws().pawns.is_empty() {
            return Pair::default();
        }
        let is_open = (self.position.pawns(!color) & file).is_empty();
        weights.half_open_file[role as usize] + weights.open_file[role as usize] * is_open
    }

    #[inline(always)]
    pub(super) fn placed<W>(
        self,
        profile: &Profile,
        at: Square,
        us: &Side<W>,
        them: &Side<W>,
    ) -> Pair {
        let mut score = profile.piece_square[at.index()];
        if let Some(king) = them.king {
            score += profile.approach[usize::from(self.known.distance(king, at))];
        }
        if let Some(king) = us.king {
            score += profile.escort[usize::from(self.known.distance(king, at))];
        }
        score
    }

    #[inline(always)]
    fn pieces<W: Word>(
        self,
        lookup: impl Lookup<W>,
        color: Color,
        us: &mut Side<W>,
        them: &Side<W>,
    ) {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let occupied = us.pieces | them.pieces;
        let far_half = known.far_halves[color as usize].cast();
        let outposts = us.pawn_attacks & !them.pawn_span & far_half;
        let pawns = (us.pawns | them.pawns).len();
        if let Some(king) = us.king {
            us.shelter = self.shelter(color, king, us, them);
        }
        let mut score = us.shelter;
        for at in us.pieces & !us.pawns & !position.kings(color).cast() {
            let Some(piece) = position.piece_at(at) else { continue };
            let profile = known.profile(piece);
            let row = profile.role as usize;
            let tier = profile.tier % 4;
            let (moves, attacks) = lookup.targets(piece, at, occupied);
            let reach = moves & !occupied | attacks & them.pieces;
            let safe = (reach | attacks & moves & !us.pawns) & !them.pawn_attacks;
            us.total.force += profile.value;
            us.total.moves += reach.len();
            us.add_attacks(attacks);
            us.tiers[tier] |= at.bit();
            us.tier_attacks[tier] |= attacks;
            score += self.placed(profile, at, us, them)
                + profile.mobility[safe.len().min(31) as usize]
                + profile.among_pawns[pawns.min(31) as usize]
                + weights.far_moves[row] * (safe & far_half).len()
                + self.file(profile.role, color, at)
                + weights.outpost[row] * outposts.contains(at);
            if profile.role == Role::ShadedSlider {
                let is_dark = Bitboard::<W>::dark().contains(at);
                let shade = if is_dark { Bitboard::dark() } else { !Bitboard::dark() };
                us.total.shades[usize::from(is_dark)] = true;
                score += weights.on_shade[0] * (us.pawns & shade).len()
                    + weights.on_shade[1] * (us.blocked & shade).len();
            }
            let Some(king) = them.king else { continue };
            let hits = (attacks & them.zone).len();
            us.king_danger += weights.attacker[row] * (hits > 0) + weights.exposure[0] * hits;
            let sources = profile.sources[king.index()].cast();
            if (reach & sources).any() {
                // The other side's piece goes the same ways backwards.
                let back = lookup.targets(piece.letter().of(!color), king, occupied).1;
                us.checks[tier] |= reach & sources & back;
            }
            if sources.contains(at) {
                let between = (rules.between(at, king).cast() & occupied).len();
                match (profile.role == Role::Hopper, between) {
                    (false, 1) => {
                        score += weights.aimed[0];
                        us.king_danger += weights.exposure[8];
                    }
                    (true, 0) => score += weights.aimed[1],
                    (true, 2) => score += weights.aimed[2],
                    _ => {}
                }
            }
        }
        us.total.score += score + weights.both_shades[0] * (us.total.shades == [true; 2]);
    }

    #[inline(always)]
    fn threats<W: Word>(self, color: Color, us: &Side<W>, them: &Side<W>) -> Pair {
        let weights = &self.known.weights;
        let pieces = them.tiers.into_iter().fold(Bitboard::EMPTY, |all, tier| all | tier);
        let uncovered = them.pieces & !them.pawn_attacks;
        let mut score = Pair::default();
        let mut dearer = Bitboard::EMPTY;
        for tier in (0..4).rev() {
            let attacks = us.tier_attacks[tier];
            score += weights.threat[tier] * (dearer & attacks).len()
                + weights.pawn_pressure[tier] * (uncovered & them.pawns & attacks).len()
                + weights.piece_pressure[tier] * (uncovered & pieces & !dearer & attacks).len();
            dearer |= them.tiers[tier];
        }
        let loose = us.guards() & !them.guards();
        score += weights.loose[0] * (loose & them.pawns).len()
            + weights.loose[1] * (loose & pieces).len()
            + weights.loose[2] * (us.king_attacks & !them.guards() & them.pieces).len()
            + weights.loose[3] * (pieces & !them.guards()).len()
            + weights.loose[4] * (us.twice & !them.twice & uncovered).len()
            + weights.push_threat[0] * (us.push_attacks & pieces).len();
        if self.position.turn() == color { score.percent(weights.initiative[0]) } else { score }
    }

    #[inline(always)]
    fn control<W: Word>(self, color: Color, us: &Side<W>, them: &Side<W>) -> Pair {
        let known = self.known;
        let held = them.pawn_attacks | them.twice & !us.twice;
        let middle = us.attacks & !held & known.middle.cast();
        let [contested, near, far] = known.weights.control;
        contested * (us.attacks & them.attacks & !held).len()
            + near * (middle & known.far_halves[!color as usize].cast()).len()
            + far * (middle & known.far_halves[color as usize].cast()).len()
    }
}
