//! What blogs, chats and mail put around a game.

use crate::pgn::text::{begins_line, line_end, within_sight};

/// The length of the `[pgn]`, `</pre>` or code fence at `at`.
pub fn wrapper(text: &[u8], at: usize) -> Option<usize> {
    let rest = &within_sight(text, at)[at..];
    let run = |from: usize, wanted: fn(&u8) -> bool| {
        from + rest[from..].iter().take_while(|b| wanted(b)).count()
    };
    let closer = match rest {
        [b'`', b'`', b'`', ..] => {
            let (fence, line) = (run(0, |&byte| byte == b'`'), line_end(rest, 0));
            // A fence may name its language, alone on the line.
            let language = rest[fence..line].trim_ascii().iter().all(u8::is_ascii_alphabetic);
            return Some(if language { line } else { fence });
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
            Some(run()).filter(|&length| rest.get(length).is_none_or(|byte| b"\r\n".contains(byte)))
        }
        _ => None,
    }
}
