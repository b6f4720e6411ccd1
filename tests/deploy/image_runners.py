"""Two ways to run an image with the rights that compose.yaml gives a worker, and no network.

Each starts one service, runs further commands beside it, and keeps its output in `log`.
"""

import json
import os
import secrets
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from tests.deploy.config_files import DEPLOY, compose_file, from_compose
from tests.deploy.confining import system_call_filter

ENGINE = os.environ.get("ENGINE") or ("podman" if shutil.which("podman") else "docker")
APPARMOR = Path("/sys/module/apparmor/parameters/enabled")
WORKER = compose_file()["services"]["worker"]
VOLUMES = [one.rpartition(":")[2] for one in WORKER["volumes"]]
MASKED = "/proc/kcore", "/proc/keys", "/proc/timer_list"  # as Docker does
STOP_SECONDS = 120


def checked(command, stdin="", status=0, **options):
    """Returns what the command printed."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


class Container:
    """In a container of $ENGINE."""

    def __init__(self, image, environment, folder):
        self._image, self._environment = image, environment
        self._name, self.log = f"cardpit-test-{secrets.token_hex(4)}", folder / "log"

    def start(self, *command):
        run = [ENGINE, "run", f"--name={self._name}", "--network=none", *self._options()]
        with self.log.open("wb") as log:
            self.service = subprocess.Popen([*run, self._image, *command], stdout=log, stderr=log)

    def run(self, *command, **given):
        return checked([ENGINE, "exec", "--interactive", self._name, *command], **given)

    def stop(self):
        checked([ENGINE, "kill", "--signal=TERM", self._name])
        return self.service.wait(STOP_SECONDS)

    def close(self):
        subprocess.run([ENGINE, "rm", "--force", "--volumes", self._name], capture_output=True)

    def _options(self):
        options = ["--read-only"] * WORKER["read_only"] + ["--init"] * WORKER["init"]
        options += [f"--cap-drop={one}" for one in WORKER["cap_drop"]]
        options += [f"--tmpfs={one}" for one in WORKER["tmpfs"]]
        options += [f"--volume={one}" for one in VOLUMES]
        options += [f"--env={name}={value}" for name, value in self._environment.items()]
        has_apparmor = APPARMOR.exists() and APPARMOR.read_text().strip() == "Y"
        for one in WORKER["security_opt"]:
            if has_apparmor or not one.startswith("apparmor="):
                value = one.removesuffix(":true").replace("./", f"{DEPLOY}/")
                options.append(f"--security-opt={value}")
        return options + ["--read-only-tmpfs=false"] * ("podman" in ENGINE)  # Docker adds none


class Bubblewrap:
    """With the image's files as the root, where no container can start. Needs root and Podman."""

    def __init__(self, image, environment, folder):
        self._image, self._folder, self.log = image, folder, folder / "log"
        self._config = json.loads(checked([ENGINE, "image", "inspect", image]))[0]["Config"]
        self._environment = dict(one.split("=", 1) for one in self._config["Env"]) | environment
        self._root = checked([ENGINE, "image", "mount", image]).strip()
        for volume in VOLUMES:  # which begin as the image has them
            checked(["cp", "-a", self._root + volume, folder / Path(volume).name])

    def start(self, *command):
        with self._filter() as seccomp, self.log.open("wb") as log:
            confined = self._confined(seccomp, command, "--unshare-net")
            self.service = subprocess.Popen(
                confined, pass_fds=[seccomp.fileno()], stdout=log, stderr=log
            )

    def run(self, *command, **given):
        with self._filter() as seccomp:
            beside = ["nsenter", "--net", f"--target={self._main().pid}"]
            confined = self._confined(seccomp, command)
            return checked([*beside, *confined], pass_fds=[seccomp.fileno()], **given)

    def stop(self):
        self._main().terminate()
        return self.service.wait(STOP_SECONDS)

    def close(self):
        self.service.kill()
        self.service.wait()
        checked([ENGINE, "image", "unmount", self._image])

    def _main(self):
        (init,) = psutil.Process(self.service.pid).children()
        return min(init.children(), key=psutil.Process.create_time)

    def _filter(self):
        file = TemporaryFile()  # noqa: SIM115
        system_call_filter(from_compose("worker").seccomp).export_bpf(file)
        file.seek(0)
        return file

    def _confined(self, seccomp, command, *more):
        user, group = self._config["User"].split(":")
        mounts = [("--bind", self._folder / Path(volume).name, volume) for volume in VOLUMES]
        mounts += [("--dev-bind", "/dev/null", path) for path in MASKED if Path(path).exists()]
        return [
            *("bwrap", "--ro-bind", self._root, "/", "--proc", "/proc", "--dev", "/dev"),
            *("--perms", "1777", "--tmpfs", "/tmp", *(word for one in mounts for word in one)),
            *("--unshare-pid", "--unshare-ipc", "--die-with-parent", *more, "--clearenv"),
            *(word for pair in self._environment.items() for word in ("--setenv", *pair)),
            *("--chdir", self._config["WorkingDir"], "--seccomp", str(seccomp.fileno())),
            *("setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups"),
            *("--inh-caps=-all", "--bounding-set=-all", *command),
        ]
