//! However a text is cut into chunks or shards, it reads the same.

use super::*;
use crate::parallel::Stop;
use crate::rng::Rng;

const ENCODING: Encoding =
    Encoding { name: None, codecs: |_| Err(std::io::ErrorKind::Unsupported.into()) };

fn read(sources: Vec<Source>, chunk_bytes: usize, threads: usize) -> Vec<String> {
    let options = Options {
        filter: Some(Filter::EVERYTHING.clone()),
        on_error: OnError::Keep,
        encoding: ENCODING,
    };
    let (mut scan, mut games) =
        (Scan::new(sources, options).with_chunk_bytes(chunk_bytes), Vec::new());
    loop {
        let round = scan.round(threads, &Stop::never(), Records::default).unwrap();
        if round.is_empty() {
            games.push(format!("{:?}", scan.report()));
            return games;
        }
        for record in round.into_iter().flatten() {
            let lines = record.lines();
            assert_eq!(lines[0].plays, record.plays);
            let lines: Vec<_> =
                lines.iter().map(|line| (&line.plays, &line.comments, &line.nags)).collect();
            let tags: Vec<_> = record.tags().iter().collect();
            games.push(format!("{tags:?} {lines:?} {:?} {:?}", record.result, record.error));
        }
    }
}

fn messy_text(rng: &mut Rng) -> Vec<u8> {
    const PIECES: [&str; 33] = [
        "[Result \"1-0\"]\n",
        "0-0",
        "2. ",
        "[Event \"a\"]\n[Site \"b\"]\n\n1. e4 e5 2. Nf3 1-0\n\n",
        "[Event \"a\"]\r\n\r\n1. d4 {[%clk 0:01:00]} (1. c4 *) d5 $1 *\r\n",
        "[Event \"a\"]\n",
        "[Site \"}\"]\n",
        "[Site \"{\"] ",
        "[Round 1]\n",
        "[Event \"x",
        "[FEN \"8\"]\n",
        "1. e4 ",
        "1... e5 ",
        "Nf3 ",
        "junk ",
        "1-0",
        "*\n",
        "{",
        "}",
        "{a}",
        "(",
        ")",
        "; c {\n",
        "; 1-0\n",
        "\n% e 1-0\n",
        "\n",
        "\n\n",
        "\r",
        " ",
        "\u{feff}",
        "\x1a",
        "$3 ",
        "{ q\n\n[Event \"z\"]\n\n1. e4 *\n\n[Event \"y\"]\n}",
    ];
    let padding = " ".repeat(1500);
    let piece =
        |rng: &mut Rng| if rng.below(20) == 0 { &padding } else { PIECES[rng.below(PIECES.len())] };
    (0..300).flat_map(|_| piece(rng).bytes()).collect()
}

#[test]
fn chunks_and_shards_do_not_change_what_is_read() {
    let mut rng = Rng::new(4);
    for _ in 0..300 {
        let text = messy_text(&mut rng);
        let source = || Source::from_bytes(text.clone());
        let whole = read(vec![source()], 1 << 20, 1);
        let shown = String::from_utf8_lossy(&text).replace(&" ".repeat(1500), "…");
        let same = |other: Vec<String>| {
            whole.iter().zip(&other).for_each(|(a, b)| assert_eq!(a, b, "{shown:?}"));
            assert_eq!(whole.len(), other.len());
        };
        same(read(vec![source()], 1 + rng.below(300), 2));

        let mut starts =
            find_cuts(source, 1 + rng.below(200) as u64, ENCODING, 1, &Stop::never()).unwrap();
        starts.insert(0, Part::default());
        let ends = starts.iter().skip(1).map(|part| part.offset as usize).chain([text.len()]);
        let shard = |(&part, end): (&Part, usize)| Source {
            part,
            ..Source::from_bytes(text[part.offset as usize..end].to_vec())
        };
        assert!(starts.len() > 1);
        same(read(starts.iter().zip(ends).map(shard).collect(), 1 << 20, 1));
    }
}
