//! A whole game, compiled for the generator.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

use super::castling::Homes;
use super::double_step::DoubleSteps;
use super::error::RulesError;
use super::kind::{PieceKind, pawn};
use super::laws::{Aim, Laws};
use super::movements::{Movements, comparing, compile, compile_narrow, powers_of};
use super::preset::Preset;
use super::promotions::Promotions;
use super::ray::LONGEST;
use super::setting::Worth;
use super::strategy::{MoveType, Strategy};
use super::tables::{TABLES, WIDE_TABLES};
use crate::types::{
    Bitboard, Color, Letter, Letters, Piece, Position, Power, Powers, Size, SquareSet, Wing, Word,
};

/// Where one side's piece of some kind can be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zones {
    /// The squares that its strategy confines it to.
    pub home: SquareSet,
    /// Those on which it must promote.
    pub promoting: SquareSet,
    /// Those on which it can be dropped.
    pub drops: SquareSet,
}

/// A word for which rules can have tables.
pub trait Width: Word {
    /// The tables of rules that are [wide](Rules::is_wide) if this word is.
    fn movements(rules: &Rules) -> &Movements<Self>;
}

impl Width for u64 {
    #[inline(always)]
    fn movements(rules: &Rules) -> &Movements<u64> {
        &rules.narrow
    }
}

impl Width for u128 {
    #[inline(always)]
    fn movements(rules: &Rules) -> &Movements<u128> {
        rules.wide.as_deref().expect("the kernel was chosen by the rules")
    }
}

/// A game: its kinds of piece, its board, its start and its laws. Rules never change, so threads can
/// share them.
///
/// ```
/// use std::sync::Arc;
/// use chess::{Changes, PieceKind, Rules, Strategy};
///
/// let amazon = Arc::new(PieceKind::new("amazon", "q", Strategy::from_betza("QN")?, 12.0)?);
/// let rules = Rules::variant("atomic")?.vary(Changes { kinds: &[amazon], ..Changes::NONE })?;
/// assert_eq!(rules.start().legal_move_count(&rules), 22);
/// # Ok::<(), chess::RulesError>(())
/// ```
#[derive(Debug)]
pub struct Rules {
    /// By [`Letter::index`]. Unused letters hold a piece that cannot move, and have no powers.
    kinds: [Arc<PieceKind>; 32],
    powers: [Powers; 32],
    letters: Vec<Letter>,
    /// See [`Self::worth`].
    pub(super) worths: OnceLock<[f64; 32]>,
    /// How each kind of pawn moves under these laws, on this board.
    pawns: Vec<(Letter, Strategy)>,
    promotions: Promotions,
    size: Size,
    /// Empty if the rules are wide.
    narrow: Movements<u64>,
    wide: Option<Box<Movements<u128>>>,
    /// By letter, and then by colour.
    zones: Box<[[Zones; 2]; 32]>,
    pub(crate) name: String,
    pub(crate) start: Position,
    /// The built-in game that these rules vary.
    pub(crate) preset: &'static Preset,
    pub(crate) laws: Laws,
    pub(crate) aim: Aim,
    pub(crate) squares: SquareSet,
    /// By colour.
    pub(crate) promotion_zones: [SquareSet; 2],
    pub(crate) goals: [SquareSet; 2],
    pub(crate) homes: [Homes; 2],
    /// Whether there is castling, on this board.
    pub(crate) castles: bool,
    pub(crate) double_steps: DoubleSteps,
    /// By colour: where a pawn takes a double step from, be it open to en passant or not.
    pub(crate) pawn_starts: [SquareSet; 2],
    /// Whether these rules need more than the standard kernel.
    pub(crate) general: bool,
    /// Whether the laws, the board and the pawn are those of standard chess.
    pub(crate) has_usual_frame: bool,
    /// Whether a law can end the game while there are moves left.
    pub(crate) has_ending: bool,
    /// Whether more than the pieces' moves and the king's safety decides what is legal, or who wins.
    pub(crate) has_own_code: bool,
    /// Whether the board and the pieces' moves and promotions are those of standard chess.
    pub(crate) orthodox: bool,
    pub(crate) standard: bool,
    /// Whether e1g1 or e1c1 can be a plain king move, and so neither can stand for castling.
    pub(crate) king_steps_twice: bool,
}

