//! A whole game, compiled for the generator.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::double_step::DoubleSteps;
use super::error::RulesError;
use super::kind::{PieceKind, pawn};
use super::movement::Movement;
use super::preset::{Laws, Preset, Variant};
use super::strategy::{MoveType, Strategy};
use super::tables::{TABLES, Tables, king_zone};
use crate::types::{Bitboard, Color, Letter, Piece, Position, Power, Powers, Size, Square};

/// The tables of one strategy, by colour.
type Movements = Arc<[Movement; 2]>;

fn compile(strategy: &Strategy, size: Size) -> Movements {
    Arc::new([Color::Black, Color::White].map(|color| Movement::compile(strategy, color, size)))
}

static STANDARD: LazyLock<[Movements; 6]> = LazyLock::new(|| {
    PieceKind::standard().each_ref().map(|kind| compile(&kind.strategy, Size::FULL))
});

/// As [`compile`], but the standard six share their tables.
fn movements(strategy: &Strategy, size: Size) -> Movements {
    match PieceKind::standard().iter().position(|kind| kind.strategy == *strategy) {
        Some(index) if size == Size::FULL => STANDARD[index].clone(),
        _ => compile(strategy, size),
    }
}

/// Sorts a kind by what it does. Black's tables are White's turned round, so White's decide.
fn powers_of(letter: Letter, strategy: &Strategy, tables: &Movements, laws: Laws) -> Powers {
    let [_, knight, bishop, rook, _, king] = STANDARD.each_ref().map(|tables| &tables[1]);
    let does = |parts: &[&Movement]| tables[1].is_union_of(parts);
    let role = |role, usual| {
        Powers::of(role) | if usual { Powers::NONE } else { Powers::of(Power::Exotic) }
    };
    if letter == Letter::PAWN {
        // The generator reads the ranks of the double step from the rules.
        let single = |strategy: &Strategy| strategy.double_stepping_from(None);
        return role(Power::Pawn, single(strategy) == single(&PieceKind::standard()[0].strategy));
    } else if Some(letter) == laws.royal {
        return role(Power::Royal, does(&[king]));
    }
    let basics = [(Power::Jumps, knight), (Power::Diagonal, bishop), (Power::Orthogonal, rook)];
    (1..8)
        .find_map(|subset| {
            let chosen = (0..3).filter(|bit| subset >> bit & 1 == 1).map(|i| basics[i]);
            let (powers, parts): (Vec<_>, Vec<_>) = chosen.unzip();
            does(&parts).then(|| powers.into_iter().collect())
        })
        .unwrap_or(Powers::of(Power::Exotic))
}

/// For a king on one square: from where some exotic enemy could reach it, or each [`king_zone`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ExoticThreats {
    pub king: Bitboard,
    pub zones: [Bitboard; 2],
}

impl ExoticThreats {
    fn against(color: Color, exotic: &[&Movements]) -> [Self; 64] {
        let sources = |to| {
            exotic.iter().fold(Bitboard::EMPTY, |all, kind| all | kind[!color as usize].sources(to))
        };
        std::array::from_fn(|from| Self {
            king: sources(Square::new(from as u8)),
            zones: [false, true]
                .map(|castling| king_zone(&TABLES.king, from, castling).union_of(sources)),
        })
    }
}

/// A game: its kinds of piece, its board, its start and its variant. `p` promotes, `r` castles,
/// and the variant says which kind is royal. Rules never change, so threads can share them.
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
    movements: [Movements; 32],
    powers: [Powers; 32],
    letters: Vec<Letter>,
    promotions: Vec<Letter>,
    size: Size,
    pub(crate) name: String,
    pub(crate) start: Position,
    /// The built-in game that these rules vary.
    pub(crate) preset: &'static Preset,
    pub(crate) laws: Laws,
    pub(crate) squares: Bitboard,
    pub(crate) double_steps: DoubleSteps,
    /// By colour: where a pawn takes a double step from, be it open to en passant or not.
    pub(crate) pawn_starts: [Bitboard; 2],
    pub(crate) tables: &'static Tables,
    /// By the king's colour.
    pub(crate) exotic_threats: [[ExoticThreats; 64]; 2],
    /// Whether these rules need the general kernel.
    pub(crate) general: bool,
    /// Whether the board and the pieces' moves and promotions are those of standard chess.
    pub(crate) orthodox: bool,
    pub(crate) standard: bool,
    /// Whether e1g1 or e1c1 can be a plain king move, and so cannot stand for castling.
    pub(crate) king_steps_twice: bool,
}

