"""One user's machine, on which a given `gitmem` runs with nothing inherited."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Machine:
    def __init__(self, program: Path, home: Path) -> None:
        self.program = program.resolve()
        self.home = home
        self.umx = home / ".umx"
        self.project = home / "code/shop"
        self.env = {
            "PATH": f"{self.program.parent}:/usr/bin:/bin",
            "HOME": str(home),
            "UMX_HOME": str(self.umx),
            "UMX_DAEMON": "off",
            "LANG": "C.UTF-8",
        }
        self.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")

    def write(self, path: str | Path, text: str) -> str:
        """Writes a file, by default under the home, and returns its path."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return str(file)

    def start(self, *command: str | Path, stdin: str = "", cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, input=stdin, cwd=cwd or self.project, env=self.env, capture_output=True,
                              encoding="utf-8", timeout=300, check=False)

    def output(self, *command: str | Path, stdin: str = "", cwd: Path | None = None) -> str:
        done = self.start(*command, stdin=stdin, cwd=cwd)
        if done.returncode != 0:
            raise AssertionError(f"{' '.join(map(str, command))} exited with {done.returncode}: {done.stderr}")
        return done.stdout.strip()

    def run(self, *arguments: str, stdin: str = "", cwd: Path | None = None) -> str:
        return self.output(self.program, *arguments, stdin=stdin, cwd=cwd)

    def json(self, *arguments: str, stdin: str = "", cwd: Path | None = None) -> Any:
        return json.loads(self.run(*arguments, "--json", stdin=stdin, cwd=cwd))

    def git(self, *arguments: str, cwd: Path | None = None) -> str:
        return self.output("git", *arguments, cwd=cwd)

    def add_project(self, folder: Path, remote: str = "") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", cwd=folder)
        self.git("add", "-A", cwd=folder)
        self.git("commit", "-q", "--allow-empty", "-m", f"Start {folder.name}", cwd=folder)
        if remote:
            self.git("remote", "add", "origin", remote, cwd=folder)

    def say(self, session: str, words: str) -> None:
        """Stores a session in which the user has said this."""
        self.run("collect", "--tool", "codex", "--role", "user", "--session-id", session, stdin=words)

    def id_of(self, words: str, listing: tuple[str, ...] = ("view", "--list")) -> str:
        """The id of the one listed fact that has these words."""
        (line,) = (line for line in self.run(*listing).splitlines() if words in line)
        return line.split()[0]
