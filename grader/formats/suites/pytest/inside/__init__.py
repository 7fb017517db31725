"""What runs in the sandbox beside the tests. It imports nothing of the grader's, and works in Python 3.9."""

import builtins
from typing import Any

# Tests replace built-ins to forbid them, and a program may do so to cheat. A module that sets its
# `__builtins__` to this keeps the real ones.
REAL_BUILTINS: Any = dict(vars(builtins))
