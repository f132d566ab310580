#!/usr/bin/env python3
"""Has a release write a small home, for later releases to open: make_home.py PATH/TO/gitmem

It goes to homes/VERSION/, as `home.tar.xz` and as `contents.json`, which says what that release read
back from it. The work is done in namespaces of its own, so that neither holds a path or the name of
this machine. Only ids and times differ between runs. A home that has been released is never remade.
"""

import json
import os
import socket
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

from machine import Machine

HERE = Path(__file__).resolve().parent
HOME = Path("/mnt/user")
REMOTE = "https://example.com/acme/shop.git"
SLUG = "storefront"  # Not the name of the checkout, so that only the registry leads to it.
WEBHOOK = "app/webhook.py"
FACT_KEYS = ("text", "topic", "scope", "kind", "encoding_strength", "source_type", "created", "supersedes",
             "superseded_by", "conflicts_with")


def add_checkout(machine: Machine) -> None:
    machine.write(machine.project / WEBHOOK, "RETRIES = 3\n")
    machine.add_project(machine.project, REMOTE)


def fill(machine: Machine) -> dict[str, str]:
    """Returns the ids of the facts that no list shows."""
    add_checkout(machine)
    machine.run("init")
    machine.run("init-project", "--slug", SLUG)
    machine.run("config", "set", "inject.prompt_max_tokens", "420")
    machine.run("config", "set", "prune.min_age_days", "12", "--project", SLUG)
    for text, *flags in (
        ("Prefers short answers, in British English", "--scope", "user"),
        ("The scratch disk is the second one", "--scope", "machine"),
        ("My sandbox account is the café one", "--scope", "private"),
        ("Webhooks must stay idempotent", "--file", WEBHOOK, "--kind", "rule"),
        ("Amounts in here are cents", "--file", "app"),
        ("Patch one file at a time", "--tool", "codex"),
        ("Force pushes lose work", "--guard", "git push --force"),
        ("Move the exports to a queue", "--kind", "task"),
        ("The API listens on port 4100", "--topic", "services"),
        ("The API listens on port 4200", "--topic", "services"),
    ):
        machine.run("remember", text, *flags)
    machine.run("add-decision", "Keep prices in cents", "--context", "Floats lost money")

    transcript = (HERE.parents[1] / "docs/demo/claude-code.jsonl").read_text()
    transcript = transcript.replace("@PROJECT@", str(machine.project)).replace("@TODAY@", "2026-11-02")
    machine.run("capture", "claude-code", "--file", machine.write("session.jsonl", transcript))
    machine.say("first-db", "The dev db is on 5433. Never use tabs for indentation in this repo.")
    machine.run("dream", "--force")
    ids = {"superseded": machine.id_of("is on 5433"), "forgotten": machine.id_of("tabs")}
    machine.say("second-db", "The dev db is on 5440.")
    machine.run("dream", "--force")
    machine.run("forget", ids["forgotten"])
    machine.run("config", "set", "dream.review", "true", "--project", SLUG)
    machine.say("under-review", "Always run `make vet` before a release.")
    machine.run("dream", "--force")

    machine.run("learn", "--goal", "Speed up the search", "--decision", "Cache the facets, since they rarely change")
    machine.run("handover", "write", "The refund migration is on staging only")
    machine.run("diary", "append", "Tried the new tax client")
    machine.run("secret", "set", "staging-pin", "not-a-real-value")

    old = '{"_meta": {"started": "2020-01-02T00:00:00Z"}}\n{"role": "user", "content": "Why the tabs?"}\n'
    machine.run("collect", "--tool", "aider", "--session-id", "2020-01-02-old", stdin=old)
    machine.run("archive-sessions")
    for number in range(100):  # More than one file takes.
        machine.run("remember", f"Warehouse {number} ships from " + f"dock{number} " * 30, "--topic", "warehouses")
    return ids


def contents(machine: Machine, ids: dict[str, str]) -> dict[str, Any]:
    """What the home holds, without anything that depends on today's date or on the machine."""
    def facts(listed: list[dict[str, Any]]) -> dict[str, Any]:
        return {fact["fact_id"]: {key: fact[key] for key in FACT_KEYS} for fact in listed}

    def turns(word: str) -> list[list[Any]]:
        return sorted([hit["session_id"], hit["event"], hit["role"]] for hit in machine.json("search", "--raw", word))

    status = machine.json("status")
    return {
        "counts": {key: status[key] for key in ("slug", "fact_count", "user_fact_count", "session_count", "tombstones")},
        "facts": facts(machine.json("view", "--list")),
        "superseded": facts([machine.json("view", ids["superseded"])]),
        "conflicts": [sorted(fact["fact_id"] for fact in each["facts"]) for each in machine.json("conflicts")],
        "drafts": {draft["fact_id"]: draft["text"] for draft in machine.json("drafts", "list")},
        "notes": {note["id"]: machine.json("notes", "show", note["id"])["text"] for note in machine.json("notes")},
        "turns": turns("ECONNREFUSED") + turns("tabs"),
        "handover": machine.json("handover", "read")["text"],
        "diary": machine.run("diary", "read"),
        "secret": machine.run("secret", "get", "staging-pin"),
        "settings": [machine.run("config", "get", "inject.prompt_max_tokens"),
                     machine.run("config", "get", "prune.min_age_days", "--project", SLUG)],
    }


def without_owner_and_time(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mtime = entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main(program: Path) -> None:
    socket.sethostname("laptop")
    subprocess.run(["mount", "-t", "tmpfs", "none", HOME.parent], check=True)
    machine = Machine(program, HOME)
    ids = fill(machine)
    folder = HERE / "homes" / machine.run("--version").split()[-1]
    folder.mkdir()
    commits = {repo: machine.git("rev-parse", "HEAD", cwd=machine.umx / repo) for repo in ("user", f"projects/{SLUG}")}
    record = {"ids": ids, "commits": commits, "contents": contents(machine, ids)}
    (folder / "contents.json").write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    with tarfile.open(folder / "home.tar.xz", "w:xz", format=tarfile.GNU_FORMAT) as archive:
        archive.add(machine.umx, ".umx", filter=without_owner_and_time)


if __name__ == "__main__":
    if sys.argv[2:] != ["--inside"]:
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", "--uts", sys.executable, "-B", *sys.argv, "--inside"])
    main(Path(sys.argv[1]))
