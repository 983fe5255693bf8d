import os
import re
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

import pytest

from orebound.errors import OreboundError
from orebound.real.client import attach, import_minerl
from orebound.real.serve.conversation import Conversation
from orebound.real.serve.server import Server


@pytest.fixture(autouse=True)
def plain_environment():
    prefixes = ("MINERL_", "OREBOUND_MINERL_", "OREBOUND_BACKEND", "EVALUATION_", "CROWDAI_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
    with mock.patch.dict(os.environ, kept, clear=True):
        yield


@pytest.fixture(scope="session")
def minerl():
    try:
        return import_minerl()
    except OreboundError as error:
        missing = str(error)
    (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)


@pytest.fixture
def serve(monkeypatch):
    """Starts a server in this process, and points the minerl backend at it."""
    servers = []

    def start(conversation=Conversation, instances=2):
        server = Server(0)
        server.conversation = conversation
        server.warm_up()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        monkeypatch.setenv("OREBOUND_MINERL_PORTS", ",".join([str(server.port)] * instances))
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def served_port():
    """The command itself, in a process of its own."""
    command = [sys.executable, "-m", "orebound.utility.cli", "serve", "--port", "0"]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            process.kill()


@pytest.fixture
def gym_on(minerl, monkeypatch):
    """Gives gym with minerl attached to a port, for this test alone."""
    import gym

    monkeypatch.setattr(minerl.env.malmo.InstanceManager, "get_instance", None)
    return lambda port: attach(port) or gym
