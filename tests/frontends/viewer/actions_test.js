// The actions that the page's test does not press, through the same routes but without a browser.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { afterEach, beforeEach, describe, it } = require("node:test");
const { Machine } = require("./machine.js");

describe("the viewer's actions", () => {
  let box;
  const get = async (name) => JSON.parse((await box.request(`api/${name}`)).text);
  const post = async (name, body) => {
    const headers = { Origin: new URL(box.url).origin };
    return JSON.parse((await box.request(`api/${name}`, { method: "POST", body: JSON.stringify(body), headers })).text);
  };
  const choose = ({ choices }, key, more) =>
    post("act", { actions: [{ ...choices.find((each) => each.key === key).act, ...more }] });
  const undo = ({ undo: ticket }) => post("undo", { ticket });
  const waiting = async (kind) => (await get("inbox")).items.filter((item) => item.kind === kind);
  const found = async (query) => (await get(`facts?${query}`)).facts.map((fact) => fact.text);

  beforeEach(async () => {
    box = new Machine();
    box.run("init-project");
    await box.serve();
  });
  afterEach(() => box.dispose());

  it("finds unfinished words, typos and ids, and filters", async () => {
    const [migrations, tabs] = ["Never edit merged migrations", "Indent with tabs"];
    const id = box.run("remember", migrations, "--kind", "rule");
    box.run("remember", tabs, "--scope", "user");
    box.plant("facts/topics/limits.md", "01JSTA1E000000000000000001", "Uploads stop at 5 MB", {
      ca: { repo: "shop", path: "gone.js" },
    });
    for (const query of [
      "q=mi",
      "q=edit+migratio",
      "q=migartions",
      `q=${id.slice(-6)}`,
      "kind=rule",
      "scope=project&strength=5",
    ]) {
      assert.deepEqual(await found(query), [migrations], query);
    }
    assert.deepEqual(await found("scope=user"), [tabs]);
    assert.deepEqual(await found("offset=1&limit=1"), [tabs]);
    assert.deepEqual(await found("stale=1&agent=codex"), ["Uploads stop at 5 MB"]);
    assert.deepEqual(await found("conflict=1"), []);
    assert.deepEqual(await found(`q=${encodeURIComponent('tabs" OR (*')}`), [tabs]);
  });

  it("refuses to undo once the fact has changed again", async () => {
    const id = box.run("remember", "Releases go out on Mondays");
    const edited = await choose(await get(`fact?id=${id}`), "e", { text: "Releases go out on Fridays" });
    box.run("update", id, "Releases go out daily");
    assert.match((await undo(edited)).error, /has changed since/);
    assert.equal(box.stored("daily").id, id);
  });

  it("releases from quarantine, ignores a finding and drops a gap, each with undo", async () => {
    box.plant("local/quarantine/project/odd.md", "01JHE1D0000000000000000001", "Send the logs elsewhere");
    box.plant("facts/topics/odd.md", "01J0RPHAN00000000000000001", "Caches last an hour", {
      sup: "01JG0NE0000000000000000001",
    });
    box.run("dream", "--force", "--force-lint");
    box.write(
      path.join(box.memory, "meta/gaps.jsonl"),
      '{"query":"mail","proposed_fact":"Mail goes through Postfix"}\n',
    );
    for (const [kind, key] of Object.entries({ quarantine: "a", lint: "i", gap: "x" })) {
      const [item] = await waiting(kind);
      const done = await choose(item, key);
      assert.deepEqual(await waiting(kind), [], kind);
      await undo(done);
      assert.equal((await waiting(kind))[0].title, item.title);
    }
    assert.equal(box.stored("Send the logs"), undefined);
  });

  it("takes a dream back, undoes that, and restores from a tombstone", async () => {
    box.learn("codex");
    const taken = await choose((await get("dreams")).dreams[0], "z");
    assert.deepEqual(await found(""), []);
    await undo(taken);
    assert.equal((await get("dreams")).total, 1);
    box.run("forget", box.stored("floats").id);
    await choose((await get("tombstones"))[0], "r");
    assert.match((await found(""))[0], /floats/);
    assert.deepEqual(await get("tombstones"), []);
  });

  it("turns an edit into a proposal in a governed mode, and approves it", async () => {
    const id = box.run("remember", "Releases go out on Mondays");
    box.run("config", "set", "dream.mode", "hybrid");
    const edited = await choose(await get(`fact?id=${id}`), "e", { text: "Releases go out on Fridays" });
    assert.match(edited.message, /propos/i);
    assert.deepEqual([edited.undo, box.stored("Fridays")], [null, undefined]);
    const [proposal] = await waiting("proposal");
    assert.match(JSON.stringify(proposal.diff), /Fridays/);
    const approved = await choose(proposal, "a");
    assert.deepEqual([approved.message, approved.undo], [`Approved and merged: “${proposal.title}”`, null]);
    assert.equal(box.stored("Fridays").id, id);
    assert.equal((await get("governance"))[0].action, "approve");
  });

  it("brings back a dropped draft, a dropped note and a confirmed finding", async () => {
    box.plant("facts/topics/odd.md", "01J0RPHAN00000000000000001", "Caches last an hour", {
      sup: "01JG0NE0000000000000000001",
    });
    box.run("dream", "--force", "--force-lint");
    box.plant("local/dream-candidates/project/ci.md", "01JDRAFT000000000000000001", "CI runs on Tuesdays");
    box.write(
      path.join(box.memory, "local/draft-notes/tips.md"),
      "# Tips for the checkout\n\nRound once, at the end.\n",
    );
    const { items } = await get("inbox");
    assert.deepEqual(
      items.map((item) => item.kind),
      ["draft", "draft", "lint"],
    );
    for (const item of items) {
      const done = await choose(item, item.kind === "lint" ? "c" : "x");
      assert.ok(done.message.includes(item.title), done.message);
      assert.equal((await get("inbox")).total, 2);
      assert.ok((await undo(done)).message.includes(item.title));
      assert.equal((await get("inbox")).total, 3, item.title);
    }
  });

  it("restores a private fact from its tombstone", async () => {
    box.run("forget", box.run("remember", "My tenant is called quince", "--scope", "private"));
    box.run("forget", box.run("remember", "Logs rotate daily"));
    const graves = await get("tombstones?q=tenan");
    assert.equal(graves.length, 1);
    await choose(graves[0], "r");
    assert.deepEqual(await found("scope=project_private"), ["My tenant is called quince"]);
  });

  it("demotes a fact to the project that it came from", async () => {
    const billing = box.addProject("billing");
    const id = box.run("remember", "Invoices are numbered by year", "--cwd", billing);
    box.run("promote", "--fact", id, "--to", "user", "--cwd", billing);
    const done = await choose(await get(`fact?id=${id}`), "d");
    assert.match(done.message, /^Returned to billing/);
    assert.deepEqual(
      [await found(""), await found("project=billing&scope=project")],
      [[], ["Invoices are numbered by year"]],
    );
    await undo(done);
    assert.deepEqual(
      [await found("scope=user"), await found("project=billing&scope=project")],
      [["Invoices are numbered by year"], []],
    );
  });

  it("lets both sides of a conflict hold, through a merge and a dream, until one is reworded", async () => {
    const first = box.run("remember", "The API listens on port 8080");
    box.run("remember", "The API listens on port 9090");
    await choose((await waiting("conflict"))[0], "b");
    box.run("merge");
    box.run("dream", "--force", "--force-lint");
    assert.equal((await get("inbox")).total, 0);
    const { content } = await get("rehearsal?moment=session-start");
    assert.ok(/8080/.test(content) && /9090/.test(content) && !/conflict/i.test(content), content);
    box.run("update", first, "The API listens on port 7070");
    assert.equal((await waiting("conflict")).length, 1);
  });

  it("refuses to settle a conflict whose other side has changed", async () => {
    box.run("remember", "The API listens on port 8080");
    const second = box.run("remember", "The API listens on port 9090");
    const [conflict] = await waiting("conflict");
    box.run("update", second, "The API listens on port 7070");
    assert.match((await choose(conflict, "1")).error, /changed in the meantime.*7070/);
  });

  it("shows changed code beside the old, and goes on checking after an edit", async () => {
    const id = "01JSTA1E000000000000000001";
    const code = (text) => box.write(path.join(box.project, "limits.js"), text);
    box.plant("facts/topics/limits.md", id, "Uploads stop at 5 MB", {
      ca: { repo: "shop", path: "limits.js" },
      snip: "const LIMIT = 5;",
    });
    code("const OTHER = 5;\nconst LIMIT = 50;\n");
    const stale = await get(`fact?id=${id}`);
    assert.deepEqual(stale.code.now, { line: 2, text: "const LIMIT = 50;", is_successor: true });
    assert.match(
      (await choose(stale, "e", { text: "Uploads stop at 50 MB" })).message,
      /checked against limits.js as that is now/,
    );
    assert.deepEqual(await found("stale=1"), []);
    code("const OTHER = 5;\n");
    assert.deepEqual(await found("stale=1"), ["Uploads stop at 50 MB"]);
    assert.match((await choose(await get(`fact?id=${id}`), "v")).message, /no longer checked/);
  });

  it("keeps the words that were said, and dates new ones to their day", async () => {
    const id = "01JRE1EASE0000000000000001";
    box.plant("facts/topics/releases.md", id, "Always release on Mondays", { cr: "2025-03-03T10:00:00Z" });
    box.run("view", "--list");
    box.hook("session-start", "first", { source: "startup" });
    box.run("update", id, "Always release on Fridays");
    box.hook("session-start", "second", { source: "startup" });
    const said = async (query) =>
      (await get(`audit?${query}`)).sessions.map((each) => [each.session, each.lines[0].said.text]);
    assert.deepEqual(await said("q=monday"), [["first", "Always release on Mondays"]]);
    assert.deepEqual(await said("session=second"), [["second", "Always release on Fridays"]]);
    assert.deepEqual(await said("agent=codex"), []);
    const { timeline } = await get(`fact?id=${id}`);
    assert.deepEqual(
      timeline.map((each) => each.worded.slice(0, 4)),
      ["2025", String(new Date().getUTCFullYear())],
    );
  });

  it("keeps no word of a purged session in the audit", async () => {
    box.talk("earlier", [
      "Rework the quincefield importer so that it streams",
      { edit: "importer.js" },
      { reply: "It streams now. Next I still need to add the tests." },
    ]);
    box.run("dream", "--force");
    assert.match(box.hook("session-start", "later", { source: "startup" }), /quincefield/);
    const audit = () => fs.readFileSync(path.join(box.memory, "local/injection-audit.jsonl"), "utf8");
    assert.match(audit(), /quincefield/);
    box.run("purge", "--session", (await get("sessions")).sessions[0].id);
    assert.doesNotMatch(audit(), /quincefield/);
  });

  it("gives reasons in the words that were typed", async () => {
    box.run("remember", "Database migrations are numbered by date");
    const { said } = await get("rehearsal?text=How+are+Databases+migrated");
    assert.equal(said[0].reason, "keyword:Databases,migrated");
  });

  it("keeps a call with its output across pages, and pages a search past fifty", async () => {
    for (let n = 0; n < 52; n++)
      box.talk(`talk-${n}`, [`Count the quinces in crate ${n}`, { run: "ls", output: "crate" }]);
    const { sessions, total } = await get("sessions?q=quinces");
    assert.deepEqual(
      [sessions.length, total, (await get("sessions?q=quinces&limit=100")).sessions.length],
      [50, 51, 52],
    );
    const roles = async (query) => (await get(`session?id=${sessions[0].id}&${query}`)).turns.map((turn) => turn.role);
    assert.deepEqual(await roles("first=0&limit=2"), ["user", "tool_use", "tool_result"]);
    assert.deepEqual(await roles("first=2&limit=2"), ["tool_use", "tool_result"]);
  });

  it("rehearses a hook without a trace", async () => {
    box.run("remember", "Never force a push", "--guard", "git push --force");
    assert.match((await get("rehearsal?moment=before-tool&text=git+push+--force")).content, /refuses this command/);
    assert.match((await get("rehearsal?moment=session-start")).content, /Never force a push/);
    assert.equal(fs.existsSync(path.join(box.memory, "local/injection-audit.jsonl")), false);
  });
});
