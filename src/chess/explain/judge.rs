//! From a move, or its text, to a verdict.

use super::verdict::{Reason, Verdict};
use super::wording::{Fault, Wording};
use crate::notation::{Grammar, Notation, Pattern, Ranks, Relative};
use crate::rules::Rules;
use crate::types::{Castle, Color, Move, Play, Position, Refusal, SquareSet, Wing};

/// A position with its rules, for asking why.
///
/// ```
/// use chess::{Judge, Reason, Rules};
///
/// let rules = Rules::standard();
/// let verdict = Judge { rules, position: &rules.start() }.text("Bc4");
/// assert_eq!(verdict.reason, Some(Reason::Blocked));
/// assert!(verdict.sentence.ends_with("the pawn on e2 is in the way."));
/// ```
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    /// The rules that the position was set up under.
    pub rules: &'a Rules,
    /// The position in which moves are judged.
    pub position: &'a Position,
}

fn conclude(color: Color, action: &str, mv: Option<Move>, fault: Option<Fault>) -> Verdict {
    match fault {
        None => Verdict {
            reason: None,
            squares: SquareSet::EMPTY,
            mv,
            sentence: format!("{color} can {action}."),
        },
        Some((reason, squares, why)) => {
            Verdict::refusal(reason, squares, mv, format!("{color} cannot {action}: {why}."))
        }
    }
}

/// The verdict on the move that is legal, or else on the one that comes closest.
fn furthest(verdicts: Vec<Verdict>) -> Option<Verdict> {
    let progress =
        |verdict: &Verdict| (verdict.reason.is_none(), verdict.reason.map(Reason::progress));
    verdicts.into_iter().rev().max_by_key(progress)
}

/// The pieces whose moves are legal.
fn movers(verdicts: &[Verdict]) -> SquareSet {
    let legal = verdicts.iter().filter(|verdict| verdict.reason.is_none());
    legal.filter_map(|verdict| Some(verdict.mv?.from)).collect()
}

