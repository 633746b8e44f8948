//! Cutting an engine's output into lines.

use base::text::quoted;

const LONGEST_LINE: usize = 1 << 20;

/// Output that cannot be right. The message goes on from the engine's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Garbage {
    #[error("wrote a line of over 1 MiB")]
    LongLine,
    #[error("declared over 10,000 options")]
    ManyOptions,
    #[error("gave the illegal move {} in {}", quoted(.text), quoted(.line))]
    Illegal { text: String, line: String },
    #[error("chose {0}, which is not among the moves that it was given")]
    Unwanted(String),
}

/// Holds the start of a line until the rest comes.
#[derive(Default)]
pub struct Lines {
    partial: Vec<u8>,
}

impl Lines {
    /// Gives `hear` each line that `bytes` complete, without white space around it.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        mut hear: impl FnMut(&str) -> Result<(), Garbage>,
    ) -> Result<(), Garbage> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.partial.len() + piece.len() > LONGEST_LINE {
                return Err(Garbage::LongLine);
            }
            self.partial.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let heard = hear(String::from_utf8_lossy(&self.partial).trim_ascii());
                self.partial.clear();
                heard?;
            }
        }
        Ok(())
    }
}
