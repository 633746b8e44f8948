//! Any rules as PGN tags. Users store them, so what is written here must always read.
//!
//! `RulesVersion` is 1 or 2, and `RulesBase` names a built-in game. The rest are what differs from that:
//! `RulesName`, `RulesSize` (`6x5`), `RulesStart` (a FEN), `RulesPromotions`, and for each kind
//! `RulesPiece` and its letter, holding its movement in extended Betza, its value and its name.
//!
//! Version 2 adds `RulesWithout` (letters), `RulesLaws` (`stalemate=loss; move_rule=70`), boards beyond
//! h8, promotions for each side, and regions and spans in a movement. It is written only for rules that
//! have one of these.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::vary::Changes;
use crate::notation::Dialect;
use crate::rules::{PieceKind, Rules, RulesError, Setting, Strategy};
use crate::types::{Letter, Size};
use base::text::{excerpt, quoted};

const VERSIONS: [&str; 2] = ["1", "2"];
const PREFIX: &str = "Rules";

impl Rules {
    /// The tag that every definition has.
    pub const DEFINITION_TAG: &str = "RulesVersion";

    /// The tags, as names and values, that define these rules. Built-in ones need none.
    ///
    /// ```
    /// use chess::{Changes, Rules};
    ///
    /// let rules = Rules::variant("horde")?.vary(Changes { promotions: Some("n"), ..Changes::NONE })?;
    /// let tags = rules.definition();
    /// let pairs = tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    /// assert_eq!(Rules::from_definition(pairs)?, Some(rules));
    /// # Ok::<(), chess::RulesError>(())
    /// ```
    pub fn definition(&self) -> Vec<(String, String)> {
        if self.is_built_in() {
            return Vec::new();
        }
        self.with_changes(|changes| {
            let moves = |kind: &PieceKind| {
                let written = kind.strategy.write_betza(Dialect::Extended, self.longest_line());
                written.expect("it holds any")
            };
            let laws = changes.laws.iter().map(|(name, setting)| format!("{name}={setting}"));
            let laws = laws.collect::<Vec<_>>().join("; ");
            let is_new =
                !(laws.is_empty() && changes.without.is_empty() && self.size().is_narrow())
                    || changes.promotions.is_some_and(|letters| letters.contains('/'))
                    || changes.kinds.iter().any(|kind| moves(kind).contains(['<', '{', '/']));
            let unless_empty = |text: &str| (!text.is_empty()).then(|| text.into());
            let fields = [
                ("Version", Some(VERSIONS[usize::from(is_new)].into())),
                ("Base", Some(self.base().name().into())),
                ("Name", changes.name.map(escaped)),
                ("Size", changes.size.map(|size| size.to_string())),
                ("Start", changes.start.map(String::from)),
                ("Promotions", changes.promotions.map(String::from)),
                ("Without", unless_empty(changes.without)),
                ("Laws", unless_empty(&laws)),
            ];
            let fields = fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
            let kinds = changes.kinds.iter().map(|kind| {
                let key = format!("Piece{}", char::from(kind.letter.upper()));
                (key, format!("{} {:?} {}", moves(kind), kind.value, escaped(&kind.name)))
            });
            fields.chain(kinds).map(|(key, value)| (format!("{PREFIX}{key}"), value)).collect()
        })
    }

    /// Whether a tag of this name is part of a definition.
    pub fn is_definition_tag(name: &str) -> bool {
        name.strip_prefix(PREFIX).is_some_and(|key| {
            ["Version", "Base", "Name", "Size", "Start", "Promotions", "Without", "Laws"]
                .contains(&key)
                || key.strip_prefix("Piece").is_some_and(|letter| Letter::parse(letter).is_some())
        })
    }

