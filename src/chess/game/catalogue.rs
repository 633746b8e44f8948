//! The built-in games, and the names that games go by.

use std::sync::{Arc, OnceLock};

use super::vary::Changes;
use crate::notation::Dialect;
use crate::rules::{PieceKind, Preset, Rules, RulesError, Strategy};
use crate::types::Letters;
use crate::variant::PRESETS;
use base::text::listed;

/// Spellings of Chess960, which is a way to start and to castle in any game, and none by itself.
#[rustfmt::skip]
const CHESS960: [&str; 10] = [
    "chess960", "960", "frc", "dfrc", "fischerandom", "fischerrandom", "fischerrandom960",
    "wildfr", "freestyle", "chess9lx",
];

/// The rules of a preset, compiled on first use.
fn built_in(index: usize) -> &'static Arc<Rules> {
    static RULES: [OnceLock<Arc<Rules>>; PRESETS.len()] = [const { OnceLock::new() }; _];
    RULES[index].get_or_init(|| Arc::new(build(&PRESETS[index]).expect("built-in rules are valid")))
}

fn build(preset: &'static Preset) -> Result<Rules, RulesError> {
    let kinds = preset.kinds.iter().map(|&(name, letter, betza, value)| {
        let strategy = Strategy::read_betza(betza, Dialect::Extended)?;
        PieceKind::new(name, letter, strategy, value).map(Arc::new)
    });
    let standard = PieceKind::standard().iter().filter(|kind| !preset.without.has(kind.letter));
    let kinds = standard.cloned().map(Ok).chain(kinds).collect::<Result<Vec<_>, _>>()?;
    Rules::assemble(preset, preset.laws, &kinds, preset.promotions, preset.size, preset.start)
}

fn find(name: &str) -> Option<usize> {
    let name = Rules::folded(name);
    // "Atomic chess" is atomic.
    let name = name.strip_suffix("chess").filter(|rest| !rest.is_empty()).unwrap_or(&name);
    let is_tag = |tag: &str| {
        tag.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte | 32).eq(name.bytes())
    };
    PRESETS.iter().position(|p| p.name == name || is_tag(p.tag) || p.aliases.contains(&name))
}

impl Rules {
    /// The rules of standard chess.
    #[inline]
    pub fn standard() -> &'static Arc<Self> {
        built_in(0)
    }

    /// Standard chess with kinds added or replaced.
    pub fn new(kinds: &[Arc<PieceKind>], promotions: &str) -> Result<Self, RulesError> {
        Self::standard().vary(Changes { kinds, promotions: Some(promotions), ..Changes::NONE })
    }

    /// Every built-in game, standard chess first.
    pub fn built_in() -> impl ExactSizeIterator<Item = &'static Arc<Self>> {
        (0..PRESETS.len()).map(built_in)
    }

    /// The built-in game of a name or a Variant tag, whatever its case, spaces and hyphens.
    ///
    /// ```
    /// use chess::Rules;
    ///
    /// assert_eq!(Rules::named("King of the Hill").unwrap().name(), "kingofthehill");
    /// assert_eq!(Rules::named("3check").unwrap().tag(), "Three-check");
    /// assert!(Rules::named("bughouse").is_none());
    /// ```
    pub fn named(name: &str) -> Option<&'static Arc<Self>> {
        find(name).map(built_in)
    }

    /// As [`Self::named`], with an error that lists the names.
    pub fn variant(name: &str) -> Result<&'static Arc<Self>, RulesError> {
        Self::named(name).ok_or_else(|| {
            let mut known = listed(PRESETS.iter().map(|preset| preset.name.into()), "and");
            if Self::names_chess960(name) {
                known += ". Chess960 is a way to start any of them: see Board.from_chess960_pos";
            }
            RulesError::UnknownVariant { name: name.into(), known }
        })
    }

    /// The letters and digits of a name, in lower case, by which names are compared.
    pub fn folded(name: &str) -> String {
        let symbols = name.chars().filter(|symbol| symbol.is_alphanumeric());
        symbols.flat_map(char::to_lowercase).collect()
    }

    /// Whether a Variant tag means chess from a shuffled start.
    pub fn names_chess960(name: &str) -> bool {
        CHESS960.contains(&Self::folded(name).trim_end_matches("chess"))
    }

    /// The built-in game that these rules vary, or are.
    pub fn base(&self) -> &'static Arc<Self> {
        built_in(PRESETS.iter().position(|preset| preset.name == self.preset.name).unwrap_or(0))
    }

    /// Whether these are one of [`Self::built_in`], unchanged.
    pub fn is_built_in(&self) -> bool {
        self == &**self.base()
    }

    /// The built-in game from which these rules differ at most in their start and their name.
    pub fn played_as(&self) -> Option<&'static Arc<Self>> {
        let is_same = self.with_changes(|changes| {
            let Changes { kinds, without, promotions, size, laws, .. } = changes;
            (kinds.len(), without.len(), laws.len(), promotions, size) == (0, 0, 0, None, None)
        });
        is_same.then(|| self.base())
    }

    /// The Variant tag of a game under these rules. No reader takes it for another built-in game.
    pub fn tag(&self) -> String {
        let name = self.name();
        if self.is_built_in() {
            self.preset.tag.into()
        } else if find(name).is_some()
            || Self::names_chess960(name)
            || Self::folded(name).is_empty()
        {
            format!("Custom {name}")
        } else {
            name.into()
        }
    }

    /// Whether a Variant tag names these rules.
    pub fn has_tag(&self, tag: &str) -> bool {
        match Self::named(tag) {
            Some(named) => self == &**named,
            None => Self::folded(tag) == Self::folded(&self.tag()),
        }
    }

    /// Calls `read` with all that these rules change in their [`Self::base`].
    pub fn with_changes<T>(&self, read: impl FnOnce(Changes) -> T) -> T {
        let base = self.base();
        let kinds: Vec<_> = self
            .kinds()
            .filter(|kind| !base.has_kind(kind, self.longest_line()))
            .cloned()
            .collect();
        let gone: Letters = base.letters().iter().copied().filter(|&one| !self.has(one)).collect();
        let inherited = base.laws.without(gone).settings();
        let mut laws = self.laws.settings();
        laws.retain(|law| !inherited.contains(law));
        let promotions = self.promotion_letters();
        let start = self.start.fen(self);
        read(Changes {
            kinds: &kinds,
            without: &gone.to_string(),
            laws: &laws,
            promotions: (promotions != base.promotion_letters()).then_some(&promotions),
            size: (self.size() != base.size()).then_some(self.size()),
            start: (start.as_str() != base.start.fen(base).as_str()).then_some(start.as_str()),
            name: (self.name() != base.name()).then_some(self.name()),
        })
    }
}
