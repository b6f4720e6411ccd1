"""A Bradley-Terry fit: the ratings that best explain every match at once, with their intervals.

Inside, strengths are log-odds: a beats b with the chance expit(a - b). This imports numpy and
scipy, so nothing that a bot or a runner loads may import it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from cardpit_engine.stats.elo import INITIAL_RATING, PER_LOG_ODDS
from cardpit_engine.stats.tallies import WIN, Tallies

Vector = NDArray[np.float64]
Indexes = NDArray[np.intp]

Z_95 = 1.959964
# The prior over strengths is normal, and its standard deviation, the spread, is estimated from the
# players. The estimate starts as if PRIOR_PLAYERS players had shown PRIOR_SPREAD.
PRIOR_SPREAD, PRIOR_PLAYERS = 300 / PER_LOG_ODDS, 3
MIN_SPREAD = 150 / PER_LOG_ODDS  # a narrower prior would hide one player far above the rest
ANCHOR_SPREAD = 600 / PER_LOG_ODDS  # the anchor is not like the others, and may be far below them
_MAX_SKEW_VARIANCE = 4  # the variance beyond which a second-order correction would overshoot
MAX_DENSE_PLAYERS = 2500  # in the covariance matrix, unless more than that are to be rated
MIN_WARM_PAIRS = 10_000  # a smaller fit is quick anyway, and from zero equals get equal figures


@dataclass(frozen=True)
class FittedRating:
    """A rating on Elo's scale, with a 95% interval for its distance from the players' mean."""

    rating: float
    low: float
    high: float


class WarmStart:
    """Keeps the modes that one fit found, for the next fit of much the same tallies to start from.

    The spread is still found from its usual start, so the ratings are those of a fit from zero.
    """

    def __init__(self) -> None:
        self._by_round: dict[int, tuple[Indexes, Vector]] = {}

    def guess(self, round_: int, players: Indexes, otherwise: Vector) -> Vector:
        if round_ not in self._by_round:
            return otherwise
        known, mode = self._by_round[round_]
        _, ours, theirs = np.intersect1d(players, known, assume_unique=True, return_indices=True)
        guess = otherwise.copy()
        guess[ours] = mode[theirs]
        return guess

    def keep(self, round_: int, players: Indexes, mode: Vector) -> None:
        self._by_round[round_] = players, mode


def fit(
    tallies: Tallies,
    to_rate: Collection[int],
    anchor: int | None = None,
    start: WarmStart | None = None,
) -> dict[int, FittedRating]:
    """Rates each player in `to_rate` that has met an opponent. Other players' matches count too.

    The anchor is rated 1000. Without one, that is the mean of all who have played.
    """
    pairs = _PairResults(tallies)
    rated = np.flatnonzero(np.isin(pairs.players, list(to_rate)))
    if not len(rated):
        return {}
    anchored = pairs.players == anchor
    start = start if start and pairs.count >= MIN_WARM_PAIRS else WarmStart()
    strengths, pair_info, precision = _estimate(pairs, anchored, start)

    # The mean leaves out the anchor: if it never wins, its uncertainty would widen every interval.
    peers = ~anchored[rated] if np.sum(~anchored[rated]) > 1 else np.ones(len(rated), dtype=bool)
    root = _covariance_root(pair_info, precision, rated)
    half_widths = Z_95 * PER_LOG_ODDS * _standard_errors(root, peers)
    ratings = INITIAL_RATING + PER_LOG_ODDS * (strengths[rated] - strengths[anchored].sum())
    # Rounded, so that the last bits of the arithmetic never rank one of two equals first.
    figures = np.round([ratings, ratings - half_widths, ratings + half_widths], 2).T.tolist()
    players = pairs.players[rated].tolist()
    return {player: FittedRating(*three) for player, three in zip(players, figures, strict=True)}


class _PairResults:
    """The results of each pair that has met. Players are renumbered by their index in `players`."""

    def __init__(self, tallies: Tallies) -> None:
        points = tallies.points()
        self.players = np.flatnonzero(points.sum(axis=0) + points.sum(axis=1))
        points = points[self.players][:, self.players] / WIN
        self.wins: Vector = points.sum(axis=1)
        self._games = sparse.triu(points + points.T, format="csr")
        self._firsts = np.repeat(np.arange(len(self.players)), np.diff(self._games.indptr))
        self._seconds = self._games.indices.astype(np.intp)
        self.count = len(self._seconds)

    def expected_wins(self, strengths: Vector) -> tuple[Vector, Any]:
        """Returns each player's expected wins, and each pair's Fisher information.

        The information is a sparse upper-triangular matrix.
        """
        games, probabilities = self._games, self._win_probabilities(strengths)
        won = games.data * probabilities
        pair_info = sparse.csr_array(
            (won * (1 - probabilities), games.indices, games.indptr), games.shape
        )
        return self._sum_by_player(won, games.data - won), pair_info

    def skew_correction(self, strengths: Vector, pair_info: Any, variances: Vector) -> Vector:
        """How much uncertainty in the gaps lowers each player's expected wins, to second order."""
        gap_variance = variances[self._firsts] + variances[self._seconds]
        gap_variance = np.minimum(gap_variance, _MAX_SKEW_VARIANCE)
        corrections = pair_info.data * (self._win_probabilities(strengths) - 0.5) * gap_variance
        return self._sum_by_player(corrections, -corrections)

    def _win_probabilities(self, strengths: Vector) -> Any:
        return expit(strengths[self._firsts] - strengths[self._seconds])

    def _sum_by_player(self, to_firsts: Vector, to_seconds: Vector) -> Vector:
        """Each player's total, given what each pair gives to its first and to its second."""
        size = len(self.players)
        as_first = np.bincount(self._firsts, to_firsts, size)
        as_second = np.bincount(self._seconds, to_seconds, size)
        return np.asarray(as_first + as_second, dtype=np.float64)


