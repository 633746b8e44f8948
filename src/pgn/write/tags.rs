//! The tags of a game: names that every reader takes, and values that agree with the game.

use super::output::{WriteError, Written};
use crate::error::Cause;
use crate::limits::MAX_TAGS;
use crate::parse::{Parser, Rulebook};
use crate::values::GameResult;
use base::text::quoted;
use chess::{Board, Position, Rules, Validation};

/// Names and values, in order.
pub type TagList = Vec<(String, String)>;

fn index_of(tags: &TagList, name: &str) -> Option<usize> {
    let exact = tags.iter().position(|tag| tag.0 == name);
    exact.or_else(|| tags.iter().position(|tag| tag.0.eq_ignore_ascii_case(name)))
}

fn value_of<'a>(tags: &'a TagList, name: &str) -> Option<&'a str> {
    index_of(tags, name).map(|at| tags[at].1.as_str())
}

fn push_tag(text: &mut String, name: &str, value: &str) {
    text.extend(["[", name, " \""]);
    if value.contains(['\\', '"']) {
        text.push_str(&value.replace('\\', "\\\\").replace('"', "\\\""));
    } else {
        text.push_str(value);
    }
    text.push_str("\"]");
}

/// The tags that a game needs in order to begin from `start`.
pub(super) fn needed_tags(start: &Board) -> TagList {
    let rules = start.rules();
    let position = start.position();
    let mut tags = TagList::new();
    let fen = position.fen(rules).to_string();
    let shown = Position::from_fen(rules, &fen, None, Validation::None);
    if rules != Rules::standard() {
        // A FEN tells Chess960 by its castling rights, unless they could be the usual ones.
        let hidden = position.is_chess960() && !shown.is_ok_and(|shown| shown.is_chess960());
        tags.push(("Variant".into(), rules.tag() + if hidden { " 960" } else { "" }));
        tags.extend(rules.definition());
    } else if position.is_chess960() {
        tags.push(("Variant".into(), "Chess960".into()));
    }
    if position.is_chess960() || !rules.is_built_in() || fen != rules.start().fen(rules).as_str() {
        tags.extend([("SetUp".into(), "1".into()), ("FEN".into(), fen)]);
    }
    tags
}

/// Where a reader of these tags starts the game.
fn start_by(tags: &TagList) -> Result<Board, Cause> {
    let mut text = String::new();
    for (name, value) in tags.iter().filter(|tag| Rulebook::heeds(&tag.0)) {
        push_tag(&mut text, name, &value.replace(['\r', '\n'], " "));
    }
    let (rules, start) = Rulebook::any_start(&Parser::tags(text.as_bytes()))?;
    Ok(Board::new(rules, start))
}

fn is_same_start(one: &Board, other: &Board) -> bool {
    one.rules() == other.rules() && one.position().is_same_start(other.position())
}

/// Makes `tags` lead to `start`, by adding those that are missing. Returns a warning if no reader
/// will take them. With no `start`, returns the one that they lead to.
pub fn start_tags(
    tags: &mut TagList,
    start: Option<&Board>,
) -> Result<(Board, Option<String>), WriteError> {
    let other_game = |name, tags: &TagList| WriteError::OtherGame {
        name,
        what: if name == "FEN" {
            "the position where the game starts"
        } else {
            "the variant that is played"
        },
        value: value_of(tags, name).unwrap_or_default().into(),
    };
    let start = match (start_by(tags), start) {
        (Ok(found), None) => return Ok((found, None)),
        // Other readers know xiangqi only by its Variant tag.
        (Ok(found), Some(start))
            if is_same_start(&found, start)
                && (!start.rules().is_xiangqi() || index_of(tags, "Variant").is_some()) =>
        {
            return Ok((found, None));
        }
        (Err(cause), None) => {
            let name = if matches!(cause, Cause::Fen(_)) { "FEN" } else { "Variant" };
            let value = value_of(tags, name).unwrap_or_default().into();
            return Err(WriteError::Start(value, cause));
        }
        (_, Some(start)) => start,
    };
    let needed = needed_tags(start);
    for (name, value) in &needed {
        match index_of(tags, name) {
            Some(at) if tags[at].1.trim().is_empty() => tags[at].1 = value.clone(),
            Some(_) => {}
            None => tags.push((name.clone(), value.clone())),
        }
    }
    let fen = start.position().fen(start.rules());
    let warning = match start_by(tags) {
        Ok(found) if is_same_start(&found, start) => None,
        Ok(found)
            if found.rules() == start.rules()
                && found.position().fen(start.rules()).as_str() != fen.as_str() =>
        {
            return Err(other_game("FEN", tags));
        }
        Ok(_) | Err(Cause::Definition(_)) => return Err(other_game("Variant", tags)),
        Err(Cause::Fen(_)) if value_of(tags, "FEN") != Some(fen.as_str()) => {
            return Err(other_game("FEN", tags));
        }
        Err(cause) => {
            let value =
                value_of(tags, if matches!(cause, Cause::Fen(_)) { "FEN" } else { "Variant" });
            Some(format!(
                "the game will not read back: {} {cause}",
                quoted(value.unwrap_or_default())
            ))
        }
    };
    Ok((start.clone(), warning))
}

