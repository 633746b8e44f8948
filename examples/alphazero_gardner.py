"""Learn Gardner's 5x5 chess from self-play, as AlphaZero does, with NumPy alone.

    python examples/alphazero_gardner.py

A small network guides a Gumbel search, and is trained to predict that search's policy and each
game's result. At the end it plays its untrained self, with the same search for both, and the
built-in engine, at a low skill and at two plies.
"""

import argparse
import itertools
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pieceworks import Board
from pieceworks.engine import Engine, match
from pieceworks.ml import Search, Searcher, encode

LAYOUTS = {"planes": "pieces", "actions": "squares"}
START = Board(rules="gardner")
MAX_PLIES = 80  # a longer game counts as a draw
OPENING_PLIES = 6  # these are drawn from the search's policy, so that games differ
BATCH = 256


class Network:
    """One hidden layer, and then a logit for each action and a value. It learns by Adam."""

    def __init__(self, seed: int, hidden: int = 128) -> None:
        rng = np.random.default_rng(seed)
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


def self_play(
    network: Network, search: Search, simulations: int, rng: np.random.Generator
) -> Iterator[list[tuple]]:
    """Games without end: each position's planes, mask, target policy and result for the mover."""
    games: list[list[tuple]] = [[] for _ in range(len(search))]
    while True:
        actions = search.run(network, simulations).actions
        planes, mask = encode(map(search.board, range(len(search))), **LAYOUTS)
        for i, policy in enumerate(search.policy):
            if len(games[i]) < OPENING_PLIES:
                actions[i] = rng.choice(len(policy), p=policy)
            games[i].append((planes[i], mask[i], policy.astype(np.float16)))
        search.advance(actions)
        for i, game in enumerate(games):
            if (end := (board := search.board(i)).outcome()) or len(game) == MAX_PLIES:
                last = 0 if not end or end.winner is None else -1 if end.winner == board.turn else 1
                yield [(*row, np.float32(last * (-1) ** n)) for n, row in enumerate(game[::-1])]
                game.clear()
                search.reset(i, START)  # so that no tree waits for the longest game


def train(options: argparse.Namespace, **method: float) -> Network:
    network, rng = Network(options.seed), np.random.default_rng(options.seed + 1)
    search = Search([START] * options.games, seed=options.seed, **LAYOUTS, **method)
    games, recent = (
        self_play(network, search, options.simulations, rng),
        deque(maxlen=4 * len(search)),
    )
    for generation in range(1, options.generations + 1):
        recent.extend(itertools.islice(games, options.games))
        data = [np.array(part) for part in zip(*itertools.chain(*recent), strict=True)]
        batches = np.array_split(rng.permutation(len(data[0])), len(data[0]) // BATCH + 1)
        loss = np.mean([network.learn(*(part[rows] for part in data)) for rows in batches])
        print(f"generation {generation}: loss {loss:.3f}")
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--games", type=int, default=256, help="of self-play, in each generation")
    parser.add_argument("--simulations", type=int, default=16, help="for each move")
    parser.add_argument("--match", type=int, default=200, help="games with each colour, at the end")
    parser.add_argument("--puct", action="store_true", help="also train a rival by PUCT")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    player = Searcher(train(options, gumbel=8), options.simulations, gumbel=8)
    rivals = {"its untrained self": Searcher(Network(options.seed), options.simulations, gumbel=8)}
    rivals["the built-in engine at Skill 3"] = Engine(options={"Skill": 3}), {"depth": 2}
    rivals["the built-in engine at depth 2"] = Engine(), {"depth": 2}
    if options.puct:
        rivals["PUCT"] = Searcher(train(options, noise=0.25), options.simulations)
    for name, rival in rivals.items():
        result = match(player, rival, 2 * options.match, rules="gardner", max_plies=MAX_PLIES)
        print(f"against {name}: {result}")


if __name__ == "__main__":
    main()
