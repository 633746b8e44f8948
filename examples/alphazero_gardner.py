"""Learn Gardner's 5x5 chess from self-play, as AlphaZero does, with NumPy alone.

    python examples/alphazero_gardner.py

A small network guides a search, and is trained to predict that search's visits and each game's
result. At the end it plays its untrained self, with the same search for both.
"""

import argparse
import time
from collections import deque

import numpy as np
from numpy.typing import NDArray
from pieceworks import Board
from pieceworks.ml import Search, encode

LAYOUTS = {"planes": "pieces", "actions": "squares"}
START = Board(rules="gardner")
MAX_PLIES = 80  # a longer game counts as a draw
OPENING_PLIES = 6  # these are drawn in proportion to their visits, so that games differ
BATCH = 256


class Network:
    """One hidden layer, and then a logit for each action and a value. It learns by Adam."""

    def __init__(self, rng: np.random.Generator, hidden: int = 128) -> None:
        planes, mask = encode([START], **LAYOUTS)
        shapes = (planes.size, hidden), (hidden, mask.size + 1)
        first, second = (rng.standard_normal(shape, np.float32) for shape in shapes)
        self.weights = [first * 0.1, second * 0.01]
        self.means = [np.zeros_like(weights) for weights in self.weights]
        self.squares = [np.zeros_like(weights) for weights in self.weights]
        self.steps = 0

    def layers(self, planes: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        inputs = planes.astype(np.float32)
        inputs[:, -1] = 1 - inputs[:, -1] / 100  # the halfmove clock, which also serves as a bias
        inputs = inputs.reshape(len(planes), -1)
        hidden = np.maximum(inputs @ self.weights[0], 0)
        return inputs, hidden, hidden @ self.weights[1]

    def __call__(self, planes: NDArray, mask: NDArray) -> tuple[NDArray, NDArray]:
        outputs = self.layers(planes)[2]
        return outputs[:, :-1], np.tanh(outputs[:, -1])

    def learn(self, planes: NDArray, mask: NDArray, policy: NDArray, result: NDArray) -> float:
        """One step down the policy's cross-entropy plus the value's squared error."""
        inputs, hidden, outputs = self.layers(planes)
        logits, value = np.where(mask, outputs[:, :-1], -np.inf), np.tanh(outputs[:, -1])
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        slopes = np.column_stack([chances - policy, 2 * (value - result) * (1 - value**2)])
        gradients = inputs.T @ (slopes @ self.weights[1].T * (hidden > 0)), hidden.T @ slopes
        self.steps += 1
        rate = 2e-3 * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, gradient in enumerate(gradients):
            self.means[layer] += 0.1 * (gradient - self.means[layer])
            self.squares[layer] += 0.01 * (gradient**2 - self.squares[layer])
            self.weights[layer] -= rate * self.means[layer] / (self.squares[layer] ** 0.5 + 1e-3)
        entropy = -(policy * np.log(chances + 1e-9)).sum(axis=1)
        return float((entropy + (value - result) ** 2).mean())


def choose(visits: NDArray, best: NDArray, ply: int, rng: np.random.Generator) -> NDArray:
    """The most visited action, but in the opening a random visit's."""
    if ply >= OPENING_PLIES:
        return best
    totals = visits.cumsum(axis=1)
    drawn = (totals > rng.random((len(visits), 1)) * totals[:, -1:]).argmax(axis=1)
    return np.where(best < 0, best, drawn)


def white_results(search: Search) -> NDArray:
    outcomes = (search.board(i).outcome() for i in range(len(search)))
    winners = (outcome and outcome.winner for outcome in outcomes)
    return np.array([0 if winner is None else 2 * winner - 1 for winner in winners], np.float32)


def self_play(
    network: Network, games: int, simulations: int, rng: np.random.Generator
) -> list[NDArray]:
    """Planes, masks, shares of the visits and the mover's results, for each position played."""
    search = Search([START] * games, noise=0.25, seed=int(rng.integers(2**63)), **LAYOUTS)
    rows = []
    for ply in range(MAX_PLIES):
        visits, _, best = search.run(network, simulations)
        if not (playing := np.flatnonzero(best >= 0)).size:
            break
        planes, mask = encode([search.board(i) for i in playing], **LAYOUTS)
        policy = (visits[playing] / visits[playing].sum(axis=1, keepdims=True)).astype(np.float16)
        rows.append((planes, mask, policy, playing, np.full(len(playing), (-1) ** ply, np.float32)))
        search.advance(choose(visits, best, ply, rng))
    planes, mask, policy, game, side = map(np.concatenate, zip(*rows, strict=True))
    return [planes, mask, policy, white_results(search)[game] * side]


def play(
    white: Network, black: Network, games: int, simulations: int, rng: np.random.Generator
) -> NDArray:
    """White's results. Each side has trees of its own, and both follow every move."""
    searches = [Search([START] * games, **LAYOUTS) for _ in range(2)]
    for ply in range(MAX_PLIES):
        visits, _, best = searches[ply % 2].run((white, black)[ply % 2], simulations)
        actions = choose(visits, best, ply, rng)
        for search in searches:
            search.advance(actions)
    return white_results(searches[0])


def wilson(score: float, games: int, z: float = 1.96) -> tuple[float, float]:
    """A 95% interval. It treats each game as won or lost, so draws only make it cautious."""
    centre, spread = score + z * z / (2 * games), score * (1 - score) + z * z / (4 * games)
    margin, scale = z * (spread / games) ** 0.5, 1 + z * z / games
    return (centre - margin) / scale, (centre + margin) / scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--games", type=int, default=256, help="of self-play, in each generation")
    parser.add_argument("--simulations", type=int, default=32, help="for each move")
    parser.add_argument("--match", type=int, default=200, help="games with each colour, at the end")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    network, untrained = (Network(np.random.default_rng(options.seed)) for _ in range(2))
    rng, began = np.random.default_rng(options.seed + 1), time.monotonic()
    recent: deque[list[NDArray]] = deque(maxlen=4)
    for generation in range(1, options.generations + 1):
        recent.append(self_play(network, options.games, options.simulations, rng))
        data = [np.concatenate(parts) for parts in zip(*recent, strict=True)]
        order = rng.permutation(len(data[0]))
        batches = (order[start : start + BATCH] for start in range(0, len(order), BATCH))
        loss = np.mean([network.learn(*(part[rows] for part in data)) for rows in batches])
        print(f"generation {generation}: loss {loss:.3f}, {time.monotonic() - began:.0f} s")

    terms = options.match, options.simulations, rng
    results = np.concatenate([play(network, untrained, *terms), -play(untrained, network, *terms)])
    wins, draws, losses = (int((results == result).sum()) for result in (1, 0, -1))
    score = (wins + draws / 2) / len(results)
    low, high = wilson(score, len(results))
    print(f"against its untrained self: {wins} won, {draws} drawn, {losses} lost")
    print(f"score {score:.1%}, 95% interval {low:.1%} to {high:.1%}")


if __name__ == "__main__":
    main()
