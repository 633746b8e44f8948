//! The pieces of a variant: who can have which, how they move, and which of them are pawns.

use super::config::{Config, PieceType, sided, unsupported};
use super::types::{misplayed, mobility_option, soldier, strategy_of};
use crate::rules::{Laws, MoveType, RayMode, Strategy, Zone};
use crate::types::{Color, Direction, Letter, Letters, Piece, Size, SquareSet};

/// A variant's options, with what follows from its start.
pub struct Variant<'a> {
    pub config: &'a Config,
    pub size: Size,
    /// The pieces of the start, those in pockets included.
    pub start: Vec<Piece>,
    /// By colour: the kinds that a side can ever have.
    owned: [Letters; 2],
}

/// The steps that a strategy takes once, unhindered.
fn steps(strategy: &Strategy, move_type: MoveType) -> Vec<Direction> {
    let rays = strategy.rays(Color::White, move_type, Size::LARGEST).into_iter();
    rays.filter(|ray| ray.mode == RayMode::Free).map(|ray| ray.step).collect()
}

/// The terms of Betza notation that always apply, and those that are marked as first moves.
fn split_initial(betza: &str) -> [String; 2] {
    let mut parts = [String::new(), String::new()];
    let mut rest = betza;
    while !rest.is_empty() {
        let atom = rest.find(|symbol: char| !symbol.is_lowercase()).unwrap_or(rest.len());
        let next = rest[atom..].find(char::is_lowercase).map_or(rest.len(), |next| atom + next);
        let (modifiers, atoms) = rest[..next].split_at(atom);
        // A modifier holds for one atom, with its range.
        let mut symbols = atoms.char_indices();
        let first = symbols.next().map(|(_, first)| first);
        let ends =
            symbols.find(|&(at, next)| at > 1 || !next.is_ascii_digit() && Some(next) != first);
        let (own, others) = atoms.split_at(ends.map_or(atoms.len(), |(at, _)| at));
        let term = modifiers.replace(['i', 'e'], "") + own;
        parts[usize::from(modifiers.contains('i'))] += &term;
        parts[0] += others;
        rest = &rest[next..];
    }
    parts
}

impl<'a> Variant<'a> {
    pub fn new(config: &'a Config) -> Result<Self, String> {
        let placement = config.text("startFen").split(' ').next().unwrap_or_default();
        let start: Vec<Piece> = placement.bytes().filter_map(Piece::from_symbol).collect();
        let changes_sides = config.flag("capturesToHand")?;
        let owned = [Color::Black, Color::White].map(|color| {
            let own = start.iter().filter(|piece| changes_sides || piece.color() == color);
            let promoted = config.letters(&sided("promotionPieceTypes", color));
            own.map(|piece| piece.letter()).chain(promoted.iter()).collect()
        });
        Ok(Self { config, size: config.size()?, start, owned })
    }

    /// The sides that can have a kind. One that neither can is taken to be White's.
    fn owners(&self, letter: Letter) -> Vec<Color> {
        let mut owners = Color::ALL.to_vec();
        owners.retain(|&color| self.owned[color as usize].has(letter));
        if owners.is_empty() { vec![Color::White] } else { owners }
    }

    pub fn is_in_play(&self, letter: Letter) -> bool {
        self.owned.iter().any(|owned| owned.has(letter))
    }

    /// What each owner of a kind says of it, which must be the same.
    fn agreed<T: PartialEq>(
        &self,
        option: &str,
        letter: Letter,
        of: impl Fn(Color) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut values = self.owners(letter).into_iter().map(of).collect::<Result<Vec<_>, _>>()?;
        values.dedup();
        match <[T; 1]>::try_from(values) {
            Ok([value]) => Ok(value),
            Err(_) => unsupported(option, &format!("differs between the sides for '{letter}'")),
        }
    }

    /// The kinds that an option names, for whichever side has them.
    pub fn letters(&self, option: &str) -> Result<Letters, String> {
        let mut letters = Vec::new();
        for PieceType { letter, .. } in &self.config.pieces {
            let names = |color| Ok(self.config.letters(&sided(option, color)).has(*letter));
            if self.agreed(option, *letter, names)? {
                letters.push(*letter);
            }
        }
        Ok(letters.into_iter().collect())
    }

