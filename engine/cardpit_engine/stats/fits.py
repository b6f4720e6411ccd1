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

from cardpit_engine.stats.elo import PER_LOG_ODDS, START
from cardpit_engine.stats.tallies import WIN, Tallies

Vector = NDArray[np.float64]
Indexes = NDArray[np.intp]

Z_95 = 1.959964
# The prior is a bell curve over strengths, whose spread is learnt from the players. It starts out
# as if so many had shown the usual spread, and it is never so narrow that it hides a lone star.
USUAL_SPREAD, USUAL_PLAYERS, LEAST_SPREAD = 300 / PER_LOG_ODDS, 3, 150 / PER_LOG_ODDS
ANCHOR_SPREAD = 600 / PER_LOG_ODDS  # it is no sample of the others, and may be far below them all
_SMALL_DOUBT = 4  # the variance beyond which a second-order correction would overshoot
MOST_EXACT = 2500  # players in the one dense matrix, unless the field itself is larger


@dataclass(frozen=True)
class Fitted:
    """A rating on Elo's scale. The 95% interval is for its distance from the field's mean."""

    rating: float
    low: float
    high: float


def fit(tallies: Tallies, field: Collection[int], anchor: int | None = None) -> dict[int, Fitted]:
    """The rating of each player in `field` that has met an opponent. The others' matches count too.

    The anchor is rated 1000. Without one, that is the mean of all who have played.
    """
    meetings = _Meetings(tallies)
    shown = np.flatnonzero(np.isin(meetings.players, list(field)))
    if not len(shown):
        return {}
    anchored = meetings.players == anchor
    strengths, links, precision = _estimate(meetings, anchored)

    # An anchor that never wins is at no known distance, which would blur everybody's interval.
    peers = ~anchored[shown] if np.sum(~anchored[shown]) > 1 else np.ones(len(shown), dtype=bool)
    covariance = _covariance(links, precision, shown)
    reaches = Z_95 * PER_LOG_ODDS * _errors_from_the_mean(covariance, peers)
    ratings = START + PER_LOG_ODDS * (strengths[shown] - strengths[anchored].sum())
    # Rounded, so that the last bits of the arithmetic never rank one of two equals first.
    figures = np.round([ratings, ratings - reaches, ratings + reaches], 2).T.tolist()
    players = meetings.players[shown].tolist()
    return {player: Fitted(*three) for player, three in zip(players, figures, strict=True)}


class _Meetings:
    """Each pair that has met, once. Players are renumbered from 0, in the order of `players`."""

    def __init__(self, tallies: Tallies) -> None:
        points = tallies.points()
        self.players = np.flatnonzero(points.sum(axis=0) + points.sum(axis=1))
        points = points[self.players][:, self.players] / WIN
        self.wins: Vector = points.sum(axis=1)
        self._games = sparse.triu(points + points.T, format="csr")
        self._ones = np.repeat(np.arange(len(self.players)), np.diff(self._games.indptr))
        self._others = self._games.indices.astype(np.intp)

    def expect(self, strengths: Vector) -> tuple[Vector, Any]:
        """Each player's expected wins, and the information in each pair's games, as a triangle."""
        games, chances = self._games, self._chances(strengths)
        won = games.data * chances
        links = sparse.csr_array((won * (1 - chances), games.indices, games.indptr), games.shape)
        return self._shared_out(won, games.data - won), links

    def skew(self, strengths: Vector, links: Any, variances: Vector) -> Vector:
        """How much doubt about the gaps takes off each player's expected wins, to second order."""
        doubts = np.minimum(variances[self._ones] + variances[self._others], _SMALL_DOUBT)
        bends = links.data * (self._chances(strengths) - 0.5) * doubts
        return self._shared_out(bends, -bends)

    def _chances(self, strengths: Vector) -> Any:
        return expit(strengths[self._ones] - strengths[self._others])

    def _shared_out(self, to_ones: Vector, to_others: Vector) -> Vector:
        """Each player's total, given what each pair gives to its first and to its second."""
        size = len(self.players)
        totals = np.bincount(self._ones, to_ones, size) + np.bincount(self._others, to_others, size)
        return np.asarray(totals, dtype=np.float64)


