"""Stands in for GitHub's REST API on a Unix socket, to which the real `gh` is pointed.

Usage: github_stand_in.py FOLDER. Repositories are bare ones under FOLDER/repos. Replies, paging
and errors follow GitHub's published description. It ends when its socket is deleted.
"""

import json
import os
import re
import socketserver
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

FOLDER = Path(sys.argv[1])
REPO = r"/repos/([^/]+/[^/]+)"
LONGEST_BODY = 65536
routes = []
scripted = []
requests = []
repos = {}
one_at_a_time = threading.Lock()


class Refusal(Exception):
    def __init__(self, status, message, **more):
        self.status, self.body = status, {"message": message, "status": str(status), **more}


def invalid(**error):
    return Refusal(422, "Validation Failed", errors=[error])


def route(method, pattern):
    return lambda handler: routes.append((method, re.compile(pattern), handler))


def stamp():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Repo:
    def __init__(self, name, private):
        self.name, self.private = name, private
        self.labels, self.pulls, self.protection = {}, [], None
        self.path = FOLDER / "repos" / f"{name}.git"
        self.path.mkdir(parents=True)
        self.git("init", "-q", "--bare", "-b", "main")

    def git(self, *words):
        identity = ["-c", "user.name=GitHub", "-c", "user.email=noreply@github.com"]
        ran = subprocess.run(["git", *identity, *words], cwd=self.path, capture_output=True, text=True)
        return ran.stdout.strip() if ran.returncode == 0 else None

    def tip(self, branch):
        return self.git("rev-parse", "-q", "--verify", f"refs/heads/{branch}")

    def describe(self):
        return {"full_name": self.name, "private": self.private, "default_branch": "main",
                "html_url": f"https://github.com/{self.name}",
                "clone_url": f"https://github.com/{self.name}.git"}

    def pull(self, number):
        if not 1 <= int(number) <= len(self.pulls):
            raise Refusal(404, "Not Found")
        return self.follow(self.pulls[int(number) - 1])

    def follow(self, pull):
        """Takes in what was pushed to an open pull request's branch, or its deletion."""
        if pull["state"] == "open" and (tip := self.tip(pull["head"]["ref"])) != pull["head"]["sha"]:
            if tip is None:
                pull["state"] = "closed"
                return pull
            pull["head"]["sha"] = tip
            self.git("update-ref", f"refs/pull/{pull['number']}/head", tip)
            message = self.git("log", "-1", "--format=%B", tip)
            pull["_timeline"].append({"event": "committed", "sha": tip, "message": message})
        return pull

    def label(self, pull, names, login):
        had = [label["name"] for label in pull["labels"]]
        for name in dict.fromkeys(had + names):
            if (name in had) != (name in names):
                pull["_timeline"].append({"event": "labeled" if name in names else "unlabeled",
                                          "label": {"name": name}, "actor": {"login": login}})
        pull["labels"] = [self.labels.setdefault(name, {"name": name, "color": "ededed"})
                          for name in dict.fromkeys(names)]
        return pull["labels"]


def shown(pull):
    return {key: value for key, value in pull.items() if not key.startswith("_")}


def check_body(body):
    if len(body.get("body") or "") > LONGEST_BODY:
        raise invalid(field="body", code="custom", message="body is too long (maximum is 65536 characters)")


def create_repo(owner, body):
    name = f"{owner}/{body['name']}"
    if name.lower() in repos:
        raise invalid(field="name", code="custom", message="name already exists on this account")
    repos[name.lower()] = Repo(name, body.get("private", False))
    return 201, repos[name.lower()].describe()


route("GET", "/user")(lambda call: {"login": call.login})
route("POST", "/user/repos")(lambda call: create_repo(call.login, call.body))
route("POST", "/orgs/([^/]+)/repos")(lambda call, org: create_repo(org, call.body))
route("GET", REPO)(lambda call, repo: repo.describe())
route("GET", REPO + "/labels")(lambda call, repo: list(repo.labels.values()))
route("GET", REPO + r"/pulls/(\d+)")(lambda call, repo, n: shown(repo.pull(n)))
route("GET", REPO + r"/issues/(\d+)/labels")(lambda call, repo, n: repo.pull(n)["labels"])
route("GET", REPO + r"/issues/(\d+)/comments")(lambda call, repo, n: repo.pull(n)["_comments"])
route("GET", REPO + r"/issues/(\d+)/timeline")(lambda call, repo, n: repo.pull(n)["_timeline"])


