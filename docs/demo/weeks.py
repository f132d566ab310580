#!/usr/bin/env python3
"""`weeks.py GITMEM view|tui`: plays three invented weeks of a web shop in a throw-away home, and opens it.

The sessions in weeks.json go through the real capture, dream and hooks. Only the times in the local
logs are then set back to the day that is being played.
"""

import json
import re
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from os import environ
from pathlib import Path
from typing import Any

Step = dict[str, Any]


def claude_messages(step: Step, call: str, shop: Path) -> list[tuple[str, Any]]:
    if "user" in step:
        return [("user", step["user"])]
    if "agent" in step:
        return [("assistant", [{"type": "text", "text": step["agent"]}])]
    if "run" in step:
        name, given = "Bash", {"command": step["run"]}
    elif "read" in step:
        name, given = "Read", {"file_path": str(shop / step["read"])}
    else:
        name, given = "Write", {"file_path": str(shop / step["write"]), "content": step["text"]}
    output = (shop / step["read"]).read_text() if "read" in step else step.get("fails", step.get("prints", ""))
    result = {"content": f"Exit code 1\n{output}" if "fails" in step else output, "is_error": "fails" in step}
    return [("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}]),
            ("user", [{"type": "tool_result", "tool_use_id": call, **result}])]


def codex_payloads(step: Step, call: str) -> list[tuple[str, dict[str, Any]]]:
    if "user" in step:
        content = [{"type": "input_text", "text": step["user"]}]
        return [("response_item", {"type": "message", "role": "user", "content": content}),
                ("event_msg", {"type": "user_message", "message": step["user"]})]
    if "agent" in step:
        content = [{"type": "output_text", "text": step["agent"]}]
        return [("response_item", {"type": "message", "role": "assistant", "content": content})]
    output = f"Exit code: {int('fails' in step)}\nOutput:\n{step.get('fails', step.get('prints', ''))}"
    command = json.dumps({"command": step["run"]})
    return [("response_item", {"type": "function_call", "name": "shell_command", "call_id": call, "arguments": command}),
            ("response_item", {"type": "function_call_output", "call_id": call, "output": output})]


class Demo:
    def __init__(self, program: Path, root: Path) -> None:
        self.program, self.root, self.shop = program, root, root / "shop"
        self.env = {name: environ[name] for name in ("PATH", "TERM", "LANG") if name in environ}
        self.env |= {"HOME": str(root), "UMX_HOME": str(root / ".umx"), "UMX_DAEMON": "off"}
        self.started = datetime.now(timezone.utc)
        self.shop.mkdir()
        self.call("git", "init", "-q")

    def call(self, *words: object, stdin: str = "", **variables: str) -> None:
        subprocess.run([str(word) for word in words], cwd=self.shop, env=self.env | variables, input=stdin,
                       text=True, check=True, stdout=subprocess.DEVNULL)

    def hook(self, agent: str, event: str, session: str, **fields: object) -> None:
        payload = {"session_id": session, "cwd": str(self.shop), **fields}
        self.call(self.program, "hooks", agent, event, stdin=json.dumps(payload))

    def records(self, day: Step, session: str, start: datetime) -> Iterator[dict[str, Any]]:
        agent = day["agent"]
        if agent == "codex":
            meta = {"id": session, "timestamp": start.isoformat(), "cwd": str(self.shop)}
            yield {"timestamp": start.isoformat(), "type": "session_meta", "payload": meta}
        self.hook(agent, "session-start", session, source="startup")
        for n, step in enumerate(day["steps"]):
            if "user" in step:
                self.hook(agent, "user-prompt-submit", session, prompt=step["user"])
            elif "run" in step:
                self.hook(agent, "pre-tool-use", session, tool_name="Bash", tool_input={"command": step["run"]})
            elif "write" in step:
                self.write({step["write"]: step["text"]})
            time = {"timestamp": (start + timedelta(minutes=n)).isoformat()}
            if agent == "codex":
                yield from (time | {"type": kind, "payload": body} for kind, body in codex_payloads(step, f"c{n}"))
                continue
            for role, content in claude_messages(step, f"t{n}", self.shop):
                yield time | {"type": role, "sessionId": session, "uuid": str(uuid.uuid4()), "cwd": str(self.shop),
                              "message": {"role": role, "content": content}}

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.shop / name).parent.mkdir(parents=True, exist_ok=True)
            (self.shop / name).write_text(text)

    def set_logs_back(self, day: datetime) -> None:
        def moved(found: re.Match[str]) -> str:
            return f'"ts":"{day.isoformat()}"' if datetime.fromisoformat(found[1]) > self.started else found[0]

        local = self.root / ".umx/projects/shop/local"
        for log in [*local.glob("*.jsonl"), *local.glob("dreams/*.json")]:
            log.write_text(re.sub(r'"ts":"([^"]+)"', moved, log.read_text()))

    def play(self, day: Step) -> None:
        start = self.started - timedelta(days=day["days_ago"], hours=2)
        self.write(day.get("files", {}))
        if "steps" in day:
            session = str(uuid.uuid4())
            transcript = self.root / f"{session}.jsonl"
            transcript.write_text("".join(json.dumps(each) + "\n" for each in self.records(day, session, start)))
            self.call(self.program, "capture", day["agent"], "--file", transcript)
            self.call(self.program, "dream", "--force")
        if "commit" in day:
            self.call("git", "add", "-A")
            time = (start + timedelta(minutes=20)).isoformat()
            self.call("git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "-q",
                      "--allow-empty", "-m", day["commit"], GIT_AUTHOR_DATE=time, GIT_COMMITTER_DATE=time)
        for command in day.get("commands", []):
            self.call(self.program, *command)
        self.set_logs_back(start)


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        demo = Demo(Path(sys.argv[1]).resolve(), Path(root))
        for day in json.loads(Path(__file__).with_suffix(".json").read_text()):
            demo.play(day)
        try:
            subprocess.run([demo.program, *sys.argv[2:]], cwd=demo.shop, env=demo.env, check=False)
        except KeyboardInterrupt:
            print()


if __name__ == "__main__":
    main()