static UNUSED: LazyLock<Arc<PieceKind>> = LazyLock::new(|| {
    let strategy = Strategy::leaper(&[]);
    Arc::new(PieceKind { name: "piece".into(), letter: Letter::PAWN, strategy, value: 0.0 })
});

const BY_INDEX: [Color; 2] = [Color::Black, Color::White];

impl Rules {
    /// A game of these kinds, of which later ones replace earlier ones. The start is left empty, since
    /// it takes rules to read one.
    pub(crate) fn compile(
        preset: &'static Preset,
        laws: Laws,
        given: &[Arc<PieceKind>],
        promotions: &str,
        size: Size,
    ) -> Result<Self, RulesError> {
        let mut kinds: [_; 32] = std::array::from_fn(|_| UNUSED.clone());
        for kind in given {
            kinds[kind.letter.index()] = kind.clone();
        }
        let known: Letters = given.iter().map(|kind| kind.letter).collect();
        let mut letters: Vec<Letter> = known.iter().collect();
        letters
            .sort_by_key(|letter| Letter::STANDARD.iter().position(|l| l == letter).unwrap_or(6));
        laws.check(known, size)?;
        let promotions = Promotions::read(promotions, known, &laws)?;
        let promotion_zones = BY_INDEX.map(|color| laws.promotion_zone.squares(color, size));

        let mut powers = [Powers::NONE; 32];
        let mut zones = Box::new([[Zones::default(); 2]; 32]);
        let mut double_steps = DoubleSteps::default();
        let mut strategies = Vec::new();
        for kind in letters.iter().map(|letter| &kinds[letter.index()]) {
            let letter = kind.letter;
            let mut strategy = strategy_under(kind, &laws, size);
            let own = BY_INDEX.map(|color| Zones::of(letter.of(color), &strategy, &laws, size));
            if laws.pawns.has(letter) && laws.en_passant.has(letter) {
                double_steps.add(kind, &strategy, size, own.map(|zones| zones.promoting))?;
            }
            if laws.pawns.has(letter) && laws.horde {
                strategy = strategy.union(&strategy.double_stepping_from(Some(1)));
            }
            powers[letter.index()] = powers_of(letter, &strategy, size, &laws);
            zones[letter.index()] = own;
            strategies.push((letter, strategy));
        }

        let castles = laws.castling && (size.files() >= 8 || laws.castling_files.is_some());
        let is_wide = !size.is_narrow()
            || !laws.suit_masks(castles)
            || !promotions.are_shared()
            || strategies.iter().any(|(_, strategy)| strategy.has_regions());
        let compiled = |wanted: bool| {
            let kinds = strategies.iter().filter(move |_| wanted);
            kinds.map(|(letter, strategy)| (*letter, powers[letter.index()], strategy))
        };
        let narrow = compiled(!is_wide).map(|(l, p, moves)| (l, p, compile_narrow(moves, size)));
        let narrow = Movements::new(&TABLES, narrow);
        let wide = compiled(is_wide).map(|(l, p, moves)| (l, p, compile(moves, size)));
        let wide = is_wide.then(|| Box::new(Movements::new(&WIDE_TABLES, wide)));

        strategies.retain(|&(letter, _)| laws.pawns.has(letter));
        let pawn_starts = BY_INDEX.map(|color| {
            let rays =
                strategies.iter().flat_map(|(_, pawn)| pawn.rays(color, MoveType::Move, size));
            let ranks = rays.filter_map(|ray| ray.only_from);
            ranks.fold(SquareSet::EMPTY, |all, rank| all | Bitboard::rank(rank))
        });
        let homes = BY_INDEX.map(|color| Homes::usual(color, size));
        let steps_twice = |color: Color| {
            let home = homes[color as usize];
            let king = narrow.of(Letter::KING.of(color));
            Wing::ALL
                .iter()
                .any(|&wing| king.sources(home.castle(wing).king_to()).contains(home.king))
        };
        let moves_as_usual = |(index, letter): (usize, &Letter)| {
            comparing(&kinds[letter.index()].strategy, size)(&[index])
        };
        let has_ending = laws.have_ending();
        let has_usual_frame = !is_wide
            && (laws, size) == (Laws::CHESS, Size::FULL)
            && !powers[Letter::PAWN.index()].has(Power::Exotic)
            && pawn_starts[1].narrow() == Bitboard::rank(pawn::START_RANK - 1);
        Ok(Self {
            general: !has_usual_frame || powers.iter().any(|powers| powers.has(Power::Exotic)),
            has_usual_frame,
            has_own_code: is_wide
                || has_ending
                || laws.drops
                || laws.must_capture
                || !laws.checks
                || laws.stalemate != Worth::Draw,
            orthodox: (&letters[..], size) == (&Letter::STANDARD[..], Size::FULL)
                && promotions.are_shared()
                && promotions.all().len() == 4
                && letters.iter().enumerate().all(moves_as_usual),
            standard: false,
            king_steps_twice: laws.royal.has(Letter::KING)
                && Color::ALL.into_iter().any(steps_twice),
            name: preset.name.into(),
            start: Position::EMPTY,
            squares: size.squares(),
            goals: BY_INDEX.map(|color| laws.goal.squares(color, size)),
            aim: laws.aim(),
            pawns: strategies,
            kinds,
            powers,
            letters,
            worths: OnceLock::new(),
            promotions,
            promotion_zones,
            size,
            narrow,
            wide,
            zones,
            preset,
            laws,
            homes,
            castles,
            double_steps,
            pawn_starts,
            has_ending,
        })
    }

