//! What a line is about.

use chess::{Color, Letter, Play, PlayKind, Position, Rules, Square};

use crate::combinations::Combination;
use crate::mates::named_mates;
use crate::meaning::{Meaningless, require_exchanges};
use crate::scene::Scene;
use crate::step::{Prior, Step};
use crate::theme::{Theme, Themes};

const MATES: [Theme; 5] =
    [Theme::MateIn1, Theme::MateIn2, Theme::MateIn3, Theme::MateIn4, Theme::MateIn5];

/// The material that the solver must be down for a sacrifice, in pawns.
const SACRIFICE: f64 = 2.0;

/// Lichess's puzzle themes for a line of legal plays. The side to move, the solver, begins it.
///
/// Where the move before the line is known, [`puzzle_themes`] can also tell a recapture.
pub fn themes(rules: &Rules, position: &Position, line: &[Play]) -> Result<Themes, Meaningless> {
    require_exchanges(rules)?;
    Ok(of_line(rules, position, None, line))
}

/// The themes of a line after its first play, as Lichess's puzzles are stored.
pub fn puzzle_themes(
    rules: &Rules,
    position: &Position,
    line: &[Play],
) -> Result<Themes, Meaningless> {
    require_exchanges(rules)?;
    let Some((&first, rest)) = line.split_first() else { return Ok(Themes::NONE) };
    let prior = Prior::of(Scene { rules, position }, first);
    Ok(of_line(rules, &position.after(rules, first), Some(prior), rest))
}

fn of_line(rules: &Rules, position: &Position, mut prior: Option<Prior>, line: &[Play]) -> Themes {
    let mut found = Themes::NONE;
    // The latest positions, by their ply modulo four.
    let mut recent = [*position; 4];
    let mut balance = 0.0;
    let mut wins_hanging = false;
    for (ply, &play) in line.iter().enumerate() {
        recent[(ply + 1) % 4] = recent[ply % 4].after(rules, play);
        let scene = |ply: usize| Scene { rules, position: &recent[ply % 4] };
        let step_at = |ply| Step { before: scene(ply), play: line[ply], after: scene(ply + 1) };
        let step = step_at(ply);
        if ply % 2 == 1 {
            balance -= step.gain();
            continue;
        }
        balance += step.gain();
        let next = line.get(ply + 2).copied();
        found |= of_move(step, next.is_none());
        found.add_if(Theme::Sacrifice, balance <= -SACRIFICE);
        if ply == 0 {
            found |= endgame(step);
            wins_hanging = takes_hanging_piece(step, prior);
            continue;
        }
        let first = step_at(ply - 2);
        let reply = step_at(ply - 1);
        wins_hanging &= ply > 2 || balance >= first.gain();
        found |= Combination { prior, first, reply, second: step, next }.themes();
        prior = Some(Prior::of(reply.before, reply.play));
    }
    found.add_if(Theme::HangingPiece, wins_hanging);
    let end = Scene { rules, position: &recent[line.len() % 4] };
    if line.len() % 2 == 1 && end.position.is_checkmate(rules) {
        found |= Themes::of(&[Theme::Mate, MATES[(line.len() / 2).min(4)]]);
        found |= named_mates(end);
    }
    found
}

/// The themes that one of the solver's moves has by itself.
fn of_move(step: Step, is_last: bool) -> Themes {
    let Step { before, play, after } = step;
    let mut found = Themes::NONE;
    if play.kind == PlayKind::Pass {
        return found;
    }
    let us = step.mover();
    let checkers = after.checkers();
    let is_pawn = before.position.pawns(us).contains(play.from);
    let ranks_left = if is_pawn { ranks_to_promote(before.rules, us, play.to) } else { u8::MAX };
    found.add_if(Theme::AdvancedPawn, ranks_left <= 1);
    found.add_if(Theme::Castling, play.castle().is_some());
    found
        .add_if(Theme::DiscoveredAttack, checkers.any() && (checkers & step.arrivals()).is_empty());
    found.add_if(Theme::DoubleCheck, checkers.several());
    found.add_if(Theme::EnPassant, play.kind == PlayKind::EnPassant);
    found.add_if(Theme::Pin, after.suffers_from_pin());
    if let Some(letter) = play.promotion() {
        let mut choices = before.rules.promotions_of(us).iter();
        let is_less = choices.any(|&other| before.value(other) > before.value(letter));
        found.add(Theme::Promotion);
        found.add_if(Theme::UnderPromotion, is_less);
    }
    let landing = step.landing();
    if !is_last && !after.is_king(play.to) {
        let is_forcing = step.is_capture()
            || checkers.any()
            || ranks_left <= 2
            || (after.attacks(landing) & after.position.side(!us)).any();
        found.add_if(Theme::QuietMove, !is_forcing && before.checkers().is_empty());
        found.add_if(Theme::Fork, after.is_fork(landing) && !after.hangs(landing));
    }
    found
}

/// How many ranks a pawn on `square` is short of where it promotes.
fn ranks_to_promote(rules: &Rules, color: Color, square: Square) -> u8 {
    let height = |square: Square| rules.size().rank(color, square.rank());
    let nearest = rules.promotion_zone(color).into_iter().map(height).min();
    nearest.map_or(u8::MAX, |rank| rank.saturating_sub(height(square)))
}

/// Whether it takes an undefended officer, and not just to complete a trade.
fn takes_hanging_piece(step: Step, prior: Option<Prior>) -> bool {
    let square = step.play.to;
    step.takes_officer()
        && step.after.attackers(!step.mover(), square).is_empty()
        && prior.is_none_or(|prior| prior.to != square || prior.taken < step.before.worth(square))
}

/// The endgame that stands both before and after a move.
fn endgame(step: Step) -> Themes {
    match endgame_of(step.before) {
        Some(theme) if endgame_of(step.after) == Some(theme) => Themes::of(&[theme]),
        _ => Themes::NONE,
    }
}

fn endgame_of(scene: Scene) -> Option<Theme> {
    let officers = scene.officers(Color::White) | scene.officers(Color::Black);
    let kind = |letter: Letter| {
        let squares = |color| scene.position.squares_of(letter.of(color));
        squares(Color::White) | squares(Color::Black)
    };
    let queens = kind(Letter::QUEEN);
    let rooks = kind(Letter::ROOK);
    Some(match officers {
        all if all.is_empty() => Theme::PawnEndgame,
        all if all == queens => Theme::QueenEndgame,
        all if all == rooks => Theme::RookEndgame,
        all if all == queens | rooks && !queens.several() => Theme::QueenRookEndgame,
        all if all == kind(Letter::BISHOP) => Theme::BishopEndgame,
        all if all == kind(Letter::KNIGHT) => Theme::KnightEndgame,
        _ => return None,
    })
}