impl<'a> Judge<'a> {
    fn wording(self) -> Wording<'a> {
        Wording { rules: self.rules, position: self.position }
    }

    /// The verdict on a move in SAN, long algebraic or UCI.
    pub fn text(self, text: &str) -> Verdict {
        self.text_in(self.rules.grammar(), text)
    }

    /// The verdict on a move that is read by this grammar.
    pub fn text_in(self, grammar: Grammar, text: &str) -> Verdict {
        let Some(notation) = grammar.parse(text.as_bytes()) else {
            let others = if self.rules.is_xiangqi() {
                ", UCI, ICCS, WXF or Chinese notation"
            } else {
                " or UCI"
            };
            return Verdict::unreadable(text, &format!("cannot be read as a move in SAN{others}"));
        };
        let mut verdict = self.notation(text, notation);
        let readings = [
            (Ranks::Uci, "UCI, with ranks from 1, which push and parse_uci read"),
            (Ranks::Iccs, "ICCS, with ranks from 0, which push_san and parse_san read"),
        ];
        for (ranks, name) in readings {
            let other =
                grammar.with(ranks).parse(text.as_bytes()).filter(|&other| other != notation);
            let is_legal = |other| self.position.resolve(self.rules, other).is_some();
            if verdict.reason.is_some() && other.is_some_and(is_legal) {
                verdict.sentence += &format!(" It would be legal as {name}.");
            }
        }
        verdict
    }

    /// The verdict on `text`, which has already been parsed as `notation`.
    pub fn notation(self, text: &str, notation: Notation) -> Verdict {
        let unreadable =
            |why| Verdict::unreadable(text, &format!("cannot be read as a move: {why}"));
        match notation {
            Notation::Squares(Move { drop: Some(_), .. }) if !self.rules.has_pockets() => {
                unreadable("it is a drop, and these rules have none".to_owned())
            }
            Notation::Piece(Pattern { letter, .. })
            | Notation::Relative(Relative { letter, .. })
            | Notation::Squares(Move { drop: Some(letter), .. })
                if !self.rules.has(letter) =>
            {
                unreadable(format!("no piece has the letter {}", char::from(letter.upper())))
            }
            Notation::Squares(mv) => self.squares(mv),
            Notation::Relative(relative) => self.relative(text.trim(), relative),
            Notation::Castle(wing) => self.castling(self.position.turn, wing),
            Notation::Piece(pattern) => {
                self.pattern(text.trim(), self.position.reconsider(self.rules, pattern))
            }
        }
    }

    /// The refusal of `text` for a legal play, unless it is just what SAN writes for it.
    pub fn strict_san(self, text: &str, play: Play) -> Option<Verdict> {
        let san = self.position.san(self.rules, play);
        (san.as_str() != text).then(|| Verdict {
            mv: Some(self.position.to_move(self.rules, play)),
            ..Verdict::unreadable(
                text,
                &format!("is not strict SAN, which writes this move as {san}"),
            )
        })
    }

    /// The verdict on a move that is given by its squares.
    pub fn squares(self, mv: Move) -> Verdict {
        let us = self.position.turn;
        let ruling = self.position.judge(self.rules, mv);
        let fault = || ruling.err().map(|refusal| self.wording().fault(mv, refusal));
        if mv.is_null() {
            let why = "a pass is not a legal move, though push takes one".into();
            let fault = fault().unwrap_or((Reason::SameSquare, SquareSet::EMPTY, why));
            return conclude(us, "pass", Some(mv), Some(fault));
        } else if let Some(letter) = mv.drop {
            let action = format!("drop a {} on {}", self.wording().name(letter), mv.to);
            return conclude(us, &action, Some(mv), fault());
        }
        match self.position.castling_attempt(self.rules, mv) {
            Some(_) if mv.promotion.is_some() => {
                conclude(us, "castle and promote", Some(mv), fault())
            }
            Some(castle) => self.castle(us, castle.wing(), Some(castle)),
            None => self.worded(mv, ruling),
        }
    }

    /// Whether `color` could castle if it were to move.
    pub fn castling(self, color: Color, wing: Wing) -> Verdict {
        let usual = self.rules.homes[color as usize].castle(wing);
        let at_home = self.rules.castles
            && !self.position.chess960
            && self.position.piece_at(usual.king) == Some(self.rules.laws.castling_king.of(color));
        let castle = self.position.castle(self.rules, color, wing).or(at_home.then_some(usual));
        self.castle(color, wing, castle)
    }

    fn castle(self, color: Color, wing: Wing, castle: Option<Castle>) -> Verdict {
        let ruling = castle
            .ok_or(Refusal::NoCastlingRight)
            .and_then(|castle| self.position.judge_castle(self.rules, color, castle));
        let mv = castle.map(|castle| self.position.to_move(self.rules, castle.play()));
        let fault = ruling.err().map(|why| self.wording().fault(mv.unwrap_or(Move::NULL), why));
        conclude(color, &format!("castle {}", wing.name()), mv, fault)
    }

    /// A move that is not meant as castling, even if a king takes two steps.
    fn step(self, mv: Move) -> Verdict {
        let Self { rules, position } = self;
        let ruling = match position.castling_attempt(rules, mv) {
            Some(_) => position.judge_plain(rules, mv),
            None => position.judge(rules, mv),
        };
        self.worded(mv, ruling)
    }

    fn worded(self, mv: Move, ruling: Result<Play, Refusal>) -> Verdict {
        let us = self.position.turn;
        let mover = self.wording().describe(mv.from.bit());
        match ruling {
            Err(Refusal::NoPiece) => Verdict::no_piece(mv),
            Err(Refusal::WrongTurn) => {
                let sentence = format!("It is {us}'s turn, and {mover} is {}'s.", !us);
                Verdict::refusal(Reason::WrongTurn, mv.from.bit(), Some(mv), sentence)
            }
            Err(Refusal::SameSquare) => Verdict { mv: Some(mv), ..Verdict::same_square(mv.from) },
            Err(over @ Refusal::GameOver) => {
                conclude(us, "move", Some(mv), Some(self.wording().fault(mv, over)))
            }
            _ => {
                let fault = ruling.err().map(|refusal| self.wording().fault(mv, refusal));
                conclude(us, &format!("move {mover} to {}", mv.to), Some(mv), fault)
            }
        }
    }

    fn relative(self, text: &str, relative: Relative) -> Verdict {
        let Self { rules, position } = self;
        let verdicts: Vec<_> = relative.moves(rules, position).map(|mv| self.step(mv)).collect();
        let legal = movers(&verdicts);
        if legal.several() {
            let sentence =
                format!("{text} is ambiguous: it fits {}.", self.wording().describe(legal));
            return Verdict::refusal(Reason::Ambiguous, legal, None, sentence);
        }
        furthest(verdicts).unwrap_or_else(|| {
            let pieces = relative.sources(rules, position);
            let fault = if pieces.any() {
                let why = format!("{} has no such move", self.wording().describe(pieces));
                (Reason::OffBoard, pieces, why)
            } else {
                let name = &rules.kind(relative.letter).name;
                (Reason::NoPiece, pieces, format!("no {name} stands as it says"))
            };
            conclude(position.turn, &format!("play {text}"), None, Some(fault))
        })
    }

    /// Tries each piece that fits the text, and reports on the one that gets furthest.
    fn pattern(self, text: &str, pattern: Pattern) -> Verdict {
        let position = self.position;
        let us = self.position.turn;
        let pieces = position.squares_of(pattern.letter.of(us)) & pattern.sources;
        let reaching = position.candidates(self.rules, pattern);
        let attempt = |from| Move::new(from, pattern.to, pattern.promotion);
        let tried = if reaching.any() { reaching } else { pieces };
        let verdicts: Vec<Verdict> =
            tried.into_iter().map(|from| self.step(attempt(from))).collect();
        let legal = movers(&verdicts);
        let name = &self.rules.kind(pattern.letter).name;
        let action = format!("play {text}");
        if legal.several() {
            let sentence = format!(
                "{text} is ambiguous: {} can each move to {}.",
                self.wording().describe(legal),
                pattern.to
            );
            return Verdict::refusal(Reason::Ambiguous, legal, None, sentence);
        } else if tried.several()
            && verdicts.iter().all(|verdict| verdict.reason == Some(Reason::WrongShape))
        {
            let why = format!(
                "{} cannot reach {} in one move",
                self.wording().describe(tried),
                pattern.to
            );
            return conclude(us, &action, None, Some((Reason::WrongShape, tried, why)));
        }
        furthest(verdicts).unwrap_or_else(|| match pattern.sources.single() {
            Some(from) if !position.side(us).contains(from) => self.step(attempt(from)),
            only => {
                let place = match (only, pattern.sources.first()) {
                    (Some(from), _) => format!(" on {from}"),
                    (_, Some(first)) if pattern.sources == SquareSet::file(first.file()) => {
                        format!(" on the {}-file", char::from(b'a' + first.file()))
                    }
                    (_, Some(first)) if pattern.sources == SquareSet::rank(first.rank()) => {
                        format!(" on rank {}", first.rank() + 1)
                    }
                    _ if pattern.sources == SquareSet::FULL => String::new(),
                    _ => " that fits".into(),
                };
                let why = format!("there is no {} {name}{place}", us.lower_name());
                conclude(us, &action, None, Some((Reason::NoPiece, SquareSet::EMPTY, why)))
            }
        })
    }
}
