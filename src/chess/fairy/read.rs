//! From the options of a variant to its rules.

use std::sync::Arc;

use super::config::{Config, sided, unsupported};
use super::pieces::Variant;
use super::sections::with_lineage;
use crate::rules::{Counting, Files, Laws, PieceKind, Rules, RulesError, Strategy, Worth, Zone};
use crate::types::{Color, Letter, Letters, Piece, Square, Wing};

impl Rules {
    /// The game of one section of a variants.ini, or else Fairy-Stockfish's own of that name.
    ///
    /// ```
    /// let rules = chess::Rules::from_ini("[mine:chess]\nking = k:KN\n", "mine")?;
    /// assert_eq!(rules.start().legal_move_count(&rules), 22);
    /// # Ok::<(), chess::RulesError>(())
    /// ```
    ///
    /// # Errors
    /// With the option at fault, if it has a value that is wrong or has no counterpart here.
    pub fn from_ini(text: &str, name: &str) -> Result<Self, RulesError> {
        let name = name.trim();
        let rules = with_lineage(text, name, |lineage| build(&Config::of(lineage)?));
        rules.map_err(|why| RulesError::Ini { name: name.into(), why })?.renamed(name)
    }
}

fn build(config: &Config) -> Result<Rules, String> {
    let variant = Variant::new(config)?;
    let base = Rules::variant(&config.base).map_err(|error| error.to_string())?;
    let mut strategies = Vec::new();
    for piece in &config.pieces {
        let (strategy, steps_twice) = variant.strategy(piece)?;
        strategies.push((piece.letter, strategy, steps_twice));
    }
    let mut laws = plain_laws(config)?;
    variant.set_pawns(&mut laws, &strategies)?;
    set_royalty(&variant, &mut laws)?;
    set_goal(&variant, &mut laws)?;
    check_letters(config, &laws)?;
    let start = set_start(&variant, &mut laws)?;

    let mut kinds = Vec::new();
    let pawn = &PieceKind::standard()[0];
    for (piece, (letter, mut strategy, _)) in config.pieces.iter().zip(strategies) {
        if letter == pawn.letter
            && laws.pawns.has(letter)
            && strategy == pawn.strategy.double_stepping_from(None)
        {
            laws.double_step = false;
            strategy = pawn.strategy.clone();
        }
        kinds.push(kind(base, &laws, &variant, (&piece.name, letter, strategy)));
    }
    let promotions = promotions(config, &laws, base, &kinds)?;
    let rules = Rules::assemble(base.preset, laws, &kinds, &promotions, variant.size, &start);
    let rules = rules.map_err(|error| match error {
        RulesError::Start { .. } => format!("in startFen, {error}"),
        RulesError::DoubleStep(..) => format!("in doubleStepRegionWhite, {error}"),
        RulesError::ForbiddenPromotion(_) => format!("in promotionPieceTypes, {error}"),
        _ => error.to_string(),
    })?;
    check_castlers(config, &rules)?;
    Ok(rules)
}

/// The laws that are each one option.
fn plain_laws(config: &Config) -> Result<Laws, String> {
    let mut laws = Laws {
        facing_kings: !config.flag("flyingGeneral")?,
        checks: config.flag("checking")?,
        must_capture: config.flag("mustCapture")?,
        explosions: config.flag("blastOnCapture")?,
        drops: config.flag("pieceDrops")?,
        checkmate: config.worth("checkmateValue")?,
        stalemate: config.worth("stalemateValue")?,
        repetition: config.worth("nFoldValue")?,
        repetitions: Some(config.number("nFoldRule")?).filter(|&times| times > 0),
        move_rule: Some(config.number("nMoveRule")?).filter(|&moves| moves > 0),
        perpetual_check: config.flag("perpetualCheckIllegal")?,
        perpetual_chase: match config.text("chasingRule") {
            "none" => false,
            "axf" => true,
            _ => return unsupported("chasingRule", "is neither axf nor none"),
        },
        counting: match config.text("countingRule") {
            "none" => None,
            "makruk" => Some(Counting::Makruk),
            "asean" => Some(Counting::Asean),
            _ => return unsupported("countingRule", "is none of makruk, asean and none"),
        },
        horde: config.base == "horde",
        ..Laws::CHESS
    };
    if laws.drops {
        laws.pocket_captures = config.flag("capturesToHand")?;
        laws.drop_zone = config.zone("dropRegion")?;
    } else if config.flag("capturesToHand")? {
        return unsupported("capturesToHand", "is set without pieceDrops");
    }
    for pair in config.text("promotionLimit").split_whitespace() {
        let limit =
            pair.split_once(':').and_then(|(name, limit)| Some((name, limit.parse().ok()?)));
        let (name, limit) = limit.ok_or("promotionLimit must be like 'q:1 r:2'")?;
        if let Some(letter) = config.letter(name) {
            let limit = if limit == 0 { u8::MAX } else { limit };
            laws.promotion_limits = laws.promotion_limits.and(letter.lower(), limit);
        }
    }
    Ok(laws)
}

