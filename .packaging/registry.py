"""An npm registry on the loopback address that serves one folder's packages."""

import json
import tarfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from build import NATIVE_PACKAGES, VERSION


def index(manifest: dict[str, Any], url: str) -> tuple[str, bytes]:
    name, version = manifest["name"], manifest["version"]
    versions = {version: manifest | {"dist": {"tarball": f"{url}/{name}-{version}.tgz"}}}
    page = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
    return f"/{name}", json.dumps(page).encode()


def pages(packages: Path, url: str) -> Iterator[tuple[str, bytes]]:
    # The other platforms are listed, as a lock file needs, but cannot be downloaded.
    for name, (system, processor) in NATIVE_PACKAGES.items():
        yield index({"name": name, "version": VERSION, "os": [system], "cpu": [processor]}, url)
    for path in packages.glob("*.tgz"):
        with tarfile.open(path) as packed:
            file = packed.extractfile("package/package.json")
            assert file is not None
            yield index(json.load(file), url)
        yield f"/{path.name}", path.read_bytes()


@contextmanager
def registry(packages: Path) -> Iterator[str]:
    served: dict[str, bytes] = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = served.get(self.path, b"{}")
            self.send_response(200 if self.path in served else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        served.update(pages(packages, url))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield url
        finally:
            server.shutdown()
