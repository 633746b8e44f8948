//! From a game's tags to its rules and its first position.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};

use super::tag::Tag;
use super::tags::Tags;
use crate::error::{Cause, Fault};
use base::parallel::lock;
use chess::{Grammar, Letter, Position, Rules, Square, Validation};

/// What servers and programs call standard chess, besides the names of [`Rules::named`].
const STANDARD: [&str; 10] = [
    "",
    "orthodox",
    "regular",
    "odds",
    "thematic",
    "rapid",
    "blitz",
    "bullet",
    "lightning",
    "untimed",
];
/// How many definitions stay compiled. Compiling one costs as much as reading a hundred games.
const REMEMBERED: usize = 32;

fn is_standard(name: &str) -> bool {
    STANDARD.contains(&Rules::folded(name).trim_end_matches("chess"))
}

/// The game that a folded name such as `atomic960` plays from a shuffled start.
fn unshuffled(folded: &str) -> Option<&str> {
    folded.strip_suffix("960").filter(|game| !game.ends_with("960"))
}

/// One name for all the spellings of a Variant tag.
pub fn variant_name(tag: &str) -> String {
    let folded = Rules::folded(tag);
    match Rules::named(tag) {
        Some(rules) => rules.name().into(),
        None if Rules::names_chess960(tag) => "chess960".into(),
        None if let Some(game) = unshuffled(&folded) => variant_name(game) + "960",
        None => folded,
    }
}

/// Whether a Variant tag can name a built-in game in this way.
pub fn is_known_variant(tag: &str) -> bool {
    EVERY_GAME.named(tag).is_ok()
}

/// The tags of a definition, and its rules.
type Compiled = (Vec<(String, String)>, Arc<Rules>);

/// The rules that a reader accepts.
#[derive(Clone, Debug)]
pub struct Rulebook {
    /// Those of a game that names none.
    usual: Arc<Rules>,
    /// Where every game starts, whatever its tags say.
    fixed_start: Option<Position>,
    others: Vec<Arc<Rules>>,
    /// Whether every built-in game is accepted too, and every game whose tags define its rules.
    accepts_all: bool,
    compiled: Arc<Mutex<VecDeque<Compiled>>>,
}

static EVERY_GAME: LazyLock<Rulebook> = LazyLock::new(|| Rulebook::new(Vec::new(), true));

impl Default for Rulebook {
    /// Standard chess and Chess960.
    fn default() -> Self {
        Self::fixed(Rules::standard().clone(), None)
    }
}

impl Rulebook {
    /// Standard chess and `others`, and with `accepts_all` every game that its tags make known.
    pub fn new(others: Vec<Arc<Rules>>, accepts_all: bool) -> Self {
        Self { others, accepts_all, ..Self::default() }
    }

    /// For movetext whose start is known already.
    pub fn fixed(usual: Arc<Rules>, fixed_start: Option<Position>) -> Self {
        Self {
            usual,
            fixed_start,
            others: Vec::new(),
            accepts_all: false,
            compiled: Arc::default(),
        }
    }

    /// Whether a tag of this name has a say in how a game starts.
    pub fn heeds(name: &str) -> bool {
        ["FEN", "Variant", "Game"].iter().any(|known| known.eq_ignore_ascii_case(name))
            || Rules::is_definition_tag(name)
    }

    /// Whether an accepted game can have such a piece.
    pub fn has_letter(&self, letter: Letter) -> bool {
        self.accepts_all || self.given().any(|rules| rules.has(rules.grammar().meant(letter)))
    }

    /// Whether an accepted game can have such a square.
    pub fn has_square(&self, square: Square) -> bool {
        self.accepts_all || self.given().any(|rules| rules.size().has(square))
    }

    /// How the moves of the accepted games are written.
    pub fn grammars(&self) -> impl Iterator<Item = Grammar> {
        let any = [Grammar::LARGEST, Grammar::XIANGQI].into_iter().filter(|_| self.accepts_all);
        self.given().map(|rules| rules.grammar()).chain(any)
    }

    fn given(&self) -> impl Iterator<Item = &Arc<Rules>> {
        std::iter::once(&self.usual).chain(&self.others)
    }

    /// The rules of xiangqi, if they were asked for by name.
    pub(super) fn xiangqi(&self) -> Option<&Arc<Rules>> {
        self.others.iter().find(|rules| rules.is_xiangqi() && rules.name() == "xiangqi")
    }

    /// Whether the tags name one of these games, each given by its [`variant_name`]. A tag such as
    /// `Blitz` names standard chess as well, unless other rules go by that name.
    pub fn names_any(&self, tags: &Tags, names: &[String]) -> bool {
        let tag = tags.variant();
        let is_wanted = |name: &str| names.iter().any(|wanted| wanted == name);
        is_wanted(&variant_name(&tag))
            || tags.find(Rules::DEFINITION_TAG).is_none()
                && self.named(&tag).is_ok_and(|(rules, is_shuffled)| {
                    rules == self.usual && is_wanted(if is_shuffled { "chess960" } else { "chess" })
                })
    }

    pub fn usual(&self) -> &Arc<Rules> {
        &self.usual
    }

    /// The rules and the position that the tags ask for, for a reader that accepts every game.
    pub(crate) fn any_start(tags: &Tags) -> Result<(Arc<Rules>, Position), Cause> {
        let mut rules = EVERY_GAME.usual.clone();
        let start = EVERY_GAME.start(tags, &mut rules).map_err(|fault| fault.1)?;
        Ok((rules, start))
    }

