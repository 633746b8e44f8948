//! What blogs, chats and mail put around a game.

use super::tag::Tag;
use crate::text::{begins_line, is_blank, is_line_end, line_end, skip_space, within_sight};

/// The length of the `[pgn]`, `</pre>` or code fence at `at`.
pub fn wrapper(text: &[u8], at: usize) -> Option<usize> {
    let rest = &within_sight(text, at)[at..];
    let run = |from: usize, wanted: fn(&u8) -> bool| {
        from + rest[from..].iter().take_while(|b| wanted(b)).count()
    };
    let closer = match rest {
        [b'`', b'`', b'`', ..] => {
            let fence = run(0, |&byte| byte == b'`');
            // A fence may name its language, alone on the line.
            let language = run(run(fence, is_blank), u8::is_ascii_alphabetic);
            return Some(if ends_line(rest, language) { language } else { fence });
        }
        [b'[', ..] => b']',
        [b'<', ..] => b'>',
        _ => return None,
    };
    let start = 1 + usize::from(rest.get(1) == Some(&b'/'));
    let end = run(start, u8::is_ascii_alphabetic);
    let names: [&[u8]; 4] = [b"pgn", b"code", b"pre", b"quote"];
    names.iter().find(|name| name.eq_ignore_ascii_case(&rest[start..end]))?;
    let length = memchr::memchr(closer, &rest[..line_end(rest, 0)])?;
    // Only settings, as in `[pgn initialHalfmove=4]`, may follow the name.
    (length == end || rest[end..length].contains(&b'=')).then_some(length + 1)
}

/// The length of the Markdown emphasis, the quoting `>` or the ruled line at `at`.
pub fn decoration(text: &[u8], at: usize) -> Option<usize> {
    let (mark, rest) = (text[at], &text[at..]);
    let run = || rest.iter().take_while(|&&byte| byte == mark).count();
    match mark {
        b'`' | b'_' => Some(run()),
        b'>' if begins_line(text, at) => {
            Some(rest.iter().take_while(|b| b"> ".contains(b)).count())
        }
        b'*' if rest.starts_with(b"**") => Some(run()),
        // One asterisk is a result, unless two of them hold one word.
        b'*' => {
            let holds = |bytes: &mut dyn Iterator<Item = &u8>| {
                let word = bytes.take(16).take_while(|byte| byte.is_ascii_graphic());
                word.map(|&byte| byte == b'*')
                    .position(|found| found)
                    .is_some_and(|length| length > 1)
            };
            (holds(&mut rest[1..].iter()) || holds(&mut text[..at].iter().rev())).then_some(1)
        }
        b'-' | b'=' if rest.starts_with(&[mark; 3]) && begins_line(text, at) => {
            let rule = Some(run()).filter(|&length| ends_line(text, at + length))?;
            Some(signature(text, at + rule).map_or(rule, |end| end - at))
        }
        _ => None,
    }
}

/// The end of the lines with which XQBase's programs sign a game of xiangqi, under a rule that ends at
/// `at`: two of Chinese, and their address.
fn signature(text: &[u8], mut at: usize) -> Option<usize> {
    let text = within_sight(text, at);
    for _ in 0..3 {
        let start = skip_space(text, at);
        at = line_end(text, start);
        match &text[start..at] {
            [0x80..=0xFF, ..] => {}
            line => {
                let sites = ["://www.xqbase.com/", "://www.elephantbase.net/"];
                let is_site = |site: &str| line.trim_ascii_end().ends_with(site.as_bytes());
                return (line.starts_with(b"http") && sites.into_iter().any(is_site)).then_some(at);
            }
        }
    }
    None
}

/// Whether only blanks follow `at` on its line. A tag ends it too, as it may end the game, whose text
/// must read the same by itself.
fn ends_line(text: &[u8], at: usize) -> bool {
    let end = at + text[at..].iter().take_while(|byte| is_blank(byte)).count();
    text.get(end).is_none_or(|&byte| is_line_end(byte)) || Tag::opening(text, end).is_some()
}
