"""What every earlier release stored opens whole: homes_test.py PATH/TO/gitmem"""

import json
import sys
import tempfile
import unittest
from pathlib import Path

from machine import Machine
from make_home import HERE, add_checkout, contents

PROGRAM = Path(sys.argv.pop(1))


class Homes(unittest.TestCase):
    maxDiff = None

    def test_each_opens_whole_and_takes_writes(self):
        releases = sorted((HERE / "homes").iterdir())
        self.assertTrue(releases)
        for release in releases:
            with self.subTest(release.name), tempfile.TemporaryDirectory() as folder:
                machine = Machine(PROGRAM, Path(folder).resolve())
                machine.output("tar", "-xf", release / "home.tar.xz", cwd=machine.home)
                add_checkout(machine)
                record = json.loads((release / "contents.json").read_text(encoding="utf-8"))
                self.check_whole(machine, record)
                for index in list(machine.umx.rglob("*.sqlite*")):
                    index.unlink()
                machine.run("rebuild-index")
                self.check_whole(machine, record)
                self.check_writes(machine, record)

    def check_whole(self, machine, record):
        found = contents(machine, record["ids"])
        for part, stored in record["contents"].items():
            self.assertEqual(found[part], stored, part)
        push = {"cwd": str(machine.project), "tool_name": "Bash", "tool_input": {"command": "git push --force"}}
        self.assertIn('"deny"', machine.run("hooks", "claude-code", "pre-tool-use", stdin=json.dumps(push)))
        self.assertIn("instead of npm in this repo", machine.run("why", machine.id_of("instead of npm")))
        self.assertEqual(machine.json("doctor")["unreadable"], [])

    def check_writes(self, machine, record):
        machine.run("drafts", "accept", "--all")
        machine.run("config", "set", "dream.review", "false", "--project", ".")
        saved = {machine.run("remember", "Gift wrap is free", "--topic", "services"),
                 machine.run("remember", "Likes tables", "--scope", "user")}
        machine.say("later", "Never use tabs for indentation in this repo. Never commit to main directly.")
        machine.run("dream", "--force")

        # Weaker facts may have decayed by the day on which this runs.
        confirmed = {id for id, fact in record["contents"]["facts"].items() if fact["encoding_strength"] == 5}
        listed = machine.run("view", "--list")
        for kept in (*saved, *confirmed, *record["contents"]["drafts"], "Never commit to main"):
            self.assertIn(kept, listed)
        self.assertNotIn("tabs", listed)
        for repo, commit in record["commits"].items():
            machine.git("merge-base", "--is-ancestor", commit, "HEAD", cwd=machine.umx / repo)
            machine.git("fsck", "--no-dangling", cwd=machine.umx / repo)
            self.assertEqual(machine.git("status", "--porcelain", cwd=machine.umx / repo), "")


unittest.main()
