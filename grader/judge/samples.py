"""An assignment's sample submissions, filed as `VERDICT/NAME/`."""

from dataclasses import dataclass
from pathlib import Path

RIGHT = "right"


@dataclass(frozen=True)
class Sample:
    """The verdict is `right`, a status such as `no-submission`, or the failed checks joined by `+`."""

    folder: Path

    @property
    def verdict(self) -> str:
        return self.folder.parent.name

    @property
    def name(self) -> str:
        return f"{self.verdict}/{self.folder.name}"


def find_samples(samples: Path) -> list[Sample]:
    return [Sample(folder) for folder in sorted(samples.glob("[!.]*/[!._]*")) if folder.is_dir()]
