"""From the address of a forge's web page to the repository that the page shows."""

import re
from urllib.parse import unquote

# These keep every repository at /owner/name, so whatever follows is a page.
_FLAT_FORGES = ("github.com", "bitbucket.org", "codeberg.org", "gitea.com")
FORGES = (*_FLAT_FORGES, "gitlab.com")

_VIEW = r"(?:(?:src|raw|commits)/(?:branch|tag|commit)|tree|blob|blame|commits?|releases/tag)"
_PAGE_OF_A_REF = re.compile(rf"(?:{_VIEW}|src|raw|edit|branch)/(?:refs/(?:heads|tags)/)?(.+)")
_FLAT_PAGE = re.compile(r"(/[^/]+/[^/]+)/(.+)")
_GITLAB_PAGE = re.compile(r"(/.+?)/-/(.+)")
# On other hosts only the name of a view shows where the repository ends. It may itself be called "tree".
_OTHER_PAGES = [re.compile(rf"(/{start})/({_VIEW}/.+)(?<!\.git)") for start in (r"[^/]+/.+?", r"[^/]+")]


def split_page(host: str, path: str) -> tuple[str, str | None]:
    """The repository's path, and the ref on show. The ref may still have a file's path at its end."""
    for pattern in [_FLAT_PAGE] if host in _FLAT_FORGES else [_GITLAB_PAGE, *_OTHER_PAGES]:
        if page := pattern.fullmatch(path):
            shown = _PAGE_OF_A_REF.fullmatch(page[2])
            return page[1], unquote(shown[1]) if shown else None
    return path, None
