"""Whether a larger arena takes more memory to back up: `python -m benchmarks.backups`.

A throwaway SQLite arena gets made-up matches of four, each with a record of 200 bytes. The real
commands then run as processes of their own. A million matches need about 10 GB of disk.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np
from django.core.management import call_command
from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat

# A child starts with its parent's peak memory, so a small process has to stand between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{used.ru_maxrss / 1024:.0f} MB, {used.ru_utime + used.ru_stime:.0f} s")
"""


def add_records(store: Path, rng: np.random.Generator) -> None:
    from cardpit_arena.matches.models import Match

    new = Match.objects.filter(record="")
    (store / "records").mkdir(parents=True, exist_ok=True)
    for number in new.values_list("pk", flat=True).iterator():
        (store / f"records/{number}").write_bytes(rng.bytes(200))
    new.update(record=Concat(Value("records/"), Cast("pk", CharField())))


def cost(*arguments: str | Path) -> str:
    command = [sys.executable, "-c", METER, Path(sys.executable).with_name("cardpit"), *arguments]
    return subprocess.check_output(command, text=True).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    most = parser.parse_args().matches
    with TemporaryDirectory() as data:
        os.environ.update(DATABASE_URL="", CARDPIT_FILE_STORE="", CARDPIT_DATA_DIR=data)
        os.environ["DJANGO_SETTINGS_MODULE"] = "cardpit_arena.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        from benchmarks import synthetic_data

        versions, rng = synthetic_data.add_bots(100), np.random.default_rng(1)
        print("| Matches | Backup: peak memory, CPU | Restore: peak memory, CPU |\n|--:|--:|--:|")
        for total in most // 10, most:
            synthetic_data.grow_to(total, versions, rng)
            add_records(Path(data, "files"), rng)
            file, new = Path(data, "backup"), Path(data, f"restored-{total}")
            costs = cost("backup", file), cost("restore", file, "--data-dir", new)
            print(f"| {total:,} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
