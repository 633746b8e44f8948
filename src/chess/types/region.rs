//! Sets of squares as text.

use super::bitboard::SquareSet;
use super::size::Size;
use super::square::Square;
use base::text::quoted;

/// Beyond the length of any region written square by square.
const MAX_LENGTH: usize = 4096;

fn rectangle(a: Square, b: Square) -> SquareSet {
    let lines = |line: fn(u8) -> SquareSet, a: u8, b: u8| {
        (a.min(b)..=a.max(b)).fold(SquareSet::EMPTY, |all, index| all | line(index))
    };
    lines(SquareSet::file, a.file(), b.file()) & lines(SquareSet::rank, a.rank(), b.rank())
}

fn read_part(part: &str) -> Option<SquareSet> {
    let square = |name: &str| Square::parse(name.as_bytes());
    if let Some(rank) = part.strip_prefix('*') {
        Some(SquareSet::rank(square(&format!("a{rank}"))?.rank()))
    } else if let Some(file) = part.strip_suffix('*') {
        Some(SquareSet::file(square(&format!("{file}1"))?.file()))
    } else {
        let (a, b) = part.split_once(['-', ':']).unwrap_or((part, part));
        Some(rectangle(square(a)?, square(b)?))
    }
}

impl SquareSet {
    /// Reads squares (`e4`), rectangles (`d1-f3`), ranks (`*8`) and files (`a*`), with spaces or
    /// commas between them.
    ///
    /// ```
    /// use chess::SquareSet;
    ///
    /// let region = SquareSet::from_region("d4 e4, d5-e5")?;
    /// assert_eq!((region.len(), region.region().as_str()), (4, "d4-e5"));
    /// # Ok::<(), String>(())
    /// ```
    pub fn from_region(text: &str) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("a region is limited to {MAX_LENGTH} bytes"));
        }
        let mut parts = text.split(|gap: char| gap == ',' || gap.is_whitespace());
        parts.try_fold(Self::EMPTY, |all, part| match read_part(part) {
            Some(squares) => Ok(all | squares),
            None if part.is_empty() => Ok(all),
            None => Err(format!(
                "{} is not a square from a1 to l10, a rectangle such as d1-f3, a rank such as *8 \
                 or a file such as a*",
                quoted(part)
            )),
        })
    }

    /// The text that [`Self::from_region`] reads, in large rectangles.
    pub fn region(self) -> String {
        let mut left = self & Size::LARGEST.squares();
        let mut parts = Vec::new();
        while let Some(corner) = left.into_iter().min_by_key(|at| (at.rank(), at.file())) {
            let fits = |&far: &Square| (rectangle(corner, far) & !left).is_empty();
            let area = |&far: &Square| rectangle(corner, far).len();
            let far = left.into_iter().filter(fits).max_by_key(area).unwrap_or(corner);
            let taken = rectangle(corner, far);
            left ^= taken;
            parts.push(if taken == Self::rank(corner.rank()) {
                format!("*{}", corner.rank() + 1)
            } else if far == corner {
                corner.to_string()
            } else {
                format!("{corner}-{far}")
            });
        }
        parts.join(" ")
    }
}
