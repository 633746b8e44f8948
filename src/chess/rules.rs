//! An immutable set of piece kinds, compiled for the generator.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::layout::{Trait, Traits};
use super::movement::Movement;
use super::tables::{TABLES, Tables, king_zone};
use super::{Bitboard, Color, Direction, Letter, MoveType, Piece, PieceKind, Square, Strategy};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RulesError {
    #[error("a step of (0, 0) goes nowhere")]
    ZeroStep,
    #[error("a step of ({0}, {1}) does not fit on the board: each part must be from -7 to 7")]
    LongStep(i128, i128),
    #[error("the limit must be at least 1, not {0}")]
    Limit(i128),
    #[error("start_rank must be from 1 to 8, or None, not {0}")]
    StartRank(i128),
    #[error("a piece's letter must be one letter from a to z, not {0:?}")]
    Letter(String),
    #[error("a piece needs a name")]
    EmptyName,
    #[error("a piece's value must be a finite number, not {0}")]
    Value(f64),
    #[error("the letter '{0}' is repeated: it is given to both the {1} and the {2}")]
    RepeatedLetter(Letter, String, String),
    #[error("promotions names {0:?}, an unknown piece: the rules have no kind with that letter")]
    UnknownPromotion(char),
    #[error("promotions repeats '{0}'")]
    RepeatedPromotion(Letter),
    #[error("promotions names '{0}', but a pawn can become neither a king nor a pawn")]
    ForbiddenPromotion(Letter),
    #[error("promotions is empty, so a pawn that reaches the last rank has nothing to become")]
    NoPromotion,
    #[error("en passant cannot express the double step of the {0}: {1}. Use start_rank=None")]
    DoubleStep(String, &'static str),
}

/// A kind and its tables.
#[derive(Debug)]
struct Compiled {
    kind: Arc<PieceKind>,
    movement: [Movement; 2],
}

impl Compiled {
    fn new(kind: &Arc<PieceKind>) -> Arc<Self> {
        let movement = [Color::Black, Color::White].map(|c| Movement::compile(&kind.strategy, c));
        Arc::new(Self { kind: kind.clone(), movement })
    }

    /// Sorts the kind by what it does. Black's tables are White's turned round, so White's decide.
    fn traits(&self) -> Traits {
        let [pawn, knight, bishop, rook, _, king] =
            STANDARD_KINDS.each_ref().map(|c| &c.movement[1]);
        let does = |parts: &[&Movement]| self.movement[1].is_union_of(parts);
        let role = |role, usual| {
            Traits::of(role) | if does(&[usual]) { Traits::NONE } else { Traits::of(Trait::Exotic) }
        };
        match self.kind.letter {
            Letter::PAWN => role(Trait::Pawn, pawn),
            Letter::KING => role(Trait::King, king),
            _ => {
                let basics =
                    [(Trait::Jumps, knight), (Trait::Diagonal, bishop), (Trait::Orthogonal, rook)];
                (1..8)
                    .find_map(|subset| {
                        let chosen = (0..3).filter(|bit| subset >> bit & 1 == 1).map(|i| basics[i]);
                        let (traits, parts): (Vec<_>, Vec<_>) = chosen.unzip();
                        does(&parts).then(|| traits.into_iter().collect())
                    })
                    .unwrap_or(Traits::of(Trait::Exotic))
            }
        }
    }
}

/// The pawn's double step, as White takes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct DoubleStep {
    step: Direction,
    /// Indexed by colour. Empty if the pawn has no double step.
    starts: [Bitboard; 2],
}

