//! The options of a variant, once its section and those that it inherits from are read.

use std::collections::BTreeMap;

use super::sections::Section;
use super::types::{mobility_option, movement_of, type_names};
use crate::rules::{Worth, Zone};
use crate::types::{Color, Letter, Letters, Size, SquareSet};
use crate::variant::STARTING_FEN;
use base::text::{excerpt, quoted};

/// The options that have a counterpart here, with their defaults.
#[rustfmt::skip]
const SHARED: [(&str, &str); 38] = [
    ("maxRank", "8"), ("maxFile", "8"), ("startFen", STARTING_FEN), ("promotionLimit", ""),
    ("mandatoryPawnPromotion", "true"), ("immobilityIllegal", "false"), ("doubleStep", "true"),
    ("castling", "true"), ("castlingKingsideFile", "g"), ("castlingQueensideFile", "c"),
    ("castlingRank", "1"), ("castlingKingFile", "e"), ("castlingRookKingsideFile", "l"),
    ("castlingRookQueensideFile", "a"), ("checking", "true"), ("mustCapture", "false"),
    ("blastOnCapture", "false"), ("pieceDrops", "false"), ("capturesToHand", "false"),
    ("flyingGeneral", "false"), ("soldierPromotionRank", "1"), ("nMoveRule", "50"),
    ("nFoldRule", "3"), ("nFoldValue", "draw"), ("perpetualCheckIllegal", "false"),
    ("chasingRule", "none"), ("stalemateValue", "draw"), ("checkmateValue", "loss"),
    ("extinctionValue", "none"), ("extinctionClaim", "false"), ("extinctionPseudoRoyal", "false"),
    ("extinctionPieceCount", "0"), ("extinctionOpponentPieceCount", "0"), ("flagPieceCount", "1"),
    ("flagMove", "false"), ("extinctionPieceTypes", "-"), ("checkCounting", "false"),
    ("countingRule", "none"),
];

/// Those that each side has, with the defaults of White and of Black. Pieces go by their types.
const SIDED: [(&str, [&str; 2]); 12] = [
    ("promotionRegion", ["*8", "*1"]),
    ("doubleStepRegion", ["*2", "*7"]),
    ("dropRegion", ["a1-l10"; 2]),
    ("enPassantRegion", ["a1-l10"; 2]),
    ("flagRegion", ["-"; 2]),
    ("flagPiece", ["*"; 2]),
    ("promotionPawnTypes", ["pawn"; 2]),
    ("promotionPieceTypes", ["-"; 2]),
    ("enPassantTypes", ["pawn"; 2]),
    ("nMoveRuleTypes", ["pawn"; 2]),
    ("castlingKingPiece", ["king"; 2]),
    ("castlingRookPieces", ["rook"; 2]),
];

/// Those that change no rule, or do so only together with one of [`UNSUPPORTED`].
const IGNORED: &str = "variantTemplate pieceToCharTable pocketSize pieceValueMg pieceValueEg \
    mustDropType dropNoDoubledCount enclosingDropStart wallingRegion wallingRegionWhite \
    wallingRegionBlack wallOrMove connectPieceTypes connectHorizontal connectVertical \
    connectDiagonal connectValue mandatoryPiecePromotion piecePromotionOnCapture \
    petrifyBlastPieces adjudicateFullBoard";

/// Those that have no counterpart here, and must be off. `dropChecks` is off when it is true.
const UNSUPPORTED: &str = "chess960 twoBoards sittuyinPromotion promotedPieceType pieceDemotion \
    blastImmuneTypes mutuallyImmuneTypes petrifyOnCaptureTypes tripleStepRegionWhite \
    tripleStepRegionBlack castlingDroppedPiece oppositeCastling dropChecks mustDrop dropLoop \
    firstRankPawnDrops promotionZonePawnDrops enclosingDrop dropOnTop sittuyinRookDrop \
    dropOppositeColoredBishop dropPromoted dropNoDoubled gating wallingRule seirawanGating \
    cambodianMoves diagonalLines pass passWhite passBlack passOnStalemate passOnStalemateWhite \
    passOnStalemateBlack makpongRule flipEnclosedPieces nFoldValueAbsolute moveRepetitionIllegal \
    stalematePieceCount shogiPawnDropMateIllegal shatarMateRule bikjangRule dupleCheck \
    flagPieceBlockedWin flagPieceSafe connectN connectRegion1White connectRegion2White \
    connectRegion1Black connectRegion2Black connectNxN collinearN materialCounting castlingWins";

