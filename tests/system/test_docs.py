"""The manual keeps up with the commands."""

import re
from pathlib import Path

import pytest
import typer

from brain2d.cli.app import app

ROOT = Path(__file__).parents[2]
COMMANDS = typer.main.get_command(app).commands


def flags(command):
    nested = getattr(command, "commands", {}).values()
    own = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
    return own.union(*map(flags, nested)) - {"--vault", "--config"}


def sections():
    """The text under each heading of the reference, by the command that the heading names."""
    parts = re.split(r"(?m)^## `(\w[\w-]*)", (ROOT / "docs/commands.md").read_text())
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_reference_has_every_command_and_no_other():
    assert sorted(sections()) == sorted(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_flag_and_no_other(name):
    usage = sections()[name].partition("\n")[0]
    assert set(re.findall(r"--[a-z-]+", usage)) == flags(COMMANDS[name])
    assert all(nested in usage for nested in getattr(COMMANDS[name], "commands", {}))


def test_every_link_between_pages_resolves():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
        for target in re.findall(r"\]\(([^):#]+)[)#]", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_every_benchmark_and_test_that_a_page_names_exists():
    text = "".join(page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    named = set(re.findall(r"\b(?:benchmarks|tests)/[\w/]+\.\w+", text))
    assert "benchmarks/scale.py" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
