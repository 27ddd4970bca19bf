"""Steps that change the disk, wrapped so that a test can list them, or spoil any one."""

import os
from contextlib import ExitStack, contextmanager
from unittest import mock

from brain2d.vault import syscalls


@contextmanager
def before_each_step(call):
    """Have `call(name, *arguments)` run before each one. Syncs are reported but skipped, for speed."""

    def wrap(name, real):
        def step(*arguments, **options):
            creates = name != "open" or (
                arguments[1] & os.O_CREAT and not str(arguments[0]).endswith(".lock")
            )
            if creates:
                call(name, *arguments)
            return None if name == "flush" else real(*arguments, **options)

        return step

    with ExitStack() as stack:
        for module, names in (
            (os, ("mkdir", "open", "write", "rename", "unlink", "rmdir")),
            (syscalls, ("flush", "exchange", "rename_new")),
        ):
            for name in names:
                stack.enter_context(mock.patch.object(module, name, wrap(name, getattr(module, name))))
        yield


def failing(code):
    return OSError(code, os.strerror(code))
