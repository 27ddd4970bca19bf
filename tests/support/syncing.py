"""Two real Syncthing instances that share a vault over loopback, and reach for nothing else."""

import os
import re
import subprocess
from contextlib import ExitStack
from unittest import mock
from xml.etree import ElementTree

import httpx
from needs import program
from owner import Owner, until

OPTIONS = {
    "listenAddress": "tcp://127.0.0.1:0",
    "globalAnnounceEnabled": "false",
    "localAnnounceEnabled": "false",
    "announceLANAddresses": "false",
    "relaysEnabled": "false",
    "natEnabled": "false",
    "stunKeepaliveStartS": "0",
    "urAccepted": "-1",
    "crashReportingEnabled": "false",
    "autoUpgradeIntervalH": "0",
    "startBrowser": "false",
    "setLowPriority": "false",
    "reconnectionIntervalS": "5",
}


class Syncthing(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.folder = home / "brain"
        self._home = home

    def start(self):
        own, log = self._home / "syncthing", self._home / "syncthing.log"
        command, variables = program("syncthing"), {"HOME": str(self._home), "PATH": os.environ["PATH"]}
        generate = [command, "generate", f"--home={own}", "--no-default-folder", "--skip-port-probing"]
        subprocess.run(generate, env=variables, check=True, capture_output=True)
        config = ElementTree.parse(own / "config.xml")
        for name, value in OPTIONS.items():
            config.find(f"options/{name}").text = value
        config.find("gui/address").text = "127.0.0.1:0"
        config.write(own / "config.xml")
        self.id = config.find("device").get("id")

        with log.open("wb") as file:
            serve = [command, "serve", f"--home={own}", "--no-browser", "--no-restart", "--no-upgrade"]
            process = subprocess.Popen(serve, env=variables, stdout=file, stderr=file)
        self.callback(process.wait, 30)
        self.callback(process.terminate)

        def address(label):
            return until(lambda: re.search(rf"{label}(127\.0\.0\.1:[1-9]\d*)\D", log.read_text()))[1]

        self.address = "tcp://" + address(r"TCP listener \(")
        self._api = self.enter_context(
            httpx.Client(
                base_url=f"http://{address('API listening on ')}/rest",
                headers={"X-API-Key": config.findtext("gui/apikey")},
                timeout=60,
                trust_env=False,
            )
        )

    def ask(self, method, path, json=None):
        return self._api.request(method, path, json=json).raise_for_status()

    def share_with(self, other, address):
        devices = [{"deviceID": self.id}, {"deviceID": other.id}]
        self.ask("POST", "config/devices", {"deviceID": other.id, "addresses": [address], "paused": True})
        folder = {"id": "brain", "path": str(self.folder), "devices": devices, "fsWatcherDelayS": 1}
        self.ask("POST", "config/folders", folder)
        self.received()  # events are kept from the first time that they are asked for

    def received(self):
        events = self.ask("GET", "events?events=ItemFinished&timeout=0").json()
        return {event["data"]["item"] for event in events}

    def sees(self, other):
        return self.ask("GET", "system/connections").json()["connections"][other.id]["connected"]

    def scan(self):
        self.ask("POST", "db/scan?folder=brain")

    def contents(self):
        """Every file but Syncthing's own partial ones, or None if one went while we looked."""
        try:
            files = (
                path for path in self.folder.rglob("*") if path.is_file() and not path.match(".syncthing.*")
            )
            return {str(path.relative_to(self.folder)): path.read_bytes() for path in files}
        except FileNotFoundError:
            return None


class Link(ExitStack):
    """The network between two homes."""

    def __init__(self, *homes):
        super().__init__()
        self.sides = self._near, self._far = [self.enter_context(Syncthing(home)) for home in homes]

    def start(self):
        for side in self.sides:
            side.start()
        # With discovery off, "dynamic" finds nothing: only the far side dials.
        self._near.share_with(self._far, "dynamic")
        self._far.share_with(self._near, self._near.address)
        self._near.ask("PATCH", f"config/devices/{self._far.id}", {"paused": False})
        self.connect()

    def connect(self):
        for side in self.sides:
            side.scan()
        self._far.ask("PATCH", f"config/devices/{self._near.id}", {"paused": False})
        until(lambda: self._far.sees(self._near))

    def cut(self):
        self._far.ask("PATCH", f"config/devices/{self._near.id}", {"paused": True})
        until(lambda: not self._far.sees(self._near) and not self._near.sees(self._far))

    def settle(self, condition=lambda: True):
        """Wait until something is true, and both sides hold the same bytes."""

        def settled():
            for side in self.sides:
                side.scan()  # so often that some scans fall in the middle of a write
            return condition() and (near := self._near.contents()) and near == self._far.contents()

        return until(settled)

    def ever_synced(self):
        """The paths that either side has taken from the other."""
        return self._near.received() | self._far.received()


class Elsewhere(Owner):
    """The owner at a second device, with a home of its own and no vault until one arrives."""

    def run(self, *arguments, **options):
        if arguments == ("init",):
            return self.vault.mkdir()
        with mock.patch.dict(os.environ, HOME=str(self.home)):
            return super().run(*arguments, **options)

    def start(self, *arguments, **options):
        with mock.patch.dict(os.environ, HOME=str(self.home)):
            return super().start(*arguments, **options)