    /// The position that the tags ask for. `rules` becomes its rules.
    #[inline]
    pub fn start(&self, tags: &Tags, rules: &mut Arc<Rules>) -> Result<Position, Fault> {
        if !Arc::ptr_eq(rules, &self.usual) {
            *rules = self.usual.clone();
        }
        let may_be_heeded = |tag: &Tag| {
            matches!(
                tag.name,
                [b'F' | b'f' | b'V' | b'v', ..] | [b'R', b'u', ..] | b"Game" | b"Red"
            )
        };
        match self.fixed_start {
            Some(start) => Ok(start),
            None if tags.moves_are_xiangqi || tags.list.iter().any(may_be_heeded) => {
                self.named_start(tags, rules)
            }
            None => Ok(rules.start()),
        }
    }

    fn named_start(&self, tags: &Tags, rules: &mut Arc<Rules>) -> Result<Position, Fault> {
        let (variant, definition) = (tags.find("Variant"), tags.find(Rules::DEFINITION_TAG));
        let name = tags.variant();
        let mut chess960 = None;
        if definition.is_some() || !matches!(&*name, "" | "Standard") {
            let implying = || ["Game", "Red", "FEN"].into_iter().find_map(|name| tags.find(name));
            let at = variant.or(definition).or_else(implying).map_or(0, |tag| tag.at);
            let chosen =
                if definition.is_some() { self.defined(tags, &name) } else { self.named(&name) };
            let (chosen, is_shuffled) = chosen.map_err(|cause| match cause {
                Cause::Variant(_) if variant.or(definition).is_none() => (at, Cause::Xiangqi),
                _ => (at, cause),
            })?;
            (*rules, chess960) = (chosen, is_shuffled.then_some(true));
        }
        let given = tags.find("FEN").map(|tag| (tag.at, tag.value()));
        let (at, fen) = match given.filter(|(_, fen)| !fen.trim().is_empty()) {
            None if chess960.is_none() => return Ok(rules.start()),
            None => (0, rules.start().fen(rules).to_string().into()),
            Some(given) => given,
        };
        // Studies and games "from position" have material that no game reaches, but can be played.
        // New pieces can leave a king under attack at the start of their rules.
        let is_start = || chess960.is_none() && rules.start().fen(rules).as_str() == fen;
        Position::from_fen(rules, &fen, chess960, Validation::Study)
            .or_else(|error| if is_start() { Ok(rules.start()) } else { Err(error) })
            .map_err(|error| (at, Cause::Fen(error.fault.unadvised())))
    }

    /// The rules of a Variant tag, and whether it says that they are played as Chess960.
    fn named(&self, name: &str) -> Result<(Arc<Rules>, bool), Cause> {
        let mut given = self.others.iter().filter(|rules| rules.has_tag(name));
        match (given.next(), Rules::named(name)) {
            (Some(first), _) if given.any(|other| other != first) => {
                return Err(Cause::Variant(": several of the rules given have this name".into()));
            }
            (Some(rules), _) => return Ok((rules.clone(), false)),
            (None, Some(rules)) if self.accepts_all || *rules == self.usual => {
                return Ok((rules.clone(), false));
            }
            (None, Some(rules)) => {
                let advice = format!(" unless you pass rules='{}' or rules='all'", rules.name());
                return Err(Cause::Variant(advice));
            }
            (None, None) => {}
        }
        if Rules::names_chess960(name) {
            Ok((self.usual.clone(), true))
        } else if is_standard(name) {
            Ok((self.usual.clone(), false))
        } else if let Some(game) = unshuffled(&Rules::folded(name)) {
            self.named(game).map(|(rules, _)| (rules, true))
        } else {
            Err(Cause::Variant(", unless you pass Rules of that name as rules=".into()))
        }
    }

    /// The same for a game whose tags define its rules.
    fn defined(&self, tags: &Tags, name: &str) -> Result<(Arc<Rules>, bool), Cause> {
        let unwanted = || {
            Cause::Variant(" unless you pass rules='all', or the Rules that its tags define".into())
        };
        if !self.accepts_all && self.others.is_empty() {
            return Err(unwanted());
        }
        let rules = self.compile(tags)?;
        if Rules::named(name).is_some_and(|named| *named != rules) || Rules::names_chess960(name) {
            return Err(Cause::Definition("the Variant tag names another game".into()));
        } else if !self.accepts_all && !self.others.contains(&rules) {
            return Err(unwanted());
        }
        let is_shuffled = name.ends_with("960") && !rules.has_tag(name);
        Ok((rules, is_shuffled))
    }

    fn compile(&self, tags: &Tags) -> Result<Arc<Rules>, Cause> {
        let own = tags.iter().filter(|(name, _)| name.starts_with("Rules"));
        let definition: Vec<(String, String)> =
            own.map(|(name, value)| (name.into(), value.into())).collect();
        if let Some((_, rules)) = lock(&self.compiled).iter().find(|known| known.0 == definition) {
            return Ok(rules.clone());
        }
        let rules =
            Rules::from_definition(definition.iter().map(|(name, value)| (&**name, &**value)));
        let rules = rules.map_err(|error| Cause::Definition(error.to_string()))?;
        let misspelt =
            || Cause::Definition(format!("its tag is spelled {}", Rules::DEFINITION_TAG));
        let (rules, mut compiled) = (Arc::new(rules.ok_or_else(misspelt)?), lock(&self.compiled));
        compiled.truncate(REMEMBERED - 1);
        compiled.push_front((definition, rules.clone()));
        Ok(rules)
    }
}
