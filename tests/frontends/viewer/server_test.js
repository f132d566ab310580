const assert = require("node:assert/strict");
const { after, before, describe, it } = require("node:test");
const { Machine } = require("./machine.js");

describe("the viewer's server", () => {
  const box = new Machine();
  const secret = "01JSECRET00000000000000001";
  let id;
  const post = (body, headers = {}) =>
    box.request("api/act", { method: "POST", body, headers: { Origin: new URL(box.url).origin, ...headers } });
  const get = async (name) => JSON.parse((await box.request(`api/${name}`)).text);
  const forgetting = async () =>
    JSON.stringify({ action: (await get(`fact?id=${id}`)).choices.find(({ key }) => key === "x").act });

  before(async () => {
    id = box.run("remember", "Deploys go through staging first");
    box.plant("local/secret/keys.md", secret, "The vault opens with marmalade", { kind: "decision", ts: "open" });
    await box.serve();
  });
  after(() => box.dispose());

  it("prints a loopback address, and serves the page under a strict policy", async () => {
    assert.match(box.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const { status, headers, text } = await box.request("");
    assert.equal(status, 200);
    assert.match(text, /<title>gitmem/);
    assert.match(headers["content-security-policy"], /default-src 'none'; script-src 'self';/);
    assert.equal((await box.request("no-such-file.js")).status, 404);
  });

  it("refuses a request without the token", async () => {
    for (const address of ["/", "/api/facts", "/main.js", `/${"0".repeat(32)}/api/facts`]) {
      const { status, text } = await box.request(address);
      assert.equal(status, 403);
      assert.match(text, /token is missing or wrong/);
    }
  });

  it("refuses another host, another origin and a large body, and writes nothing", async () => {
    const body = await forgetting();
    assert.equal((await box.request("api/facts", { headers: { Host: "shop.example" } })).status, 403);
    assert.equal((await post(body, { Origin: "http://shop.example" })).status, 403);
    assert.equal((await box.request("api/act", { method: "POST", body })).status, 403);
    assert.equal((await post("", { "Content-Length": 70_000 })).status, 413);
    assert.equal((await post(body, { "Transfer-Encoding": "chunked" })).status, 411);
    assert.equal((await post("{ not JSON")).status, 400);
    assert.equal((await box.request("api/facts?project=nowhere")).status, 404);
    assert.ok(box.stored("Deploys go through staging"));
  });

  it("hides what a later pattern matches, and spares the digest that an action needs", async () => {
    const ticket = box.run("remember", "Refunds follow ticket cafe1234");
    box.run("config", "set", "redaction.patterns", '["[0-9a-f]{8}"]');
    const detail = await get(`fact?id=${ticket}`);
    assert.equal(detail.fact.text, "Refunds follow ticket [REDACTED:custom]");
    const forgetIt = { actions: [detail.choices.find(({ key }) => key === "x").act] };
    assert.equal((await post(JSON.stringify(forgetIt))).status, 200);
    box.run("config", "unset", "redaction.patterns");
  });

  it("never serves the secret scope", async () => {
    assert.match(box.run("view", secret), /marmalade/);
    const views = [
      "overview",
      "facts",
      "facts?q=vault",
      "facts?scope=project_secret",
      `facts?q=${secret}`,
      `fact?id=${secret}`,
      "inbox",
      "tasks",
      "lessons",
      "manifest",
      "opening",
      "audit",
      "nodes?q=vault",
      "graph",
      `graph?kind=fact&id=${secret}`,
      "rehearsal?text=open+the+vault",
    ];
    for (const name of views) assert.doesNotMatch((await box.request(`api/${name}`)).text, /marmalade/, name);
    assert.equal((await post(JSON.stringify({ actions: [{ what: "forget", id: secret }] }))).status, 404);
    box.run("forget", secret);
    assert.doesNotMatch((await box.request("api/tombstones")).text, /marmalade/);
  });

  it("takes no token of an earlier run", async () => {
    const { pathname, port } = new URL(box.url);
    assert.equal(await box.stop(), 0);
    for (const words of [["view"], ["view", "--port", port]]) {
      await box.serve(words);
      assert.equal((await box.request(`${pathname}api/facts`)).status, 403);
      await box.stop();
    }
  });

  it("keeps its address on a chosen port, until a new token is asked for", async () => {
    const chosen = ["--port", new URL(box.url).port];
    const first = box.url;
    assert.equal(await box.serve(["graph", id, ...chosen]), `${first}#/shop/graph?kind=fact&id=${id}`);
    await box.stop();
    assert.notEqual(await box.serve(["view", "--new-token", ...chosen]), first);
    assert.throws(() => box.run("view", ...chosen), /cannot listen on port/);
  });
});