def _estimate(
    pairs: _PairResults, anchored: NDArray[np.bool_], start: WarmStart
) -> tuple[Vector, Any, Vector]:
    """Returns the posterior mean strengths, each pair's information, and the prior's precision.

    The strengths and the prior's spread depend on each other, so they are found in turn.
    """
    mode, spread = np.zeros(len(anchored)), PRIOR_SPREAD
    for round_ in range(20):
        precision = np.where(anchored, ANCHOR_SPREAD, spread) ** -2.0
        mode, pair_info = _find_mode(pairs, start.guess(round_, pairs.players, mode), precision)
        start.keep(round_, pairs.players, mode)
        information = _information_by_player(pair_info)
        # The posterior is skewed, and its mode understates every gap. Its mean does not.
        diagonal = information + precision  # of the Hessian
        skew = pairs.skew_correction(mode, pair_info, 1 / diagonal)
        strengths = mode + _solve(diagonal, pair_info, skew)
        # MacKay's update: a player counts as far as its matches, and not the prior, determine it.
        effective_players = np.sum((information / diagonal)[~anchored])
        squares = np.sum(strengths[~anchored] ** 2) + PRIOR_PLAYERS * PRIOR_SPREAD**2
        before = spread
        spread = max(MIN_SPREAD, np.sqrt(squares / (effective_players + PRIOR_PLAYERS)))
        if abs(spread / before - 1) < 0.02:
            break
    return strengths, pair_info, precision


def _find_mode(pairs: _PairResults, strengths: Vector, precision: Vector) -> tuple[Vector, Any]:
    """Finds the posterior mode by Newton's method. Also returns each pair's information there."""

    def gradient_at(at: Vector) -> tuple[Vector, Any]:
        wins, pair_info = pairs.expected_wins(at)
        return pairs.wins - wins - precision * at, pair_info

    gradient, pair_info = gradient_at(strengths)
    for _ in range(100):
        step = _solve(_information_by_player(pair_info) + precision, pair_info, gradient)
        if np.max(np.abs(step)) < 1e-3:
            break
        # A whole step may overshoot when results are lopsided.
        gradient_norm = np.linalg.norm(gradient)
        for _ in range(30):
            gradient, pair_info = gradient_at(strengths + step)
            if np.linalg.norm(gradient) < gradient_norm:
                break
            step /= 2
        strengths = strengths + step
    return strengths + step, pair_info


def _solve(diagonal: Vector, pair_info: Any, gradient: Vector) -> Vector:
    """Solves for a Newton step, by conjugate gradients with a diagonal preconditioner."""
    transposed = pair_info.T
    hessian = LinearOperator(
        pair_info.shape, lambda x: diagonal * x - pair_info @ x - transposed @ x, dtype=float
    )
    preconditioner = LinearOperator(pair_info.shape, lambda x: x / diagonal, dtype=float)
    step: Vector = cg(hessian, gradient, rtol=1e-4, M=preconditioner)[0]
    return step


def _covariance_root(triangle: Any, precision: Vector, rated: Indexes) -> Vector:
    """R, where R.T @ R is the rated players' covariance: the inverse of the Hessian at the mode.

    A long history has too many players for a dense matrix. The oldest then count only by their
    games against the rest, and not against each other, which can only widen an interval.
    """
    pair_info = (triangle + triangle.T).tocsr()
    newest_first = np.setdiff1d(np.arange(len(precision)), rated)[::-1]
    room = max(0, MAX_DENSE_PLAYERS - len(rated))
    exact, oldest = np.concatenate([rated, newest_first[:room]]), newest_first[room:]
    rows = pair_info[exact]
    hessian = np.diag(rows.sum(axis=1) + precision[exact]) - rows[:, exact].toarray()
    if len(oldest):
        coupling = rows[:, oldest]
        weighted = coupling.multiply(1 / (coupling.sum(axis=0) + precision[oldest]))
        hessian -= (weighted @ coupling.T).toarray()
    factor = linalg.cholesky(hessian.T, lower=True, overwrite_a=True, check_finite=False)
    root: Vector = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0][:, : len(rated)]
    return root


def _standard_errors(root: Vector, peers: NDArray[np.bool_]) -> Vector:
    """The standard error of each strength less the peers' mean. A lone player has its own."""
    weights = peers / peers.sum() if len(peers) > 1 else np.zeros(1)
    with_mean = root.T @ (root @ weights)
    variances = np.einsum("ij,ij->j", root, root)
    errors: Vector = np.sqrt(variances - 2 * with_mean + weights @ with_mean)
    return errors


def _information_by_player(pair_info: Any) -> Vector:
    totals: Vector = pair_info.sum(axis=0) + pair_info.sum(axis=1)
    return totals
