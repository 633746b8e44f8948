//! Rules as a section of a variants.ini.

use std::fmt::{Display, Write};

use super::config::sided;
use super::sections::is_built_in;
use super::types::{custom_names, mobility_option, soldier, strategy_of, type_moving};
use crate::notation::Dialect;
use crate::rules::{MoveType, PieceKind, Regions, Rules, RulesError, Strategy, Value, Worth, Zone};
use crate::types::{Color, Direction, Letter, Letters, SquareSet, Wing};

struct Writer<'a> {
    rules: &'a Rules,
    text: String,
    /// The types that have a letter.
    types: Vec<String>,
    /// Where the pawns that have a double step take it from, for White.
    starts: Option<SquareSet>,
}

fn cannot<T>(what: impl Into<String>) -> Result<T, RulesError> {
    Err(RulesError::NoIni(what.into()))
}

fn cannot_by_region<T>(kind: &PieceKind) -> Result<T, RulesError> {
    cannot(format!("the {}, which moves differently in a region", kind.name))
}

impl Rules {
    /// The rules as a section of a variants.ini. It has their name, unless Fairy-Stockfish has a game
    /// of that name already. The options of its older releases are written too.
    ///
    /// ```
    /// let ini = chess::Rules::variant("gardner")?.to_ini()?;
    /// assert!(ini.starts_with("[custom-gardner]\nmaxRank = 5\n"));
    /// # Ok::<(), chess::RulesError>(())
    /// ```
    ///
    /// # Errors
    /// If Fairy-Stockfish would play another game.
    pub fn to_ini(&self) -> Result<String, RulesError> {
        let words = self.name().split(|symbol: char| !symbol.is_ascii_alphanumeric());
        let mut name =
            Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase();
        if name.is_empty() || is_built_in(&name) {
            name = format!("custom-{name}").trim_end_matches('-').into();
        }
        let text = format!("[{name}{}]\n", if self.laws.horde { ":horde" } else { "" });
        let mut writer = Writer { rules: self, text, types: Vec::new(), starts: None };
        writer.pieces()?;
        writer.pawns()?;
        writer.castling()?;
        writer.endings()?;
        // The reader knows which options go together.
        match Self::from_ini(&writer.text, &name) {
            Err(RulesError::Ini { why, .. }) => cannot(format!("these rules: {why}")),
            Ok(read) if self.laws.pawn_moves_reset && !read.laws.pawn_moves_reset => {
                cannot("a pawn that can go back, unless pawn_moves_reset is False")
            }
            other => other.map(|_| writer.text),
        }
    }
}

