//! What can be wrong with a whole source.

use std::fmt::Display;
use std::io;

use base::parallel::Stopped;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{name}: {error}")]
    Read { name: String, error: io::Error },
    #[error(
        "{name}: the {format} data is cut off or damaged after {offset} bytes of text: {error}"
    )]
    Archive { name: String, format: &'static str, offset: u64, error: io::Error },
    /// Another kind of file than the one `wanted`.
    #[error("{name} is {found}")]
    Format { name: String, found: String, wanted: &'static str },
    #[error("{name}: {fault}")]
    Malformed { name: String, fault: String },
    #[error("{name}: {fault}")]
    PastLimit { name: String, fault: String },
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl ReadError {
    /// The error of a source that cannot be read on, for a fault in its content.
    pub fn malformed(name: &str, fault: impl Display) -> Self {
        Self::Malformed { name: name.into(), fault: fault.to_string() }
    }

    /// The same, for content that is past a stated limit.
    pub fn past_limit(name: &str, fault: impl Display) -> Self {
        Self::PastLimit { name: name.into(), fault: fault.to_string() }
    }

    /// The reader of a [`Text`](crate::Text) gives its errors inside those of `io`.
    pub fn of(name: &str, error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Read { name: name.into(), error })
    }
}
