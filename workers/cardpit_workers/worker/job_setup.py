"""Builds a runner's job from a claimed match, and unpacks its bots."""

from pathlib import Path

from django.conf import settings

from cardpit.packing import unpack
from cardpit.release import plugin_builds
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.matches import budget, results
from cardpit_engine import catalog
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.worker.bot_cache import bot_file


def prepare_job(claim: Claim, scratch: Path) -> Job:
    """Unpacks each uploaded bot into a folder under `scratch`."""
    match = results.load_match(claim.match_id)
    entrants = [
        _entrant(entrant.version, scratch / str(entrant.position))
        for entrant in results.load_entrants(match)
    ]
    plugin = catalog.plugins().get(match.game)
    return Job(
        game=match.game,
        seats=match.seats,
        options=match.options,
        deals=match.deals,
        seed=claim.seed,
        entrants=entrants,
        scratch=str(scratch),
        hidden=[str(settings.DATA_DIR), str(settings.MEDIA_ROOT)],
        trust_bots=settings.TRUST_BOTS,
        table_seconds=match.table_seconds,
        decision_seconds=match.decision_seconds,
        max_decisions=budget.max_table_decisions(match, len(entrants), match.requested_by),
        memory=settings.BOT_MEMORY_BYTES,
        packages=str(settings.BOT_PACKAGES or ""),
        plugin_build=plugin_builds().get(match.game, ""),
        plugin_package=plugin.distribution if plugin else "",
    )


def _entrant(version: BotVersion, folder: Path) -> JobEntrant:
    if version.bot.house:
        return JobEntrant(str(version), house=version.bot.house)
    folder.mkdir()
    manifest = unpack(bot_file(version), folder)
    return JobEntrant(
        str(version), "", str(folder), manifest.entry, manifest.bot_class, manifest.runtime
    )
