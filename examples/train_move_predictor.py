"""Train a small network to guess the move that was played, with NumPy alone.

    python examples/train_move_predictor.py games.pgn

It trains for about a minute, then prints its accuracy on games that it has never seen, beside that
of a random legal move. Any source will do, a compressed Lichess dump of a whole month included.
"""

import argparse
import itertools
import sys
import time
import warnings

import numpy as np
from pieceworks import PieceworksError
from pieceworks.ml import batches

Batch = dict[str, np.ndarray]

BATCH_SIZE = 256
HIDDEN = 256
# A tenth of the games is held out. A split by position would leak: neighbours are nearly the same.
TRAINING, HELD_OUT = (0.0, 0.9), (0.9, 1.0)
TEST_BATCHES = 200


def features(batch: Batch) -> np.ndarray:
    """All planes but the last, the halfmove clock, which is not 0 or 1."""
    return batch["planes"][:, :-1].reshape(len(batch["planes"]), -1).astype(np.float32)


class Network:
    """One hidden layer and a softmax over the legal moves, trained by momentum."""

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        self.weights = [
            rng.standard_normal((inputs, HIDDEN), np.float32) * 0.05,
            np.zeros((HIDDEN, outputs), np.float32),
            np.zeros(outputs, np.float32),
        ]
        self.velocities = [np.zeros_like(weight) for weight in self.weights]

    def forward(self, inputs: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, second, bias = self.weights
        hidden = np.maximum(inputs @ first, 0)
        return hidden, np.where(mask, hidden @ second + bias, -np.inf)

    def learn(self, batch: Batch, rate: float) -> None:
        inputs = features(batch)
        hidden, scores = self.forward(inputs, batch["mask"])
        # The gradient of cross-entropy: the predicted chances, less one for the move played.
        error = np.exp(scores - scores.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(error)), batch["action"]] -= 1
        error *= rate / BATCH_SIZE
        hidden_error = (error @ self.weights[1].T) * (hidden > 0)
        steps = [inputs.T @ hidden_error, hidden.T @ error, error.sum(axis=0)]
        for weight, velocity, step in zip(self.weights, self.velocities, steps, strict=True):
            velocity *= 0.9
            velocity += step
            weight -= velocity


def train(network: Network, source: str, seconds: float, epochs: int, seed: int) -> int:
    """Stop when the time or the epochs run out. Returns the number of positions seen."""
    start, seen = time.monotonic(), 0
    for epoch in range(epochs):
        for batch in batches(
            source, BATCH_SIZE, split=TRAINING, shuffle=200_000, seed=seed + epoch
        ):
            progress = max((time.monotonic() - start) / seconds, epoch / epochs)
            if progress >= 1:
                return seen
            network.learn(batch, rate=0.2 * (1 - progress))
            seen += len(batch["action"])
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", help="a PGN file, plain or compressed, or a glob of them")
    parser.add_argument("--seconds", type=float, default=55, help="the most time to train for")
    parser.add_argument("--epochs", type=int, default=8, help="the most passes over the games")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.seconds <= 0:
        parser.error("--seconds must be above 0")
    warnings.simplefilter("once")  # every pass meets the same bad games

    test = list(itertools.islice(batches(args.source, BATCH_SIZE, split=HELD_OUT), TEST_BATCHES))
    if not test:
        sys.exit(f"{args.source} has too few games: a tenth of them is needed for testing")
    shape = features(test[0]).shape[1], test[0]["mask"].shape[1]
    network = Network(*shape, np.random.default_rng(args.seed))
    seen = train(network, args.source, args.seconds, args.epochs, args.seed)

    guesses = [network.forward(features(b), b["mask"])[1].argmax(axis=1) for b in test]
    right = np.concatenate(guesses) == np.concatenate([b["action"] for b in test])
    choices = np.concatenate([b["mask"].sum(axis=1) for b in test])
    print(f"Trained on {seen:,} positions, tested on {len(right):,} from held-out games.")
    print(f"model accuracy:    {right.mean():.1%}")
    print(f"random legal move: {(1 / choices).mean():.1%}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, PieceworksError) as error:
        sys.exit(str(error))
