"""Real git repositories for tests, and a git server on loopback that can misbehave."""

import base64
import os
import subprocess
import threading
from dataclasses import dataclass
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import tool

DATE = "2025-03-01T12:00:00+00:00"


@dataclass(frozen=True)
class Link:
    """In place of a file's content: a symbolic link."""

    target: str


def git(repo, *args, date=DATE, feed=None):
    """Run git in `repo`, untouched by this machine's settings, and give its output."""
    when = date.isoformat() if isinstance(date, datetime) else date
    env = _plain_environment()
    for role in ("AUTHOR", "COMMITTER"):
        env |= {
            f"GIT_{role}_NAME": "Ada",
            f"GIT_{role}_EMAIL": "ada@example.invalid",
            f"GIT_{role}_DATE": when,
        }
    command = [tool("git"), "-C", repo, "-c", "maintenance.auto=false", *map(str, args)]
    done = subprocess.run(command, env=env, input=feed, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def write_files(folder, files):
    """Each value is text, bytes, a `Link`, or None to delete the file."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def make_repo(path, files=None, *, branch="main", date=DATE):
    """A repository with one commit of `files`; without them, an empty one. Gives its path."""
    Path(path).mkdir(parents=True, exist_ok=True)
    git(path, "init", "--quiet", "--template=", f"--initial-branch={branch}")
    if files is not None:
        commit(path, files, date=date)
    return Path(path)


def commit(repo, files, *, date=DATE, branch=None, amend=False):
    """Commit changes, and give the id. Another `branch` is made if need be, and left again afterwards."""
    if branch:
        git(repo, "switch", "--quiet", *([] if git(repo, "branch", "--list", branch) else ["-c"]), branch)
    write_files(repo, files)
    git(repo, "add", "--all", "--force")
    git(repo, "commit", "--quiet", "--allow-empty", "-m", "Work", *(["--amend"] if amend else []), date=date)
    commit_id = head(repo)
    if branch:
        git(repo, "switch", "--quiet", "-")
    return commit_id


def head(repo):
    return git(repo, "rev-parse", "HEAD")


class GitServer:
    """Serves the repositories under `root` inside a `with` block. Set its attributes to make it misbehave."""

    def __init__(self, root):
        self.root = Path(root)
        self.login = None  # (user, password) to insist on
        self.logins = {}  # by repository, in place of `login`; None lets anyone read it
        self.hang_at = None  # like `hang`, for the requests whose address holds this text
        self.hang = False  # accept requests, and never answer
        self.failures = 0  # how many of the next requests fail...
        self.failure_status = 503  # ...and how; None drops the connection
        self.page = None  # bytes to serve, as HTML, at every address
        self.requests = []
        self.hanging = threading.Event()  # a request is being left unanswered
        self.hung_up = threading.Event()  # and its client has gone
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self

    def url(self, name, credentials=None):
        """`credentials` is "user:password", or a token."""
        return f"http://{f'{credentials}@' if credentials else ''}127.0.0.1:{self._http.server_port}/{name}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        owner.requests.append(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = owner.logins.get(self.path.split("/")[1], owner.login)
        if owner.hang or (owner.hang_at and owner.hang_at in self.path):
            owner.hanging.set()
            self.rfile.read()
            owner.hung_up.set()
        elif owner.failures:
            owner.failures -= 1
            if owner.failure_status:
                self._reply(owner.failure_status)
        elif login and self.headers["Authorization"] != _basic(*login):
            self._reply(401, {"WWW-Authenticate": 'Basic realm="git"'})
        elif owner.page is not None:
            self._reply(200, {"Content-Type": "text/html"}, owner.page)
        else:
            self._run_backend(owner.root, body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass

    def _run_backend(self, root, body):
        path, _, query = self.path.partition("?")
        env = _plain_environment() | {
            "GIT_PROJECT_ROOT": str(root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "someone",  # without one, pushes are refused
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], env=env, input=body, capture_output=True, check=False)
        top, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in top.decode().splitlines())
        self._reply(int(headers.pop("Status", "200")[:3]), headers, content)

    def _reply(self, status, headers=None, content=b""):
        self.send_response(status)
        for name, value in ((headers or {}) | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


def _basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _plain_environment():
    return {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
