"""An npm registry on the loopback address that serves one folder's packages."""

import json
import tarfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def pages(packages: Path, url: str) -> Iterator[tuple[str, bytes]]:
    for path in packages.glob("*.tgz"):
        with tarfile.open(path) as packed:
            file = packed.extractfile("package/package.json")
            assert file is not None
            manifest = json.load(file) | {"dist": {"tarball": f"{url}/{path.name}"}}
        name, version = manifest["name"], manifest["version"]
        index = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
        yield f"/{name}", json.dumps(index).encode()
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
