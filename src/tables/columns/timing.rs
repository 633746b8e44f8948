//! The time that each move took, from the clocks.

use chess::Position;
use pgn::{Game, Speed, TimeControl};

/// The mover's clock before a move, and the time that the move took.
pub type Timing = [Option<f64>; 2];

/// What a side's move adds to its clock, unless a period ends with it: the time of the next may
/// be added then, or later. `number` counts from 1.
fn increment(periods: &[TimeControl], mut number: u32) -> Option<f64> {
    for (index, period) in periods.iter().enumerate() {
        let later = &periods[index + 1..];
        match period.moves.filter(|&moves| moves > 0) {
            _ if period.hides_time => return None,
            // The last period is repeated.
            Some(moves) if later.is_empty() => {
                return Some(period.increment).filter(|_| !number.is_multiple_of(moves));
            }
            Some(moves) if number > moves => number -= moves,
            Some(moves) => return Some(period.increment).filter(|_| number < moves),
            None => {
                let is_alike = later.iter().all(|next| next.increment == period.increment);
                return is_alike.then_some(period.increment);
            }
        }
    }
    None
}

/// Whether play begins here, with the clocks at the base time: not merely the record of it.
fn is_beginning(game: &Game, start: &Position) -> bool {
    let usual = game.rules.start();
    let is_shuffled = start.is_chess960() && start.occupied() == usual.occupied();
    start.fullmove_number() == 1 && (start.repeats(&usual) || is_shuffled)
}

/// Whether a side gets its increment. A player who goes berserk in a Lichess arena does not, and
/// has half the base time, unless that is under 40 increments. The tags say nothing of it.
fn has_increment(game: &Game, control: TimeControl, own: &[Option<f64>]) -> Option<bool> {
    let says =
        |name, word| game.tags.get(name).is_some_and(|tag| tag.to_lowercase().contains(word));
    let clocks = || own.iter().step_by(2).flatten();
    let ever_gains = || clocks().zip(clocks().skip(1)).any(|(before, after)| after > before);
    if control.increment == 0.0 {
        Some(true)
    } else if own.first() == Some(&Some(control.base / 2.0)) {
        if says("Site", "lichess") { Some(false) } else { ever_gains().then_some(true) }
    } else if control.base < 40.0 * control.increment && !ever_gains() && says("Site", "lichess") {
        (!says("Event", "tournament") && !says("Event", "arena")).then_some(true)
    } else {
        Some(true)
    }
}

/// For each move of a game that has clocks.
pub fn timings(game: &Game, clocks: &[Option<f64>]) -> Vec<Timing> {
    let earlier = |index: usize| clocks[index.checked_sub(2)?];
    // In correspondence the clock is set anew for each move.
    let control = game.tags.time_control().filter(|one| one.speed() != Speed::Correspondence);
    let Some((control, start)) = control.zip(game.start).filter(|_| !clocks.is_empty()) else {
        return (0..clocks.len()).map(|index| [earlier(index), None]).collect();
    };
    let is_whole = is_beginning(game, &start);
    // Periods that cannot be read, or whose moves cannot be counted, leave the increment unknown.
    let periods = game.tags.periods().filter(|_| is_whole || control.moves.is_none());
    let periods = periods.unwrap_or_default();
    let is_lichess = game.tags.get("Site").is_some_and(|site| site.contains("lichess"));
    let gains = [0, 1].map(|side| has_increment(game, control, &clocks[side.min(clocks.len())..]));
    let timing = |(index, &after): (usize, &Option<f64>)| {
        // On some sites no clock runs in the first move.
        let is_unmoved =
            after == Some(control.base) || is_lichess && after == Some(control.base / 2.0);
        if index < 2 && is_unmoved {
            return [after, Some(0.0)];
        }
        let before = if index < 2 { is_whole.then_some(control.base) } else { earlier(index) };
        let spent = || {
            let added = increment(&periods, index as u32 / 2 + 1)?;
            let added = if gains[index % 2]? { added } else { 0.0 };
            Some(((before? + added - after?) * 1e6).round() / 1e6 + 0.0)
        };
        // A clock that has gained more was given time, and hides how much was spent.
        [before, spent().filter(|&spent| spent >= 0.0)]
    };
    clocks.iter().enumerate().map(timing).collect()
}
