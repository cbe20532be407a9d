"""`setup model` against a mock of the hub, on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest
from world import write

pytestmark = pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the extra `meaning`")
BODY = b"not a model"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(f"{self.path} {self.headers}")
        is_listing = self.path.startswith("/api/")
        listing = {"id": "some/model", "siblings": [{"rfilename": "tokenizer.json"}]}
        body = json.dumps(listing).encode() if is_listing else BODY
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", self.path.partition("/resolve/")[2][:40])
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(world):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status = [], 200
        threading.Thread(target=server.serve_forever, daemon=True).start()
        world.variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_TOKEN": "hf_madeup"}
        write(world.index, "- Deploy on Tuesdays.\n")
        yield server
        server.shutdown()


def test_a_failed_download_names_its_cause(world, hub):
    hub.status = 403
    said = world.run("setup", "model", status=1).stderr
    assert "Cannot download Xenova/all-MiniLM-L6-v2: " in said and "403" in said
    assert "not set up" in world.run("setup").stdout.splitlines()[-1]


def test_a_model_without_weights_in_onnx_is_refused(world, hub):
    write(world.home / ".config/memdeck/config.yaml", "meaning: some/model\n")
    assert "it has no onnx/model_quantized.onnx or" in world.run("setup", "model", status=1).stderr


def test_a_damaged_model_is_named_and_only_setup_uses_the_network(world, hub):
    world.run("related", "Deploy on Fridays.")
    world.run("setup")
    world.run("setup", "model", "--dry-run")
    assert hub.requests == []
    assert "tokenizer.json is damaged" in world.run("setup", "model", status=1).stderr
    assert all("/resolve/751bff37" in each and "hf_madeup" not in each for each in hub.requests), hub.requests
    hub.requests.clear()
    result = world.run("related", "Deploy on Fridays.")
    assert "Tuesdays" in result.stdout and "is damaged. `memdeck setup model` downloads it again" in result.stderr
    assert hub.requests == []


def test_removing_takes_only_the_files_that_were_downloaded(world, hub):
    world.run("setup", "model", status=1)
    [folder] = (world.home / ".cache/huggingface/hub").glob("models--*")
    others = write(folder / "blobs/of-another-program", "kept")
    assert "--yes" in world.run("setup", "model", "--remove", status=1).stderr
    world.run("setup", "model", "--remove", "--yes")
    assert [path for path in folder.rglob("*") if not path.is_dir()] == [others]


def test_the_users_own_folder_is_neither_downloaded_nor_removed(world, hub):
    files = [write(world.home / "model" / name, BODY) for name in ("tokenizer.json", "model.onnx")]
    write(world.home / ".config/memdeck/config.yaml", "meaning: ~/model\n")
    assert "The model ~/model cannot be used" in world.run("setup", "model", status=1).stderr
    world.run("setup", "model", "--remove", "--yes")
    assert all(path.exists() for path in files) and hub.requests == []
