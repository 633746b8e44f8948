//! An unchecked set-up, and how it becomes a checked [`Position`].

use super::castling::{KING_FILE, Wing};
use super::engine::with_engine;
use super::layout::{Layout, Mailbox, Trait, en_passant_victim};
use super::{Bitboard, Color, Letter, MoveType, Piece, Position, Rules, Square};

/// How much is asked of a set-up. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Validation {
    /// Nothing. Rights that cannot be used are dropped.
    None,
    /// As `Playable`, but one side may have no pieces at all.
    Study,
    /// One king a side, which cannot be taken, and no pawn on a rank where it cannot be.
    Playable,
    /// Also no more pieces or checkers than standard chess can produce.
    Reachable,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{0} has no king")]
    NoKing(Color),
    #[error("{0} has {1} kings")]
    SeveralKings(Color, u32),
    #[error("there is a pawn on {0}, a back rank")]
    PawnOnBackRank(Square),
    #[error("the side not to move is in check: {0}'s king is attacked from {1}")]
    OpponentInCheck(Color, Square),
    #[error("{0} has {1} pawns")]
    TooManyPawns(Color, u32),
    #[error("{0} has {1} pieces")]
    TooManyPieces(Color, u32),
    #[error("no move could have given {0} these {1} checks at once")]
    ImpossibleCheck(Color, u32),
    #[error("the en passant square is {0}, but no pawn of {1}'s can just have passed it")]
    EnPassant(Square, Color),
    #[error("the castling field gives {0} two {wing} rights", wing = .1.name())]
    RepeatedRight(Color, Wing),
    #[error("the castling field names the rook on {0}, which can castle only with chess960=True")]
    NeedsChess960(Square),
}

impl SetupError {
    /// Whether [`Validation::None`] would have let it through.
    pub fn is_optional(&self) -> bool {
        !matches!(self, Self::RepeatedRight(..) | Self::NeedsChess960(_))
    }
}

/// One letter of a castling field.
#[derive(Clone, Copy, Debug)]
pub enum Right {
    /// K or Q: the outermost rook on that wing.
    Outermost(Wing),
    File(u8),
}

#[derive(Clone, Debug)]
pub struct Setup {
    layout: Layout,
    mailbox: Mailbox,
    pub turn: Color,
    /// By colour, in the order given.
    pub rights: [[Option<Right>; 2]; 2],
    pub en_passant: Option<Square>,
    pub halfmove_clock: u32,
    pub fullmove_number: u32,
}

