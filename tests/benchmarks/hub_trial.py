"""A class runs one lesson at once on a loopback JupyterHub, set up as the guide says.

python -m tests.benchmarks.hub_trial [STUDENTS]

Needs Linux, with mixteach, jupyterhub and configurable-http-proxy on PATH. So that no
system accounts are needed, sign-in is by token and every server runs as the current user.
"""

import json
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import requests
import websocket
from jupyter_client.session import Session

from mixteach.curriculum import LESSONS
from tests.browser.jupyter import free_port

GUIDE = Path(__file__).parents[2] / "docs" / "hub.md"
NOTEBOOK = f"mixteach-lessons/{LESSONS[3].filename}"
FOR_THE_TRIAL = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allowed_users = set({students})
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.JupyterHub.services = [{{"name": "trial", "api_token": "{token}"}}]
scopes = ["admin:servers", "access:servers", "read:users"]
c.JupyterHub.load_roles = [{{"name": "trial", "services": ["trial"], "scopes": scopes}}]
"""


class Hub:
    def __init__(self, port, token):
        self.address, self.headers = (
            f"127.0.0.1:{port}",
            {"Authorization": f"token {token}"},
        )

    def ask(self, method, path, **options):
        url = f"http://{self.address}/{path}"
        response = requests.request(
            method, url, headers=self.headers, timeout=300, **options
        )
        response.raise_for_status()
        return response.json() if response.content else None

    def wait_for(self, path, field):
        for _ in range(300):
            with suppress(requests.RequestException):
                if self.ask("GET", path)[field]:
                    return
            time.sleep(1)
        raise TimeoutError(path)

    def sign_in(self, student):
        self.ask("POST", f"hub/api/users/{student}/server")
        self.wait_for(f"hub/api/users/{student}", "server")

    def run_lesson(self, student):
        """Sends every cell through the proxy, as a browser would. Any error is fatal."""
        api = f"user/{student}/api"
        cells = self.ask("GET", f"{api}/contents/{NOTEBOOK}")["content"]["cells"]
        opened = {"path": NOTEBOOK, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.ask("POST", f"{api}/sessions", json=opened)["kernel"]["id"]
        url = f"ws://{self.address}/{api}/kernels/{kernel}/channels"
        with closing(websocket.create_connection(url, 300, header=self.headers)) as channel:
            for code in (cell["source"] for cell in cells if cell["cell_type"] == "code"):
                request = Session().msg("execute_request", {"code": code, "silent": False})
                channel.send(json.dumps(request | {"channel": "shell"}, default=str))
                while (reply := json.loads(channel.recv()))["msg_type"] != "execute_reply":
                    pass
                assert reply["content"]["status"] == "ok", reply["content"]


def megabytes(processes, kind):
    return sum(getattr(process.memory_full_info(), kind) for process in processes) / 1e6


def measure(hub, process, students):
    hub.wait_for("hub/api/", "version")
    for step in (hub.sign_in, hub.run_lesson):
        start = time.perf_counter()
        with ThreadPoolExecutor(len(students)) as pool:
            list(pool.map(step, students))
        print(f"{step.__name__}: all done in {time.perf_counter() - start:.0f} s")
        servers = [p for p in process.children() if "singleuser" in " ".join(p.cmdline())]
        assert len(servers) == len(students)
        for kind in ("pss", "rss"):
            sizes = [megabytes([p, *p.children(recursive=True)], kind) for p in servers]
            print(
                f"  {kind}: median {statistics.median(sizes):.0f} MB, most "
                f"{max(sizes):.0f} MB"
            )
    everything = [process, *process.children(recursive=True)]
    print(f"Everything, with hub and proxy: {megabytes(everything, 'pss'):.0f} MB pss")


def main(count):
    students = [f"student{number:02}" for number in range(1, count + 1)]
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    config = re.search(r"# jupyterhub_config.py.*?(?=```)", GUIDE.read_text("utf-8"), re.S)[
        0
    ]
    with tempfile.TemporaryDirectory() as folder:
        config = config.replace("/srv/mixteach-hub", folder) + FOR_THE_TRIAL.format(
            ports=ports, students=students, folder=folder, token=token
        )
        Path(folder, "jupyterhub_config.py").write_text(config)
        process = psutil.Popen(["jupyterhub"], cwd=folder, stdout=subprocess.DEVNULL)
        try:
            measure(Hub(ports[0], token), process, students)
        finally:
            process.terminate()
            process.wait(120)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
