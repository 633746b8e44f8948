//! From the name of a column to that of a tag.

fn tag_name(column: &str) -> &str {
    column.strip_prefix("tag:").unwrap_or(column).trim()
}

/// The tags of the PGN standard, and those that this library reads.
#[rustfmt::skip]
const USUAL_TAGS: [&str; 39] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteTitle", "BlackTitle",
    "WhiteElo", "BlackElo", "WhiteUSCF", "BlackUSCF", "WhiteNA", "BlackNA", "WhiteType", "BlackType",
    "EventDate", "EventSponsor", "Section", "Stage", "Board", "Opening", "Variation", "SubVariation",
    "ECO", "Time", "UTCTime", "UTCDate", "TimeControl", "SetUp", "FEN", "Termination", "Annotator",
    "Mode", "PlyCount", "Variant", "WhiteRatingDiff", "BlackRatingDiff",
];

/// The tag of a column. One such as `white` or `white_elo` gets its usual spelling, unless another
/// column has that.
pub fn column_tag(name: &str, names: &[String]) -> String {
    let tag = tag_name(name);
    let joined = tag.replace(['_', ' '], "");
    let usual = USUAL_TAGS.into_iter().find(|usual| usual.eq_ignore_ascii_case(&joined));
    usual.filter(|&usual| names.iter().all(|other| tag_name(other) != usual)).unwrap_or(tag).into()
}
