//! However a text is cut into chunks or shards, it reads the same.

use crate::*;
use base::parallel::Stop;
use base::rng::Rng;
use input::{Extent, Source, decode};

fn read(sources: Vec<Source<Chunk>>, threads: usize) -> Vec<String> {
    let mut scan = Scan::new(sources, Games::default());
    let mut games = Vec::new();
    loop {
        let round = scan.round(threads, &Stop::never(), Records::default).unwrap();
        if round.is_empty() {
            games.push(format!("{:?}", scan.report));
            return games;
        }
        for record in round.into_iter().flatten() {
            let (tree, tags) = (record.tree(), record.tags().iter().collect::<Vec<_>>());
            assert_eq!(
                tree.line(Tree::MAIN).len(),
                record.plays.len(),
                "{:?}",
                decode(&record.text()).into_owned()
            );
            let written = write_game(&tree, Tree::MAIN, Vec::new(), record.result).unwrap().text;
            let (text, error, notices) =
                (decode(&record.text()).into_owned(), &record.error, &record.notices);
            games.push(format!("{text:?} {tags:?} {written:?} {error:?} {notices:?}"));
        }
    }
}

fn messy_text(rng: &mut Rng) -> Vec<u8> {
    const PIECES: &[&str] = &[
        "[Black",
        "[Site \"ht",
        "[Event “c”]\n",
        "[Event\n\"d\"]",
        "{\"a\": {\"b\": 1}}",
        "**",
        "[pgn]",
        "```\n",
        ",",
        "N ",
        "1 - 0",
        "; c [Event \"g\"]\n",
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
        let source =
            |chunk_bytes| Source::from_bytes(text.clone(), Pgn::with_chunk_bytes(chunk_bytes));
        let whole = read(vec![source(1 << 20)], 1);
        let same = |other: Vec<String>| {
            whole.iter().zip(&other).for_each(|(a, b)| assert_eq!(a, b));
            assert_eq!(whole.len(), other.len());
        };
        same(read(vec![source(1 + rng.below(300))], 2));

        let mut starts =
            find_cuts(source(1 << 20), 1 + rng.below(200) as u64, 1, &Stop::never()).unwrap();
        starts.insert(0, Extent::default());
        let ends = starts.iter().skip(1).map(|before| before.bytes as usize).chain([text.len()]);
        let shard = |(&before, end): (&Extent, usize)| Source {
            before,
            ..Source::from_bytes(text[before.bytes as usize..end].to_vec(), Pgn::default())
        };
        assert!(starts.len() > 1);
        same(read(starts.iter().zip(ends).map(shard).collect(), 1));
    }
}

/// Long runs of plain movetext, with an oddity now and then.
fn mostly_plain_text(rng: &mut Rng) -> Vec<u8> {
    const PLAIN: &[&str] = &[
        "e4 ",
        "12. Nf3+ ",
        "3... O-O-O\n",
        "e8=Q#!? $1 ",
        "{ [%clk 0:01:00] } ",
        "{ 1-0 a\n\n1. e4 } ",
    ];
    #[rustfmt::skip]
    const ODD: &[&str] = &[
        "1-0", "1 - 0 ", "O-O1-0", "O-1/2", "0.5-0.5", "½", "1:0", "*", "0-0", "{", "}", "{{a}", "{\"}",
        "{[A \"}\"]\n", "(", ")", "; a\n", "\n%x 1-0\n", "\n\n1. e4 ", "\n \n1. ", "\r\n\r\nW1. ", "\r\r1.",
        "\n1. d4 ", "```", "</pre>", "[/pgn]", "\u{a0}", "\x1a", ",", "_", "\n[Event \"a\"]\n[Result \"0-0\"]\n\n",
        "[Event \"a\"]\r\n\r\n", "\n[Event \"b\"]\n\n1. e4 ", "1-0\n\n[Event \"c\"]\n\n1. e4 ",
    ];
    let piece = |rng: &mut Rng| {
        let pieces = if rng.below(12) == 0 { ODD } else { PLAIN };
        pieces[rng.below(pieces.len())]
    };
    (0..1500).flat_map(|_| piece(rng).bytes()).collect()
}

#[test]
fn games_end_in_the_same_places_whether_or_not_their_moves_are_read() {
    let (mut rng, rulebook) = (Rng::new(5), Rulebook::default());
    for turn in 0..2000 {
        let text = if turn % 4 == 0 { messy_text(&mut rng) } else { mostly_plain_text(&mut rng) };
        let [mut reading, mut skipping] =
            [(); 2].map(|()| Parser::new(&text, &rulebook, Dialect::default()));
        while reading.next_game(|_, _| true) {
            assert!(skipping.next_game(|_, _| false));
            assert_eq!(decode(reading.game.text), decode(skipping.game.text));
        }
        assert!(!skipping.next_game(|_, _| false));
    }
}
