//! Finding the reason why a move is illegal, and putting it in a sentence.

use super::castling::{Castle, KING_FILE, Obstacle, Stage};
use super::engine::with_engine;
use super::notation::{Notation, Pattern};
use super::{
    Bitboard, Color, Letter, Move, MoveType, Piece, Play, PlayKind, Position, Reason, Rules,
    Square, Verdict, Wing,
};
use crate::text::listed;

/// A reason, the pieces to blame, and the clause that follows "White cannot …: ".
type Fault = (Reason, Bitboard, String);

/// A position with its rules, for asking why.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a Rules,
    pub position: &'a Position,
}

impl Judge<'_> {
    pub fn text(self, text: &str) -> Verdict {
        match Notation::parse(text.as_bytes()) {
            None => Verdict::unreadable(text, "cannot be read as a move in SAN or UCI"),
            Some(notation) => self.notation(text, notation),
        }
    }

    /// `notation` is what `text` was read as.
    pub fn notation(self, text: &str, notation: Notation) -> Verdict {
        match notation {
            Notation::Squares(mv) => self.squares(mv),
            Notation::Castle(wing) => self.castling(self.position.turn, wing),
            Notation::Piece(pattern) if !self.rules.has(pattern.letter) => {
                let letter = char::from(pattern.letter.upper());
                Verdict::unreadable(
                    text,
                    &format!("cannot be read as a move: no piece has the letter {letter}"),
                )
            }
            Notation::Piece(pattern) => {
                self.pattern(text.trim(), self.position.reconsider(self.rules, pattern))
            }
        }
    }

    pub fn squares(self, mv: Move) -> Verdict {
        if mv.is_null() {
            return self.pass();
        }
        match self.position.castling_attempt(self.rules, mv) {
            Some(_) if mv.promotion.is_some() => {
                let fault =
                    (Reason::PromotionInvalid, mv.from.bit(), "only a pawn can promote".into());
                self.conclude(self.position.turn, "castle and promote", Some(mv), Some(fault))
            }
            Some(castle) => self.castle(self.position.turn, castle.wing(), Some(castle)),
            None => self.step(mv),
        }
    }

    /// Whether `color` could castle if it were to move.
    pub fn castling(self, color: Color, wing: Wing) -> Verdict {
        let rank = color.rank(0);
        let usual = Castle {
            king: Square::at(KING_FILE, rank),
            rook: Square::at(wing.corner_file(), rank),
        };
        let at_home = !self.position.chess960 && self.position.king(color) == Some(usual.king);
        self.castle(
            color,
            wing,
            self.position.castling_right(color, wing).or(at_home.then_some(usual)),
        )
    }

    fn conclude(
        self,
        color: Color,
        action: &str,
        mv: Option<Move>,
        fault: Option<Fault>,
    ) -> Verdict {
        match fault {
            None => Verdict {
                reason: None,
                squares: Bitboard::EMPTY,
                mv,
                sentence: format!("{color} can {action}."),
            },
            Some((reason, squares, why)) => {
                Verdict::refusal(reason, squares, mv, format!("{color} cannot {action}: {why}."))
            }
        }
    }

    fn name(&self, letter: Letter) -> &str {
        &self.rules.kind(letter).name
    }

    /// "the rook on d8 and the knight on f3"
    fn describe(self, squares: Bitboard) -> String {
        let pieces = self.position.pieces().filter(|(square, _)| squares.contains(*square));
        listed(
            pieces.map(|(square, piece)| format!("the {} on {square}", self.name(piece.letter()))),
            "and",
        )
    }

    fn which_attack(self, attackers: Bitboard) -> String {
        format!(
            "which {} attack{}",
            self.describe(attackers),
            if attackers.several() { "" } else { "s" }
        )
    }

    fn in_the_way(self, blockers: Bitboard) -> String {
        format!(
            "{} {} in the way",
            self.describe(blockers),
            if blockers.several() { "are" } else { "is" }
        )
    }

    fn in_check(self, checkers: Bitboard) -> String {
        format!("the {} is in check from {}", self.name(Letter::KING), self.describe(checkers))
    }

    fn pass(self) -> Verdict {
        let fault = match self.position.checkers_of(self.rules, self.position.turn) {
            checkers if checkers.any() => (Reason::StillInCheck, checkers, self.in_check(checkers)),
            none => (
                Reason::SameSquare,
                none,
                "a pass is not a legal move, though push takes one".into(),
            ),
        };
        self.conclude(self.position.turn, "pass", Some(Move::NULL), Some(fault))
    }

    fn castle(self, color: Color, wing: Wing, castle: Option<Castle>) -> Verdict {
        let (position, king) = (self.position, self.name(Letter::KING));
        let fault = match castle.filter(|castle| position.layout.castling.contains(castle.rook)) {
            None => Some((
                Reason::NoCastlingRight,
                Bitboard::EMPTY,
                "there is no right to castle on that side".into(),
            )),
            Some(castle) => with_engine!(self.rules, |engine| position
                .scene(engine, color)
                .castling_obstacle(castle))
            .map(|obstacle| match obstacle {
                Obstacle::Blocked(by) => (Reason::CastlingBlocked, by, self.in_the_way(by)),
                Obstacle::Attacked { by, stage: Stage::Start, .. } => {
                    (Reason::CastlingOutOfCheck, by, self.in_check(by))
                }
                Obstacle::Attacked { square, by, stage: Stage::Crossing } => (
                    Reason::CastlingThroughCheck,
                    by,
                    format!("the {king} would cross {square}, {}", self.which_attack(by)),
                ),
                Obstacle::Attacked { square, by, stage: Stage::End } => (
                    Reason::CastlingIntoCheck,
                    by,
                    format!("the {king} would land on {square}, {}", self.which_attack(by)),
                ),
            }),
        };
        let mv = castle.map(|castle| position.to_move(self.rules, castle.play()));
        self.conclude(color, &format!("castle {}", wing.name()), mv, fault)
    }

    /// A move other than castling.
    fn step(self, mv: Move) -> Verdict {
        let (us, Move { from, to, .. }) = (self.position.turn, mv);
        let Some(piece) = self.position.piece_at(from) else { return Verdict::no_piece(mv) };
        let mover = self.describe(from.bit());
        if piece.color() != us {
            let sentence = format!("It is {us}'s turn, and {mover} is {}'s.", !us);
            return Verdict::refusal(Reason::WrongTurn, from.bit(), Some(mv), sentence);
        } else if from == to {
            return Verdict { mv: Some(mv), ..Verdict::same_square(from) };
        }
        let play = match self.position.classify(self.rules, Move::new(from, to, None)) {
            play if play.kind == PlayKind::EnPassant => play,
            _ => Play { from, to, kind: PlayKind::Plain },
        };
        let fault = self
            .movement_fault(piece, play)
            .or_else(|| self.promotion_fault(piece, mv))
            .or_else(|| self.check_fault(piece, play));
        self.conclude(us, &format!("move {mover} to {to}"), Some(mv), fault)
    }

    fn movement_fault(self, piece: Piece, play: Play) -> Option<Fault> {
        let (position, Play { from, to, .. }) = (self.position, play);
        if position.side(piece.color()).contains(to) {
            let why = format!("{} is {}'s own", self.describe(to.bit()), piece.color());
            return Some((Reason::OwnPiece, to.bit(), why));
        }
        let kind = self.rules.kind(piece.letter());
        // For each ray that leads to the target, the first piece before it.
        let blockers = |move_type| -> Vec<Option<Square>> {
            let rays = kind.strategy.rays(piece.color(), move_type);
            let leading = rays.into_iter().filter(|ray| ray.path(from).any(|square| square == to));
            leading
                .map(|ray| {
                    ray.path(from)
                        .take_while(|&s| s != to)
                        .find(|&s| position.occupied().contains(s))
                })
                .collect()
        };
        let (moving, attacking) = (blockers(MoveType::Move), blockers(MoveType::Attack));
        let capture = position.captured(play).is_some();
        let blocked = |by: Bitboard| Some((Reason::Blocked, by, self.in_the_way(by)));
        let shape =
            |how| Some((Reason::WrongShape, from.bit(), format!("the {} {how}", kind.name)));
        match if capture { &attacking } else { &moving } {
            ways if ways.contains(&None) => None,
            ways if !ways.is_empty() => blocked(ways.iter().flatten().copied().collect()),
            _ if !moving.is_empty() => {
                blocked(moving.iter().map(|first| first.unwrap_or(to)).collect())
            }
            _ if !attacking.is_empty() => shape("moves that way only to capture"),
            _ => shape("does not move that way"),
        }
    }

    fn promotion_fault(self, piece: Piece, mv: Move) -> Option<Fault> {
        let promotes = piece.letter() == Letter::PAWN && mv.to.rank() == piece.color().rank(7);
        let choices =
            || listed(self.rules.promotions().iter().map(|&letter| self.name(letter).into()), "or");
        let (reason, why) = match mv.promotion {
            None if promotes => {
                (Reason::PromotionMissing, format!("the promotion piece is missing: {}", choices()))
            }
            Some(_) if !promotes => {
                let pawn = self.name(Letter::PAWN);
                (
                    Reason::PromotionInvalid,
                    format!("promotion is only for a {pawn} that reaches the last rank"),
                )
            }
            Some(letter) if !self.rules.promotions().contains(&letter) => (
                Reason::PromotionInvalid,
                format!("promotion is to {}, not to '{letter}'", choices()),
            ),
            _ => return None,
        };
        Some((reason, mv.from.bit(), why))
    }

    fn check_fault(self, piece: Piece, play: Play) -> Option<Fault> {
        let (position, us, king) = (self.position, piece.color(), self.name(Letter::KING));
        let checkers =
            with_engine!(self.rules, |engine| position.scene(engine, us).checkers_after(play));
        let uncovered = checkers & !position.checkers_of(self.rules, us);
        if checkers.is_empty() {
            None
        } else if piece.letter() == Letter::KING {
            Some((
                Reason::IntoCheck,
                checkers,
                format!("it would be in check from {}", self.describe(checkers)),
            ))
        } else if uncovered.any() {
            Some((
                Reason::Pinned,
                uncovered,
                format!("it is pinned to the {king} by {}", self.describe(uncovered)),
            ))
        } else {
            Some((
                Reason::StillInCheck,
                checkers,
                format!("the {king} would still be in check from {}", self.describe(checkers)),
            ))
        }
    }

    /// Tries each piece that fits the text, and reports on the one that gets furthest.
    fn pattern(self, text: &str, pattern: Pattern) -> Verdict {
        let (position, us) = (self.position, self.position.turn);
        let pieces = position.squares_of(pattern.letter.of(us)) & pattern.sources;
        let reaching = position.candidates(self.rules, pattern);
        let attempt = |from| Move::new(from, pattern.to, pattern.promotion);
        let tried = if reaching.any() { reaching } else { pieces };
        let verdicts: Vec<Verdict> =
            tried.into_iter().map(|from| self.step(attempt(from))).collect();
        let legal: Bitboard = verdicts
            .iter()
            .filter(|v| v.reason.is_none())
            .filter_map(|v| Some(v.mv?.from))
            .collect();
        let (name, action) = (self.name(pattern.letter), format!("play {text}"));
        if legal.several() {
            let sentence = format!(
                "{text} is ambiguous: {} can each move to {}.",
                self.describe(legal),
                pattern.to
            );
            return Verdict::refusal(Reason::Ambiguous, legal, None, sentence);
        } else if tried.several()
            && verdicts.iter().all(|verdict| verdict.reason == Some(Reason::WrongShape))
        {
            let why = format!("{} cannot reach {} in one move", self.describe(tried), pattern.to);
            return self.conclude(us, &action, None, Some((Reason::WrongShape, tried, why)));
        }
        let furthest = verdicts
            .into_iter()
            .rev()
            .max_by_key(|verdict| (verdict.reason.is_none(), verdict.reason));
        furthest.unwrap_or_else(|| match pattern.sources.single() {
            Some(from) if !position.side(us).contains(from) => self.step(attempt(from)),
            only => {
                let place = match (only, pattern.sources.first()) {
                    (Some(from), _) => format!(" on {from}"),
                    (_, Some(first)) if pattern.sources == Bitboard::file(first.file()) => {
                        format!(" on the {}-file", char::from(first.ascii()[0]))
                    }
                    (_, Some(first)) if pattern.sources == Bitboard::rank(first.rank()) => {
                        format!(" on rank {}", first.rank() + 1)
                    }
                    _ if pattern.sources == Bitboard::FULL => String::new(),
                    _ => " that fits".into(),
                };
                let why = format!("there is no {} {name}{place}", us.lower_name());
                self.conclude(us, &action, None, Some((Reason::NoPiece, Bitboard::EMPTY, why)))
            }
        })
    }
}
