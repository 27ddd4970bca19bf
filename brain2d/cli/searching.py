"""`search` and `reindex`."""

import json
import sys
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from brain2d.cli import filters
from brain2d.cli.opening import fetch_model, open_brain
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, progress, say, warn
from brain2d.errors import UsageError

if TYPE_CHECKING:
    from brain2d.search.searching import Hit, Searcher

_FEW = 200  # passages that a search embeds before it answers; more are left to the daemon or `reindex`


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY|-", help="`-` reads one query a line.")],
    limit: filters.Limit = 10,
    status: filters.StatusOption = None,
    destination: filters.DestinationOption = None,
    category: str | None = None,
    tag: str | None = None,
    since: filters.Since = None,
    until: filters.Until = None,
    due_by: filters.DueBy = None,
    flagged: filters.Flagged = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Find notes by their words and their meaning. Try: brain2d search "who knows a plumber"."""
    from brain2d.search.searching import Searcher

    text = " ".join(query)
    if not text.strip():
        raise UsageError("There is nothing to search for.", 'Try `brain2d search "who knows a plumber"`.')
    wanted = filters.wanted(status, destination, category, tag, since, until, due_by, flagged)
    with closing(Searcher(open_brain(vault, config))) as searcher:
        _catch_up(searcher)
        if text == "-":
            for line in sys.stdin.buffer:
                hits = searcher.search(line.decode(errors="replace"), limit, wanted)
                print(json.dumps([asdict(hit) for hit in hits], default=str), flush=True)
        elif as_json:
            print_json([asdict(hit) for hit in searcher.search(text, limit, wanted)])
        else:
            _print_hits(searcher.search(text, limit, wanted))


def _catch_up(searcher: "Searcher") -> None:
    with progress("Indexing keywords") as advance:
        searcher.refresh(advance)
    done, total = searcher.backlog()
    if searcher.keywords_only:
        warn(f"Searching by keywords only. {_without_model(searcher)}")
    elif total - done > _FEW:
        warn(
            f"Meaning covers {done:,} of {total:,} passages so far, and keywords cover all."
            " The daemon or `brain2d reindex` embeds the rest."
        )
    else:
        with progress("Embedding") as advance:
            searcher.embed_missing(progress=advance)


def _without_model(searcher: "Searcher") -> str:
    return str(searcher.model_fault or "The embedding model is not here; see `brain2d doctor`.")


def _print_hits(hits: list["Hit"]) -> None:
    if not hits:
        say("Nothing found.")
    for number, hit in enumerate(hits):
        say("\n" * bool(number) + f"{hit.date}  {hit.title}", "green")
        say("  " + "  ".join((hit.type, hit.path, *(f"#{tag}" for tag in hit.tags))), "cyan")
        if hit.passage:
            say(f"  {hit.snippet}")


def reindex(as_json: JsonOption = False, vault: VaultOption = None, config: ConfigOption = None) -> None:
    """Bring the search index and index.json fully up to date."""
    from brain2d.filing import export
    from brain2d.search.searching import Searcher

    brain = open_brain(vault, config)
    if brain.files_here:  # a synced copy writes nothing but drops
        with progress("Writing index.json") as advance:
            export.discard(brain)
            export.write(brain, advance)
    fetch_model(brain)
    with closing(Searcher(brain)) as searcher:
        with progress("Indexing keywords") as advance:
            searcher.check()
            searcher.refresh(advance)
        with progress("Embedding") as advance:
            searcher.embed_missing(progress=advance)
        done, total = searcher.backlog()
        if as_json:
            print_json({"passages": total, "embedded": done, "keywords_only": searcher.keywords_only})
        elif searcher.keywords_only:
            say(f"Indexed {total:,} passages, by keywords only. {_without_model(searcher)}")
        else:
            say(f"Indexed {total:,} passages, by keywords and meaning.")
