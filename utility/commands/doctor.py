"""`orebound doctor`"""

from contextlib import closing
from pathlib import Path

import tyro

from orebound.errors import OreboundError
from orebound.real.checks import Check, DiffersError, checks_for
from orebound.real.choice import ENV_IDS
from orebound.real.settings import read_settings
from orebound.tasks.files import load_task


def doctor(frame: Path = Path("doctor.png")) -> None:
    """Check that the real game can run, then start it and save one frame.

    With OREBOUND_MINERL_PORTS set, the game on the first port is tried instead.

    Args:
        frame: Where to save the frame, as PNG.
    """

    failed = [name for name, check in checks_for(read_settings()).items() if not _run(name, check)]
    if failed:
        raise OreboundError(f"the real game cannot start; put right: {', '.join(failed)}")
    if not _run("frame", lambda: _save_frame(frame)):
        raise OreboundError("no frame was saved; MINERL_DEBUG_LOG=1 shows Minecraft's log")


def _run(name: str, check: Check) -> bool:

    try:
        verdict, detail = "ok", check()
    except (OreboundError, OSError) as error:
        verdict, detail = "differs" if isinstance(error, DiffersError) else "FAILED", str(error)
    print(f"{verdict:<9}{name:<15}{detail}", flush=True)
    return verdict != "FAILED"


def _save_frame(path: Path) -> str:
    import cv2

    from orebound.agents.storage import write_atomically
    from orebound.real.backend import MineRLBackend

    env_id = read_settings().only_env
    task = load_task(env_id if env_id in ENV_IDS else "diamond")
    with closing(MineRLBackend(task)) as backend:
        backend.reset([0], [0])
        _, png = cv2.imencode(".png", cv2.cvtColor(backend.frames([0])[0], cv2.COLOR_RGB2BGR))
    write_atomically(path, png.tobytes())
    return str(path)


def main(arguments: list[str]) -> None:
    tyro.cli(doctor, args=arguments, prog="orebound doctor")
