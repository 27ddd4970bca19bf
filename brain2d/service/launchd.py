"""The launchd agent."""

import os
import plistlib
import re
import shlex
import time
from pathlib import Path

from brain2d.errors import Brain2dError
from brain2d.service.launch import Launch
from brain2d.service.manager import BY_HAND, Manager, Status, number, template

LABEL = "local.brain2d"
_UNLOAD_SECONDS = 15  # longer than the agent's ExitTimeOut


def is_agent() -> bool:
    """Whether launchd started this process as our agent."""
    return os.environ.get("XPC_SERVICE_NAME") == LABEL


class Launchd(Manager):
    program = ("launchctl",)

    def __init__(self) -> None:
        self.path = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"
        self._log = Path.home() / "Library" / "Logs" / "brain2d" / "daemon.log"
        self.logs = f"tail {shlex.quote(str(self._log))}"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{LABEL}"

    def install(self, launch: Launch) -> None:
        self._tell("print", self._domain, remedy=f"The service needs you logged in at the desktop. {BY_HAND}")
        agent = plistlib.loads(template(f"launchd/{LABEL}.plist")) | {
            "ProgramArguments": launch.command,
            "EnvironmentVariables": launch.environment,
            "WorkingDirectory": str(Path.home()),
            "StandardOutPath": str(self._log),
            "StandardErrorPath": str(self._log),
        }
        self._write(plistlib.dumps(agent))
        self.stop()  # launchd reads a definition only when it loads it
        self.start()

    def uninstall(self) -> None:
        self.stop()
        self.path.unlink()

    def start(self) -> None:
        self._log.parent.mkdir(0o700, parents=True, exist_ok=True)
        if self._loaded():
            self._tell("kickstart", self._target)
        else:
            self._tell("enable", self._target)
            self._tell("bootstrap", self._domain, str(self.path))

    def stop(self) -> None:
        # Unloaded rather than signalled, which launchd could take for a failure and answer with a restart.
        if not self._loaded():
            return
        # It can return, even with an error, while the daemon is still on its way out.
        reason = " ".join(self._ask("bootout", self._target).stderr.split()) or "it is still loaded"
        deadline = time.monotonic() + _UNLOAD_SECONDS
        while self._loaded():
            if time.monotonic() > deadline:
                raise Brain2dError(f"launchd did not stop {LABEL}: {reason}.", f"See `{self.logs}`.")
            time.sleep(0.2)

    def status(self) -> Status:
        report = self._ask("print", self._target).stdout
        # Deeper lines belong to nested sections, which have states of their own.
        fields = dict(re.findall(r"^\t(\w[\w ]*) = (.*)", report, re.MULTILINE))
        state = fields.get("state", "not loaded")
        return Status(
            manager="launchd",
            definition=str(self.path),
            installed=self.path.exists(),
            running=state == "running",
            state=state,
            pid=number(fields.get("pid")),
            last_exit=number(fields.get("last exit code")),
            logs=self.logs,
        )

    def _loaded(self) -> bool:
        return self._ask("print", self._target).returncode == 0
