//! The plays of a game, in a list that copies share.

use std::sync::Arc;

use crate::position::{CheckInfo, Takeback};
use crate::types::{Play, Position};

/// The way back to the position before a play.
#[derive(Clone, Debug)]
pub enum Undo {
    Plain(Takeback),
    /// For castling, promotion and all else that does more than move one piece.
    Whole(Arc<Position>),
}

impl Undo {
    #[inline(never)]
    pub fn whole(before: &Position) -> Self {
        Self::Whole(Arc::new(*before))
    }
}

/// A play, and what was known of the position before it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub play: Play,
    pub undo: Undo,
    pub key: u64,
    pub check_info: CheckInfo,
}

/// The plays of a board. A copy costs the same at any length.
#[derive(Clone, Default)]
pub struct History {
    /// Most plays of a search are taken back at once, and so never reach the chain.
    latest: Option<Entry>,
    /// Whether `latest` has been played. If not, it holds only the key, checks and pins of the
    /// current position.
    is_played: bool,
    earlier: Chain,
}

impl History {
    #[inline]
    pub fn len(&self) -> usize {
        self.earlier.len + usize::from(self.is_played)
    }

    /// The key, checks and pins of the current position, if a play was tried or taken back there.
    #[inline]
    pub fn known(&self) -> Option<&Entry> {
        self.latest.as_ref().filter(|_| !self.is_played)
    }

    pub fn learn(&mut self, key: u64, check_info: CheckInfo) {
        let blank = Entry { play: Play::PASS, undo: Undo::Plain(Takeback::NONE), key, check_info };
        if let Some(latest) = self.latest.replace(blank).filter(|_| self.is_played) {
            self.earlier.push(latest);
        }
        self.is_played = false;
    }

    /// Adds a play from the current position, which must be [`Self::known`].
    #[inline(always)]
    pub fn push(&mut self, play: Play, undo: Undo) {
        let entry = self.latest.as_mut().expect("the position is known");
        entry.play = play;
        entry.undo = undo;
        self.is_played = true;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<&Entry> {
        if !std::mem::take(&mut self.is_played) {
            self.latest = Some(self.earlier.pop()?.clone());
        }
        self.latest.as_ref()
    }

    /// The latest first.
    #[inline]
    pub fn backwards(&self) -> impl Iterator<Item = &Entry> {
        self.latest.iter().filter(|_| self.is_played).chain(self.earlier.backwards())
    }
}

/// Entries that follow those of `before`. They change only while one chain alone holds them.
struct Segment {
    before: Chain,
    entries: Vec<Entry>,
}

/// A list of shared segments. The first of two copies to grow begins a segment of its own.
#[derive(Clone, Default)]
struct Chain {
    last: Option<Arc<Segment>>,
    len: usize,
}

impl Chain {
    fn push(&mut self, entry: Entry) {
        match self.last.as_mut().and_then(Arc::get_mut) {
            Some(Segment { before, entries }) => {
                entries.truncate(self.len - before.len);
                entries.push(entry);
            }
            None => self.branch(entry),
        }
        self.len += 1;
    }

    fn branch(&mut self, entry: Entry) {
        let mut before = Self { last: self.last.take(), len: self.len };
        // Segments whose entries have all been popped would otherwise pile up.
        if let Some(unused) = before.last.take_if(|last| last.before.len == self.len) {
            before.last = unused.before.last.clone();
        }
        self.last = Some(Arc::new(Segment { before, entries: vec![entry] }));
    }

    /// The entry stays where it is until the next push, since a copy may still need it.
    fn pop(&mut self) -> Option<&Entry> {
        self.len = self.len.checked_sub(1)?;
        while let Some(segment) = self.last.as_ref().filter(|last| last.before.len > self.len) {
            self.last = segment.before.last.clone();
        }
        let segment = self.last.as_ref()?;
        segment.entries.get(self.len - segment.before.len)
    }

    /// The latest first.
    #[inline]
    fn backwards(&self) -> impl Iterator<Item = &Entry> {
        let links = std::iter::successors(Some(self), |link| Some(&link.last.as_ref()?.before));
        let entries = links.filter_map(|link| {
            link.last.as_ref().map(|segment| &segment.entries[..link.len - segment.before.len])
        });
        entries.flat_map(|entries| entries.iter().rev())
    }
}

impl Drop for Segment {
    /// In a loop, since a long chain dropped by recursion would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.before.last.take();
        while let Some(mut segment) = next.and_then(Arc::into_inner) {
            next = segment.before.last.take();
        }
    }
}

impl std::fmt::Debug for History {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.backwards().map(|entry| entry.play)).finish()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_has_the_size_in_the_manual() {
        assert_eq!(size_of::<super::Entry>(), 48);
    }
}