    /// The standard letters in the order PNBRQK, then the added ones by the alphabet.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &Arc<PieceKind>> {
        self.letters.iter().map(|&letter| self.kind(letter))
    }

    /// The letters of [`Self::kinds`], in the same order.
    #[inline]
    pub fn letters(&self) -> &[Letter] {
        &self.letters
    }

    /// Whether some kind has this letter.
    #[inline]
    pub fn has(&self, letter: Letter) -> bool {
        self.powers(letter) != Powers::NONE
    }

    /// The kind of a letter that the rules have.
    #[inline]
    pub fn kind(&self, letter: Letter) -> &Arc<PieceKind> {
        &self.kinds[letter.index()]
    }

    /// How a kind moves in this game, where the laws can take a pawn's double step away.
    pub fn strategy(&self, letter: Letter) -> &Strategy {
        let pawn = self.pawns.iter().find(|pawn| pawn.0 == letter);
        pawn.map_or(&self.kind(letter).strategy, |pawn| &pawn.1)
    }

    /// The kinds that a pawn of either side can become.
    #[inline]
    pub fn promotions(&self) -> &[Letter] {
        self.promotions.all()
    }

    /// The kinds that a pawn of one side can become.
    #[inline]
    pub fn promotions_of(&self, color: Color) -> &[Letter] {
        self.promotions.of(color)
    }

    /// The letters that a pawn may promote to. Where the sides differ: White's, a slash, and Black's.
    pub fn promotion_letters(&self) -> String {
        self.promotions.to_string()
    }

    /// Where a pawn of one side promotes.
    #[inline]
    pub fn promotion_zone(&self, color: Color) -> SquareSet {
        self.promotion_zones[color as usize]
    }

    /// The squares that win for one side, in a game with a goal.
    #[inline]
    pub fn goal(&self, color: Color) -> SquareSet {
        self.goals[color as usize]
    }

    /// The squares that a piece's strategy confines it to.
    #[inline]
    pub fn home(&self, piece: Piece) -> SquareSet {
        self.zones(piece).home
    }

    #[inline]
    pub(crate) fn zones(&self, piece: Piece) -> &Zones {
        &self.zones[piece.letter().index()][piece.color() as usize]
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the game is played with 128 bits, because of its board or its laws.
    #[inline]
    pub(crate) fn is_wide(&self) -> bool {
        self.wide.is_some()
    }

    /// All that is not a matter of pieces, board or start.
    #[inline]
    pub fn laws(&self) -> &Laws {
        &self.laws
    }

    /// The name that was given, or else the base's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The position in which a game begins.
    #[inline]
    pub fn start(&self) -> Position {
        self.start
    }

    /// The first royal kind, or in a game that has none the one that castles.
    pub fn king(&self) -> Letter {
        self.laws.royal.iter().next().unwrap_or(self.laws.castling_king)
    }

    /// Whether there is castling.
    pub fn has_castling(&self) -> bool {
        self.castles
    }

    /// Whether pieces can be dropped from a pocket.
    #[inline]
    pub fn has_pockets(&self) -> bool {
        self.laws.drops
    }

    /// Whether some number of checks wins.
    pub fn counts_checks(&self) -> bool {
        self.laws.checks_to_win.is_some()
    }

    /// Whether a capture destroys the captor and the pieces around it too.
    #[inline]
    pub fn captures_explode(&self) -> bool {
        self.laws.explosions
    }

    /// Whether the aim is to lose one's pieces.
    #[inline]
    pub fn is_giveaway(&self) -> bool {
        self.laws.extinction == Letters::ANY && self.laws.extinction_result == Worth::Win
    }

    /// Whether this is xiangqi or a variation of it, and so has its notations.
    #[inline]
    pub fn is_xiangqi(&self) -> bool {
        self.preset.is_xiangqi
    }

    /// Whether the game is standard chess, whatever it and its pieces are called or worth.
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    #[inline]
    pub(crate) fn powers(&self, letter: Letter) -> Powers {
        self.powers[letter.index()]
    }

    /// Whether every kind of pawn steps and takes as in standard chess.
    #[inline]
    pub fn has_usual_pawns(&self) -> bool {
        !self.general || self.pawns.iter().all(|&(letter, _)| self.is_usual(letter))
    }

    /// Whether a pawn or a royal kind steps and takes as in standard chess.
    #[inline]
    pub(crate) fn is_usual(&self, letter: Letter) -> bool {
        !self.powers(letter).has(Power::Exotic)
    }

    /// The most steps that a line is taken to have. It is 7 on any board up to eight by eight, so
    /// that a range of 7 is no limit there.
    pub(crate) fn longest_line(&self) -> u8 {
        if self.size.is_narrow() { 7 } else { LONGEST }
    }

    /// Whether `kind` is the one of its letter, or differs only beyond the edge of the board.
    pub(crate) fn has_kind(&self, kind: &PieceKind, longest: u8) -> bool {
        let own = self.kind(kind.letter);
        self.has(kind.letter)
            && (&own.name, own.value) == (&kind.name, kind.value)
            && (own.strategy == kind.strategy
                || own.strategy.rays_within(longest) == kind.strategy.rays_within(longest))
    }
}