static UNUSED: LazyLock<(Arc<PieceKind>, Movements)> = LazyLock::new(|| {
    let name = "piece".into();
    let strategy = Strategy::leaper(&[]);
    let tables = compile(&strategy, Size::FULL);
    (Arc::new(PieceKind { name, letter: Letter::PAWN, strategy, value: 0.0 }), tables)
});

impl Rules {
    /// The preset's laws, with the standard kinds and then `given`, of which later ones replace
    /// earlier ones. The start is left empty, since it takes rules to read one.
    pub(crate) fn compile(
        preset: &'static Preset,
        given: &[Arc<PieceKind>],
        promotions: &str,
        size: Size,
    ) -> Result<Self, RulesError> {
        let laws = Laws { castling: preset.laws.castling && size.files() == 8, ..preset.laws };
        let mut kinds: [_; 32] = std::array::from_fn(|_| UNUSED.0.clone());
        let mut letters = Vec::new();
        for kind in PieceKind::standard().iter().chain(given) {
            kinds[kind.letter.index()] = kind.clone();
            if !letters.contains(&kind.letter) {
                letters.push(kind.letter);
            }
        }
        letters[Letter::STANDARD.len()..].sort();
        let promotions = read_promotions(promotions, &letters, laws)?;

        let (pawn, double_steps) = pawn_under(&kinds[Letter::PAWN.index()], laws, size)?;
        let mut tables: [_; 32] = std::array::from_fn(|_| UNUSED.1.clone());
        let mut powers = [Powers::NONE; 32];
        for &letter in &letters {
            let index = letter.index();
            let strategy = if letter == Letter::PAWN { &pawn } else { &kinds[index].strategy };
            let full = movements(strategy, Size::FULL);
            powers[index] = powers_of(letter, strategy, &full, laws);
            tables[index] = if size == Size::FULL { full } else { compile(strategy, size) };
        }
        let exotic: Vec<_> =
            (0..32).filter(|&i| powers[i].has(Power::Exotic)).map(|i| &tables[i]).collect();
        let pawn_starts = [Color::Black, Color::White].map(|color| {
            let rays = tables[Letter::PAWN.index()][color as usize].rays(MoveType::Move);
            let ranks = rays.iter().filter_map(|ray| ray.only_from);
            ranks.fold(Bitboard::EMPTY, |all, rank| all | Bitboard::rank(rank))
        });
        let moves_as_usual = |(kind, usual): (&Arc<PieceKind>, &Movements)| {
            movements(&kinds[kind.letter.index()].strategy, size)[1].is_union_of(&[&usual[1]])
        };
        let steps_twice = |royal: Letter, color: Color| {
            let king = &tables[royal.index()][color as usize];
            let rank = size.rank(color, 0);
            let sources = |file| king.sources(Square::at(file, rank));
            (sources(2) | sources(6)).contains(Square::at(4, rank))
        };
        Ok(Self {
            general: !exotic.is_empty()
                || (laws, size) != (Laws::CHESS, Size::FULL)
                || pawn_starts[1] != Bitboard::rank(pawn::START_RANK - 1),
            orthodox: (letters.len(), promotions.len(), size) == (6, 4, Size::FULL)
                && PieceKind::standard().iter().zip(STANDARD.iter()).all(moves_as_usual),
            standard: false,
            king_steps_twice: laws
                .royal
                .is_some_and(|royal| Color::ALL.into_iter().any(|color| steps_twice(royal, color))),
            exotic_threats: [Color::Black, Color::White]
                .map(|color| ExoticThreats::against(color, &exotic)),
            name: preset.name.into(),
            start: Position::EMPTY,
            squares: size.squares(),
            tables: &TABLES,
            movements: tables,
            kinds,
            powers,
            letters,
            promotions,
            size,
            preset,
            laws,
            double_steps,
            pawn_starts,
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

    /// The kinds that a pawn can become.
    #[inline]
    pub fn promotions(&self) -> &[Letter] {
        &self.promotions
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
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

    /// The kind that must not be left in check.
    pub fn royal(&self) -> Option<Letter> {
        self.laws.royal
    }

    /// The royal kind, or `k` in a game that has none.
    pub fn king(&self) -> Letter {
        self.laws.royal.unwrap_or(Letter::KING)
    }

    /// Whether captured pieces go into a pocket, to be dropped.
    #[inline]
    pub fn has_pockets(&self) -> bool {
        self.laws.pockets
    }

    /// Whether some number of checks wins.
    pub fn counts_checks(&self) -> bool {
        self.laws.winning_checks.is_some()
    }

    /// Whether a capture destroys the captor and the pieces around it too.
    #[inline]
    pub fn captures_explode(&self) -> bool {
        self.laws.variant == Variant::Atomic
    }

    /// Whether the aim is to lose one's pieces.
    #[inline]
    pub fn is_giveaway(&self) -> bool {
        self.laws.variant == Variant::Antichess
    }

    /// Whether the game is standard chess, whatever it and its pieces are called or worth.
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    #[inline]
    pub(crate) fn powers(&self, letter: Letter) -> Powers {
        self.powers[letter.index()]
    }

    /// Whether a pawn or a royal kind steps and takes as in standard chess.
    #[inline]
    pub fn is_usual(&self, letter: Letter) -> bool {
        !self.powers(letter).has(Power::Exotic)
    }

    #[inline]
    pub(crate) fn movement(&self, piece: Piece) -> &Movement {
        &self.movements[piece.letter().index()][piece.color() as usize]
    }
}

/// How the pawn moves in this game, and which of its double steps can be answered en passant.
fn pawn_under(
    kind: &Arc<PieceKind>,
    laws: Laws,
    size: Size,
) -> Result<(Strategy, DoubleSteps), RulesError> {
    // On four ranks the standard double step would be a promotion.
    let slowed = (!laws.double_step || size.ranks() == 4) && *kind == PieceKind::standard()[0];
    let mut strategy =
        if slowed { kind.strategy.double_stepping_from(None) } else { kind.strategy.clone() };
    let double_steps = DoubleSteps::of(&kind.name, &strategy, size)?;
    if laws.first_rank_step {
        strategy = strategy.union(&strategy.double_stepping_from(Some(1)));
    }
    Ok((strategy, double_steps))
}

fn read_promotions(text: &str, known: &[Letter], laws: Laws) -> Result<Vec<Letter>, RulesError> {
    let mut promotions = Vec::new();
    for symbol in text.chars() {
        let letter = u8::try_from(symbol).ok().and_then(Letter::from_ascii);
        match letter.filter(|letter| known.contains(letter)) {
            None => return Err(RulesError::UnknownPromotion(symbol)),
            Some(letter) if letter == Letter::PAWN || Some(letter) == laws.royal => {
                return Err(RulesError::ForbiddenPromotion(letter));
            }
            Some(letter) if promotions.contains(&letter) => {
                return Err(RulesError::RepeatedPromotion(letter));
            }
            Some(letter) => promotions.push(letter),
        }
    }
    if promotions.is_empty() { Err(RulesError::NoPromotion) } else { Ok(promotions) }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.laws, self.size, &self.name) == (other.laws, other.size, &other.name)
                && self.promotions == other.promotions
                && self.start.equals(&other.start)
                && self.kinds().eq(other.kinds())
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.laws, self.size, &self.name, &self.promotions).hash(state);
        for kind in self.kinds() {
            kind.hash(state);
        }
    }
}
