//! The roles of the keys of JSON objects, which mostly come in the same order in each.

use std::collections::{HashMap, HashSet};

use super::draft::Role;
use pgn::MAX_TAGS;

struct Key {
    name: String,
    role: Role,
    /// The last row that had it.
    row: u64,
}

#[derive(Default)]
pub struct Keys {
    known: Vec<Key>,
    places: HashMap<String, usize>,
    tags: HashSet<String>,
    /// Whether two keys give one tag, or there are so many that tags must be counted.
    are_irregular: bool,
    row: u64,
    next: usize,
}

impl Keys {
    pub fn begin_row(&mut self) {
        self.row += 1;
        self.next = 0;
    }

    /// The role of a key, and whether the row may have its tag already.
    #[inline]
    pub fn role(&mut self, name: &str, new: impl FnOnce() -> Role) -> (&Role, bool) {
        let place = match self.known.get(self.next) {
            Some(key) if key.name == name => self.next,
            _ => self.places.get(name).copied().unwrap_or_else(|| self.add(name, new())),
        };
        self.next = place + 1;
        let key = &mut self.known[place];
        let is_repeated = std::mem::replace(&mut key.row, self.row) == self.row;
        (&key.role, is_repeated || self.are_irregular)
    }

    fn add(&mut self, name: &str, role: Role) -> usize {
        let is_shared = matches!(&role, Role::Tag { tag, .. } if !self.tags.insert(tag.clone()));
        self.are_irregular |= is_shared || self.known.len() > MAX_TAGS / 2;
        self.places.insert(name.into(), self.known.len());
        self.known.push(Key { name: name.into(), role, row: 0 });
        self.known.len() - 1
    }
}
