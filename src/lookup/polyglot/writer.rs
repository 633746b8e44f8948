//! Counting the moves of games, and writing them as a book.

use std::cmp::Reverse;
use std::collections::{HashMap, TryReserveError};

use super::key::{encode, polyglot_key};
use chess::Play;
use input::{Collector, Origin};
use pgn::{Game, Games};

/// A position's key and a move's code.
type Choice = (u64, u16);

/// The choices made in the games of one chunk, each once for every game that has it.
pub struct Choices {
    max_plies: usize,
    made: Vec<Choice>,
}

impl Collector<Games> for Choices {
    type Output = Vec<(Choice, u64)>;

    fn add(&mut self, game: &Game) {
        if !game.rules.is_standard() {
            return;
        }
        let plies = game.positions().take(self.max_plies).take_while(|ply| ply.1 != Play::PASS);
        let choices = plies.filter_map(|(at, play)| Some((polyglot_key(&at)?, encode(play))));
        let mut choices: Vec<Choice> = choices.collect();
        choices.sort_unstable();
        choices.dedup();
        self.made.append(&mut choices);
    }

    fn finish(mut self, _: &Origin) -> Self::Output {
        self.made.sort_unstable();
        self.made.chunk_by(PartialEq::eq).map(|same| (same[0], same.len() as u64)).collect()
    }
}

/// A book in the making, in which a move weighs as much as the number of games that play it.
pub struct BookWriter {
    max_plies: usize,
    /// By the first byte of the key, so that no one step of growing or sorting takes long.
    parts: Vec<HashMap<Choice, u64>>,
}

impl BookWriter {
    pub fn new(max_plies: usize) -> Self {
        Self { max_plies, parts: vec![HashMap::new(); 256] }
    }

    pub fn collector(&self) -> Choices {
        Choices { max_plies: self.max_plies, made: Vec::new() }
    }

    pub fn add(&mut self, counts: Vec<(Choice, u64)>) -> Result<(), TryReserveError> {
        for (choice, games) in counts {
            let part = &mut self.parts[(choice.0 >> 56) as usize];
            part.try_reserve(1)?;
            *part.entry(choice).or_default() += games;
        }
        Ok(())
    }

    /// The file, piece by piece. Where a count does not fit 16 bits, the position's are all scaled.
    pub fn finish(self, min_games: u64) -> impl Iterator<Item = Vec<u8>> + Send {
        self.parts.into_iter().map(move |part| {
            let mut counts: Vec<_> =
                part.into_iter().filter(|count| count.1 >= min_games).collect();
            counts.sort_unstable_by_key(|&((key, code), games)| (key, Reverse(games), code));
            let mut bytes = Vec::with_capacity(16 * counts.len());
            for position in counts.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
                let most = position[0].1.max(0xFFFF);
                for &((key, code), games) in position {
                    let weight = (games * 0xFFFF / most).max(1);
                    bytes.extend(key.to_be_bytes());
                    bytes.extend((u64::from(code) << 48 | weight << 32).to_be_bytes());
                }
            }
            bytes
        })
    }
}