/// Sets which kinds are royal, and which must not die out.
fn set_royalty(variant: &Variant, laws: &mut Laws) -> Result<(), String> {
    let config = variant.config;
    let king = config.letter("king").filter(|&king| variant.is_in_play(king));
    laws.royal = king.into_iter().collect();
    if king.is_some() && laws.explosions {
        return unsupported("blastOnCapture", "is combined with a king");
    } else if config.text("extinctionValue") == "none" {
        return Ok(());
    }
    let kinds = config.letters("extinctionPieceTypes");
    let result = config.worth("extinctionValue")?;
    let count = config.number("extinctionPieceCount")?;
    let claim = (config.flag("extinctionClaim")?, config.number("extinctionOpponentPieceCount")?);
    if config.flag("extinctionPseudoRoyal")? {
        let is_alone = |color| {
            let own = variant.start.iter().filter(|piece| piece.color() == color);
            own.filter(|piece| kinds.has(piece.letter())).count() == 1
                && kinds.without(config.letters(&sided("promotionPieceTypes", color))) == kinds
        };
        let asks_for_king = !laws.facing_kings || !laws.checks || laws.judge_perpetuals();
        if (king, result, count, claim) != (None, Worth::Loss, 0, (false, 0))
            || !Color::ALL.into_iter().all(is_alone)
            || asks_for_king
            || config.flag("checkCounting")?
        {
            return unsupported("extinctionPseudoRoyal", "does more than give each side one king");
        }
        laws.royal = kinds;
    } else if (kinds, result, count, claim) == (Letters::ANY, Worth::Loss, 1, (true, 2)) {
        laws.bare_king = true;
    } else if claim != (false, 0) {
        return unsupported(
            "extinctionOpponentPieceCount",
            "or extinctionClaim is more than a bare king's loss",
        );
    } else {
        laws.extinction = kinds;
        laws.extinction_result = result;
        laws.extinction_count = count;
    }
    Ok(())
}

fn set_goal(variant: &Variant, laws: &mut Laws) -> Result<(), String> {
    let config = variant.config;
    laws.goal = config.zone("flagRegion")?;
    let racers =
        Color::ALL.into_iter().filter(|&color| laws.goal.squares(color, variant.size).any());
    let mut kinds: Vec<_> =
        racers.map(|color| config.letters(&sided("flagPiece", color))).collect();
    kinds.dedup();
    laws.goal_pieces = match kinds[..] {
        [] => config.all_letters().iter().filter(|&one| one == Letter::KING).collect(),
        [kinds] => kinds,
        _ => variant.letters("flagPiece")?,
    };
    if laws.goal != Zone::Nowhere {
        laws.goal_count = config.number("flagPieceCount")?;
        laws.goal_reply = config.flag("flagMove")?;
    }
    let king: Letters = config.letter("king").into_iter().collect();
    if laws.goal_reply && (laws.goal_pieces, laws.goal_count) != (king, 1) {
        return unsupported("flagMove", "is set for another piece than the king");
    }
    Ok(())
}

