"""A tiny package, and a pip that knows no other."""

from grader.handouts.wheel import zipped


def offer_package(index, code="FACTOR = 2\n", version="1.0"):
    """Puts a wheel of `tinyfactor` in the folder `index`. Gives the environment in which pip finds it."""
    about = f"tinyfactor-{version}.dist-info"
    files = {
        "tinyfactor/__init__.py": code,
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: tinyfactor\nVersion: {version}\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/RECORD": "",
    }
    index.mkdir(exist_ok=True)
    wheel = zipped({name: text.encode() for name, text in files.items()})
    (index / f"tinyfactor-{version}-py3-none-any.whl").write_bytes(wheel)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(index)}


# An assignment whose reference and tests need that package.
SCALE = {
    "assignment.toml": """
name = "scale"
program = "scale.py"
reference = "solution.py"
packages = ["tinyfactor"]
[[tests]]
file = "test_scale.py"
points = 4
[[tests]]
file = "test_secret.py"
hidden = true
""",
    "solution.py": "from tinyfactor import FACTOR  # secret\ndef scale(n): return FACTOR * n\n",
    "test_scale.py": "from scale import scale\n"
    "def test_one(): assert scale(1) == 2\n"
    "def test_two(): assert scale(2) == 4\n",
    "test_secret.py": "from scale import scale\ndef test_secret(): assert scale(21) == 42\n",
}
HALF_RIGHT = "from tinyfactor import FACTOR\ndef scale(n): return FACTOR\n"
