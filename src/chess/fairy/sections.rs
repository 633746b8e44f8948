//! The sections of a variants.ini, and what each inherits from.

use std::collections::HashMap;
use std::sync::LazyLock;

use base::text::quoted;

/// Fairy-Stockfish's own file has 70 kB.
pub const MAX_INI_BYTES: usize = 4 << 20;
const MAX_ANCESTORS: usize = 100;

#[derive(Default)]
pub struct Section<'a> {
    pub name: &'a str,
    parent: Option<&'a str>,
    /// In the order written.
    pub options: Vec<(&'a str, &'a str)>,
    pub is_built_in: bool,
    /// The first line that is neither an option nor a comment, and its number.
    stray: Option<(usize, &'a str)>,
}

type Sections<'a> = HashMap<&'a str, Vec<Section<'a>>>;

static BUILT_IN: LazyLock<Sections> = LazyLock::new(|| split(include_str!("built_in.ini"), true));

fn split(text: &str, is_built_in: bool) -> Sections<'_> {
    let mut sections: Vec<Section> = Vec::new();
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (index, line) in lines.map(str::trim).enumerate() {
        let header = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        if let Some((header, _)) = header {
            let (name, parent) = header.split_once(':').unwrap_or((header, ""));
            let parent = Some(parent.trim()).filter(|parent| !parent.is_empty());
            sections.push(Section { name: name.trim(), parent, is_built_in, ..Section::default() });
        } else if let Some(section) = sections.last_mut()
            && !line.is_empty()
            && !line.starts_with(['#', ';'])
        {
            match line.split_once('=') {
                Some((key, value)) => section.options.push((key.trim(), value.trim())),
                None => section.stray = section.stray.or(Some((index + 1, line))),
            }
        }
    }
    let mut by_name = Sections::new();
    for section in sections {
        by_name.entry(section.name).or_default().push(section);
    }
    by_name
}

/// Whether Fairy-Stockfish has a game of this name, and so would pass over a section that has it.
pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.contains_key(name)
}

/// Calls `read` with the section of this name and those that it inherits from, the furthest first.
pub fn with_lineage<T>(
    text: &str,
    name: &str,
    read: impl FnOnce(&[&Section]) -> Result<T, String>,
) -> Result<T, String> {
    if text.len() > MAX_INI_BYTES {
        return Err(format!("a variants.ini is limited to {} MiB", MAX_INI_BYTES >> 20));
    }
    let own = split(text, false);
    let mut found = own.get(name).or(BUILT_IN.get(name)).ok_or_else(|| {
        let mut alike =
            own.keys().chain(BUILT_IN.keys()).filter(|one| one.eq_ignore_ascii_case(name));
        let hint = alike.next().map(|one| format!(", but there is {}", quoted(one)));
        format!("there is no section of that name{}", hint.unwrap_or_default())
    })?;
    let mut lineage = Vec::new();
    loop {
        let [section] = &found[..] else {
            return Err(format!("the section {} is there twice", quoted(found[0].name)));
        };
        if let Some((number, line)) = section.stray {
            return Err(format!("line {number}, {}, is not 'option = value'", quoted(line)));
        } else if lineage.len() == MAX_ANCESTORS {
            return Err(format!("it inherits from itself, or from over {MAX_ANCESTORS} sections"));
        }
        lineage.push(section);
        let Some(parent) = section.parent else { break };
        let missing = || format!("there is no section {} to inherit from", quoted(parent));
        found = BUILT_IN.get(parent).or(own.get(parent)).ok_or_else(missing)?;
    }
    lineage.reverse();
    read(&lineage)
}