/// The laws of counting and of chasing know pieces by their letters.
fn check_letters(config: &Config, laws: &Laws) -> Result<(), String> {
    let are_usual = |usual: &[(&str, &str)]| {
        config.pieces.iter().all(|piece| {
            let letter = piece.letter.to_string();
            usual.iter().all(|&(name, own)| (piece.name == name) == (letter == own))
        })
    };
    let khon = if config.all_letters().iter().any(|one| one.lower() == b's') { "s" } else { "b" };
    let xiangqi = [
        ("king", "k"),
        ("fers", "a"),
        ("elephant", "b"),
        ("horse", "n"),
        ("rook", "r"),
        ("cannon", "c"),
        ("soldier", "p"),
    ];
    if laws.counting.is_some() && !are_usual(&[("rook", "r"), ("knight", "n"), ("silver", khon)]) {
        unsupported("countingRule", "is set without the letters of makruk")
    } else if laws.perpetual_chase && !(are_usual(&xiangqi) && config.pieces.len() <= xiangqi.len())
    {
        unsupported("chasingRule", "is set for other pieces than those of xiangqi")
    } else {
        Ok(())
    }
}

/// The pieces of one rank of a FEN, by file.
fn rank_of(fen: &str, from_top: u8) -> Vec<Option<Piece>> {
    let text = fen.split([' ', '[']).next().and_then(|ranks| ranks.split('/').nth(from_top.into()));
    let symbols = text.unwrap_or_default().as_bytes();
    let runs = symbols.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let squares = |run: &[u8]| match Piece::from_symbol(run[0]) {
        Some(piece) => vec![Some(piece)],
        None => vec![None; String::from_utf8_lossy(run).parse().unwrap_or(0).min(12)],
    };
    runs.flat_map(squares).collect()
}

/// Sets the laws of castling and of counted checks, and returns the start without any rights that
/// cannot be used.
fn set_start(variant: &Variant, laws: &mut Laws) -> Result<String, String> {
    let Variant { config, size, .. } = *variant;
    let fen = config.text("startFen");
    let mut fields: Vec<String> = fen.split_whitespace().map(String::from).collect();
    if config.flag("checkCounting")? {
        let counts = fields.iter().skip(2).find(|field| field.contains('+'));
        let left =
            counts.map_or("1", String::as_str).split('+').filter_map(|left| left.parse().ok());
        laws.checks_to_win = left.max();
    } else {
        fields.retain(|field| field.contains('/') || !field.contains('+'));
    }
    if let Some(placement) = fields.first_mut().filter(|_| !laws.drops) {
        placement.truncate(placement.trim_end_matches("[]").trim_end_matches("[-]").len());
    }

    let kings = variant.letters("castlingKingPiece")?;
    let rooks = variant.letters("castlingRookPieces")?;
    let rank = config.line("castlingRank")?.min(size.ranks() - 1);
    let mut is_usual = size.files() == 8 && rank == 0;
    let mut rights = String::new();
    let given =
        fields.get(2).filter(|field| !field.starts_with(|first: char| first.is_ascii_digit()));
    let is_allowed = config.flag("castling")?;
    for right in given.iter().flat_map(|field| field.bytes()).filter(|_| is_allowed) {
        let Some(right) = Piece::from_symbol(right) else { continue };
        let color = right.color();
        let row = rank_of(fen, size.rank(!color, rank));
        let files = |kinds: Letters| {
            let is_one = move |piece: Piece| piece.color() == color && kinds.has(piece.letter());
            Vec::from_iter((0..row.len()).filter(|&file| row[file].is_some_and(is_one)))
        };
        let (rook, wing) = match right.letter() {
            Letter::KING => (files(rooks).last().copied(), Wing::King),
            Letter::QUEEN => (files(rooks).first().copied(), Wing::Queen),
            _ => return unsupported("startFen", "names a file among its castling rights"),
        };
        if let Some((&king, rook)) = files(kings).first().zip(rook)
            && (rook > king) == (wing == Wing::King)
        {
            is_usual &= king == 4 && rook == usize::from(wing.corner_file());
            rights.push(right.symbol().into());
        }
    }
    laws.castling =
        is_allowed && (!rights.is_empty() || is_usual && !kings.is_empty() && !rooks.is_empty());
    if laws.castling {
        let [king] = Vec::from_iter(kings.iter())[..] else {
            return unsupported("castlingKingPiece", "differs between the sides");
        };
        let files = Files {
            queen: config.line("castlingQueensideFile")?,
            king: config.line("castlingKingsideFile")?,
        };
        if files.queen >= files.king {
            return unsupported("castlingQueensideFile", "is not left of castlingKingsideFile");
        }
        let is_default =
            files == Files { queen: 2, king: size.files() - 2 } && (is_usual || size.files() > 8);
        laws.castling_king = king;
        laws.castling_rooks = rooks;
        laws.castling_rank = rank + 1;
        laws.castling_files = (!is_default).then_some(files);
    } else {
        let known = config.all_letters();
        laws.castling_rooks = laws.castling_rooks.without(laws.castling_rooks.without(known));
    }
    if given.is_some() {
        fields[2] = if rights.is_empty() { "-".into() } else { rights };
        // The en passant field may be left out.
        if fields.len() == 5 && fields[3].parse::<u32>().is_ok() {
            fields.insert(3, "-".into());
        }
    }
    Ok(fields.join(" "))
}

