"""Lazy tables of games and of moves."""

from __future__ import annotations

from collections.abc import Iterable

from .._core import frame as core
from .._tables.lazy import LazyTable, column_names
from ._filter import Filter
from ._reading import Accepted, Errors, make_input
from ._sources import Source, game_segments


def scan(
    moves: bool,
    source: Source,
    columns: Iterable[str] | None,
    where: Filter | None,
    errors: Errors,
    encoding: str | None,
    rules: Accepted,
    threads: int | None,
    progress: bool | None,
) -> LazyTable:
    names = column_names(columns)
    parts = game_segments(source, is_read_again=True, with_text="text" in (names or ()))
    games = make_input(parts, where, errors, encoding, rules)
    table = core.games_table(games, moves, names, threads)
    return LazyTable(table, parts, progress)


def scan_games(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> LazyTable:
    """A lazy table with a row for each game.

    `source`, `where`, `errors`, `encoding` and `rules` are as in `read_games`.

    - Default columns: `game`, `event`, `site`, `date`, `white`, `black`, `result`, `white_elo`,
      `black_elo`, `eco`, `opening`, `base_seconds`, `increment_seconds`, `termination`, `variant`,
      `plies`, `final_fen`, `error`.
    - On request: `moves`, `sans`, `moves_hash`, `tags`, `tag:Name` for any tag, `year`, `datetime`,
      `speed`, `opening_eco`, `opening_name`, `match_ply`, `notices`, `text`, `ending`,
      `puzzle_themes`, `packed`, `white_rating_diff`, `white_accuracy`, `white_acpl`,
      `white_castled`, and those four for Black.

    `threads=None` takes every core, and the output is the same for any number. `progress=None`
    shows a bar for long work on a terminal or in a notebook.
    """
    return scan(False, source, columns, where, errors, encoding, rules, threads, progress)


def scan_moves(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> LazyTable:
    """A lazy table with a row for each move of each main line. The arguments are `scan_games`'s.

    Default columns: `game`, `ply` (from 1), `uci`, `clock`, `eval_cp`, `mate`. On request:

    - the move: `san`, `piece`, `captured`, `comment`, `nags`, `color`, `move_number`, `mover_elo`,
      `opponent_elo`, `time_spent`, `accuracy`, `judgement`, `see`, `motifs`;
    - before it: `fen`, `key`, `material`, `material_signature`, `legal_move_count`, `phase`,
      `clock_before`, `eval_cp_before`, `mate_before`;
    - before it, after `white_` or `black_`: `passed_pawns`, `isolated_pawns`, `doubled_pawns`,
      `backward_pawns`, `pawn_islands`, `isolated_queen_pawn`, `bishop_pair`, `mobility`,
      `king_attackers`, `hanging`;
    - after it: `fen_after`, `key_after`, `is_check`, `is_checkmate`, `win_percent`, `depth`;
    - any column of the games table.
    """
    return scan(True, source, columns, where, errors, encoding, rules, threads, progress)