    /// A region of a kind, as seen from White's seat.
    fn region(
        &self,
        letter: Letter,
        option: impl Fn(Color) -> String,
    ) -> Result<SquareSet, String> {
        let seen = |color| Ok(self.size.seen_by(color, self.config.region(&option(color))?));
        self.agreed(&option(Color::Black), letter, seen)
    }

    fn double_step_region(&self, letter: Letter) -> Result<SquareSet, String> {
        let config = self.config;
        if config.base == "horde" {
            let regions = Color::ALL.map(|color| config.text(&sided("doubleStepRegion", color)));
            if regions != ["*1 *2", "*7"] || !config.flag("doubleStep")? || self.size.ranks() != 8 {
                return unsupported("doubleStepRegionWhite", "differs from that of horde");
            }
            return Ok(SquareSet::rank(1));
        }
        match config.flag("doubleStep")? {
            true => self.region(letter, |color| sided("doubleStepRegion", color)),
            false => Ok(SquareSet::EMPTY),
        }
    }

    /// How a type moves, and whether it has a double step that could be taken en passant.
    pub fn strategy(&self, piece: &PieceType) -> Result<(Strategy, bool), String> {
        let PieceType { name, letter, betza } = piece;
        let named = |why: String| format!("{name} is not supported: {why}");
        let [always, initial] = split_initial(if name == "pawn" { "mfWcfFifmnD" } else { betza });
        let mut strategy = strategy_of(&always).map_err(named)?;
        let initial = strategy_of(&initial).map_err(named)?.only(MoveType::Move);
        let faults = [&strategy, &initial].map(|part| misplayed(part, self.size));
        if let Some(why) = faults[0].or(faults[1]).filter(|_| name != "janggiElephant") {
            return Err(named(why.into()));
        }
        let crossing = self.config.line("soldierPromotionRank")?;
        if name == "soldier" && crossing > 0 {
            let beyond = Zone::LastRanks(self.size.ranks().saturating_sub(crossing));
            strategy = soldier(beyond.squares(Color::White, self.size));
        }
        let first_moves = initial.rays(Color::White, MoveType::Move, self.size);
        let starts = if first_moves.is_empty() {
            SquareSet::EMPTY
        } else {
            self.double_step_region(*letter)?
        };
        if starts.any() {
            let mut halves = steps(&strategy, MoveType::Move);
            let doubles = |half: &Direction| Direction::of(2 * half.files(), 2 * half.ranks());
            halves.retain(|half| first_moves.iter().any(|ray| ray.step == doubles(half)));
            let doubled = Vec::from_iter(halves.iter().map(doubles));
            if Strategy::lame(&doubled, 1).map(|lame| lame.only(MoveType::Move)) != Ok(initial) {
                return Err(named("its first move is no double step".into()));
            }
            strategy = self.with_double_steps(strategy, &halves, starts);
        }
        let home = self.region(*letter, |color| mobility_option(name, color))?;
        if home.any() && home != self.size.squares() {
            strategy = strategy.confined_to(home);
        }
        Ok((strategy, starts.any()))
    }

    fn with_double_steps(
        &self,
        mut strategy: Strategy,
        halves: &[Direction],
        starts: SquareSet,
    ) -> Strategy {
        for rank in 0..self.size.ranks() - 2 {
            let row = SquareSet::rank(rank) & self.size.squares();
            let step = Strategy::pawn(halves, &[], Some((rank + 1).into())).expect("it is a rank");
            if (row & !starts).is_empty() {
                strategy = strategy.union(&step);
            } else if (row & starts).any() {
                strategy = strategy.union(&step.starting_in(row & starts));
            }
        }
        strategy
    }

