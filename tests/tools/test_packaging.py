import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LINKED = ("agents", "data_processing", "utility", "wrappers")
UNSHIPPED = shutil.ignore_patterns("__pycache__", ".*", "*.sh")


def clone(folder, links):
    for name in ("orebound", *LINKED):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=UNSHIPPED)
    for name in ("pyproject.toml", "README.md", "LICENSE", "train.py"):
        shutil.copy(ROOT / name, folder)
    for name in () if links else LINKED:  # as git checks a link out where there are none
        (folder / "orebound" / name).unlink()
        (folder / "orebound" / name).write_text(f"../{name}")
    return folder


def build(kind, folder):
    code = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    [built] = (folder / "dist").iterdir()
    return built


@pytest.mark.parametrize("source", ["clone", "clone without links", "sdist"])
def test_the_wheel_holds_every_file_under_one_name(tmp_path, source):
    folder = clone(tmp_path / "clone", links=source != "clone without links")
    if source == "sdist":
        shutil.unpack_archive(build("sdist", folder), tmp_path)
        [folder] = tmp_path.glob("orebound-*")
    with zipfile.ZipFile(build("wheel", folder)) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    whole = shutil.copytree(ROOT / "orebound", tmp_path / "orebound", ignore=UNSHIPPED)
    files = {each.relative_to(tmp_path).as_posix() for each in whole.rglob("*") if each.is_file()}
    assert held == files
    assert "orebound/agents/pretrained/diamond/agent.safetensors" in held


def test_a_clone_imports_its_own_folders_without_being_installed(tmp_path):
    code = "import train; print(train.main.__code__.co_filename)"
    variables = os.environ | {"PYTHONPATH": ""}
    said = subprocess.check_output(
        [sys.executable, "-c", code], cwd=clone(tmp_path, links=True), env=variables, text=True
    )
    assert Path(said.strip()).resolve() == tmp_path.resolve() / "utility" / "submission.py"
