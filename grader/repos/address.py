"""Parsing a repository's address from the roster, so that it is safe to give to git and to show."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from grader.reasons import Reason, reason
from grader.repos.errors import RepositoryError
from grader.text import one_line, printable

MAX_LENGTH = 2000

# These keep every repository at /owner/name, so whatever follows is a page.
_FLAT_FORGES = ("github.com", "bitbucket.org", "codeberg.org", "gitea.com")
_FORGES = (*_FLAT_FORGES, "gitlab.com")

_HOST = r"(?:\w[\w.-]*|\[[0-9A-Fa-f:.]+\])"
_USER = r"\w[\w.+-]*"
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_SCP_FORM = re.compile(rf"(?:{_USER}@)?{_HOST}:(?![:-])[^@]+")
_BARE_FORGE = re.compile(rf"(?:[^/]*@)?(?:www\.)?(?:{'|'.join(map(re.escape, _FORGES))})/", re.IGNORECASE)
_SECRETS = re.compile(
    r"""  (?:(?<=://)(?<!ssh://)|(?<=https:/)(?!/)) (?:[^\s/@:]*:[^/@\n]*@|\S*@) (?:[^\s/]*@)?  # in a URL
        | (?<![^\s'"/]) [^\s/:@'"]+ : [^\s/]* @                    # user:password@ anywhere else
        | (?<![^\s'"]) [^\s/@'"]+ @ (?=[\w-]+\.(?:com|org)/)         # token@github.com/...
        | [?&] \w* (?:token|password|key|secret) = [^\s&'"]*
        | \b (?:gh[pousr]_|github_pat_|glpat-) [\w-]{16,} @?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNESCAPED = reason("repo.bad-port")

# The addresses of a forge's web pages.
_VIEW = r"(?:(?:src|raw|commits)/(?:branch|tag|commit)|tree|blob|blame|commits?|releases/tag)"
_PAGE_OF_A_REF = re.compile(rf"(?:{_VIEW}|src|raw|edit|branch)/(?:refs/(?:heads|tags)/)?(.+)")
_FLAT_PAGE = re.compile(r"(/[^/]+/[^/]+)/(.+)")
_GITLAB_PAGE = re.compile(r"(/.+?)/-/(.+)")
# On other hosts, the repository's path ends before a word such as "tree", which may also be its name.
_OTHER_PAGES = [re.compile(rf"(/{start})/({_VIEW}/.+)(?<!\.git)") for start in (r"[^/]+/.+?", r"[^/]+")]


@dataclass(frozen=True)
class Login:
    user: str = field(repr=False)  # a token often stands in its place
    password: str = field(repr=False)


@dataclass(frozen=True)
class Address:
    shown: str  # as written, without credentials
    location: str  # a URL without credentials, or an absolute path
    login: Login | None = None
    # The ref and path in a web page's address, such as "fix/walls/src". Split once the refs are known.
    browsed: str | None = None

    @property
    def path(self) -> Path | None:
        return Path(self.location) if os.path.isabs(self.location) else None

    @property
    def server(self) -> str:
        """A URL's scheme, host and port. Blank for a path, and for ssh's short form."""
        return "/".join(self.location.split("/")[:3]) if _URL.match(self.location) else ""

    @property
    def host_and_path(self) -> tuple[str, str]:
        """Of a repository on a server, the same whether it is reached by ssh or by https."""
        if self.server:
            url = urlsplit(self.location)
            host, path = url.hostname or "", url.path
        else:
            host, _, path = self.location.rpartition("@")[2].partition(":")
        return host.lower(), path.lower().strip("/").removesuffix(".git")


def redact(text: str) -> str:
    """`text` without the credentials of any address in it."""
    return _SECRETS.sub("", text)


def parse_address(text: str, base: Path) -> Address:
    """Read a URL, `user@host:path`, or a path relative to `base`."""
    text = text.strip().removeprefix("git clone ").strip(" <>")
    if not text:
        raise RepositoryError("no-address", reason("repo.no-address"))
    if len(text) > MAX_LENGTH:
        raise RepositoryError("bad-address", reason("repo.address-too-long", limit=MAX_LENGTH))
    if _has_control_characters(text):
        raise RepositoryError("bad-address", reason("repo.address-invisible"))
    if _URL.match(text):
        return _parse_url(text)
    path = os.path.join(base.absolute(), os.path.expanduser(text))
    if not os.path.lexists(path):
        if _BARE_FORGE.match(text):
            return _parse_url(f"https://{text}")
        if _SCP_FORM.fullmatch(text):
            return Address(redact(text), text)
        if text.startswith("-") or ":" in text.partition("/")[0]:
            raise _refusal(text, reason("repo.neither-url-nor-folder"))
    return Address(redact(text), os.path.realpath(path))


def _parse_url(text: str) -> Address:
    try:
        url = urlsplit(text)
        port = f":{url.port}" if url.port else ""
    except ValueError:
        raise _refusal(text, _UNESCAPED) from None
    if url.scheme == "file":
        if url.netloc not in ("", "localhost") or not url.path or "%00" in url.path:
            raise _refusal(text, reason("repo.bad-file-url"))
        return Address(redact(text), os.path.realpath(unquote(url.path)))
    if url.scheme not in ("https", "http", "ssh", "git"):
        raise _refusal(text, reason("repo.bad-scheme"))
    host = url.hostname or ""
    host = f"[{host}]" if ":" in host else host
    if not re.fullmatch(_HOST, host):
        raise _refusal(text, reason("repo.no-host"))
    if "." not in host and "@" in text and "@" not in url.netloc:
        raise _refusal(text, _UNESCAPED)
    if url.scheme in ("ssh", "git"):
        if url.username and not re.fullmatch(_USER, url.username):
            raise _refusal(text, reason("repo.bad-user"))
        user = f"{url.username}@" if url.username and url.scheme == "ssh" else ""
        location = f"{url.scheme}://{user}{host}{port}{url.path}"
        return Address(location, location)

    user, password = unquote(url.username or ""), unquote(url.password or "")
    if _has_control_characters(user + password):
        raise _refusal(text, reason("repo.bad-credentials"))
    if host.removeprefix("www.") in _FORGES:
        host = host.removeprefix("www.")
    server = f"{url.scheme}://{host}{port}"
    path, browsed = _split_page(host, url.path.rstrip("/"))
    return Address(
        server + url.path, server + path, Login(user, password) if user or password else None, browsed
    )


def _has_control_characters(text: str) -> bool:
    return "\n" in text or printable(text) != text


def _refusal(text: str, why: Reason) -> RepositoryError:
    return RepositoryError("bad-address", reason("repo.bad-address", address=one_line(redact(text)), why=why))


def _split_page(host: str, path: str) -> tuple[str, str | None]:
    """Split a web page's path into the repository and the ref. The ref may end with a file's path."""
    for pattern in [_FLAT_PAGE] if host in _FLAT_FORGES else [_GITLAB_PAGE, *_OTHER_PAGES]:
        if page := pattern.fullmatch(path):
            shown = _PAGE_OF_A_REF.fullmatch(page[2])
            return page[1], unquote(shown[1]) if shown else None
    return path, None
