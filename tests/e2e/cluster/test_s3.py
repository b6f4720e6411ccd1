"""Bots and records on a real S3 server, with no folder in common."""

import json
import secrets
import shutil
import subprocess
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import boto3
import httpx
import pytest
from botocore.exceptions import BotoCoreError, ClientError

from tests import bots
from tests.e2e.arenas import BIN, User
from tests.e2e.servers import free_port
from tests.waiting import eventually

pytestmark = needs_seaweed = pytest.mark.skipif(
    not shutil.which("weed"), reason="SeaweedFS is not installed; scripts/test-tools installs it"
)

SLEEPING_BOT = bots.source("time.sleep(2); return 'resign'")


class Seaweed:
    """A SeaweedFS server with keys of its own and no telemetry. Only S3 listens at `address`."""

    def __init__(self, services, address="127.0.0.1"):
        self._address = address
        self._services, self.keys = services, (secrets.token_hex(8), secrets.token_hex(16))
        parts = "master", "volume", "filer", "s3"
        self._ports = {
            f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")
        }
        self.endpoint = f"http://{address}:{self._ports['s3.port']}"
        (services.folder / "weed").mkdir()
        keys = {"accessKey": self.keys[0], "secretKey": self.keys[1]}
        identity = {"name": "cardpit", "credentials": [keys], "actions": ["Admin", "Read", "Write"]}
        (services.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.client = boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            aws_access_key_id=self.keys[0],
            aws_secret_access_key=self.keys[1],
            region_name="us-east-1",
        )

    def start(self):
        self.process = self._services.spawn(
            *("weed", "server", "-dir=weed", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=32"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            f"-s3.ip.bind={self._address}",
            *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        )
        eventually(self._accepts_requests)

    def names(self):
        return [one["Key"] for one in self.client.list_objects_v2(Bucket="arena")["Contents"]]

    def _accepts_requests(self):
        assert self.process.poll() is None, self.process.log.read_text()
        with suppress(BotoCoreError, ClientError):
            return self.client.list_buckets()


def test_an_arena_keeps_its_files_on_s3_and_outlasts_its_outage(services, postgres):
    services.redis()
    seaweed = Seaweed(services)
    seaweed.start()
    seaweed.client.create_bucket(Bucket="arena")
    services.env |= {
        "DATABASE_URL": postgres.new_database(),
        "CARDPIT_FILE_STORE": "s3://arena/season 1",
        "CARDPIT_S3_ENDPOINT": seaweed.endpoint,
        "CARDPIT_S3_ACCESS_KEY": seaweed.keys[0],
        "CARDPIT_S3_SECRET_KEY": seaweed.keys[1],
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    _, address = services.web(CARDPIT_DATA_DIR="web")
    services.scheduler(CARDPIT_DATA_DIR="scheduler")
    worker = services.worker("--slots", "1", CARDPIT_DATA_DIR="worker")
    user = User(address)
    bot = user.upload(SLEEPING_BOT, ["klondike"])

    # The store goes away once the worker has the bot, and so before it can keep the record.
    eventually(lambda: list(services.folder.glob("worker/bot-cache/*.zip")))
    seaweed.process.terminate()
    seaweed.process.wait(timeout=120)
    eventually(lambda: "takes no matches for now" in worker.log.read_text())
    upload = {"file": ("bot.py", bots.CAUTIOUS)}
    assert user.http.post(f"bots/{bot}/versions/", files=upload).status_code == 503
    seaweed.start()
    assert user.rating(bot, "klondike")["matches"] >= 1
    assert not user.matches("status=void")

    match = user.matches("status=finished")[0]["id"]
    record = services.folder / "match.cardpit"
    record.write_bytes(user.http.get(f"matches/{match}/record/").content)
    subprocess.run([BIN / "cardpit", "verify", record], check=True)
    assert user.http.get(f"{address}matches/{match}/replay/").status_code == 200
    version = user.get(f"bots/{bot}/")["active_version"]
    download = user.http.get(f"bots/{bot}/versions/{version}/file/")
    assert ZipFile(BytesIO(download.content)).read("bot.py").decode() == SLEEPING_BOT

    assert {name.split("/")[1] for name in seaweed.names()} == {"bots", "records"}
    anonymous = httpx.get(f"{seaweed.endpoint}/arena/{seaweed.names()[0]}", trust_env=False)
    assert anonymous.status_code == 403
    assert not list(services.folder.glob("*/files"))