impl DoubleStep {
    /// A FEN records only the square passed over, so that square must tell which pawn to take.
    fn of(pawn: &PieceKind) -> Result<Self, RulesError> {
        let fail = |why| Err(RulesError::DoubleStep(pawn.name.clone(), why));
        let (mut step, mut starts) = (None, Bitboard::EMPTY);
        let rays = pawn.strategy.rays(Color::White, MoveType::Move);
        for ray in rays.into_iter().filter(|ray| ray.only_from.is_some()) {
            for from in Square::all() {
                let Some(to) = ray.path(from).nth(1) else { continue };
                if *step.get_or_insert(ray.step) != ray.step {
                    return fail(
                        "it has several directions, so the square passed does not tell which pawn to take",
                    );
                } else if ray.step.ranks() <= 0 {
                    return fail("it does not go forward");
                } else if to.rank() == 7 {
                    return fail("it ends in a promotion, which leaves no pawn to take");
                }
                starts |= from.bit();
            }
        }
        let turned = Bitboard(starts.0.reverse_bits());
        Ok(Self { step: step.unwrap_or(Direction::NORTH), starts: [turned, starts] })
    }

    #[inline(always)]
    pub fn step(&self, color: Color) -> Direction {
        self.step.seen_by(color)
    }

    #[inline(always)]
    pub fn starts(&self, color: Color) -> Bitboard {
        self.starts[color as usize]
    }
}

/// For a king on one square: from where some exotic enemy could reach it, or each [`king_zone`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ExoticThreats {
    pub king: Bitboard,
    pub zones: [Bitboard; 2],
}

impl ExoticThreats {
    fn against(color: Color, exotic: &[&Arc<Compiled>]) -> [Self; 64] {
        let sources = |to| {
            exotic
                .iter()
                .fold(Bitboard::EMPTY, |all, kind| all | kind.movement[!color as usize].sources(to))
        };
        std::array::from_fn(|from| Self {
            king: sources(Square::new(from as u8)),
            zones: [false, true]
                .map(|castling| king_zone(&TABLES.king, from, castling).union_of(sources)),
        })
    }
}

/// Standard chess with kinds added or replaced. `k` is royal, `r` castles with it, `p` promotes.
#[derive(Debug)]
pub struct Rules {
    /// By [`Letter::index`]. Unused letters hold a piece that cannot move, and have no traits.
    compiled: [Arc<Compiled>; 32],
    traits: [Traits; 32],
    letters: Vec<Letter>,
    promotions: Vec<Letter>,
    pub(super) double_step: DoubleStep,
    pub(super) tables: &'static Tables,
    /// By the king's colour.
    pub(super) exotic_threats: [[ExoticThreats; 64]; 2],
    exotic: bool,
    standard: bool,
    king_steps_twice: bool,
}

static STANDARD_KINDS: LazyLock<[Arc<Compiled>; 6]> =
    LazyLock::new(|| PieceKind::standard().each_ref().map(Compiled::new));

static UNUSED: LazyLock<Arc<Compiled>> = LazyLock::new(|| {
    let strategy = Strategy::leaper(&[]);
    Compiled::new(&Arc::new(PieceKind {
        name: "piece".into(),
        letter: Letter::PAWN,
        strategy,
        value: 0.0,
    }))
});

static STANDARD: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    Arc::new(Rules::new(&[], Rules::STANDARD_PROMOTIONS).expect("standard chess is valid"))
});

impl Rules {
    pub const STANDARD_PROMOTIONS: &str = "qrbn";

