//! Betza notation, as Fairy-Stockfish reads it.

use std::collections::{BTreeMap, BTreeSet};

use crate::rules::{Component, LONGEST, RayMode, Regions, RulesError, Shape, Strategy};
use crate::types::{Direction, SquareSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Common,
    /// For the definitions of rules, which must hold any strategy. `(4,-1)` is that one step, `i2`
    /// marks a pawn's double step from rank 2, and `-` is no move at all. A hopper's range counts
    /// from its screen, and `/3` after that from the piece. `<a6-i10>` is a region that a term
    /// applies from, and `{d1-f3}` one that it is confined to.
    Extended,
}

/// Beyond the length of any strategy as it is written here.
const MAX_LENGTH: usize = 1 << 16;

/// Each leaper's letter, its rider's if that has one, and the long and short sides of its step.
/// `L` and `J` are older names, which are only read.
const ATOMS: [(char, Option<char>, i8, i8); 11] = [
    ('W', Some('R'), 1, 0),
    ('F', Some('B'), 1, 1),
    ('D', None, 2, 0),
    ('N', None, 2, 1),
    ('A', None, 2, 2),
    ('H', None, 3, 0),
    ('C', None, 3, 1),
    ('Z', None, 3, 2),
    ('G', None, 3, 3),
    ('L', None, 3, 1),
    ('J', None, 3, 2),
];

/// The steps of an atom that a pair of direction letters picks. A lone letter counts as doubled.
fn picked(long: i8, short: i8, pair: [u8; 2]) -> BTreeSet<Direction> {
    let steps = [
        (short, long, "ff vv rf rv fh rh hr"),
        (long, short, "rr ss fr fs fh rh hl"),
        (long, -short, "rr ss br bs bh rh hr"),
        (short, -long, "bb vv rb rv bh rh hl"),
        (-short, -long, "bb vv lb lv bh lh hr"),
        (-long, -short, "ll ss bl bs bh lh hl"),
        (-long, short, "ll ss fl fs fh lh hr"),
        (-short, long, "ff vv lf lv fh lh hl"),
    ];
    let named =
        steps.iter().filter(|step| step.2.as_bytes().chunks(3).any(|name| name[..2] == pair));
    named.map(|&(files, ranks, _)| Direction::of(files, ranks)).collect()
}

/// The steps of the atoms that all the direction letters pick, or `None` if some pick nothing.
fn select(atoms: &[(i8, i8)], mut letters: &[u8]) -> Option<BTreeSet<Direction>> {
    let upright = |c| b"fbvh".contains(&c);
    let across = |c| b"lrsh".contains(&c);
    if letters.is_empty() {
        return Some(atoms.iter().flat_map(|&(a, b)| Direction::of(a, b).symmetric()).collect());
    }
    let mut steps = BTreeSet::new();
    while let [first, ref rest @ ..] = *letters {
        let second = rest.first().copied().filter(|&second| {
            second == first || upright(first) && across(second) || across(first) && upright(second)
        });
        letters = &rest[usize::from(second.is_some())..];
        let second = second.unwrap_or(first);
        let found: Vec<_> = match *atoms {
            // On a straight line, two letters are two directions.
            [(long, 0)] => [first, second].iter().flat_map(|&c| picked(long, 0, [c, c])).collect(),
            _ => atoms.iter().flat_map(|&(a, b)| picked(a, b, [first, second])).collect(),
        };
        found.first()?;
        steps.extend(found);
    }
    Some(steps)
}

/// The modifiers and the range of a term: everything but its steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Modifiers {
    /// From 1.
    start_rank: Option<u8>,
    mode: RayMode,
    /// `None` for as far as the board allows. A hopper's counts from its screen.
    limit: Option<u8>,
    /// A hopper's range from the piece.
    span: Option<u8>,
    /// Whether it attacks, and whether it moves.
    uses: (bool, bool),
    regions: Regions,
}

