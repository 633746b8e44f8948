//! Joining the comments that several games have on one move.

use std::collections::HashSet;

/// The commands of which a move can have only one: its evaluation, and its times.
const SINGLE: [&str; 7] = ["eval", "wdl", "clk", "emt", "egt", "mct", "timestamp"];

/// A comment as pairs of prose and the command after it, either of which may be empty.
fn parts(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    comment.split_inclusive(']').map(|part| {
        let command = part.rfind("[%").filter(|_| part.ends_with(']'));
        part.split_at(command.unwrap_or(part.len()))
    })
}

/// A comment without its commands, and with one space between words.
fn prose(comment: &str) -> String {
    let words = parts(comment).flat_map(|(prose, _)| prose.split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

/// What two commands share if a move is to keep only the first of them.
fn identity(command: &str) -> &str {
    let name = command[2..].split([' ', '\t', '\n', ']']).next().unwrap_or_default();
    if SINGLE.contains(&name) { name } else { command }
}

/// What a comment holds, so that more can be joined to it without reading it again.
#[derive(Debug, Default)]
pub(super) struct Merged {
    /// The prose of each comment that went into it, and that of the whole.
    remarks: HashSet<String>,
    whole: String,
    commands: HashSet<String>,
}

impl Merged {
    pub fn of(comment: &str) -> Self {
        let mut merged = Self::default();
        merged.admit(comment);
        merged
    }

    /// Returns what is new in a comment, which from now on counts as held.
    pub fn admit(&mut self, comment: &str) -> String {
        let remark = prose(comment);
        let is_new = remark != self.whole && self.remarks.insert(remark.clone());
        if is_new {
            append(&mut self.whole, &remark);
        }
        // The text is kept as written, in runs between the parts that are left out.
        let mut kept = String::new();
        let mut run = String::new();
        for (prose, command) in parts(comment) {
            let is_new_command =
                !command.is_empty() && self.commands.insert(identity(command).into());
            for (part, is_kept) in [(prose, is_new), (command, is_new_command)] {
                if is_kept {
                    run += part;
                } else if !part.is_empty() {
                    append(&mut kept, &std::mem::take(&mut run));
                }
            }
        }
        append(&mut kept, &run);
        kept
    }
}

/// Adds to a text, after a space.
pub(super) fn append(text: &mut String, addition: &str) {
    let addition = addition.trim_ascii();
    if !text.is_empty() && !addition.is_empty() {
        text.push(' ');
    }
    text.push_str(addition);
}