    /// The rules that a game's tags define, if they hold a definition. Other tags are passed over.
    pub fn from_definition<'a>(
        tags: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<Self>, RulesError> {
        let fail = |key: &str, why: String| RulesError::Definition {
            tag: format!("{PREFIX}{}", excerpt(key)),
            why,
        };
        let mut fields = BTreeMap::new();
        let mut unknown = None;
        for (name, value) in tags {
            let Some(key) = name.strip_prefix(PREFIX).filter(|key| !key.is_empty()) else {
                continue;
            };
            if !Self::is_definition_tag(name) {
                unknown = Some(key);
            } else if fields.insert(key, value.trim()).is_some_and(|old| old != value.trim()) {
                return Err(fail(key, "is given twice".into()));
            }
        }
        match (fields.get("Version"), unknown) {
            (None, _) if fields.is_empty() => return Ok(None),
            (None, _) => return Err(fail("Version", "is missing".into())),
            (Some(version), None) if VERSIONS.contains(version) => {}
            (Some(version), Some(key)) if VERSIONS.contains(version) => {
                return Err(fail(key, "is no part of a definition of rules".into()));
            }
            (Some(other), _) => {
                let found = quoted(other);
                let why = format!("is {found}, but this release reads 1 and 2: upgrade pieceworks");
                return Err(fail("Version", why));
            }
        }
        let unusable = |key: &str, why: &dyn ToString| {
            fail(key, format!("cannot be used: {}", why.to_string()))
        };
        let base = fields.get("Base").ok_or_else(|| fail("Base", "is missing".into()))?;
        let base = Self::variant(base).map_err(|why| unusable("Base", &why))?;
        let size = fields.get("Size").map(|text| {
            read_size(text).ok_or_else(|| unusable("Size", &"it must be from 4x4 to 12x10"))
        });
        let name = fields.get("Name").map(|text| unescaped(text).map_err(|e| unusable("Name", &e)));
        let kinds = fields.iter().filter_map(|(key, text)| {
            Some(read_kind(key.strip_prefix("Piece")?, text).map_err(|why| unusable(key, &why)))
        });
        let laws = fields.get("Laws").into_iter().flat_map(|text| text.split(';'));
        let laws = laws.map(|law| match law.split_once('=') {
            Some((name, value)) => Ok((name.trim(), Setting::parse(value.trim()))),
            None => Err(unusable("Laws", &"it must be like 'stalemate=loss; move_rule=70'")),
        });
        let changes = Changes {
            without: fields.get("Without").copied().unwrap_or_default(),
            laws: &laws.collect::<Result<Vec<_>, _>>()?,
            kinds: &kinds.collect::<Result<Vec<_>, _>>()?,
            promotions: fields.get("Promotions").copied(),
            size: size.transpose()?,
            start: fields.get("Start").copied(),
            name: None,
        };
        base.vary(Changes { name: name.transpose()?.as_deref(), ..changes }).map(Some)
    }
}

fn read_size(text: &str) -> Option<Size> {
    let (files, ranks) = text.split_once('x')?;
    Size::new(files.parse().ok()?, ranks.parse().ok()?)
}

fn read_kind(letter: &str, text: &str) -> Result<Arc<PieceKind>, String> {
    let [moves, value, name] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return Err("it must hold a movement, a value and a name, as in 'QN 12 amazon'".into());
    };
    let strategy = Strategy::read_betza(moves, Dialect::Extended).map_err(|why| why.to_string())?;
    let value = value.parse().map_err(|_| format!("the value {} is no number", quoted(value)))?;
    let kind = PieceKind::new(&unescaped(name)?, letter, strategy, value);
    kind.map(Arc::new).map_err(|why| why.to_string())
}

/// Percent-encodes all that a tag could lose: quotes, outer spaces, and what is not plain ASCII.
fn escaped(name: &str) -> String {
    let inner = 1..name.len().saturating_sub(1);
    let spell = |(index, byte): (usize, u8)| match byte {
        b' ' if inner.contains(&index) => " ".into(),
        b'!'..=b'~' if !b"%\"\\[]".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().enumerate().map(spell).collect()
}

fn unescaped(text: &str) -> Result<String, String> {
    let damaged = || format!("the name {} has a damaged escape", quoted(text));
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let (code, rest) =
            part.split_at_checked(2).filter(|_| !part.starts_with('+')).ok_or_else(damaged)?;
        bytes.push(u8::from_str_radix(code, 16).map_err(|_| damaged())?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).map_err(|_| damaged())
}