/// Older names.
const RENAMED: [(&str, &str); 5] = [
    ("whiteFlag", "flagRegionWhite"),
    ("blackFlag", "flagRegionBlack"),
    ("whiteDropRegion", "dropRegionWhite"),
    ("blackDropRegion", "dropRegionBlack"),
    ("castlingRookPiece", "castlingRookPieces"),
];

pub struct PieceType {
    /// The option that gave it its letter.
    pub name: String,
    pub letter: Letter,
    pub betza: String,
}

pub struct Config {
    pub pieces: Vec<PieceType>,
    /// Letters are resolved as they are read, so a set of pieces is kept as the names of their types.
    values: BTreeMap<String, String>,
    /// The built-in game whose notations and words it has.
    pub base: String,
}

pub fn sided(option: &str, color: Color) -> String {
    format!("{option}{color}")
}

pub fn unsupported<T>(option: &str, why: &str) -> Result<T, String> {
    Err(format!("{option} {why}, which is not supported"))
}

fn names_pieces(option: &str) -> bool {
    let option = option.trim_end_matches("White").trim_end_matches("Black");
    ["Types", "Piece", "Pieces"].iter().any(|end| option.ends_with(end))
}

impl Config {
    pub fn of(lineage: &[&Section]) -> Result<Self, String> {
        let mut values = BTreeMap::from(SHARED.map(|(key, value)| (key.into(), value.into())));
        for (option, defaults) in SIDED {
            for (color, value) in Color::ALL.into_iter().zip(defaults) {
                values.insert(sided(option, color), value.into());
            }
        }
        for name in type_names() {
            values.extend(Color::ALL.map(|color| (mobility_option(&name, color), "-".into())));
        }
        let mut config = Self { pieces: Vec::new(), values, base: "chess".into() };
        for section in lineage {
            config.apply(section)?;
        }
        for option in UNSUPPORTED.split(' ') {
            let is_off = |value: &&String| match option {
                "dropChecks" => *value == "true",
                _ => matches!(value.as_str(), "" | "-" | "0" | "false" | "none"),
            };
            if let Some(value) = config.values.get(option).filter(|value| !is_off(value)) {
                return Err(format!("{option} = {} is not supported", excerpt(value)));
            }
        }
        Ok(config)
    }

    /// The order of a section's lines does not matter, except that a repeated option has its last value.
    fn apply(&mut self, section: &Section) -> Result<(), String> {
        let mut left: BTreeMap<&str, &str> = section.options.iter().copied().collect();
        if section.is_built_in {
            if let Some(needed) = left.remove("needs") {
                return Err(format!("{} needs {needed}, which is not supported", section.name));
            }
            self.base = left.remove("base").map_or(self.base.clone(), String::from);
        }
        for name in type_names() {
            if let Some(value) = left.remove(name.as_str()) {
                self.define(name, value)?;
            }
        }
        for option in ["maxRank", "maxFile"] {
            if let Some(value) = left.remove(option) {
                self.set(option, value)?;
            }
        }
        self.apply_ranks(&mut left)?;
        for (old, new) in RENAMED {
            if let Some(value) = left.remove(old) {
                left.entry(new).or_insert(value);
            }
        }
        if let Some(pawns) = left.remove("pawnTypes") {
            for option in ["promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes"] {
                left.entry(option).or_insert(pawns);
            }
        }
        // An option sorts before its forms for one side, which outrank it.
        for (option, value) in left {
            let has_both = !matches!(option, "promotionRegion" | "doubleStepRegion" | "dropRegion");
            if has_both && SIDED.iter().any(|known| known.0 == option) {
                for color in Color::ALL {
                    self.set(&sided(option, color), value)?;
                }
            } else if UNSUPPORTED.split(' ').any(|known| known == option) {
                self.values.insert(option.into(), value.into());
            } else if !IGNORED.split(' ').any(|known| known == option) {
                self.set(option, value)?;
            }
        }
        Ok(())
    }