def _estimate(meetings: _Meetings, anchored: NDArray[np.bool_]) -> tuple[Vector, Any, Vector]:
    """The strengths, and what the pairs' games and the prior tell of them.

    The strengths and the prior's spread depend on each other, so they are found in turn.
    """
    peak, spread = np.zeros(len(anchored)), USUAL_SPREAD
    for _ in range(20):
        precision = np.where(anchored, ANCHOR_SPREAD, spread) ** -2.0
        peak, links = _climb(meetings, peak, precision)
        information = _totals(links)
        # The posterior is lopsided, and its peak understates every gap. Its mean does not.
        curvature = information + precision
        strengths = peak + _solve(curvature, links, meetings.skew(peak, links, 1 / curvature))
        # MacKay's update: a player counts as far as its matches, and not the prior, have placed it.
        placed = np.sum((information / curvature)[~anchored])
        squares = np.sum(strengths[~anchored] ** 2) + USUAL_PLAYERS * USUAL_SPREAD**2
        before, spread = spread, max(LEAST_SPREAD, np.sqrt(squares / (placed + USUAL_PLAYERS)))
        if abs(spread / before - 1) < 0.02:
            break
    return strengths, links, precision


def _climb(meetings: _Meetings, strengths: Vector, precision: Vector) -> tuple[Vector, Any]:
    """Newton's method, to the most likely strengths. Also gives the pairs' information there."""

    def survey(at: Vector) -> tuple[Vector, Any]:
        wins, links = meetings.expect(at)
        return meetings.wins - wins - precision * at, links

    slope, links = survey(strengths)
    for _ in range(100):
        step = _solve(_totals(links) + precision, links, slope)
        if np.max(np.abs(step)) < 1e-3:
            break
        # A whole step may overshoot when results are lopsided.
        steepness = np.linalg.norm(slope)
        for _ in range(30):
            slope, links = survey(strengths + step)
            if np.linalg.norm(slope) < steepness:
                break
            step /= 2
        strengths = strengths + step
    return strengths + step, links


def _solve(diagonal: Vector, links: Any, slope: Vector) -> Vector:
    mirrored = links.T
    curvature = LinearOperator(
        links.shape, lambda x: diagonal * x - links @ x - mirrored @ x, dtype=float
    )
    scaling = LinearOperator(links.shape, lambda x: x / diagonal, dtype=float)
    step: Vector = cg(curvature, slope, rtol=1e-4, M=scaling)[0]
    return step


def _covariance(triangle: Any, precision: Vector, shown: Indexes) -> Vector:
    """Of the shown players' strengths: the inverse of the curvature at the peak.

    A long history has too many players for a dense matrix. The oldest then count only by their
    games against the rest, and not against each other, which can only widen an interval.
    """
    links = (triangle + triangle.T).tocsr()
    newest_first = np.setdiff1d(np.arange(len(precision)), shown)[::-1]
    room = max(0, MOST_EXACT - len(shown))
    exact, oldest = np.concatenate([shown, newest_first[:room]]), newest_first[room:]
    rows = links[exact]
    curvature = np.diag(rows.sum(axis=1) + precision[exact]) - rows[:, exact].toarray()
    if len(oldest):
        bridges = rows[:, oldest]
        through = bridges.multiply(1 / (bridges.sum(axis=0) + precision[oldest]))
        curvature -= (through @ bridges.T).toarray()
    factor = linalg.cholesky(curvature, lower=True, overwrite_a=True)
    half = np.tril(linalg.lapack.dpotri(factor, lower=True)[0][: len(shown), : len(shown)])
    covariance: Vector = half + np.tril(half, -1).T
    return covariance


def _errors_from_the_mean(covariance: Vector, peers: NDArray[np.bool_]) -> Vector:
    """The standard error of each strength less the peers' mean. A lone player has its own."""
    shares = peers / peers.sum() if len(peers) > 1 else np.zeros(1)
    with_the_mean = covariance @ shares
    errors: Vector = np.sqrt(np.diag(covariance) - 2 * with_the_mean + shares @ with_the_mean)
    return errors


def _totals(links: Any) -> Vector:
    totals: Vector = links.sum(axis=0) + links.sum(axis=1)
    return totals
