// A throw-away home with one project, and the real `gitmem view` serving it.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");

const program = process.env.GITMEM;

class Machine {
  root = fs.mkdtempSync(path.join(os.tmpdir(), "gm"));
  project = path.join(this.root, "shop");
  umx = path.join(this.root, ".umx");
  memory = path.join(this.umx, "projects/shop");
  env = { PATH: "/usr/bin:/bin", HOME: this.root, UMX_HOME: this.umx, UMX_DAEMON: "off", LANG: "C.UTF-8" };

  constructor() {
    this.addProject("shop");
  }

  addProject(name) {
    const folder = path.join(this.root, name);
    execFileSync("git", ["init", "-q", folder], { env: this.env });
    return folder;
  }

  run(...words) {
    return execFileSync(program, words, { cwd: this.project, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  /** Writes a fact's line as another machine might have. */
  plant(file, id, text, more = {}) {
    const meta = { id, src: "codex", ss: "manual", st: "user_prompt", cr: new Date().toISOString(), ...more };
    this.write(path.join(this.memory, file), `- [S:3|V:sr] ${text} <!-- umx:${JSON.stringify(meta)} -->\n`);
  }

  /** Captures and dreams one of the demo's transcripts. */
  learn(agent) {
    const sample = fs.readFileSync(path.join(__dirname, `../../../docs/demo/${agent}.jsonl`), "utf8");
    const file = path.join(this.root, `${agent}.jsonl`);
    const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
    this.write(file, sample.replaceAll("@PROJECT@", this.project).replaceAll("@TODAY@", yesterday));
    this.run("capture", agent, "--file", file);
    this.run("dream", "--force");
  }

  /** Captures a Claude Code session. A step is a prompt, `{reply}`, `{run, output}` or `{edit}`. */
  talk(id, steps) {
    const messages = steps.flatMap((step, n) => {
      if (typeof step === "string") return [["user", step]];
      if (step.reply) return [["assistant", [{ type: "text", text: step.reply }]]];
      const call = step.run
        ? { name: "Bash", input: { command: step.run } }
        : { name: "Edit", input: { file_path: path.join(this.project, step.edit), old_string: "a", new_string: "b" } };
      return [
        ["assistant", [{ type: "tool_use", id: `t${n}`, ...call }]],
        ["user", [{ type: "tool_result", tool_use_id: `t${n}`, content: step.output ?? "done" }]],
      ];
    });
    const records = messages.map(([role, content], n) => ({
      type: role,
      sessionId: id,
      uuid: `${id}-${n}`,
      cwd: this.project,
      timestamp: new Date(Date.now() - 3_600_000 + n * 1000).toISOString(),
      message: { role, content },
    }));
    const file = path.join(this.root, `${id}.jsonl`);
    this.write(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    this.run("capture", "claude-code", "--file", file);
  }

  hook(event, session, fields) {
    const input = JSON.stringify({ session_id: session, cwd: this.project, ...fields });
    return execFileSync(program, ["hooks", "claude-code", event], {
      cwd: this.project,
      env: this.env,
      input,
      encoding: "utf8",
    });
  }

  /** The metadata of the line in the Markdown files that has these words, if there is one. */
  stored(words, folder = path.join(this.memory, "facts/topics")) {
    const files = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(".md")) : [];
    const lines = files.flatMap((name) => fs.readFileSync(path.join(folder, name), "utf8").split("\n"));
    const line = lines.find((each) => each.split(" <!-- umx:")[0].includes(words));
    return line && JSON.parse(line.match(/<!-- umx:(.*) -->/)[1]);
  }

  async serve(words = ["view"]) {
    this.server = spawn(program, words, { cwd: this.project, env: this.env, stdio: ["ignore", "pipe", "inherit"] });
    [this.url] = await once(readline.createInterface({ input: this.server.stdout }), "line");
    return this.url;
  }

  async stop() {
    const server = this.server;
    this.server = undefined;
    if (!server) return undefined;
    assert.ok(server.kill(), "the viewer had crashed");
    return (await once(server, "exit"))[0];
  }

  /** Unlike `fetch`, it sends any header. */
  async request(address, { body, ...options } = {}) {
    const [response] = await once(http.request(new URL(address, this.url), options).end(body), "response");
    let text = "";
    for await (const piece of response.setEncoding("utf8")) text += piece;
    return { status: response.statusCode, headers: response.headers, text };
  }

  async dispose() {
    await this.stop();
    // A hook may have left work running in the background.
    await fs.promises.rm(this.root, { recursive: true, maxRetries: 10 });
  }
}

module.exports = { Machine };
