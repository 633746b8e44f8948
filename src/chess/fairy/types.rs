//! Fairy-Stockfish's types of piece, and the movements that it plays as they are written.

use crate::rules::{LONGEST, MoveType, Ray, RayMode, Strategy};
use crate::types::{Color, Direction, Size, SquareSet};

/// Each named type with its movement. Where two get one letter in a section, the later keeps it.
#[rustfmt::skip]
const NAMED: [(&str, &str); 36] = [
    ("pawn", "mfWcfF"), ("knight", "N"), ("bishop", "B"), ("rook", "R"), ("queen", "Q"),
    ("fers", "F"), ("alfil", "A"), ("fersAlfil", "FA"), ("silver", "FfW"), ("aiwok", "RNF"),
    ("bers", "RF"), ("archbishop", "BN"), ("chancellor", "RN"), ("amazon", "QN"),
    ("knibis", "mNcB"), ("biskni", "mBcN"), ("kniroo", "mNcR"), ("rookni", "mRcN"),
    ("shogiPawn", "fW"), ("lance", "fR"), ("shogiKnight", "fN"), ("gold", "WfF"),
    ("dragonHorse", "BW"), ("clobber", "cW"), ("breakthrough", "fmWfF"), ("immobile", ""),
    ("cannon", "mRcpR"), ("janggiCannon", "?"), ("soldier", "fsW"), ("horse", "nN"),
    ("elephant", "nA"), ("janggiElephant", "nZ"), ("banner", "RcpRnN"), ("wazir", "W"),
    ("commoner", "K"), ("centaur", "KN"),
];

/// How many types can be defined in Betza notation.
const CUSTOM_TYPES: usize = 25;

pub fn custom_names() -> impl Iterator<Item = String> {
    (1..=CUSTOM_TYPES).map(|number| format!("customPiece{number}"))
}

/// The option that gives each type a letter, in the order in which they are read.
pub fn type_names() -> impl Iterator<Item = String> {
    NAMED.iter().map(|named| named.0.into()).chain(custom_names()).chain(["king".into()])
}

/// The Betza notation of a named type.
pub fn movement_of(name: &str) -> Option<&'static str> {
    NAMED.iter().find(|named| named.0 == name).map(|named| named.1)
}

/// The strategy of Betza notation, which is empty for a piece that cannot move.
pub fn strategy_of(betza: &str) -> Result<Strategy, String> {
    match betza {
        "" => Ok(Strategy::leaper(&[])),
        "?" => Err("it can neither hop over nor take its own kind".into()),
        _ => Strategy::from_betza(betza).map_err(|error| error.to_string()),
    }
}

/// A soldier, which also steps sideways once it stands in `crossed`.
pub fn soldier(crossed: SquareSet) -> Strategy {
    let sideways = Strategy::leaper(&[Direction::EAST, Direction::WEST]);
    Strategy::leaper(&[Direction::NORTH]).union(&sideways.starting_in(crossed))
}

/// The named type that moves so, other than those with rules of their own.
pub fn type_moving(strategy: &Strategy, longest: u8) -> Option<&'static str> {
    let is_alike = |betza| {
        strategy_of(betza)
            .is_ok_and(|own| own.rays_within(longest) == strategy.rays_within(longest))
    };
    let mut plain = NAMED.iter().filter(|named| !matches!(named.0, "pawn" | "soldier"));
    plain.find(|named| is_alike(named.1)).map(|named| named.0)
}

/// The option that confines one side's pieces of a type.
pub fn mobility_option(name: &str, color: Color) -> String {
    format!("mobilityRegion{color}{}{}", name[..1].to_uppercase(), &name[1..])
}

/// Why Fairy-Stockfish would move a piece otherwise than its Betza notation says. It has a fixed set of
/// riders, hoppers and lame leapers, and lets each go wherever any part of the piece could.
pub fn misplayed(strategy: &Strategy, size: Size) -> Option<&'static str> {
    let sides = |ray: &Ray| {
        let [files, ranks] = [ray.step.files(), ray.step.ranks()].map(i8::unsigned_abs);
        (files.max(ranks), files.min(ranks))
    };
    let is_endless =
        |ray: &Ray| ray.span == LONGEST / ray.step.length() && ray.limit + 1 >= ray.span;
    for move_type in MoveType::ALL {
        let mut rays = strategy.rays(Color::White, move_type, size);
        rays.retain(|ray| ray.only_from.is_none() && (ray.mode != RayMode::Free || ray.span > 1));
        for ray in &rays {
            let is_known = match ray.mode {
                RayMode::Free => matches!(sides(ray), (1, _) | (2, 1)),
                RayMode::Lame => ray.span == 1 && sides(ray).0 == 2,
                RayMode::Hop => ray.step.length() == 1,
            };
            let heading = |ray: &Ray| (sides(ray).1 == 0, sides(ray).0 == sides(ray).1);
            let has_twin = |other: &Ray| {
                let is_twin = |twin: &Ray| (twin.step, twin.mode) == (ray.step, other.mode);
                is_endless(ray) && rays.iter().any(is_twin)
            };
            let clashes = |other: &Ray| match (ray.mode, other.mode) {
                _ if heading(ray) != heading(other) => false,
                (RayMode::Hop, RayMode::Hop) => (ray.limit == 1) != (other.limit == 1),
                (own, others) => own != others && !has_twin(other),
            };
            if !is_known {
                return Some("Fairy-Stockfish has no such rider, hopper or lame leaper");
            } else if rays.iter().any(clashes) {
                return Some("Fairy-Stockfish confuses its different ways along one kind of line");
            }
        }
    }
    None
}