@route("GET", REPO + "/contents")
def contents(call, repo):
    if not repo.tip("main"):
        raise Refusal(404, "This repository is empty.")
    return [{"name": name, "path": name} for name in repo.git("ls-tree", "--name-only", "main").splitlines()]


@route("POST", REPO + "/labels")
def create_label(call, repo):
    if call.body["name"] in repo.labels:
        raise invalid(resource="Label", field="name", code="already_exists")
    repo.labels[call.body["name"]] = call.body
    return 201, call.body


@route("PUT", REPO + "/branches/main/protection")
def protect(call, repo):
    required = {"required_status_checks", "enforce_admins", "required_pull_request_reviews", "restrictions"}
    if not repo.tip("main"):
        raise Refusal(404, "Branch not found")
    if required - call.body.keys():
        raise Refusal(422, "Invalid request.")
    repo.protection = call.body
    return call.body


@route("GET", REPO + "/branches/main/protection")
def protection(call, repo):
    if not repo.protection:
        raise Refusal(404, "Branch not protected")
    return repo.protection


@route("GET", REPO + "/pulls")
def list_pulls(call, repo):
    state, head = call.query.get("state", "open"), call.query.get("head", ":").split(":")[1]
    return [shown(pull) for pull in map(repo.follow, reversed(repo.pulls))
            if state in ("all", pull["state"]) and head in ("", pull["head"]["ref"])]


@route("POST", REPO + "/pulls")
def create_pull(call, repo):
    head, base = call.body["head"], call.body["base"]
    check_body(call.body)
    for field, branch in (("head", head), ("base", base)):
        if not repo.tip(branch):
            raise invalid(resource="PullRequest", field=field, code="invalid")
    if any(pull["state"] == "open" and pull["head"]["ref"] == head for pull in map(repo.follow, repo.pulls)):
        raise invalid(code="custom", message=f"A pull request already exists for {head}.")
    if repo.git("rev-list", "--count", f"{base}..{head}") == "0":
        raise invalid(code="custom", message=f"No commits between {base} and {head}")
    number = len(repo.pulls) + 1
    repo.pulls.append({
        "number": number, "state": "open", "title": call.body["title"], "body": call.body.get("body"),
        "html_url": f"https://github.com/{repo.name}/pull/{number}", "user": {"login": call.login},
        "head": {"ref": head, "sha": None, "repo": {"full_name": repo.name}},
        "base": {"ref": base, "sha": repo.tip(base), "repo": {"full_name": repo.name}},
        "labels": [], "created_at": stamp(), "updated_at": stamp(), "merged_at": None,
        "merge_commit_sha": None, "_timeline": [], "_comments": []})
    return 201, shown(repo.pull(number))


@route("PATCH", REPO + r"/pulls/(\d+)")
def update_pull(call, repo, n):
    check_body(call.body)
    repo.pull(n).update({key: call.body[key] for key in ("title", "body", "state") if key in call.body})
    return shown(repo.pull(n))


@route("PUT", REPO + r"/pulls/(\d+)/merge")
def squash(call, repo, n):
    pull = repo.pull(n)
    if call.body.get("sha", pull["head"]["sha"]) != pull["head"]["sha"]:
        raise Refusal(409, "Head branch was modified. Review and try the merge again.")
    tree = pull["state"] == "open" and repo.git("merge-tree", "--write-tree", "main", pull["head"]["sha"])
    if not tree:
        raise Refusal(405, "Pull Request is not mergeable")
    title = call.body.get("commit_title", f"{pull['title']} (#{n})")
    commit = repo.git("commit-tree", tree, "-p", "main", "-m", title, "-m", call.body.get("commit_message", ""))
    repo.git("update-ref", "refs/heads/main", commit)
    pull.update(state="closed", merged_at=stamp(), merge_commit_sha=commit)
    return {"sha": commit, "merged": True, "message": "Pull Request successfully merged"}


@route("GET", REPO + r"/compare/([0-9a-f]+)\.\.\.([0-9a-f]+)")
def compare(call, repo, base, head):
    return {"commits": [{"sha": sha, "commit": {"message": repo.git("log", "-1", "--format=%B", sha)}}
                        for sha in repo.git("rev-list", "--reverse", f"{base}..{head}").split()]}