impl Modifiers {
    fn component(self, steps: Vec<Direction>) -> Component {
        let shape = match (self.start_rank, self.mode, self.limit) {
            (Some(_), ..) => {
                Shape::Pawn { moves: steps, attacks: vec![], start_rank: self.start_rank }
            }
            (_, RayMode::Hop, limit) => Shape::Hopper { steps, limit, span: self.span },
            (_, RayMode::Lame, limit) => Shape::Lame(steps, limit.unwrap_or(LONGEST)),
            (_, RayMode::Free, Some(limit)) => Shape::Limited(steps, limit),
            (_, RayMode::Free, None) => Shape::Unlimited(steps),
        };
        Component { shape, attacks: self.uses.0, moves: self.uses.1, regions: self.regions }
    }
}

/// Reads modifiers, an atom and a range from the front of `text`.
fn read_term(
    text: &mut &str,
    dialect: Dialect,
) -> Result<(Modifiers, BTreeSet<Direction>), String> {
    let whole = *text;
    let extended = dialect == Dialect::Extended;
    let mut flags = String::new();
    let mut directions = Vec::new();
    let mut start_rank = None;
    let mut regions = Regions::ANYWHERE;
    let number = |text: &mut &str| {
        let most = if extended { 2 } else { 1 };
        let length = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let number = text[..length].parse::<u8>().ok()?;
        *text = &text[length..];
        Some(number.min(LONGEST))
    };
    let region = |text: &mut &str, end: char| {
        let (inside, rest) = text.split_once(end).ok_or(format!("a region has no '{end}'"))?;
        *text = rest;
        SquareSet::from_region(inside)
    };
    let letter = loop {
        let letter =
            text.chars().next().ok_or_else(|| format!("'{whole}' is followed by no atom"))?;
        *text = &text[letter.len_utf8()..];
        match letter {
            'm' | 'c' | 'p' | 'g' | 'n' => flags.push(letter),
            'f' | 'b' | 'l' | 'r' | 'v' | 's' | 'h' => directions.push(letter as u8),
            'i' if extended => {
                let rank = number(text).filter(|rank| (1..=10).contains(rank));
                start_rank = Some(rank.ok_or("'i' needs a rank from 1 to 10")?);
            }
            '<' if extended => regions.from = region(text, '>')?,
            '{' if extended => regions.to = region(text, '}')?,
            _ => break letter,
        }
    };
    let atom = ATOMS.iter().find(|atom| atom.0 == letter || atom.1 == Some(letter));
    let steps = match (letter, atom) {
        ('K' | 'Q', _) => select(&[(1, 0), (1, 1)], &directions),
        (_, Some(&(.., long, short))) => select(&[(long, short)], &directions),
        ('(', _) if extended && directions.is_empty() => {
            Some([read_step(text).ok_or("a step is written as (files,ranks)")?].into())
        }
        _ => {
            let known = "the atoms are W F D N A H C Z G L J K R B Q, and the modifiers m c p g n \
                and the directions f b l r v s h";
            return Err(format!("{letter:?} is not supported: {known}"));
        }
    };
    let doubled = text.strip_prefix(letter).filter(|_| letter != '(').inspect(|rest| *text = rest);
    let range = if doubled.is_some() { None } else { number(text) };
    let slash = text.strip_prefix('/').filter(|_| extended).inspect(|rest| *text = rest);
    let span = slash.map(|_| number(text).filter(|&span| span > 1).ok_or("'/' needs a span"));
    let mut span = span.transpose()?;
    let term = &whole[..whole.len() - text.len()];
    let has = |flag| flags.contains(flag);
    let mode = match (has('p') || has('g'), has('n')) {
        (true, true) => return Err(format!("'{term}' both hops and is lame")),
        (true, _) => RayMode::Hop,
        (_, true) => RayMode::Lame,
        _ => RayMode::Free,
    };
    let rides = doubled.is_some() || "RBQ".contains(letter) || has('p');
    let limit = match range {
        Some(0) => None,
        Some(2..) if mode == RayMode::Hop && !extended => {
            span = range;
            None
        }
        Some(range) => Some(range),
        None => (has('g') || !rides).then_some(1),
    };
    let uses = (has('c') || !has('m'), has('m') || !has('c'));
    let steps = steps.ok_or_else(|| format!("the directions of '{term}' pick no step"))?;
    Ok((Modifiers { start_rank, mode, limit, span, uses, regions }, steps))
}

