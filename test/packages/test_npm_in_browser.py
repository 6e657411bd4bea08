"""The Vite plugin and the playground, in Chromium."""

import functools
import json
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from harness import translate
from harness.tools import ROOT, find_tool

from .running import DIST, GRADIENT, REAL, REFUSED, run

HERE = Path(__file__).parent
OTHER = REAL / "collatz.post-inline.spv"
MAIN = """
import wgsl, { pipelines, reflection } from "./shader.spv";
import { load } from "spirv-weave";

const bytes = await (await fetch(new URL("./shader.spv", import.meta.url))).arrayBuffer();
const inBrowser = (await load()).translate(bytes);
const same = inBrowser.ok && inBrowser.wgsl === wgsl;
const shown = { wgsl, same, pipelines: Object.keys(pipelines), version: reflection.version };
document.body.textContent = JSON.stringify(shown);
"""


def browse(script, *arguments):
    return json.loads(run("node", HERE / script, find_tool("chromium"), *arguments).stdout)


@pytest.fixture
def app(node_project):
    folder = node_project / "app"
    folder.mkdir()
    (folder / "index.html").write_text('<!doctype html><script type="module" src="main.ts"></script>')
    (folder / "main.ts").write_text(MAIN)
    (folder / "vite.config.js").write_text(
        'import weave from "spirv-weave/vite"; export default { plugins: [weave()] };'
    )
    shutil.copy(GRADIENT, folder / "shader.spv")
    return folder


def test_vite_serves_reloads_shows_errors_and_builds(app):
    report = browse("vite.cjs", app, REFUSED, OTHER)
    assert report["first"] == {"wgsl": translate(GRADIENT).wgsl, "same": True, "pipelines": [], "version": 1}
    assert "src/lib.rs:7:" in report["overlay"] and "f64" in report["overlay"]
    assert report["second"] == report["built"]
    assert (report["built"]["wgsl"], report["built"]["same"]) == (translate(OTHER).wgsl, True)
    assert len(report["built"]["pipelines"]) == 1
    flags = ["--strict", "--noEmit", "--module", "preserve", "--target", "es2022", "--ignoreConfig"]
    run(ROOT / "test/node_modules/.bin/tsc", *flags, "main.ts", cwd=app)


def test_playground(tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=DIST / "playground")
    dropped = shutil.copy(REFUSED, tmp_path / "<img src=x>.spv")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            origin = f"http://127.0.0.1:{server.server_port}/"
            report = browse("playground.cjs", origin, dropped, tmp_path / "screenshot.png")
        finally:
            server.shutdown()

    assert report["errors"] == []
    assert all(request.startswith(f"GET {origin}") for request in report["requests"])
    first = report["first"]
    assert (first["status"], first["panics"]) == ("Drawn", "")
    assert "self.stops[index]" in report["source"] and "fn main_fs" in report["wgsl"]
    assert "stops" in first["bindings"] and "push-constants" in first["bindings"]
    assert report["row"] == [[x, 255 - x, 0] for x in [each[0] for each in report["row"]]]
    assert report["row"][0][0] < 3 and report["row"][-1][0] > 252
    assert "panicked at" in report["narrow"]["panics"] and "src/lib.rs:19:20" in report["narrow"]["panics"]
    assert report["dropped"]["status"] == "Does not translate" and "src/lib.rs:7:" in report["dropped"]["messages"]
    assert not [status for status in report["examples"] if status.startswith("Failed")]
