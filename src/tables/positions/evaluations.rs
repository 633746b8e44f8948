//! The objects of Lichess's database of evaluations, as flat rows.

use serde_json::value::RawValue;

use frame::nested::members;

/// The key of a position's evaluations, each of which has a `depth`, its `knodes` and some `pvs`.
const EVALUATIONS: &str = "evals";
/// The keys that they add to a row. A line has either of the last two.
pub const EVALUATION_KEYS: [&str; 5] = ["depth", "knodes", "line", "cp", "mate"];

fn items(list: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(list.get()).unwrap_or_default()
}

fn member<'a>(object: &'a RawValue, name: &str) -> Option<&'a RawValue> {
    let mut found = None;
    members(object.get(), |key, value| found = found.or((key == name).then_some(value))).ok()?;
    found
}

/// The deepest of the evaluations with its first line, which is the one that Lichess recommends.
fn deepest(evaluations: &RawValue) -> Option<[&RawValue; 2]> {
    let depth = |one: &&RawValue| member(one, "depth")?.get().parse::<u32>().ok();
    let deepest = items(evaluations).into_iter().rev().max_by_key(depth)?;
    Some([deepest, items(member(deepest, "pvs")?).into_iter().next()?])
}

/// Visits each key and value of an object. If it `may_nest`, and has none of their keys itself,
/// those of its deepest evaluation follow. Says whether they did.
pub fn flat_members<'a>(
    json: &'a str,
    may_nest: bool,
    mut visit: impl FnMut(&str, &'a RawValue),
) -> serde_json::Result<bool> {
    let mut evaluations = None;
    let mut is_flat = !may_nest;
    members(json, |key, value| {
        is_flat = is_flat || EVALUATION_KEYS.contains(&key);
        evaluations = evaluations.or((key == EVALUATIONS).then_some(value));
        visit(key, value);
    })?;
    let parts = evaluations.filter(|_| !is_flat).and_then(deepest);
    for part in parts.into_iter().flatten() {
        _ = members(part.get(), &mut visit);
    }
    Ok(parts.is_some())
}
