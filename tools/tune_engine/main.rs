//! Fits the built-in engine's weights, and measures a change by self-play at a fixed number of nodes.
//!
//! `cargo run --release -p pieceworks-engine --example tune -- COMMAND`, where COMMAND is one of:
//!
//! - `fit OLD STEPS FILE...` prints OLD with weights that are fitted to files from tools/label_positions.py.
//!   `FILE:0.6` scales that file's scores, for an engine whose pawn is worth more than 100.
//! - `sprt NEW OLD RULES PAIRS NODES ELO` tests whether NEW is better than OLD, by 0 against ELO
//!   normalised Elo. `NEW:futility` is a player without that technique.
//! - `suite FILE.epd NODES` counts the positions in which it finds a best move.
//!
//! NEW and OLD are each a version of src/engine/eval/weights.rs, and RULES are names with commas between.

mod fit;

use std::fs::read_to_string;

use base::parallel::Stop;
use base::rng::Rng;
use chess::{Board, Color, Notation, Position, Rules, Validation, split_epd};
use engine::{Engine, Limits, Line, Pair, Request, Techniques, Weights, play_out};

fn read_weights(path: &str) -> Weights {
    let text = read_to_string(path).expect("a file of weights");
    let mut weights = Weights::USUAL;
    for (name, pairs) in weights.terms() {
        let Some((_, rest)) = text.split_once(&format!(" {name} = [")) else { continue };
        let words = rest.split(|c: char| c != '-' && !c.is_ascii_digit());
        let mut values = words.filter_map(|word| word.parse().ok());
        pairs.fill_with(|| Pair::new(values.next().unwrap(), values.next().unwrap()));
    }
    weights
}

/// The text of a file of weights, with other numbers.
fn with_weights(mut text: String, mut weights: Weights) -> String {
    for (name, pairs) in weights.terms() {
        let line = |pairs: &[Pair]| {
            let scores = pairs.iter().map(|pair| pair.scores());
            Vec::from_iter(scores.map(|[full, empty]| format!("({full}, {empty})"))).join(", ")
        };
        let lines = Vec::from_iter(pairs.chunks(5).map(line)).join(",\n        ");
        let lines = if pairs.len() > 5 { format!("\n        {lines}\n    ") } else { lines };
        let start = text.find(&format!(" {name} = [")).expect("every term") + name.len() + 5;
        let length = text[start..].find(']').expect("the end of a term");
        text.replace_range(start..start + length, &lines);
    }
    text
}

fn print_fitted(old: &str, steps: u64, paths: &[&str]) {
    let read = |path: &str| read_to_string(path).expect("a file");
    let sample = |name: &&str| {
        let (path, factor) = name.split_once(':').unwrap_or((name, "1"));
        fit::Sample::read(&read(path), factor.parse().expect("a factor"))
    };
    let samples = Vec::from_iter(paths.iter().map(sample));
    print!("{}", with_weights(read(old), fit::fit(read_weights(old), &samples, steps)));
}

fn player(name: &str) -> Engine {
    let (path, without) = name.split_once(':').unwrap_or((name, ""));
    let mut techniques = Techniques::ALL;
    match without {
        "" => {}
        "null_move" => techniques.null_move = false,
        "futility" => techniques.futility = false,
        "late_moves" => techniques.late_moves = false,
        "exchanges" => techniques.exchanges = false,
        "reductions" => techniques.reductions = false,
        "correction" => techniques.correction = false,
        _ => panic!("there is no technique {without}"),
    }
    Engine::with(2, read_weights(path), techniques).expect("memory")
}

fn best(engine: &mut Engine, board: &Board, nodes: u64) -> Line {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    engine.think(&Request::new(board, limits), &Stop::never()).remove(0)
}

/// Four random plies of the game whose turn it is.
fn opening(names: &str, number: u64) -> Board {
    let name = names.split(',').cycle().nth(number as usize).expect("a name");
    let rules = Rules::variant(name).expect("a built-in game");
    let mut board = Board::new(rules.clone(), rules.start());
    let mut rng = Rng::stream(0, number);
    while board.plies() < 4 && board.outcome(false).is_none() {
        let plays = board.position().legal_plays(rules);
        board.push(plays[rng.below(plays.len())]);
    }
    board
}

fn points(winner: Option<Color>, side: Color) -> f64 {
    winner.map_or(0.5, |winner| f64::from(winner == side))
}

fn sprt(new: &str, old: &str, names: &str, pairs: u64, nodes: u64, elo: u64) {
    let mut engines = [player(new), player(old)];
    let alternative = elo as f64 * 2f64.sqrt() * 10f64.ln() / 800.0;
    let mut sum = 0.0;
    let mut squares = 0.0;
    for number in 1..=pairs {
        let board = opening(names, number);
        let game = |side: Color| {
            let winner = play_out(board.clone(), &Stop::never(), |board| {
                best(&mut engines[usize::from(board.position().turn() != side)], board, nodes)
            });
            points(winner.expect("no stop"), side)
        };
        let lead = Color::ALL.map(game).iter().sum::<f64>() / 2.0 - 0.5;
        sum += lead;
        squares += lead * lead;
        let count = number as f64;
        let mean = sum / count;
        let t = mean / (squares / count - mean * mean).max(0.01).sqrt();
        let llr = count / 2.0 * ((1.0 + t * t) / (1.0 + (t - alternative).powi(2))).ln();
        if llr.abs() > 19f64.ln() || number == pairs {
            let elo = 400.0 * ((0.5 + mean) / (0.5 - mean)).log10();
            return println!(
                "{new} vs {old}, {names}: {number} pairs, Elo {elo:+.0}, LLR {llr:.2}"
            );
        }
    }
}

fn suite(path: &str, nodes: u64) {
    let rules = Rules::standard();
    let mut engine = Engine::new(16).expect("memory");
    let text = read_to_string(path).expect("a file of positions");
    let is_solved = |line: &&str| {
        let (fen, mut operations) = split_epd(line);
        let position = Position::from_fen(rules, fen, None, Validation::None).expect("a FEN");
        let found = best(&mut engine, &Board::new(rules.clone(), position), nodes).plays[0];
        let (_, moves) = operations.find(|operation| operation.0 == "bm").expect("best moves");
        let mut moves = moves.split(' ').filter_map(|text| Notation::parse(text.as_bytes()));
        moves.any(|notation| position.resolve(rules, notation) == Some(found))
    };
    println!("{} of {}", text.lines().filter(is_solved).count(), text.lines().count());
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let number = |word: &str| word.parse::<u64>().expect("a number");
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fit", old, steps, ref paths @ ..] => print_fitted(old, number(steps), paths),
        ["sprt", new, old, names, pairs, nodes, elo] => {
            sprt(new, old, names, number(pairs), number(nodes), number(elo));
        }
        ["suite", path, nodes] => suite(path, number(nodes)),
        _ => eprintln!("the commands are listed at the top of tools/tune_engine/main.rs"),
    }
}