fn read_step(text: &mut &str) -> Option<Direction> {
    let (inside, rest) = text.split_once(')')?;
    let (files, ranks) = inside.split_once(',')?;
    *text = rest;
    Direction::new(files.parse().ok()?, ranks.parse().ok()?)
}

/// `name` is a leaper's letter or a step in brackets, and `rider` the letter of its repetition.
fn write_term(modifiers: Modifiers, directions: &str, name: &str, rider: Option<char>) -> String {
    let mut first = modifiers.start_rank.map_or(String::new(), |rank| format!("i{rank}"));
    for (open, region, close) in
        [('<', modifiers.regions.from, '>'), ('{', modifiers.regions.to, '}')]
    {
        if region != SquareSet::FULL {
            first += &format!("{open}{}{close}", region.region().replace(' ', ","));
        }
    }
    let span = modifiers.span.map_or(String::new(), |span| format!("/{span}"));
    let uses = match modifiers.uses {
        (true, true) => "",
        (true, false) => "c",
        (false, _) => "m",
    };
    let repeated = rider.map_or(name.to_owned(), String::from);
    let (mode, atom) = match (modifiers.mode, modifiers.limit) {
        (RayMode::Hop, Some(1)) => ("g", repeated),
        (mode, limit) => {
            let atom = match limit {
                Some(1) => name.to_owned(),
                Some(limit) => format!("{repeated}{limit}"),
                None if rider.is_some() => repeated,
                None if name.starts_with('(') => format!("{name}0"),
                None => name.repeat(2),
            };
            (["", "n", "p"][mode as usize], atom)
        }
    };
    format!("{first}{uses}{directions}{mode}{atom}{span}")
}

/// Direction letters, one string for each term, that pick just `wanted` among an atom's steps.
fn cover(atom: (i8, i8), mut wanted: BTreeSet<Direction>) -> Vec<String> {
    const LETTERS: &str = "fblrvsh";
    if wanted.is_empty() {
        return Vec::new();
    }
    let pairs = LETTERS.chars().flat_map(|a| LETTERS.chars().map(move |b| format!("{a}{b}")));
    let names = [String::new()].into_iter().chain(LETTERS.chars().map(String::from)).chain(pairs);
    let mut choices: Vec<_> =
        names.filter_map(|name| Some((select(&[atom], name.as_bytes())?, name))).collect();
    choices.sort_by_key(|(steps, _)| !steps.len());
    let fitting = choices.into_iter().filter(|(steps, _)| {
        let fits = steps.is_subset(&wanted);
        wanted.retain(|step| !(fits && steps.contains(step)));
        fits
    });
    fitting.map(|(_, name)| name).collect()
}

impl Strategy {
    /// Reads atoms, riders, ranges, directions and the modifiers `m c p g n`.
    ///
    /// ```
    /// use chess::{Direction, Strategy};
    ///
    /// assert_eq!(Strategy::from_betza("NN")?, Strategy::unlimited(&Direction::KNIGHT));
    /// assert_eq!(Strategy::from_betza("NRB")?.betza()?, "QN");
    /// # Ok::<(), chess::RulesError>(())
    /// ```
    pub fn from_betza(text: &str) -> Result<Self, RulesError> {
        Self::read_betza(text, Dialect::Common)
    }

    /// The strategy in Betza notation.
    ///
    /// # Errors
    /// For a double step, a region, a leap of more than three squares, a range of more than nine, a
    /// hopper's limit above 1, and a piece that cannot move.
    pub fn betza(&self) -> Result<String, RulesError> {
        self.write_betza(Dialect::Common, LONGEST)
    }