    /// The older options that give regions by ranks.
    fn apply_ranks(&mut self, left: &mut BTreeMap<&str, &str>) -> Result<(), String> {
        let mut rank =
            |option: &str| left.remove(option).map(|value| line(option, value)).transpose();
        let promotion = rank("promotionRank")?.map(|first| first..=9);
        // Fairy-Stockfish reads the least rank only where the greatest is not given.
        let double_step = match (rank("doubleStepRankMin")?, rank("doubleStepRank")?) {
            (None, None) => None,
            (_, Some(last)) => Some(1..=last),
            (Some(first), None) => Some(first..=1),
        };
        for (option, ranks) in [("promotionRegion", promotion), ("doubleStepRegion", double_step)] {
            let Some(ranks) = ranks else { continue };
            let size = self.size()?;
            let white = ranks.fold(SquareSet::EMPTY, |all, rank| all | SquareSet::rank(rank));
            for color in Color::ALL {
                self.set(&sided(option, color), &size.seen_by(color, white).region())?;
            }
        }
        Ok(())
    }

    fn define(&mut self, name: String, value: &str) -> Result<(), String> {
        let (letter, betza) = value.split_once(':').unwrap_or((value, ""));
        if value == "-" {
            self.remove(&name);
            return Ok(());
        }
        let letter = Letter::parse(letter)
            .ok_or_else(|| format!("{name} must be a letter or '-', not {}", quoted(value)))?;
        if let Some(old) = self.pieces.iter().find(|old| old.letter == letter) {
            self.remove(&old.name.clone());
        }
        let betza = match movement_of(&name) {
            Some(own) if betza.is_empty() => own,
            Some(_) => return Err(format!("{name} takes a letter and no movement")),
            None if betza.is_empty() && name == "king" => "K",
            None if !value.contains(':') => return Err(format!("{name} lacks its movement")),
            None => betza,
        };
        if movement_of(&name).is_none() && betza.contains('e') {
            for color in Color::ALL {
                self.values.entry(sided("enPassantTypes", color)).or_default().extend([" ", &name]);
            }
        }
        self.pieces.retain(|old| old.name != name);
        self.pieces.push(PieceType { name, letter, betza: betza.into() });
        Ok(())
    }

    fn remove(&mut self, name: &str) {
        self.pieces.retain(|piece| piece.name != name);
        for color in Color::ALL {
            let choices = self.values.entry(sided("promotionPieceTypes", color)).or_default();
            *choices = Vec::from_iter(choices.split(' ').filter(|one| *one != name)).join(" ");
        }
    }

    fn type_of(&self, option: &str, symbol: char) -> Result<String, String> {
        let letter = Letter::parse(&symbol.to_string());
        let piece = self.pieces.iter().find(|piece| Some(piece.letter) == letter);
        let unknown = || format!("{option} names {symbol:?}, and no piece has that letter");
        piece.map(|piece| piece.name.clone()).ok_or_else(unknown)
    }

    fn set(&mut self, option: &str, value: &str) -> Result<(), String> {
        if !self.values.contains_key(option) {
            return Err(format!("{} is not an option of a variant", quoted(option)));
        }
        let value = if option == "promotionLimit" {
            let mut limits = self.text(option).to_owned();
            for pair in value.split_whitespace() {
                let mut symbols = pair.chars();
                let name = self.type_of(option, symbols.next().unwrap_or_default())?;
                limits += &format!(" {name}{}", symbols.as_str());
            }
            limits
        } else if names_pieces(option)
            && !option.starts_with("mobility")
            && !matches!(value, "*" | "-")
        {
            let symbols = value.chars().filter(|symbol| *symbol != ' ');
            let names = symbols.map(|symbol| self.type_of(option, symbol));
            names.collect::<Result<Vec<_>, _>>()?.join(" ")
        } else {
            value.into()
        };
        self.values.insert(option.into(), value);
        Ok(())
    }