/// Checks that the kings and rooks with rights are those that Fairy-Stockfish would choose.
fn check_castlers(config: &Config, rules: &Rules) -> Result<(), String> {
    let start = rules.start();
    let files =
        config.line("castlingRookQueensideFile")?..=config.line("castlingRookKingsideFile")?;
    for (color, wing) in
        Color::ALL.into_iter().flat_map(|color| Wing::ALL.map(|wing| (color, wing)))
    {
        let Some(castle) = start.castle(rules, color, wing) else { continue };
        let named = Square::at(config.line("castlingKingFile")?, castle.king.rank());
        if start.squares_of(rules.laws.castling_king.of(color)).several() && castle.king != named {
            return unsupported("castlingKingFile", "chooses among several kings");
        } else if !files.contains(&castle.rook.file()) {
            return unsupported("castlingRookKingsideFile", "or its twin chooses an inner rook");
        }
    }
    Ok(())
}

/// The base's kind of that letter if it moves alike, and else a new one with an estimated value.
fn kind(
    base: &Rules,
    laws: &Laws,
    variant: &Variant,
    parts: (&str, Letter, Strategy),
) -> Arc<PieceKind> {
    let (name, letter, strategy) = parts;
    let is_royal = laws.royal.has(letter);
    let known = base.kinds().chain(PieceKind::standard());
    let mut alike = known.filter(|kind| kind.letter == letter && kind.strategy == strategy);
    if let Some(kind) = alike.find(|kind| (kind.value == 0.0) == is_royal) {
        return kind.clone();
    }
    let (name, value) = match name {
        _ if is_royal => ("king".into(), 0.0),
        _ if laws.pawns.has(letter) => ("pawn".into(), 1.0),
        _ if name.starts_with("custom") => (
            format!("piece {}", char::from(letter.upper())),
            strategy.estimated_value(variant.size),
        ),
        _ => (name.to_lowercase(), strategy.estimated_value(variant.size)),
    };
    Arc::new(PieceKind { name, letter, strategy, value })
}

/// White's choices, a slash, and Black's: in the base's order, and then the best first.
fn promotions(
    config: &Config,
    laws: &Laws,
    base: &Rules,
    kinds: &[Arc<PieceKind>],
) -> Result<String, String> {
    let is_needed = laws.have_promotion();
    let sides = Color::ALL.map(|color| {
        let named = config.letters(&sided("promotionPieceTypes", color));
        let mut choices: Vec<_> =
            kinds.iter().filter(|kind| is_needed && named.has(kind.letter)).collect();
        choices.sort_by(|a, b| b.value.total_cmp(&a.value));
        choices.sort_by_key(|kind| {
            base.promotions().iter().position(|&one| one == kind.letter).unwrap_or(usize::MAX)
        });
        String::from_iter(choices.iter().map(|kind| kind.letter.to_string()))
    });
    if is_needed && sides.iter().any(String::is_empty) {
        return unsupported("promotionPieceTypes", "leaves a pawn nothing to become");
    }
    Ok(sides.join("/"))
}
