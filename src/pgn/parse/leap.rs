//! Passing over moves that nobody wants, without cutting them into tokens.

use base::bytes::mask;

/// A bit for each byte from an opening brace up to its closing one.
#[inline]
fn within(mut braces: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        braces ^= braces << shift;
    }
    braces
}

/// Whether a byte outside comments that is no letter, digit, dot or space has no say in where a game
/// ends. A line break has none unless an empty line may follow.
#[inline]
fn is_harmless(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b'+' | b'#' | b'=' | b'!' | b'?' | b'$', ..] | [b'\r', b'\n', ..] => true,
        [b'\n', next, ..] => next > b' ',
        [b'-', b'O', ..] => text[..at].ends_with(b"O"),
        _ => false,
    }
}

/// The first place from `from` on that may end the game, open a variation or upset the comments, and
/// whether a comment is open before it.
fn first_doubt(text: &[u8], from: usize) -> (usize, bool) {
    let (mut at, mut is_open) = (from, false);
    while let Some(block) = text[at..].first_chunk::<64>() {
        let (opens, closes) = (mask(block, |b| b.equal(b'{')), mask(block, |b| b.equal(b'}')));
        let inside = within(opens | closes) ^ 0u64.wrapping_sub(is_open.into());
        let plain = mask(block, |b| {
            b.between(b'a', b'z')
                | b.between(b'A', b'Z')
                | b.between(b'0', b'9')
                | b.equal(b'.')
                | b.equal(b' ')
        });
        // A comment with a quote in it may have run on into the tags of another game.
        let quotes = mask(block, |b| b.equal(b'"'));
        let mut doubts = opens & !inside | closes & inside | quotes | !(plain | inside | closes);
        while doubts != 0 {
            let bit = doubts.trailing_zeros();
            if !is_harmless(text, at + bit as usize) {
                return (at + bit as usize, (inside ^ (opens | closes)) >> bit & 1 == 1);
            }
            doubts &= doubts - 1;
        }
        (at, is_open) = (at + 64, inside >> 63 == 1);
    }
    (at, is_open)
}

/// A place from `from` on where a token begins, with nothing between but words, move numbers, NAGs and
/// closed comments. `from` is the end of a token in a game that has tags.
pub fn leap(text: &[u8], from: usize) -> usize {
    let (doubt, mut is_open) = first_doubt(text, from);
    // Back to a word, since what comes after that could be the beginning of a result.
    for at in (from + 1..doubt).rev() {
        match text[at] {
            b'{' | b'}' => is_open = !is_open,
            b'A'..=b'Z' | b'a'..=b'z' if !is_open && matches!(text[at - 1], b' ' | b'\n') => {
                return at;
            }
            _ => {}
        }
    }
    from
}
