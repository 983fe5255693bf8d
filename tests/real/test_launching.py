"""minerl's own launcher, with `orebound serve` in the place of Minecraft's start script."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from orebound.backend import Ending
from orebound.backends import open_backend
from orebound.errors import OreboundError
from orebound.macro import macro
from orebound.real.backend import MineRLBackend
from orebound.tasks.files import load_task
from orebound.utility import cli

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")

ROOT = Path(__file__).parents[2]
DIAMOND = load_task("ObtainDiamond")
# minerl waits for the line that says DORMANT.
START = f"""#!/bin/sh
echo $$ >> launched
cd '{ROOT}'
exec '{sys.executable}' -uc "
from orebound.real.serve.server import Server
server = Server($2)
print('CLIENT enter state: DORMANT')
server.serve_forever()"
"""


@pytest.fixture
def minecraft(minerl, monkeypatch, tmp_path):
    """Folder of the stand-in, where `launched` lists the ids of the processes started."""
    folder = tmp_path / "Minecraft"
    (folder / "build/libs").mkdir(parents=True)
    (folder / "build/libs/MalmoMod-0.37.0-fat.jar").touch()
    (folder / "run").mkdir()
    (folder / "run/options.txt").write_text("gamma:5.0\r\nrenderDistance:4\r\n")
    (folder / "launchClient.sh").write_text(START)
    (folder / "launchClient.sh").chmod(0o755)
    monkeypatch.setattr(minerl.env.malmo.InstanceManager, "MINECRAFT_DIR", str(folder))
    # The watcher is a daemon that would outlive the test.
    monkeypatch.setattr(minerl.utils.process_watcher, "launch", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return folder


def launched(folder):
    return [int(pid) for pid in (folder / "launched").read_text().split()]


def alive(folder):
    import psutil

    running = {each.pid for each in psutil.Process().children() if each.status() != "zombie"}
    return [pid in running for pid in launched(folder)]


def test_a_game_is_restarted_when_killed_and_recycled_when_old(minecraft, monkeypatch):
    monkeypatch.setenv("OREBOUND_MINERL_RECYCLE", "2")
    with closing(MineRLBackend(DIAMOND)) as backend:
        backend.reset([0], [0])
        assert backend.run([0], [macro(3)]).ticks[0] == 3
        os.kill(launched(minecraft)[0], signal.SIGKILL)
        assert backend.run([0], [macro(3)]).ending[0] == Ending.FAULTED
        for expected in ([False, True], [False, True], [False, False, True]):
            backend.reset([0], [0])
            assert alive(minecraft) == expected
    assert not any(alive(minecraft))


def test_a_launch_that_hangs_is_ended(minecraft, monkeypatch):
    (minecraft / "launchClient.sh").write_text("#!/bin/sh\necho $$ >> launched\nexec sleep 60\n")
    monkeypatch.setenv("OREBOUND_MINERL_TIMEOUT", "0.2")
    monkeypatch.setattr("orebound.real.instance.MAX_FAILURES", 1)
    with closing(MineRLBackend(DIAMOND)) as backend, pytest.raises(OreboundError, match="answer"):
        backend.reset([0], [0])
    assert alive(minecraft) == [False]


def test_the_client_alone_launches_nothing(minecraft):
    (minecraft / "build/libs/MalmoMod-0.37.0-fat.jar").unlink()
    with pytest.raises(OreboundError, match="without Minecraft"):
        MineRLBackend(DIAMOND)


def test_doctor_names_what_is_wrong(minecraft, monkeypatch, capsys):
    java = minecraft / "java"
    java.write_text("#!/bin/sh\necho 'openjdk version \"17.0.2\"' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("PATH", str(minecraft))
    monkeypatch.setenv("DISPLAY", ":99")
    with pytest.raises(SystemExit, match=r"put right: Java$"):
        cli.main(["doctor"])
    verdicts = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert verdicts == ["ok", "ok", "FAILED", "ok", "differs", "ok"]


def test_doctor_saves_the_first_frame(minerl, serve, tmp_path):
    serve()
    cli.main(["doctor", "--frame", str(tmp_path / "frame.png")])
    with closing(open_backend(DIAMOND, 1, "sim")) as simulator:
        simulator.reset([0], [0])
        assert (cv2.imread(tmp_path / "frame.png")[..., ::-1] == simulator.frames([0])[0]).all()
