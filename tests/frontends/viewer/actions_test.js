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
    post("act", { action: { ...choices.find((each) => each.key === key).act, ...more } });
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
    assert.deepEqual(await choose(proposal, "a"), { message: "Approved and merged", undo: null });
    assert.equal(box.stored("Fridays").id, id);
    assert.equal((await get("governance"))[0].action, "approve");
  });

  it("rehearses a hook without a trace", async () => {
    box.run("remember", "Never force a push", "--guard", "git push --force");
    assert.match((await get("rehearsal?moment=before-tool&text=git+push+--force")).content, /refuses this command/);
    assert.match((await get("rehearsal?moment=session-start")).content, /Never force a push/);
    assert.equal(fs.existsSync(path.join(box.memory, "local/injection-audit.jsonl")), false);
  });
});
