"""Our own process's peak memory and time on infinite scrolls: python -m benchmarks.scroll [ROWS...]

The model is a stand-in on loopback. The browser's memory is not counted.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_BATCH = 25
_ROW = re.compile(r"(Firm \d{5}x).*?(L-\d{5}-Z)", re.S)
_MEMORY = re.compile(r"VmHWM:\s+(\d+) kB\s+VmRSS:\s+(\d+)")
_PAGE = """<!doctype html><title>Register</title><style>td{height:40px}</style><h1>Register</h1>
<table><thead><tr><th>Firm</th><th>Licence</th></tr></thead><tbody id="rows"></tbody></table><script>
let at = 0, busy, done;
async function more() {
  if (busy || done) return;
  busy = true;
  const got = await (await fetch(location.pathname + '/' + at)).json();
  rows.insertAdjacentHTML('beforeend', got.map((r) => `<tr><td>${r.firm}<td>${r.licence}</tr>`).join(''));
  at += got.length; done = !got.length; busy = false;
}
more(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 200 && more();
</script>"""


class _SiteAndModel(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        numbers = [int(number) for number in re.findall(r"\d+", self.path)]
        if len(numbers) < 2:
            self._send(_PAGE if numbers else "", "text/html")
            return
        size, at = numbers
        batch = range(at, min(at + _BATCH, size))
        self._send(json.dumps([{"firm": f"Firm {n:05}x", "licence": f"L-{n:05}-Z"} for n in batch]))

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        found = [{"firm": a, "licence": b} for a, b in _ROW.findall(asked["messages"][-1]["content"])]
        is_batch = "_records" in asked["response_format"]["json_schema"]["schema"]["properties"]
        answer = {"_records": found} if is_batch else next(iter(found), {})
        message = {"role": "assistant", "content": json.dumps(answer)}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        self._send(json.dumps({"choices": [{"finish_reason": "stop", "message": message}], "usage": usage}))

    def _send(self, text: str, kind: str = "application/json") -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def measure(origin: str, rows: int, folder: Path) -> str:
    fields = {"firm": "name of the firm", "licence": "licence number"}
    settings = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}
    job = {"start": [f"{origin}/{rows}"], "fields": fields, "model": "gpt-4o-mini", "settings": settings}
    (folder / "job.json").write_text(json.dumps(job))
    environment = os.environ | {"OPENAI_BASE_URL": origin, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
    command = [str(Path(sys.executable).with_name("ochibo")), "crawl", "harvest", "-a", "job=job.json"]
    began, peak, held = time.monotonic(), 0, [0]
    with (folder / "said.txt").open("w") as said:
        child = subprocess.Popen(command, cwd=folder, env=environment, stderr=said)
    while child.poll() is None:
        if found := _MEMORY.search(Path(f"/proc/{child.pid}/status").read_text()):
            peak = int(found[1])
            held.append(int(found[2]))
        time.sleep(0.05)
    seconds = time.monotonic() - began
    if child.returncode:
        sys.exit((folder / "said.txt").read_text())
    records = json.loads((folder / "results/job/summary.json").read_text())["records"]
    late = max(held[-len(held) // 4 :])  # a peak at start-up would hide growth
    return f"{rows:6} {records:8} {peak / 1024:8.0f} {late / 1024:8.0f} {seconds:8.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[200, 2000])
    server = ThreadingHTTPServer(("127.0.0.1", 0), _SiteAndModel)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"{'rows':>6} {'exported':>8} {'peak MB':>8} {'late MB':>8} {'seconds':>8}")
    for size in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(f"http://127.0.0.1:{server.server_port}", size, Path(scratch)), flush=True)
