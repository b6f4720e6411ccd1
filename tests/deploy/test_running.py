"""The commands and settings in deploy/, as confined plain processes behind the real proxy.

Only addresses and folders are changed. The certificate is the proxy's own, for localhost.
"""

import json
import secrets
import shutil
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests import bots
from tests.deploy import config_files
from tests.deploy.config_files import DEPLOY, SERVICES
from tests.deploy.confining import confined
from tests.e2e.arenas import BIN
from tests.e2e.servers import free_port
from tests.languages import executable, jar, starter_files
from tests.sdk.packing.uploads import zip_of
from tests.waiting import eventually


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


class Deployment:
    def __init__(self, kind, services, postgres):
        self.services, self.home = services, services.folder / "home"
        self.home.mkdir()
        self.port, self.site = free_port(), f"https://localhost:{free_port()}"
        services.redis()
        chosen = {
            "CARDPIT_SITE_URL": self.site,
            "CARDPIT_SECRET_KEY": secrets.token_hex(32),
            "CARDPIT_METRICS_TOKEN": "scraper",
            "CARDPIT_TLS": "internal",
            "CARDPIT_FRONT_NETWORK": "127.0.0.0/8",
            "POSTGRES_PASSWORD": "unused",
        }
        local_settings = chosen | {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": services.env.pop("REDIS_URL"),
            "CARDPIT_FILE_STORE": str(self.home / "files"),
        }
        self.parts = {
            name: config_files.from_compose(name, chosen)
            if kind == "compose"
            else config_files.from_systemd(name)
            for name in SERVICES
        }
        for name, part in self.parts.items():
            part.environment |= {
                key: local_settings[key] for key in local_settings if key in part.environment
            }
            part.environment["CARDPIT_DATA_DIR"] = str(
                self.home / (name if kind == "compose" else "data")
            )
            part.environment |= {"HOME": str(self.home), "TMPDIR": "/tmp"}

    def start(self, name, *more):
        part = self.parts[name]
        return self.services.spawn(
            *self._confined(part, *part.command[1:], *more), **part.environment
        )

    def run(self, name, *arguments):
        """Runs a command to its end with a service's settings, as `docker compose exec` would."""
        part = self.parts[name]
        env = self.services.env | part.environment
        return subprocess.run(
            self._confined(part, *arguments), env=env, cwd=self.home, capture_output=True
        )

    def proxy(self):
        """Starts Caddy, and returns a client that trusts its certificate and no other."""
        folder = self.services.folder
        on_loopback = f"admin off\n\tdefault_bind 127.0.0.1\n\thttp_port {free_port()}"
        config = (DEPLOY / "Caddyfile").read_text().replace("admin off", on_loopback)
        (folder / "Caddyfile").write_text(config)
        env = {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
        env |= {"CARDPIT_SITE_URL": self.site, "CARDPIT_TLS": "internal"}
        env |= {"CARDPIT_UPSTREAM": f"127.0.0.1:{self.port}"}
        validate = self.services.spawn("caddy", "validate", "--config", DEPLOY / "Caddyfile", **env)
        assert validate.wait() == 0
        self.services.start("caddy", "run", ready="certificate obtained successfully", **env)
        trust = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
        return httpx.Client(base_url=self.site, verify=trust, timeout=120, trust_env=False)

    def _confined(self, part, *arguments):
        return confined([BIN / Path(part.command[0]).name, *arguments], part.seccomp, self.home)


def is_up(site):
    with suppress(httpx.TransportError):
        return site.get("/healthz").is_success


def verdict(site, name, file):
    data = {"name": name, "games": ["video_poker"]}
    bot = site.post("/api/v1/bots/", data=data, files={"file": (name, file)}).raise_for_status()

    def verdict_if_any():
        version = site.get(f"/api/v1/bots/{bot.json()['id']}/").json()["latest_version"]
        return version["status"] != "checking" and (version["status"], version["error"])

    return eventually(verdict_if_any, timeout=300)


@needs("caddy")
@pytest.mark.parametrize(
    "kind", ["compose", pytest.param("systemd", marks=needs("systemd-analyze"))]
)
@pytest.mark.slow
def test_a_deployment_serves_plays_and_drains(kind, services, postgres, thorough):
    deployment = Deployment(kind, services, postgres)
    deployment.start("web", "--host", "127.0.0.1", "--port", str(deployment.port))
    deployment.start("scheduler")
    worker = deployment.start("worker")
    site = deployment.proxy()
    eventually(lambda: is_up(site), timeout=300)
    assert "max-age" in site.get("/").headers["Strict-Transport-Security"]
    assert site.get("/static/web/base.css").is_success
    assert site.get("/metrics").status_code == 404
    with httpx.Client(base_url=f"http://127.0.0.1:{deployment.port}", trust_env=False) as direct:
        assert direct.get("/metrics").status_code == 401
        assert direct.get("/metrics", headers={"Authorization": "Bearer scraper"}).is_success
    compose = config_files.compose_file()
    _, _, *check = compose["services"]["web"]["healthcheck"]["test"]
    check = [word.replace("8000", str(deployment.port)) for word in check]
    subprocess.run([BIN / "python", *check], check=True)

    # A browser's form, which needs the secure cookie and the origin to come through.
    token = site.get("/signup/").cookies["csrftoken"]
    ada = {"username": "ada", "password": "nine of hearts"}
    site.post("/api/v1/auth/register/", json=ada).raise_for_status()
    form = ada | {"csrfmiddlewaretoken": token}
    assert site.post("/login/", data=form, headers={"Origin": deployment.site}).status_code == 302
    site.cookies.clear()
    site.headers["Authorization"] = (
        f"Bearer {site.post('/api/v1/auth/token/', json=ada).json()['token']}"
    )

    plan = {"name": "Cup", "game": "hearts", "format": "single_elimination"}
    cup = site.post("/api/v1/tournaments/", json=plan).json()["id"]
    with site.stream("GET", f"/api/v1/tournaments/{cup}/events/") as events:  # never ends
        assert any(line.startswith("data:") for line in events.iter_lines())

    eventually(lambda: "is ready" in worker.log.read_text() or worker.poll() is not None, 300)
    offered = [
        one["name"] for one in site.get("/api/v1/runtimes/").json()["results"] if one["workers"]
    ]
    assert offered == ["python", "node", "java", "native"]
    uploads = {"bot.py": bots.source()}
    if thorough:
        uploads |= {"node.zip": zip_of(starter_files()), "bot.jar": jar(), "bot": executable()}
    for name, file in uploads.items():
        assert verdict(site, name, file) == ("ready", None)

    if thorough:
        greedy = bots.source(setup="hoard = b'x' * (700 * 2**20)")
        assert "memory" in verdict(site, "greedy.py", greedy)[1]
        assert "timeout" in verdict(site, "slow.py", bots.source("while True: pass"))[1]
        found = json.loads(deployment.run("worker", "doctor", "--json").stdout)
        not_ok = {one["check"]: one["status"] for one in found["checks"] if one["status"] != "ok"}
        assert not_ok == {"web": "skipped"}, found  # a worker is not given the secret key
        checked = deployment.run("web", "manage", "check", "--deploy", "--fail-level", "WARNING")
        assert checked.returncode == 0, checked.stderr
        assert deployment.run("web", "backup", "-").returncode == 0

    processes = psutil.Process(worker.pid), *psutil.Process(worker.pid).children()
    main = next(one for one in processes if one.name() == "cardpit")
    assert main.uids().effective != 0
    main.terminate()
    assert worker.wait(timeout=300) == 0


@pytest.mark.slow
def test_the_sandbox_needs_what_the_workers_profile_adds(services):
    """Shows that the filter is in force, without which the test above would prove nothing."""
    worker = config_files.from_compose("worker")
    worker.seccomp["syscalls"][0]["names"].remove("pivot_root")
    (home := services.folder / "home").mkdir()
    command = confined([BIN / "cardpit", "doctor", "sandbox", "runtimes"], worker.seccomp, home)
    doctor = subprocess.run(command, env=services.env, cwd=home, capture_output=True, text=True)
    assert doctor.returncode == 1
    for words in ("failed   sandbox", "pivot_root", "docs/sandbox.md", "skipped  runtimes"):
        assert words in doctor.stdout