@route("GET", REPO + "/commits/([0-9a-f]+)/pulls")
def pulls_of_commit(call, repo, sha):
    return [shown(pull) for pull in repo.pulls if sha in (pull["merge_commit_sha"], pull["head"]["sha"])]


@route("PUT", REPO + r"/issues/(\d+)/labels")
def set_labels(call, repo, n):
    return repo.label(repo.pull(n), call.body["labels"], call.login)


@route("POST", REPO + r"/issues/(\d+)/labels")
def add_labels(call, repo, n):
    pull = repo.pull(n)
    return repo.label(pull, [label["name"] for label in pull["labels"]] + call.body["labels"], call.login)


@route("DELETE", REPO + r"/issues/(\d+)/labels/(.+)")
def remove_label(call, repo, n, name):
    names = [label["name"] for label in repo.pull(n)["labels"]]
    if name not in names:
        raise Refusal(404, "Label does not exist")
    return repo.label(repo.pull(n), [each for each in names if each != name], call.login)


@route("POST", REPO + r"/issues/(\d+)/comments")
def comment(call, repo, n):
    check_body(call.body)
    comments = repo.pull(n)["_comments"]
    comments.append({"id": len(comments) + 1, "body": call.body["body"], "user": {"login": call.login},
                     "created_at": stamp()})
    return 201, comments[-1]


@route("POST", REPO + "/actions/workflows/([^/]+)/dispatches")
def dispatch(call, repo, workflow):
    if repo.git("cat-file", "-e", f"{call.body['ref']}:.github/workflows/{workflow}") is None:
        raise Refusal(404, "Not Found")
    if not call.body.get("inputs", {}).get("pr"):
        raise Refusal(422, "Required input 'pr' not provided")
    return 204, None


route("POST", "/_test/script")(lambda call: scripted.append(call.body) or {})
route("GET", "/_test/requests")(lambda call: {"requests": requests})


class Call(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        content = b""
        while size := int(self.rfile.readline(), 16):
            content += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return content

    def answer(self, path):
        for reply in scripted:
            if reply["method"] == self.command and reply["path"] == path and reply["times"] != 0:
                reply["times"] -= 1
                self.more_headers.update(reply["headers"])
                return reply["status"], reply["body"]
        token = (self.headers["Authorization"] or "").split(" ")[-1]
        if not token.startswith("token-of-"):
            raise Refusal(401, "Bad credentials")
        self.login = token.removeprefix("token-of-")
        for method, pattern, handler in routes:
            if method == self.command and (match := pattern.fullmatch(path)):
                parts = list(match.groups())
                if path.startswith("/repos/"):
                    parts[0] = repos.get(parts[0].lower())
                    if parts[0] is None:
                        break
                outcome = handler(self, *parts)
                return outcome if isinstance(outcome, tuple) else (200, outcome)
        raise Refusal(404, "Not Found")

    def page_of(self, items, path):
        size, page = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        if page * size < len(items):
            query = urlencode({**self.query, "page": page + 1})
            self.more_headers["Link"] = f'<https://api.github.com{path}?{query}>; rel="next"'
        return items[(page - 1) * size:page * size]

    def serve(self):
        address = urlsplit(self.path)
        path, self.query = unquote(address.path), dict(parse_qsl(address.query))
        self.body = json.loads(self.read_body() or "{}")
        self.more_headers = {"X-RateLimit-Limit": "5000", "X-RateLimit-Remaining": "4999"}
        with one_at_a_time:
            if not path.startswith("/_test/"):
                requests.append(f"{self.command} {path}")
            try:
                status, reply = self.answer(path)
            except Refusal as refusal:
                status, reply = refusal.status, refusal.body
            content = json.dumps(self.page_of(reply, address.path) if isinstance(reply, list) else reply)
        content = "" if status == 204 else content
        self.send_response(status)
        for name, value in {"Content-Type": "application/json; charset=utf-8",
                            "Content-Length": len(content), **self.more_headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass


server = socketserver.ThreadingUnixStreamServer(str(FOLDER / "starting"), Call)
server.daemon_threads, server.timeout = True, 0.2
os.rename(FOLDER / "starting", FOLDER / "socket")
while (FOLDER / "socket").exists():
    server.handle_request()
