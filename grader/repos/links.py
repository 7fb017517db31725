"""Following symbolic links on paper, so that none can lead out of a submission."""

from collections.abc import Mapping

_MAX_HOPS = 40  # as in Linux


def follow(link: str, targets: Mapping[str, str]) -> str | None:
    """The path at which `link` ends, or None if it leaves the tree. One that loops ends at a link."""
    walked: list[str] = []
    ahead = link.split("/")[::-1]
    hops = 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            if not walked:
                return None
            walked.pop()
        elif part not in ("", "."):
            walked.append(part)
            if (target := targets.get("/".join(walked))) is None:
                continue
            if target.startswith("/"):
                return None
            if (hops := hops + 1) > _MAX_HOPS:
                return link
            walked.pop()
            ahead += target.split("/")[::-1]
    return "/".join(walked)
