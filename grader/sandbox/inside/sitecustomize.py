"""Python 3.14 and later run this as they start in the sandbox.

There, `multiprocessing` starts its workers through a server's socket, which the sandbox refuses. Where
descriptors cannot be sent over a socket, as is true here, it uses "spawn" instead, as on macOS and Windows.
"""

import _socket

del _socket.SCM_RIGHTS
