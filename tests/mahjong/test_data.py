"""Files of logs, tables of them, and training batches."""

import gzip
import io
import itertools
import json
import pickle
import warnings
from functools import cache

import numpy as np
import pyarrow as pa
import pytest
from mahjong_support import mixed_rules, states
from pieceworks import ActionError, LimitError, PieceworksError, PieceworksWarning
from pieceworks.mahjong import (
    Mode,
    Table,
    batches,
    greedy_action,
    read_deals,
    scan_deals,
    write_deals,
)


@cache
def finished(seed):
    *_, table = states(seed, Mode(4 - seed % 2), mixed_rules(seed) if seed % 3 else None)
    if seed % 4 == 1:
        table.players, table.notes = ["Ann", "博", 'C "c"'], {"room": "east", "round": seed}
    return table


DEALS = [finished(seed) for seed in range(40)] + [finished(0).at(9)]
LOGS = [table.to_json() for table in DEALS]


def rows(logs, **options):
    return scan_deals(logs, **options).to_arrow().to_pylist()


def text(value):
    return None if value is None else str(value)


def joined(stream):
    parts = list(stream)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def test_names_and_notes_are_kept_exactly():
    notes = {"z": [1, 0.1 + 0.2, None], "a": {"big": 10**30, "text": 'two\nlines \\" 胡'}}
    table = Table(3, seed=1, players=("a", "b", "c"), notes=notes)
    indented = json.dumps(json.loads(table.to_json()), indent=2, ensure_ascii=False)
    twins = [Table.from_json(indented), pickle.loads(pickle.dumps(table)), table.at(0)]
    for twin in twins:
        assert (twin, twin.players, twin.notes) == (table, ("a", "b", "c"), notes)
        assert list(twin.notes) == ["z", "a"] and "\n" not in twin.to_json()
    with pytest.raises(TypeError, match="assign"):
        table.notes["a"]["big"] = 1
    with pytest.raises(TypeError, match="assign"):
        table.notes["z"].append(1)
    assert type(pickle.loads(pickle.dumps(table.notes))["z"]) is list
    table.notes |= {"n": np.int64(3)}
    assert (table.notes["n"], twins[2].notes) == (3, notes)
    table.players = table.notes = None
    assert table.to_json() == Table(3, seed=1).to_json()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"players": ["a"]}, PieceworksError, "each of 4 seats, not 1"),
        ({"players": "abcd"}, TypeError, "list of names"),
        ({"players": set("abcd")}, TypeError, "list of names"),
        ({"players": [1, 2, 3, 4]}, TypeError, "name as str"),
        ({"notes": [1]}, TypeError, "mapping"),
        ({"notes": {"a": {1: 2}}}, TypeError, "keys of notes"),
        ({"notes": {"a": np.array([{1: 2}])}}, TypeError, "keys of notes"),
        ({"notes": {"a": Table()}}, TypeError, "not pieceworks.mahjong.Table"),
        ({"notes": {"a": object()}}, TypeError, "what JSON can"),
        ({"notes": {"a": float("nan")}}, PieceworksError, "as JSON"),
        ({"notes": {"a": "\ud800"}}, PieceworksError, "as JSON"),
        ({"notes": {"a": "x" * 70_000}}, LimitError, "at most 65536 bytes"),
    ],
)
def test_bad_notes(options, error, message):
    with pytest.raises(error, match=message):
        Table(**options)


def test_the_deals_table():
    extras = ["next_dealer", "final_tiles_left", "rules", "note:round", "note:room", "notes", "log"]
    found = rows(DEALS, columns=scan_deals(DEALS).columns + extras)
    for number, (row, table) in enumerate(zip(found, DEALS, strict=True), 1):
        assert json.loads(row.pop("rules")) == json.loads(table.to_json())["rules"]
        assert json.loads(row.pop("notes") or "{}") == table.notes
        assert row == {
            "deal": number,
            "line": number,
            "mode": table.mode,
            "seed": table.seed,
            "dealer": table.dealer,
            "players": table.players and list(table.players),
            "scores": table.scores,
            "winners": [win.seat for win in table.wins],
            "actions": len(table.history),
            "is_over": table.is_over(),
            "error": None,
            "next_dealer": table.next_dealer,
            "final_tiles_left": table.tiles_left,
            "note:round": text(table.notes.get("round")),
            "note:room": table.notes.get("room"),
            "log": table.to_json(),
        }