    pub fn text(&self, option: &str) -> &str {
        &self.values[option]
    }

    fn wrong<T>(&self, option: &str, expected: &str) -> Result<T, String> {
        Err(format!("{option} must be {expected}, not {}", quoted(self.text(option))))
    }

    pub fn flag(&self, option: &str) -> Result<bool, String> {
        self.text(option).parse().or_else(|_| self.wrong(option, "true or false"))
    }

    pub fn number<T: std::str::FromStr>(&self, option: &str) -> Result<T, String> {
        self.text(option).parse().or_else(|_| self.wrong(option, "a small whole number"))
    }

    /// A file or a rank, from 0.
    pub fn line(&self, option: &str) -> Result<u8, String> {
        line(option, self.text(option))
    }

    pub fn worth(&self, option: &str) -> Result<Worth, String> {
        match self.text(option) {
            "win" => Ok(Worth::Win),
            "draw" => Ok(Worth::Draw),
            "loss" => Ok(Worth::Loss),
            _ => self.wrong(option, "win, draw or loss"),
        }
    }

    pub fn size(&self) -> Result<Size, String> {
        let [files, ranks] = [self.line("maxFile")? + 1, self.line("maxRank")? + 1];
        let why = format!("give a board of {files}x{ranks}, and boards are from 4x4 to 12x10");
        Size::new(files.into(), ranks.into()).ok_or(format!("maxFile and maxRank {why}"))
    }

    /// The squares of the board that an option names.
    pub fn region(&self, option: &str) -> Result<SquareSet, String> {
        let text = Some(self.text(option)).filter(|text| *text != "-").unwrap_or_default();
        let region = SquareSet::from_region(text).map_err(|why| format!("in {option}, {why}"))?;
        Ok(region & self.size()?.squares())
    }

    /// The regions of both sides, in the plainest form that holds them.
    pub fn zone(&self, option: &str) -> Result<Zone, String> {
        let size = self.size()?;
        let [white, black] = Color::ALL.map(|color| self.region(&sided(option, color)));
        let (white, black) = (white?, black?);
        let named = [Zone::Nowhere, Zone::Anywhere, Zone::Center, Zone::TopRank];
        let mut forms = named
            .into_iter()
            .chain((1..size.ranks()).map(Zone::LastRanks))
            .chain([Zone::Turned(white)]);
        let fits =
            |zone: &Zone| Color::ALL.map(|color| zone.squares(color, size)) == [white, black];
        Ok(forms.find(fits).unwrap_or(Zone::Sides([black, white])))
    }

    /// The letter of a type, if the variant has it.
    pub fn letter(&self, name: &str) -> Option<Letter> {
        self.pieces.iter().find(|piece| piece.name == name).map(|piece| piece.letter)
    }

    pub fn all_letters(&self) -> Letters {
        self.pieces.iter().map(|piece| piece.letter).collect()
    }

    /// The kinds that an option names.
    pub fn letters(&self, option: &str) -> Letters {
        match self.text(option) {
            "*" => Letters::ANY,
            names => names.split(' ').filter_map(|name| self.letter(name)).collect(),
        }
    }
}

/// A file or a rank from 0, given as a letter or as a number from 1.
fn line(option: &str, value: &str) -> Result<u8, String> {
    let line = match *value.as_bytes() {
        [letter @ b'a'..=b'l'] if option.ends_with("File") => Some(letter - b'a'),
        _ => value.parse::<u8>().ok().and_then(|number| number.checked_sub(1)),
    };
    let wrong = || format!("{option} must be a line of a board of 12x10, not {}", quoted(value));
    line.filter(|&line| line < 12).ok_or_else(wrong)
}
