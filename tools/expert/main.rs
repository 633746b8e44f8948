//! Tunes the mahjong expert, and measures what is too slow to measure from Python.
//!
//! Run it by `cargo run --release --manifest-path tools/expert/Cargo.toml --`, with a command.

mod learner;
mod measure;
mod tune;

use std::process::ExitCode;

use mahjong::expert::expert_action;
use mahjong::greedy::greedy_action;

const USAGE: &str = "\
tune DEALS                      print new weights, for src/mahjong/expert/weights.txt
critic DEALS                    print a new critic for those weights, for critic.txt beside them
gaps DEALS                      what an action loses, by how far it is rated below the best
advice DEALS ROLLOUTS [greedy]  what advice gains on the expert, among experts or greedy players.
                                DEALS may be a range, such as 800..1600, to share the work";

fn print_rows<'a>(rows: impl Iterator<Item = &'a [f32]>) {
    for row in rows {
        println!("{}", Vec::from_iter(row.iter().map(|weight| format!("{weight:.4}"))).join(" "));
    }
}

fn print_weights(deals: usize) {
    let expert = tune::tune(deals);
    print_rows(expert.factors.chunks(32).chain(expert.network.0.iter().map(|row| &row[..])));
}

fn run(words: &[&str]) -> Option<()> {
    let count = |text: &str| text.parse().ok().filter(|&count: &usize| count > 0);
    let range = |text: &str| match text.split_once("..") {
        Some((first, end)) => Some(first.parse().ok()?..count(end)?),
        None => Some(0..count(text)?),
    };
    match *words {
        ["tune", deals] => print_weights(count(deals)?),
        ["critic", deals] => print_rows(tune::critic(count(deals)?).0.iter().map(|row| &row[..])),
        ["gaps", deals] => measure::gaps(count(deals)?),
        ["advice", deals, rollouts] => {
            measure::advice(range(deals)?, count(rollouts)?, expert_action)
        }
        ["advice", deals, rollouts, "greedy"] => {
            measure::advice(range(deals)?, count(rollouts)?, greedy_action);
        }
        _ => return None,
    }
    Some(())
}

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    if run(&Vec::from_iter(words.iter().map(String::as_str))).is_some() {
        return ExitCode::SUCCESS;
    }
    eprintln!("{USAGE}");
    ExitCode::FAILURE
}