    pub fn standard() -> &'static Arc<Self> {
        &STANDARD
    }

    pub fn new(kinds: &[Arc<PieceKind>], promotions: &str) -> Result<Self, RulesError> {
        let mut compiled: [_; 32] = std::array::from_fn(|_| UNUSED.clone());
        let mut letters = Letter::STANDARD.to_vec();
        for standard in STANDARD_KINDS.iter() {
            compiled[standard.kind.letter.index()] = standard.clone();
        }
        for (index, kind) in kinds.iter().enumerate() {
            if let Some(twin) = kinds[..index].iter().find(|other| other.letter == kind.letter) {
                return Err(RulesError::RepeatedLetter(
                    kind.letter,
                    twin.name.clone(),
                    kind.name.clone(),
                ));
            }
            compiled[kind.letter.index()] = Compiled::new(kind);
            if !letters.contains(&kind.letter) {
                letters.push(kind.letter);
            }
        }
        letters[Letter::STANDARD.len()..].sort();
        let mut traits = [Traits::NONE; 32];
        for letter in &letters {
            traits[letter.index()] = compiled[letter.index()].traits();
        }
        let promotions = read_promotions(promotions, &letters)?;
        let moves_as_usual =
            |usual: &Arc<Compiled>| traits[usual.kind.letter.index()] == usual.traits();
        let exotic: Vec<_> = compiled
            .iter()
            .zip(traits)
            .filter(|(_, traits)| traits.has(Trait::Exotic))
            .map(|(kind, _)| kind)
            .collect();
        let king = &compiled[Letter::KING.index()].movement;
        Ok(Self {
            double_step: DoubleStep::of(&compiled[Letter::PAWN.index()].kind)?,
            exotic_threats: [Color::Black, Color::White]
                .map(|color| ExoticThreats::against(color, &exotic)),
            exotic: !exotic.is_empty(),
            standard: letters.len() == 6
                && promotions.len() == 4
                && STANDARD_KINDS.iter().all(moves_as_usual),
            king_steps_twice: Color::ALL.into_iter().any(|color| {
                let (king, rank) = (&king[color as usize], color.rank(0));
                [2, 6]
                    .iter()
                    .any(|&file| king.sources(Square::at(file, rank)).contains(Square::at(4, rank)))
            }),
            tables: &TABLES,
            compiled,
            traits,
            letters,
            promotions,
        })
    }

    /// The standard letters in the order PNBRQK, then the added ones by the alphabet.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &Arc<PieceKind>> {
        self.letters.iter().map(|&letter| self.kind(letter))
    }

    #[inline(always)]
    pub(super) fn letters(&self) -> &[Letter] {
        &self.letters
    }

    #[inline(always)]
    pub fn has(&self, letter: Letter) -> bool {
        self.traits(letter) != Traits::NONE
    }

    /// The kind of a letter that the rules have.
    pub fn kind(&self, letter: Letter) -> &Arc<PieceKind> {
        &self.compiled[letter.index()].kind
    }

    #[inline(always)]
    pub fn promotions(&self) -> &[Letter] {
        &self.promotions
    }

    /// Whether the game is standard chess, whatever the pieces are called or worth.
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    /// Whether any kind needs tables of its own in the generator.
    #[inline(always)]
    pub fn is_exotic(&self) -> bool {
        self.exotic
    }

    /// Whether e1g1 or e1c1 can be a plain king move, and so cannot stand for castling.
    #[inline(always)]
    pub(super) fn king_steps_twice(&self) -> bool {
        self.king_steps_twice
    }

    #[inline(always)]
    pub(super) fn traits(&self, letter: Letter) -> Traits {
        self.traits[letter.index()]
    }

    #[inline(always)]
    pub(super) fn has_standard(&self, role: Letter) -> bool {
        !self.traits(role).has(Trait::Exotic)
    }

    #[inline(always)]
    pub(super) fn movement(&self, piece: Piece) -> &Movement {
        &self.compiled[piece.letter().index()].movement[piece.color() as usize]
    }
}

fn read_promotions(text: &str, known: &[Letter]) -> Result<Vec<Letter>, RulesError> {
    let mut promotions = Vec::new();
    for symbol in text.chars() {
        let letter = u8::try_from(symbol).ok().and_then(Letter::from_ascii);
        match letter.filter(|letter| known.contains(letter)) {
            None => return Err(RulesError::UnknownPromotion(symbol)),
            Some(letter @ (Letter::KING | Letter::PAWN)) => {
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
            || self.promotions == other.promotions && self.kinds().eq(other.kinds())
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.promotions.hash(state);
        self.kinds().for_each(|kind| kind.hash(state));
    }
}