impl Zones {
    fn of(piece: Piece, strategy: &Strategy, laws: &Laws, size: Size) -> Self {
        let color = piece.color();
        let home = strategy.home(color, size);
        let mut zones = Self { home, ..Self::default() };
        zones.drops = home & laws.drop_zone.squares(color, size);
        if laws.pawns.has(piece.letter()) {
            zones.promoting = laws.promotion_zone.squares(color, size);
            zones.drops &= !(zones.promoting | Bitboard::rank(size.rank(color, 0)));
        }
        if laws.promotion_optional {
            let rays = strategy.rays(color, MoveType::Move, size);
            let is_stuck =
                |&at: &_| rays.iter().all(|ray| (ray.range(at) & size.squares()).is_empty());
            zones.promoting = zones.promoting.into_iter().filter(is_stuck).collect();
        }
        zones
    }
}

/// The kind's strategy, without the standard pawn's double step where the game has none.
fn strategy_under(kind: &Arc<PieceKind>, laws: &Laws, size: Size) -> Strategy {
    // On four ranks the standard double step would be a promotion.
    let slowed = (!laws.double_step || size.ranks() == 4)
        && laws.pawns.has(kind.letter)
        && *kind == PieceKind::standard()[0];
    if slowed { kind.strategy.double_stepping_from(None) } else { kind.strategy.clone() }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.size, &self.name, self.laws) == (other.size, &other.name, other.laws)
                && (&self.letters, &self.promotions) == (&other.letters, &other.promotions)
                && self.is_xiangqi() == other.is_xiangqi()
                && self.start.equals(&other.start)
                && self.kinds().all(|kind| other.has_kind(kind, self.longest_line()))
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.laws, self.size, &self.name, &self.promotions).hash(state);
        for kind in self.kinds() {
            (kind.letter, &kind.name, kind.value.to_bits()).hash(state);
        }
    }
}
