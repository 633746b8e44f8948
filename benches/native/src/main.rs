//! Runs one job on a Rust peer, and prints its answer and the seconds that it took.
//!
//! `perft FEN DEPTH` counts leaves in bulk with cozy-chess, and `variant NAME FEN DEPTH` with
//! shakmaty. `pgn FILE` checks every move with pgn-reader, and stores nothing.

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Instant;

use cozy_chess::Board;
use pgn_reader::{Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, FromSetup, Position, variant};

fn perft(board: &Board, depth: u32) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                leaves += perft(&child, depth - 1);
            }
            false
        });
    }
    leaves
}

/// On the variant's own type, which spares shakmaty a choice at every node.
fn variant_perft(name: &str, fen: Fen, depth: u32) -> Result<u64, Box<dyn Error>> {
    fn count<P: Position + FromSetup + Clone>(fen: Fen, depth: u32) -> Option<u64> {
        Some(shakmaty::perft(&fen.into_position::<P>(CastlingMode::Standard).ok()?, depth))
    }
    let count = match name {
        "crazyhouse" => count::<variant::Crazyhouse>,
        "atomic" => count::<variant::Atomic>,
        "antichess" => count::<variant::Antichess>,
        "horde" => count::<variant::Horde>,
        "kingofthehill" => count::<variant::KingOfTheHill>,
        "threecheck" => count::<variant::ThreeCheck>,
        "racingkings" => count::<variant::RacingKings>,
        _ => return Err("no such variant".into()),
    };
    Ok(count(fen, depth).ok_or("shakmaty refuses the position")?)
}

/// Counts legal plies.
struct Checker(u64);

impl Visitor for Checker {
    type Tags = ();
    type Movetext = Chess;
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<(), Chess> {
        ControlFlow::Continue(Chess::default())
    }

    fn san(&mut self, position: &mut Chess, written: SanPlus) -> ControlFlow<()> {
        let Ok(mv) = written.san.to_move(position) else { return ControlFlow::Break(()) };
        position.play_unchecked(mv);
        self.0 += 1;
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, _: Chess) {}
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let start = Instant::now();
    let answer = match args.as_slice() {
        [job, fen, depth] if job == "perft" => perft(&fen.parse()?, depth.parse()?),
        [job, name, fen, depth] if job == "variant" => {
            variant_perft(name, fen.parse()?, depth.parse()?)?
        }
        [job, path] if job == "pgn" => {
            let (mut reader, mut checker) = (Reader::new(std::fs::File::open(path)?), Checker(0));
            while reader.read_game(&mut checker)?.is_some() {}
            checker.0
        }
        _ => return Err("usage: perft FEN DEPTH, variant NAME FEN DEPTH, or pgn FILE".into()),
    };
    println!("{answer} {}", start.elapsed().as_secs_f64());
    Ok(())
}