impl Setup {
    pub fn empty() -> Self {
        Self {
            layout: Layout::default(),
            mailbox: Mailbox::EMPTY,
            turn: Color::White,
            rights: [[None; 2]; 2],
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// The pieces on each square. The rules must have all their letters.
    pub fn place(&mut self, rules: &Rules, pieces: [Option<Piece>; 64]) {
        self.place_symbols(rules, Mailbox(pieces.map(|piece| piece.map_or(0, Piece::symbol))));
    }

    /// Returns the squares of the symbols that the rules have.
    #[inline(always)]
    pub(super) fn place_symbols(&mut self, rules: &Rules, mailbox: Mailbox) -> Bitboard {
        (self.mailbox, self.layout) = (mailbox, Layout::of(rules, &mailbox));
        self.layout.occupied()
    }

    /// Start position `number` of Chess960, from 0 to 959, in Scharnagl's numbering.
    pub fn chess960(rules: &Rules, number: usize) -> Self {
        let mut back = [None; 8];
        back[number % 4 * 2 + 1] = Some(Letter::BISHOP);
        back[number / 4 % 4 * 2] = Some(Letter::BISHOP);
        let knights = (0..4).flat_map(|first| (first..4).map(move |second| (first, second)));
        let (first, second) = knights.cycle().nth(number / 96).unwrap_or_default();
        let (knight, rook) = (Letter::KNIGHT, Letter::ROOK);
        let rest = [
            (number / 16 % 6, Letter::QUEEN),
            (first, knight),
            (second, knight),
            (0, rook),
            (0, Letter::KING),
            (0, rook),
        ];
        for (skipped, letter) in rest {
            if let Some(free) = back.iter_mut().filter(|slot| slot.is_none()).nth(skipped) {
                *free = Some(letter);
            }
        }
        let mut pieces = [None; 64];
        for (color, file) in
            Color::ALL.into_iter().flat_map(|color| (0..8).map(move |file| (color, file)))
        {
            pieces[Square::at(file, color.rank(0)).index()] =
                back[usize::from(file)].map(|l| l.of(color));
            pieces[Square::at(file, color.rank(1)).index()] = Some(Letter::PAWN.of(color));
        }
        let mut setup = Self {
            rights: [Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2],
            ..Self::empty()
        };
        setup.place(rules, pieces);
        setup
    }

    /// `chess960: None` detects it from the castling rights.
    #[inline(always)]
    pub fn build(
        &self,
        rules: &Rules,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Position, SetupError> {
        let mut position = Position {
            layout: self.layout,
            mailbox: self.mailbox,
            passed: None,
            turn: self.turn,
            chess960: false,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
        };
        position.validate(rules, validation)?;
        self.grant_rights(&mut position, chess960, validation)?;
        if let Some(passed) = self.en_passant {
            if position.was_just_passed(rules, passed) {
                (position.passed, position.layout.en_passant) = (Some(passed), passed.bit());
                let takers = with_engine!(rules, |engine| position
                    .scene(engine, self.turn)
                    .en_passant_takers());
                position.layout.en_passant = passed.bit().when(takers.any());
            } else if validation > Validation::None {
                return Err(SetupError::EnPassant(passed, !self.turn));
            }
        }
        Ok(position)
    }

    fn grant_rights(
        &self,
        position: &mut Position,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        // The rooks that the rights stand for in each game, and whether every right found one.
        let (mut standard, mut shuffled) = (Bitboard::EMPTY, Bitboard::EMPTY);
        let (mut all_standard, mut all_shuffled, mut named) = (true, true, None);
        for color in Color::ALL {
            if self.rights[color as usize][0].is_none() && self.rights[color as usize][1].is_none()
            {
                continue;
            }
            let rights = self.rights[color as usize].into_iter().flatten();
            let home = Bitboard::rank(color.rank(0));
            let Some(king) = self.layout.kings(color).single().filter(|&king| home.contains(king))
            else {
                all_shuffled = false;
                continue;
            };
            let rooks = position.squares_of(Letter::ROOK.of(color)) & home;
            for right in rights {
                let (wing, rook) = match right {
                    Right::Outermost(wing @ Wing::King) => {
                        (wing, (rooks & wing.beside(king)).last())
                    }
                    Right::Outermost(wing @ Wing::Queen) => {
                        (wing, (rooks & wing.beside(king)).first())
                    }
                    Right::File(file) => {
                        let wing = if file > king.file() { Wing::King } else { Wing::Queen };
                        (wing, (rooks & Bitboard::file(file)).first())
                    }
                };
                let Some(rook) = rook else {
                    all_shuffled = false;
                    continue;
                };
                if (shuffled & wing.beside(king)).any() {
                    return Err(SetupError::RepeatedRight(color, wing));
                }
                shuffled |= rook.bit();
                // No Chess960 king starts in a corner, so there the right is more likely stale.
                all_shuffled &= (1..7).contains(&king.file()) || validation == Validation::None;
                if king.file() == KING_FILE && rook.file() == wing.corner_file() {
                    standard |= rook.bit();
                } else {
                    all_standard = false;
                    named = named.or(matches!(right, Right::File(_)).then_some(rook));
                }
            }
        }
        position.chess960 = chess960.unwrap_or(all_shuffled && !all_standard);
        position.layout.castling = if position.chess960 { shuffled } else { standard };
        match named {
            Some(rook) if !position.chess960 => Err(SetupError::NeedsChess960(rook)),
            _ => Ok(()),
        }
    }
}

impl Rules {
    /// The position in which a game begins.
    pub fn start(&self) -> Position {
        let fen = super::STARTING_FEN;
        if self.is_standard() {
            return Position::start();
        }
        Position::from_fen(self, fen, None, Validation::None).expect("all rules have these pieces")
    }
}

impl Position {
    pub fn start() -> Self {
        static START: std::sync::LazyLock<Position> = std::sync::LazyLock::new(|| {
            Position::from_fen(Rules::standard(), super::STARTING_FEN, None, Validation::Reachable)
                .expect("the starting position is valid")
        });
        *START
    }

    fn was_just_passed(&self, rules: &Rules, passed: Square) -> bool {
        let (them, victim) = (!self.turn, en_passant_victim(rules, self.turn, passed));
        let step = rules.double_step.step(them);
        passed.step(step) == Some(victim)
            && self.piece_at(victim) == Some(Letter::PAWN.of(them))
            && self.piece_at(passed).is_none()
            && (passed.bit().shift(step.reversed())
                & rules.double_step.starts(them)
                & !self.occupied())
            .any()
    }

    pub fn validate(&self, rules: &Rules, validation: Validation) -> Result<(), SetupError> {
        if validation == Validation::None {
            return Ok(());
        }
        let counted = validation == Validation::Reachable && rules.is_standard();
        for color in Color::ALL {
            let (side, kings) = (self.side(color), self.layout.kings(color));
            let absent =
                validation == Validation::Study && side.is_empty() && self.occupied().any();
            if kings.several() {
                return Err(SetupError::SeveralKings(color, kings.len()));
            } else if kings.is_empty() && !absent {
                return Err(SetupError::NoKing(color));
            }
            let pawns = side & self.layout.with(Trait::Pawn);
            let first_rank = Bitboard::rank(color.rank(0)).when(rules.has_standard(Letter::PAWN));
            if let Some(square) = (pawns & (Bitboard::rank(color.rank(7)) | first_rank)).first() {
                return Err(SetupError::PawnOnBackRank(square));
            } else if counted && pawns.len() > 8 {
                return Err(SetupError::TooManyPawns(color, pawns.len()));
            } else if counted && side.len() > 16 {
                return Err(SetupError::TooManyPieces(color, side.len()));
            }
        }
        let (on_them, on_us) = with_engine!(rules, |engine| (
            self.scene(engine, !self.turn).checkers(),
            self.scene(engine, self.turn).checkers()
        ));
        if let Some(checker) = on_them.first() {
            return Err(SetupError::OpponentInCheck(!self.turn, checker));
        }
        if counted && on_us.several() && self.is_impossible(rules, on_us) {
            return Err(SetupError::ImpossibleCheck(self.turn, on_us.len()));
        }
        Ok(())
    }

    /// A double check is two pieces on different lines, of which one was uncovered.
    fn is_impossible(&self, rules: &Rules, checkers: Bitboard) -> bool {
        let slides = |from: Square| {
            self.piece_at(from).is_some_and(|piece| {
                rules.movement(piece).reach(from, MoveType::Attack).slides.any()
            })
        };
        let flanked = checkers.first().zip(checkers.last()).is_some_and(|(first, last)| {
            (rules.tables.between(first, last) & self.layout.kings(self.turn)).any()
        });
        checkers.len() > 2 || flanked || !checkers.into_iter().any(slides)
    }
}