    pub(crate) fn read_betza(text: &str, dialect: Dialect) -> Result<Self, RulesError> {
        let fail = |why: String| RulesError::Betza { text: text.into(), why };
        let mut rest = text.trim();
        let mut terms = BTreeMap::<_, BTreeSet<_>>::new();
        if rest == "-" && dialect == Dialect::Extended {
            return Ok(Self::leaper(&[]));
        } else if rest.is_empty() {
            return Err(fail("it is empty".into()));
        } else if rest.len() > MAX_LENGTH {
            return Err(fail(format!("it is longer than {MAX_LENGTH} bytes")));
        }
        while !rest.is_empty() {
            let (modifiers, steps) = read_term(&mut rest, dialect).map_err(fail)?;
            terms.entry(modifiers).or_default().extend(steps);
        }
        let components: Vec<_> = terms
            .into_iter()
            .map(|(modifiers, steps)| modifiers.component(Vec::from_iter(steps)))
            .collect();
        Ok(Self::from_components(&components))
    }

    /// The strategy's steps on lines of `longest` squares, grouped by their modifiers.
    fn terms(&self, longest: u8) -> BTreeMap<Modifiers, BTreeSet<Direction>> {
        let [moves, attacks] = self.rays_within(longest);
        let mut terms = BTreeMap::<_, BTreeSet<_>>::new();
        for ray in moves.iter().chain(&attacks) {
            let hops = ray.mode == RayMode::Hop;
            let to_edge = longest / ray.step.length();
            let span = Some(ray.span).filter(|&span| hops && span < to_edge);
            let most = span.unwrap_or(to_edge) - u8::from(hops);
            let limit = match ray.limit {
                _ if ray.only_from.is_some() => Some(1),
                limit => Some(limit).filter(|&n| n == 1 && span.is_none() || n < most),
            };
            let uses = (attacks.contains(ray), moves.contains(ray));
            let start_rank = ray.only_from.map(|rank| rank + 1);
            let modifiers =
                Modifiers { start_rank, mode: ray.mode, limit, span, uses, regions: ray.regions };
            terms.entry(modifiers).or_default().insert(ray.step);
        }
        terms
    }

    /// The strategy as it is on lines of `longest` squares.
    pub(crate) fn write_betza(&self, dialect: Dialect, longest: u8) -> Result<String, RulesError> {
        let extension = |what: String| match dialect {
            Dialect::Common => Err(RulesError::NoBetza(what)),
            Dialect::Extended => Ok(()),
        };
        let mut written = Vec::new();
        for (mut modifiers, mut steps) in self.terms(longest) {
            if modifiers.start_rank.is_some() {
                extension("a pawn's double step".into())?;
            } else if modifiers.regions != Regions::ANYWHERE {
                extension("a region".into())?;
            } else if modifiers.limit.max(modifiers.span) > Some(9) {
                extension("a range of more than nine".into())?;
            } else if modifiers.mode == RayMode::Hop && dialect == Dialect::Common {
                modifiers.limit = match (modifiers.limit, modifiers.span.take()) {
                    (None, range) | (range @ Some(1), None) => range,
                    _ => {
                        let what = "a hopper's limit, since its range counts from the piece";
                        return Err(RulesError::NoBetza(what.into()));
                    }
                };
            }
            let around = [Direction::ORTHOGONAL, Direction::DIAGONAL].concat();
            if around.iter().all(|step| steps.contains(step)) {
                steps.retain(|step| step.length() > 1);
                written.push(write_term(modifiers, "", "K", Some('Q')));
            }
            for (letter, rider, long, short) in ATOMS {
                let family = Direction::of(long, short).symmetric();
                let wanted = family.into_iter().filter(|step| steps.remove(step)).collect();
                for directions in cover((long, short), wanted) {
                    written.push(write_term(modifiers, &directions, &letter.to_string(), rider));
                }
            }
            for step in steps {
                let name = format!("({},{})", step.files(), step.ranks());
                extension(format!("the step {name}, which is longer than any atom"))?;
                written.push(write_term(modifiers, "", &name, None));
            }
        }
        if written.is_empty() {
            extension("a piece that cannot move".into())?;
            return Ok("-".into());
        }
        // A term that began with the letter that the last one ended on would read as its rider.
        let mut text = String::new();
        for term in written {
            let doubles = text.chars().next_back().is_some_and(|last| term.starts_with(last));
            text += if doubles { "mc" } else { "" };
            text += &term;
        }
        Ok(text)
    }
}
