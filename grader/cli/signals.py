"""SIGTERM and SIGHUP stop a command as Ctrl-C does, so that it saves what it has and cleans up."""

import os
import signal

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


def stop_as_for_ctrl_c() -> None:
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        for descriptor in terminals:
            if not os.isatty(descriptor):  # its window was closed, and any write to it would fail
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if not is_stopping:  # a shell and `timeout` both send theirs twice, which must not stop the saving
            is_stopping = True
            raise KeyboardInterrupt

    for each in _SIGNALS:
        if signal.getsignal(each) != signal.SIG_IGN:  # as under nohup
            signal.signal(each, stop)