def test_the_actions_table():
    deals = DEALS[-8:]
    extras = [
        "action_index",
        "hand",
        "melds",
        "void",
        "drawn",
        "offer",
        "score",
        "legal_actions",
        "greedy",
        "seed",
    ]
    columns = scan_deals(deals, table="actions").columns + extras
    found = rows(deals, table="actions", columns=columns)
    assert len(found) == sum(len(table.history) for table in deals)
    for row in found:
        end = deals[row.pop("deal") - 1]
        step = row.pop("step")
        (seat, action), table = end.history[step - 1], end.at(step - 1)
        view = table.observe(seat)
        assert row == {
            "seat": seat,
            "player": end.players and end.players[seat],
            "phase": view.phase,
            "action": str(action),
            "kind": action.kind,
            "tile": text(action.tile),
            "tiles_left": view.tiles_left,
            "shanten": view.hand.shanten(),
            "final_score": end.scores[seat] if end.is_over() else None,
            "action_index": action.index,
            "hand": str(view.hand),
            "melds": [str(meld) for meld in view.hand.melds],
            "void": None if view.hand.void is None else "spm"[view.hand.void],
            "drawn": text(view.drawn),
            "offer": text(view.offer and view.offer.tile),
            "score": table.scores[seat],
            "legal_actions": [str(legal) for legal in view.legal_actions],
            "greedy": str(greedy_action(table)),
            "seed": end.seed,
        }