/// The name as the standard allows one: letters, digits and underscores, but no underscore first.
fn standard_name(name: &str) -> Result<Option<String>, WriteError> {
    let is_allowed = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_';
    if name.trim().is_empty() || name.len() > 255 || name.contains(['[', ']', '"', '\n']) {
        return Err(WriteError::TagName(name.into()));
    } else if name.chars().all(is_allowed) && !name.starts_with('_') {
        return Ok(None);
    }
    let spelled = name.trim().chars().map(|symbol| match symbol {
        _ if is_allowed(symbol) => symbol.into(),
        _ if symbol.is_alphanumeric() => format!("u{:04X}", u32::from(symbol)),
        _ => "_".to_owned(),
    });
    let spelled: String = spelled.collect();
    let spelled = format!("{}{spelled}", if spelled.starts_with('_') { "X" } else { "" });
    Ok(Some(spelled[..spelled.len().min(240)].into()))
}

fn check_count(tags: &TagList) -> Result<(), WriteError> {
    if tags.len() > MAX_TAGS { Err(WriteError::TooLarge) } else { Ok(()) }
}

impl Written {
    pub(super) fn tags(
        &mut self,
        mut tags: TagList,
        start: Option<&Board>,
        result: GameResult,
    ) -> Result<(), WriteError> {
        check_count(&tags)?;
        for at in 0..tags.len() {
            let Some(mut name) = standard_name(&tags[at].0)? else { continue };
            while index_of(&tags, &name).is_some() {
                name.push('_');
            }
            self.warnings.push(format!(
                "{} is no name for a tag, and is written as {name}",
                quoted(&tags[at].0)
            ));
            tags[at].0 = name;
        }
        if start.is_some() {
            self.warnings.extend(start_tags(&mut tags, start)?.1);
        }
        if let Some(at) = index_of(&tags, "Format")
            && start.is_some_and(|start| start.rules().is_xiangqi())
        {
            tags[at].1 = "SAN".into();
        }
        if let Some(fen) = index_of(&tags, "FEN").filter(|&at| !tags[at].1.trim().is_empty()) {
            match index_of(&tags, "SetUp") {
                Some(at) => tags[at].1 = "1".into(),
                None => tags.insert(fen, ("SetUp".into(), "1".into())),
            }
        }
        if let Some((_, value)) = index_of(&tags, "Result").map(|at| &mut tags[at]) {
            if GameResult::parse(value).is_none() && !matches!(value.trim(), "" | "?") {
                self.warnings.push(format!(
                    "the result {} is written as {}",
                    quoted(value),
                    result.as_str()
                ));
            }
            *value = result.as_str().into();
        }
        // Those that the start needs have been added.
        check_count(&tags)?;
        for (name, value) in &mut tags {
            if value.contains(['\r', '\n']) {
                *value = value.replace("\r\n", " ").replace(['\r', '\n'], " ");
                self.warnings.push(format!(
                    "a tag cannot hold a line break, so those in {name} are written as spaces"
                ));
            }
            push_tag(&mut self.text, name, value);
            self.end_line();
        }
        if !tags.is_empty() {
            self.end_line();
        }
        Ok(())
    }
}