    /// Sets the laws of pawns. Fairy-Stockfish has an option for each thing that a pawn does, and here
    /// a pawn does them all. `kinds` are as [`Self::strategy`] gives them.
    pub fn set_pawns(
        &self,
        laws: &mut Laws,
        kinds: &[(Letter, Strategy, bool)],
    ) -> Result<(), String> {
        let config = self.config;
        let usual = config.letter("pawn");
        let with_usual = |option| {
            let letters = self.letters(option)?.iter().filter(|&letter| self.is_in_play(letter));
            Ok::<Letters, String>(letters.chain(usual).collect())
        };
        let promoters = with_usual("promotionPawnTypes")?;
        let clock_resetters = with_usual("nMoveRuleTypes")?;
        laws.pawns = clock_resetters.iter().chain(promoters.iter()).collect();
        laws.promotion_optional = !config.flag("mandatoryPawnPromotion")?;
        laws.promotion_zone = config.zone("promotionRegion")?;
        if promoters.is_empty() {
            laws.promotion_zone =
                if laws.pawns.is_empty() { Zone::LastRanks(1) } else { Zone::Nowhere };
        } else if promoters != laws.pawns {
            return unsupported("promotionPawnTypes", "lacks one of the nMoveRuleTypes");
        } else if clock_resetters != laws.pawns {
            return unsupported("nMoveRuleTypes", "lacks one of the promotionPawnTypes");
        }
        if laws.pawns.iter().any(|letter| Some(letter) != usual) {
            for option in ["blastOnCapture", "pieceDrops"] {
                if config.flag(option)? {
                    return unsupported(option, "would not treat a custom pawn as a pawn");
                }
            }
        }
        let pawns = || kinds.iter().filter(|kind| laws.pawns.has(kind.0));
        let goes_back = |strategy| {
            let steps = steps(strategy, MoveType::Move);
            steps.iter().any(|step| steps.contains(&step.reversed()))
        };
        laws.pawn_moves_reset = !pawns().any(|kind| goes_back(&kind.1));
        laws.en_passant = self.en_passant(laws.pawns, with_usual("enPassantTypes")?, kinds)?;
        self.check_immobility(laws, kinds)
    }

    fn en_passant(
        &self,
        pawns: Letters,
        named: Letters,
        kinds: &[(Letter, Strategy, bool)],
    ) -> Result<Letters, String> {
        let mut takers = Vec::new();
        for (letter, strategy, _) in kinds.iter().filter(|kind| named.has(kind.0)) {
            // It takes en passant only where it could not also step.
            let [moves, attacks] = MoveType::ALL.map(|move_type| steps(strategy, move_type));
            match attacks.iter().filter(|step| moves.contains(step)).count() {
                both if both == attacks.len() => {}
                0 => takers.push(*letter),
                _ => {
                    return unsupported(
                        "enPassantTypes",
                        "names a piece that steps where it takes",
                    );
                }
            }
        }
        let takers: Letters = takers.into_iter().collect();
        let in_play = kinds.iter().filter(|kind| self.is_in_play(kind.0));
        let takeable: Letters = in_play.filter(|kind| kind.2).map(|kind| kind.0).collect();
        match self.config.zone("enPassantRegion")? {
            _ if takeable.is_empty() => Ok(Letters::ANY),
            Zone::Nowhere => Ok(Letters::NONE),
            _ if takers.is_empty() => Ok(Letters::NONE),
            Zone::Anywhere if takers == pawns && takeable.without(pawns).is_empty() => {
                Ok(Letters::ANY)
            }
            Zone::Anywhere
                if takers.without(pawns).is_empty() && takeable.without(takers).is_empty() =>
            {
                Ok(takers)
            }
            Zone::Anywhere => unsupported("enPassantTypes", "are not the pawns with a double step"),
            _ => unsupported("enPassantRegion", "is a part of the board"),
        }
    }

    /// Here a pawn must promote where it could never move again, and any other piece may go there.
    fn check_immobility(
        &self,
        laws: &Laws,
        kinds: &[(Letter, Strategy, bool)],
    ) -> Result<(), String> {
        let is_illegal = self.config.flag("immobilityIllegal")?;
        for (letter, strategy, _) in kinds.iter().filter(|kind| self.is_in_play(kind.0)) {
            for color in self.owners(*letter) {
                let rays = strategy.rays(color, MoveType::Move, self.size);
                let is_stuck = |&at: &_| {
                    rays.iter().all(|ray| (ray.range(at) & self.size.squares()).is_empty())
                };
                let stuck: SquareSet =
                    strategy.home(color, self.size).into_iter().filter(is_stuck).collect();
                let zone =
                    laws.promotion_zone.squares(color, self.size).when(laws.pawns.has(*letter));
                if is_illegal && (stuck & !zone).any() {
                    return unsupported(
                        "immobilityIllegal",
                        &format!("bars '{letter}' from some squares"),
                    );
                } else if !is_illegal && laws.promotion_optional && (stuck & zone).any() {
                    return unsupported(
                        "mandatoryPawnPromotion",
                        "lets a pawn stay where it cannot move",
                    );
                }
            }
        }
        Ok(())
    }
}