def test_the_payments_table():
    columns = [*scan_deals(DEALS, table="payments").columns, "patterns", "tile", "payee_name"]
    found = rows(DEALS, table="payments", columns=columns)
    paid = [
        (row["deal"], row["payer"], row["payee"], row["points"], row["reason"]) for row in found
    ]
    assert paid == [(n, *p) for n, table in enumerate(DEALS, 1) for p in table.payments]
    for row in found:
        end = DEALS[row["deal"] - 1]
        before, after = end.at(row["step"] - 1), end.at(row["step"])
        assert len(after.payments) > len(before.payments)
        assert row["payee_name"] == (end.players and end.players[row["payee"]])
        expected = (None, None, None)
        if row["reason"] in ("win", "self_draw"):
            (win,) = [win for win in after.wins[len(before.wins) :] if win.seat == row["payee"]]
            expected = (win.score.fan, list(win.score.patterns), str(win.tile))
        assert (row["fan"], row["patterns"], row["tile"]) == expected


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.jsonl.zst", "a.ndjson.bz2"])
def test_files_go_round(name, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert write_deals(f"~/{name}", iter(DEALS)) == len(DEALS)
    assert list(read_deals(f"~/{name}")) == DEALS
    assert write_deals(tmp_path / name, read_deals(tmp_path / name), overwrite=True) == len(DEALS)
    assert rows("~/a.*") == rows(tmp_path.glob("a.*")) == rows(DEALS)


def test_every_kind_of_source(tmp_path):
    whole, path, expected = "\n".join(LOGS), tmp_path / "a.jsonl", rows(DEALS)
    path.write_text(whole, encoding="utf-16")
    text_file, binary_file = io.StringIO(), io.BytesIO()
    write_deals(text_file, DEALS), write_deals(binary_file, LOGS)
    text_file.seek(0), binary_file.seek(0)
    packed = gzip.compress(whole.encode())
    streams = [iter(DEALS), (log for log in LOGS), map(json.loads, LOGS), np.array(LOGS)]
    streams.append(pa.chunked_array([LOGS]))
    for source in [LOGS, whole, whole.encode(), packed, path, text_file, binary_file, *streams]:
        table = scan_deals(source)
        assert table.to_arrow().to_pylist() == pa.table(table).to_pylist() == expected
    assert rows(DEALS[0]) == rows(LOGS[0]) == expected[:1]
    assert rows([]) == rows(iter([])) == []
    mixed = rows([DEALS[0], path, LOGS[1]], columns=["deal", "log"])
    assert [row["log"] for row in mixed] == [LOGS[0], *LOGS, LOGS[1]]
    assert [row["deal"] for row in mixed] == list(range(1, len(LOGS) + 3))


def test_indented_logs_and_joined_files():
    pretty = [json.dumps(json.loads(log), indent=2, ensure_ascii=False) for log in LOGS[:2]]
    data = f"\ufeff{pretty[0]}\r\n\r\n\ufeff{LOGS[2]}\r\n{pretty[1]}".encode()
    assert list(read_deals(data)) == [DEALS[0], DEALS[2], DEALS[1]]


def test_a_table_is_read_as_it_was_when_given():
    table = Table(seed=1)

    def steps():
        for _ in range(3):
            yield table
            table.step(greedy_action(table))

    lazy = scan_deals([table])
    assert [row["actions"] for row in rows(steps())] == [0, 1, 2]
    assert lazy.to_arrow()["actions"].to_pylist() == [0]


def test_an_endless_source_is_read_only_as_far_as_needed():
    assert scan_deals(itertools.cycle(DEALS)).head(100).to_arrow().num_rows == 100
    assert len(next(batches(itertools.cycle(LOGS), 500))["action"]) == 500
    assert next(read_deals(itertools.cycle(LOGS))) == DEALS[0]


def test_a_source_that_fails_loses_nothing_before_it_and_is_never_read_as_whole():
    def failing():
        yield from DEALS[:3]
        raise KeyError("gone")

    stream = read_deals(failing())
    assert list(itertools.islice(stream, 3)) == DEALS[:3]
    with pytest.raises(KeyError):
        next(stream)
    table = scan_deals(failing())
    with pytest.raises(KeyError):
        table.to_arrow()
    with pytest.raises(PieceworksError, match="cut short"):
        table.to_arrow()


ILLEGAL = json.dumps(json.loads(LOGS[0]) | {"actions": [[0, "win"]]}).encode()
BAD = [b"{", b"[1, 2]", b"\xff\xfe\xfd", LOGS[0][:900].encode(), ILLEGAL, b"{" + b"x" * 2**21]


@pytest.mark.parametrize("bad", BAD, ids=range(len(BAD)))
def test_a_bad_log_costs_only_itself(bad, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b"\n".join([LOGS[0].encode(), b"", bad, LOGS[1].encode()]))
    warned = r"1 bad log of 3, .* line 3 of .*a\.jsonl: "
    with pytest.warns(PieceworksWarning, match=warned):
        kept = rows(path)
    assert [(row["line"], row["seed"]) for row in kept] == [(1, 0), (3, None), (4, 1)]
    assert kept[1]["error"].startswith("line 3 of") and len(kept[1]["error"]) < 500
    for read in (
        lambda: [row["deal"] for row in rows(path, errors="skip")],
        lambda: [row["deal"] for row in rows(path, table="actions")],
        lambda: joined(batches(path, 64))["deal"].tolist(),
    ):
        with pytest.warns(PieceworksWarning, match=warned):
            assert set(read()) == {1, 3}
    for stop in (lambda: rows(path, errors="raise"), lambda: [*read_deals(path, errors="raise")]):
        with pytest.raises(PieceworksError, match="line 3 of") as raised:
            stop()
        assert (raised.value.line, raised.value.deal) == (3, 2)
        assert isinstance(raised.value, ActionError) == (bad is ILLEGAL)
    before = path.read_bytes()
    with pytest.raises(PieceworksError, match="exists"):
        write_deals(path, read_deals(path))
    assert path.read_bytes() == before


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
@pytest.mark.parametrize(
    "take",
    [
        list,
        lambda tables: [table.at(1) for table in tables],
        lambda tables: (table.copy() for table in tables),
        lambda tables: (table for table in tables if table.mode == 5),
    ],
    ids=["all first", "cut short", "copied", "none"],
)
def test_a_file_with_a_bad_log_is_not_written_over_however_its_tables_come(take, tmp_path):
    bad, good = tmp_path / "bad.jsonl", tmp_path / "good.jsonl"
    bad.write_text(before := "\n".join([*LOGS[:16], "{oops"]), encoding="utf-8")
    with pytest.raises(PieceworksError, match="exists"):
        write_deals(bad, take(read_deals(bad)))
    assert bad.read_text(encoding="utf-8") == before
    count = write_deals(good, take(read_deals(bad)))
    assert count in (0, 16) and len(list(read_deals(good))) == count
    assert write_deals(bad, DEALS[0], overwrite=True) == 1


@pytest.mark.parametrize("form", [list, iter])
def test_bad_logs_in_memory(form):
    with pytest.warns(PieceworksWarning, match="4 bad logs of 6"):
        found = rows(form(["nonsense", LOGS[0], "", None, b"", LOGS[1]]))
    assert [row["line"] for row in found if row["error"] is None] == [2, 6]


def test_streams_that_are_left_early_still_warn():
    logs = ["{", *LOGS * 20]
    makers = [read_deals, lambda logs: batches(logs, 8)]
    makers.append(lambda logs: pa.RecordBatchReader.from_stream(scan_deals(logs)))
    for make in makers:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            stream = make(logs)
            next(stream)
            del stream
        assert ["1 bad log" in str(warning.message) for warning in caught] == [True]


def test_a_file_that_is_cut_off_gives_what_it_has_and_then_says_so():
    data = gzip.compress("\n".join(LOGS).encode())[:-200]
    found = []
    with pytest.raises(OSError, match="gzip"):
        found.extend(read_deals(data))
    assert 30 < len(found) < len(DEALS) and found == DEALS[: len(found)]
    with pytest.raises(OSError, match="gzip"):
        list(batches(data, 64, shuffle=500))


def test_refusals(tmp_path):
    path = tmp_path / "a.jsonl"
    write_deals(path, DEALS[0])
    scan_deals(path).to_parquet(tmp_path / "a.parquet")
    for call, error, message in [
        (lambda: scan_deals(path, table="moves"), PieceworksError, "table must be"),
        (lambda: scan_deals(path, columns=["seat"]), PieceworksError, "no column 'seat'"),
        (lambda: scan_deals(tmp_path / "b.jsonl"), FileNotFoundError, "b.jsonl"),
        (lambda: scan_deals(iter(["b.jsonl"])), FileNotFoundError, "b.jsonl"),
        (lambda: scan_deals([LOGS[0], "b.jsonl"]), FileNotFoundError, "b.jsonl"),
        (lambda: scan_deals(tmp_path), IsADirectoryError, "jsonl"),
        (lambda: scan_deals(5), TypeError, "not int"),
        (lambda: scan_deals([5]), TypeError, "not int"),
        (lambda: scan_deals(path).to_csv(path), PieceworksError, "being read"),
        (lambda: rows(tmp_path / "a.parquet"), PieceworksError, "Parquet data, not JSON Lines"),
        (lambda: write_deals(tmp_path / "a.csv", DEALS), PieceworksError, "name says CSV"),
        (lambda: write_deals(path, [DEALS[1], 5], overwrite=True), TypeError, "not int"),
        (lambda: write_deals(path, ["{}"], append=True), PieceworksError, "not a table log"),
        (lambda: batches(path, 0), PieceworksError, "batch_size"),
        (lambda: batches(path, 1, worker=(2, 2)), PieceworksError, "index"),
        (lambda: batches(path, 1, split=(0.9, 0.1)), PieceworksError, "split"),
        (lambda: read_deals(path, errors="keep"), PieceworksError, "errors must be"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert list(read_deals(path)) == DEALS[:1]


def test_batches_show_what_the_seat_saw_and_did():
    deals = DEALS[-6:]
    parts = list(batches(deals, 100))
    assert {len(part["action"]) for part in parts[:-1]} == {100}
    found = joined(parts)
    assert len(found["action"]) == sum(len(table.history) for table in deals)
    for row, (deal, step) in enumerate(zip(found["deal"], found["step"], strict=True)):
        end = deals[deal - 1]
        (seat, action), table = end.history[step - 1], end.at(step - 1)
        assert (found["seat"][row], found["action"][row]) == (seat, action.index)
        assert (found["planes"][row] == table.planes(seat)).all()
        assert np.flatnonzero(found["mask"][row]).tolist() == [a.index for a in table.legal_actions]
        value = found["value"][row]
        assert value == np.float32(end.scores[seat]) if end.is_over() else np.isnan(value)


def order(**options):
    found = joined(batches(LOGS, 256, **options))
    return list(zip(found["deal"].tolist(), found["step"].tolist(), strict=True))


def test_shuffles_shares_and_splits_lose_nothing():
    plain, mixed = order(), order(shuffle=500, threads=1)
    assert plain == sorted(mixed) != mixed
    assert mixed == order(shuffle=500, threads=3) != order(shuffle=500, seed=1)
    assert sorted(row for i in range(3) for row in order(worker=(i, 3))) == plain
    low, high = order(split=(0, 0.5)), order(split=(0.5, 1))
    assert sorted(low + high) == plain
    # The last deal is the first one's wall again.
    assert ((1, 1) in low) == ((len(LOGS), 1) in low)
    assert rows(LOGS * 3, table="actions", threads=1) == rows(LOGS * 3, table="actions", threads=3)
