import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from made_runs import DIAMOND, save

from orebound.data_processing import download as module
from orebound.data_processing.dataset import Dataset
from orebound.data_processing.download import download
from orebound.errors import OreboundError
from orebound.utility.cli import main

RUN = "v3_a-1_0-20"


class Mirror(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn: a status, a body and the length that it claims."""

    def do_GET(self):
        self.server.paths.append(self.path)
        status, body, length = self.server.replies.pop(0)
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(module, "RETRY_WAIT_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}/files"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def root(tmp_path):
    return tmp_path / "root"


@pytest.fixture
def pack(tmp_path):
    def pack(folder=f"{DIAMOND}/{RUN}", extra="README"):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for file in save(tmp_path / "source").iterdir():
                archive.writestr(f"{folder}/{file.name}", file.read_bytes())
            archive.writestr(extra, "text")
        return content.getvalue()

    return pack


def whole(body):
    return 200, body, len(body)


@pytest.mark.parametrize("folder", [f"{DIAMOND}/{RUN}", RUN, f"data/{DIAMOND}/{RUN}"])
def test_download_once(mirror, root, pack, folder, capsys):
    mirror.replies = [whole(pack(folder))]
    for _ in range(2):
        main(["data", "download", "--url", mirror.url, "--out", str(root)])
        assert "1 usable" in capsys.readouterr().out
    assert mirror.paths == [f"/files/{DIAMOND}.zip"]
    assert Dataset(root).folders == [root / DIAMOND / RUN]
    assert list(root.iterdir()) == [root / DIAMOND]


FAULTS = {
    "cut connection": lambda body: (200, body[:3000], len(body)),
    "cut with no length given": lambda body: (200, body[:3000], None),
    "too small a size": lambda body: (200, body, len(body) - 100),
    "too large a size": lambda body: (200, body, len(body) + 100),
    "changed bytes": lambda body: whole(body[:3000] + b"oops" + body[3004:]),
    "a web page": lambda body: whole(b"<html>"),
    "busy": lambda body: (503, b"", 0),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_leaves_nothing_and_is_retried(mirror, root, pack, fault):
    mirror.replies = [FAULTS[fault](pack())] * 3 + [whole(pack())]
    with pytest.raises(OreboundError, match="failed 2 time"):
        download(DIAMOND, root, mirror.url, attempts=2)
    assert list(root.iterdir()) == []
    assert len(list(Dataset(download(DIAMOND, root, mirror.url)))) == 1
    assert len(mirror.paths) == 4


def test_404_is_not_retried(mirror, root):
    mirror.replies = [(404, b"", 0)]
    with pytest.raises(OreboundError, match="answered 404"):
        download(DIAMOND, root, mirror.url)
    assert list(root.iterdir()) == []


def test_checksum(mirror, root, pack):
    body = pack()
    mirror.replies = [whole(body)] * 2
    with pytest.raises(OreboundError, match="checksum is md5"):
        download(DIAMOND, root, mirror.url, "md5:00", attempts=1)
    checksum = f"SHA256:{hashlib.sha256(body).hexdigest().upper()}"
    assert download(DIAMOND, root, mirror.url, checksum).is_dir()


@pytest.mark.parametrize("name", ["../../../escaped", "..\\..\\..\\escaped", "{tmp}/escaped"])
def test_nothing_is_unpacked_outside(mirror, root, pack, tmp_path, name):
    mirror.replies = [whole(pack(extra=name.format(tmp=tmp_path)))]
    with pytest.raises(OreboundError, match="outside itself"):
        download(DIAMOND, root, mirror.url)
    assert not list(tmp_path.rglob("*escaped")) and not list(root.iterdir())


def test_too_large_an_archive_is_not_unpacked(mirror, root, pack, monkeypatch):
    monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 1000)
    mirror.replies = [whole(pack())]
    with pytest.raises(OreboundError, match="exceeds"):
        download(DIAMOND, root, mirror.url)


def test_an_env_name_cannot_be_a_path(mirror, root):
    with pytest.raises(OreboundError, match="not an env's name"):
        download("../elsewhere", root, mirror.url)