impl Writer<'_> {
    fn set(&mut self, option: &str, value: impl Display) {
        let value = value.to_string();
        let _ = writeln!(self.text, "{option} = {}", if value.is_empty() { "-" } else { &value });
    }

    /// Fairy-Stockfish reads ranks and single squares.
    fn set_region(&mut self, option: &str, region: SquareSet) {
        let size = self.rules.size();
        let mut parts = Vec::new();
        for rank in 0..size.ranks() {
            let row = SquareSet::rank(rank) & size.squares();
            match (row & !region).is_empty() {
                true => parts.push(format!("*{}", rank + 1)),
                false => parts.extend((row & region).into_iter().map(|at| at.to_string())),
            }
        }
        self.set(option, parts.join(" "));
    }

    fn set_zone(&mut self, options: [&str; 2], zone: Zone) {
        for (option, color) in options.into_iter().zip(Color::ALL) {
            self.set_region(option, zone.squares(color, self.rules.size()));
        }
    }

    fn pieces(&mut self) -> Result<(), RulesError> {
        let rules = self.rules;
        self.set("maxRank", rules.size().ranks());
        self.set("maxFile", rules.size().files());
        for kind in rules.kinds() {
            self.piece(kind)?;
        }
        for kind in PieceKind::standard().iter().filter(|_| rules.laws.horde) {
            if !self.types.contains(&kind.name) {
                self.set(&kind.name, "-");
            }
        }
        self.set("startFen", rules.start().fen(rules));
        Ok(())
    }

    fn piece(&mut self, kind: &PieceKind) -> Result<(), RulesError> {
        let (rules, letter) = (self.rules, kind.letter);
        let size = rules.size();
        let home = kind.strategy.components()[0].regions.to;
        let mut strategy = self.without_regions(kind)?;
        let double_steps = self.take_double_steps(letter, &mut strategy)?;
        let is = |betza| strategy_of(betza).is_ok_and(|own| own == strategy);
        let is_pawn = rules.laws.pawns.has(letter);
        let name = match type_moving(&strategy, rules.longest_line()) {
            _ if rules.laws.royal.has(letter) && !rules.laws.explosions => Some("king"),
            _ if is_pawn && is("mfWcfF") => Some("pawn"),
            _ if !double_steps.is_empty() => None,
            _ if is("fsW") => Some("soldier"),
            named => named,
        };
        let is_taken = |name: &str| self.types.iter().any(|taken| taken == name);
        let name = match name {
            Some("king") if is_taken("king") => return cannot("several royal kinds"),
            Some(name) if !is_taken(name) => name.to_owned(),
            _ if let Some(name) = custom_names().find(|name| !is_taken(name)) => name,
            _ => return cannot("so many kinds"),
        };
        let parts = rules.strategy(letter).components();
        if parts.iter().any(|part| part.regions.from != SquareSet::FULL) && name != "soldier" {
            return cannot_by_region(kind);
        } else if name.starts_with("custom") || name == "king" && !is("K") {
            let betza = match is("") {
                true => String::new(),
                false => strategy.write_betza(Dialect::Common, rules.longest_line())?,
            };
            self.set(&name, format!("{letter}:{betza}{double_steps}"));
        } else {
            self.set(&name, letter);
        }
        if home != SquareSet::FULL {
            for color in Color::ALL {
                self.set_region(&mobility_option(&name, color), size.seen_by(color, home));
            }
        }
        self.types.push(name);
        Ok(())
    }

    /// The strategy of a kind as it would be anywhere. A soldier's river is written.
    fn without_regions(&mut self, kind: &PieceKind) -> Result<Strategy, RulesError> {
        let size = self.rules.size();
        let mut parts = self.rules.strategy(kind.letter).components().to_vec();
        if parts.iter().any(|part| part.regions.to != parts[0].regions.to) {
            return cannot(format!("the {}, of which only a part is confined", kind.name));
        }
        let mut starts = parts.iter().map(|part| part.regions.from);
        let crossed = starts.find(|&from| from != SquareSet::FULL);
        parts.iter_mut().for_each(|part| part.regions.to = SquareSet::FULL);
        if let Some(crossed) = crossed {
            let is_beyond = |ranks: &u8| {
                Zone::LastRanks(*ranks).squares(Color::White, size) == crossed & size.squares()
            };
            match (1..size.ranks()).find(is_beyond) {
                Some(ranks) if Strategy::from_components(&parts) == soldier(crossed) => {
                    self.set("soldierPromotionRank", size.ranks() - ranks + 1);
                }
                _ => return cannot_by_region(kind),
            }
        }
        parts.iter_mut().for_each(|part| part.regions = Regions::ANYWHERE);
        Ok(Strategy::from_components(&parts))
    }

    /// Takes the double steps out of a strategy, and returns them in Betza notation.
    fn take_double_steps(
        &mut self,
        letter: Letter,
        strategy: &mut Strategy,
    ) -> Result<String, RulesError> {
        let size = self.rules.size();
        let mut rays = strategy.rays(Color::White, MoveType::Move, size);
        rays.retain(|ray| ray.only_from.is_some());
        *strategy = strategy.double_stepping_from(None);
        let starts = |step| {
            let ranks = rays.iter().filter(|ray| ray.step == step).filter_map(|ray| ray.only_from);
            ranks.fold(SquareSet::EMPTY, |all, rank| all | SquareSet::rank(rank))
        };
        let mut steps = Vec::from_iter(rays.iter().map(|ray| ray.step));
        steps.dedup();
        let mut betza = String::new();
        for step in steps {
            if *self.starts.get_or_insert(starts(step)) != starts(step) {
                return cannot("double steps from different ranks");
            } else if step.length() > 1 || !self.rules.laws.pawns.has(letter) {
                return cannot("a double step of a leap, or of a piece that is no pawn");
            }
            let twice = [Direction::of(2 * step.files(), 2 * step.ranks())];
            betza += &format!("i{}", Strategy::lame(&twice, 1)?.only(MoveType::Move).betza()?);
        }
        Ok(betza)
    }

    fn pawns(&mut self) -> Result<(), RulesError> {
        let rules = self.rules;
        let laws = &rules.laws;
        let takers: Letters = laws.pawns.iter().filter(|&pawn| laws.en_passant.has(pawn)).collect();
        for pawn in takers.iter().filter(|_| self.starts.is_some()) {
            let rays = |how| rules.strategy(pawn).rays(Color::White, how, rules.size());
            let moves = rays(MoveType::Move);
            if rays(MoveType::Attack).iter().any(|ray| moves.iter().any(|own| own.step == ray.step))
            {
                return cannot("en passant by a pawn that steps where it takes");
            }
        }
        self.set("pawnTypes", laws.pawns);
        if takers.is_empty() {
            self.set("enPassantRegion", "-");
        } else if takers != laws.pawns {
            if laws.pawns.without(takers).iter().any(|pawn| rules.is_usual(pawn)) {
                return cannot("a standard pawn without en passant, beside others that have it");
            }
            self.set("enPassantTypes", takers);
        }
        self.set("doubleStep", self.starts.is_some());
        if let Some(starts) = self.starts.filter(|_| !laws.horde) {
            self.set("doubleStepRank", starts.last().map_or(0, |last| last.rank() + 1));
            self.set_zone(["doubleStepRegionWhite", "doubleStepRegionBlack"], Zone::Turned(starts));
        } else if laws.horde && self.starts != Some(SquareSet::rank(0) | SquareSet::rank(1)) {
            return cannot("a horde with another double step");
        }
        if let Zone::LastRanks(ranks) = laws.promotion_zone {
            self.set("promotionRank", rules.size().ranks().saturating_sub(ranks) + 1);
        }
        self.set_zone(["promotionRegionWhite", "promotionRegionBlack"], laws.promotion_zone);
        let letters = |letters: &[Letter]| Letters::from_iter(letters.iter().copied());
        self.set("promotionPieceTypes", letters(rules.promotions()));
        for color in Color::ALL {
            if rules.promotions_of(color) != rules.promotions() {
                self.set(&sided("promotionPieceTypes", color), letters(rules.promotions_of(color)));
            }
        }
        if laws.promotion_optional {
            self.set("mandatoryPawnPromotion", false);
            self.set("immobilityIllegal", true);
        }
        let limits = laws.promotion_limits.write().to_string();
        if limits.contains(":0") {
            return cannot("a promotion limit of 0");
        } else if limits != "-" {
            self.set("promotionLimit", limits);
        }
        Ok(())
    }

    fn castling(&mut self) -> Result<(), RulesError> {
        let rules = self.rules;
        // The two spell such a king's castling differently, which is no matter if the start has no rights.
        let castles =
            rules.castles && !(rules.king_steps_twice && rules.start().castling().is_empty());
        self.set("castling", castles);
        if !castles {
            return Ok(());
        } else if rules.start().is_chess960() || rules.king_steps_twice {
            return cannot("castling that is written as the king taking its rook");
        }
        let [king, queen] = Wing::ALL.map(|wing| rules.homes[1].castle(wing));
        self.set("castlingKingsideFile", char::from(b'a' + king.king_to().file()));
        self.set("castlingQueensideFile", char::from(b'a' + queen.king_to().file()));
        self.set("castlingKingFile", char::from(b'a' + king.king.file()));
        self.set("castlingRank", rules.laws.castling_rank);
        self.set("castlingKingPiece", rules.laws.castling_king);
        self.set("castlingRookPiece", rules.laws.castling_rooks);
        Ok(())
    }

    fn endings(&mut self) -> Result<(), RulesError> {
        let laws = self.rules.laws;
        let flags = [
            ("flyingGeneral", !laws.facing_kings),
            ("mustCapture", laws.must_capture),
            ("blastOnCapture", laws.explosions),
            ("pieceDrops", laws.drops),
            ("capturesToHand", laws.drops && laws.pocket_captures),
            ("perpetualCheckIllegal", laws.perpetual_check),
            ("checkCounting", laws.checks_to_win.is_some()),
            ("extinctionClaim", laws.bare_king),
            ("flagMove", laws.goal_reply),
        ];
        flags.into_iter().filter(|flag| flag.1).for_each(|(option, _)| self.set(option, true));
        self.set("checking", laws.checks);
        self.set("checkmateValue", laws.checkmate.write());
        self.set("stalemateValue", laws.stalemate.write());
        self.set("nFoldValue", laws.repetition.write());
        self.set("nFoldRule", laws.repetitions.unwrap_or(0));
        self.set("nMoveRule", laws.move_rule.unwrap_or(0));
        if laws.perpetual_chase {
            self.set("chasingRule", "axf");
        }
        if let Some(counting) = laws.counting {
            self.set("countingRule", counting.write());
        }
        if laws.drops && laws.drop_zone != Zone::Anywhere {
            self.set_zone(["whiteDropRegion", "blackDropRegion"], laws.drop_zone);
        }
        if laws.goal != Zone::Nowhere {
            if laws.goal_pieces != Letters::ANY && laws.goal_pieces.iter().count() > 1 {
                return cannot("a goal for several kinds, unless it is for all");
            }
            self.set_zone(["whiteFlag", "blackFlag"], laws.goal);
            self.set("flagPiece", laws.goal_pieces);
            self.set("flagPieceCount", laws.goal_count);
        }
        let explodes_kings = laws.explosions && !laws.royal.is_empty();
        let (kinds, result, count) =
            match (laws.extinction.is_empty(), laws.bare_king, explodes_kings) {
                (true, false, false) if laws.horde => {
                    return cannot("a horde that need not survive");
                }
                (true, false, false) => return Ok(()),
                (false, false, false) => {
                    (laws.extinction, laws.extinction_result, laws.extinction_count)
                }
                (true, true, false) => (Letters::ANY, Worth::Loss, 1),
                (true, false, true) => (laws.royal, Worth::Loss, 0),
                _ => {
                    return cannot(
                        "more than one of extinction, a bare king's loss and exploding kings",
                    );
                }
            };
        self.set("extinctionValue", result.write());
        self.set("extinctionPieceTypes", kinds);
        self.set("extinctionPieceCount", count);
        self.set("extinctionOpponentPieceCount", 2 * u8::from(laws.bare_king));
        self.set("extinctionPseudoRoyal", explodes_kings);
        Ok(())
    }
}
