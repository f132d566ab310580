const assert = require("node:assert/strict");
const path = require("node:path");
const { after, afterEach, before, describe, it } = require("node:test");
const { launch, visit } = require("./browser.js");
const { Machine } = require("./machine.js");

const markup = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">';

describe("the viewer's page", () => {
  const box = new Machine();
  let browser;
  let page, sees, open, hit, press, assertNoErrors;

  before(async () => {
    box.learn("claude-code");
    box.learn("codex");
    box.run("remember", `Escape ${markup} in names`);
    box.run("remember", "Invoices are numbered by year", "--cwd", box.addProject("billing"));
    await box.serve();
    browser = await launch();
    ({ page, sees, open, hit, press, assertNoErrors } = await visit(browser, box));
  });
  afterEach(() => assertNoErrors());
  after(async () => {
    await browser?.close();
    await box.dispose();
  });

  it("shows nothing without the token", async () => {
    assert.equal((await page.goto(new URL("/", box.url).href)).status(), 403);
    assert.doesNotMatch(await page.content(), /pnpm/);
  });

  it("opens on the project's newest facts, and switches to another project", async () => {
    await page.goto(box.url);
    await sees("Use pnpm instead of npm");
    await page.getByLabel("Project", { exact: true }).selectOption("billing");
    await sees("Invoices are numbered by year");
  });

  it("searches as you type, filters, and shows the quotation in its session", async () => {
    await open("facts");
    await page.keyboard.type("/floa");
    await sees("1 matching fact");
    await sees("The refund total is off by a cent", ".cited");
    await page.getByText("Show the turns around it").click();
    await sees("I changed the refund sum", ".detail");
    await page.getByLabel("Filter by agent").selectOption("claude-code");
    await page.reload();
    await sees("No fact matches");
  });

  it("shows a fact that holds <script> as text", async () => {
    for (const place of ["overview", "facts?q=escape", "try?text=escape+script+onerror+window+in+names"]) {
      await open(place);
      await sees(markup);
    }
    assert.equal(await page.locator("main script, main img").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  it("edits a fact, and undoes that", async () => {
    const id = box.run("remember", "Releases go out on Mondays");
    await open(`facts?id=${id}`);
    await hit("e");
    await page.getByLabel("The fact's text").fill("Releases go out on Fridays");
    await press("Enter", "Saved");
    assert.equal(box.stored("on Fridays").id, id);
    await sees("on Mondays", ".timeline");
    await press("u", "Undone");
    assert.equal(box.stored("on Fridays"), undefined);
    assert.deepEqual([box.stored("on Mondays").id, box.stored("on Mondays").sby], [id, undefined]);
  });

  it("says so when the fact changed during an edit", async () => {
    const id = box.run("remember", "Backups are kept for a week");
    await open(`facts?id=${id}`);
    await hit("e");
    await page.locator("dialog").waitFor();
    box.run("update", id, "Backups are kept for a month");
    await page.getByLabel("The fact's text").fill("Backups are kept for a year");
    await page.keyboard.press("Enter");
    await sees(/changed in the meantime.*for a month/, "dialog");
    assert.equal(box.stored("for a year"), undefined);
    await press("Enter", "Saved");
    assert.equal(box.stored("for a year").id, id);
  });

  it("confirms, promotes and forgets, each with undo", async () => {
    const { id } = box.stored("floats");
    const users = path.join(box.umx, "user/facts/topics");
    await open(`facts?id=${id}`);
    await press("c", "Confirmed");
    assert.equal(box.stored("floats").v, "human-confirmed");
    await press("p", "every project");
    assert.deepEqual([box.stored("floats"), box.stored("floats", users).id], [undefined, id]);
    await press("x", "Forgotten");
    assert.equal(box.stored("floats", users), undefined);
    for (const _ of ["forget", "promote", "confirm"]) await press("u", "Undone");
    assert.deepEqual([box.stored("floats").v, box.stored("floats", users)], ["self-reported", undefined]);
    assert.match(box.run("view", "--list"), /floats/);
  });

  it("settles a conflict with one key, and undoes that", async () => {
    const first = box.run("remember", "The API listens on port 8080");
    const second = box.run("remember", "The API listens on port 9090");
    await open("inbox");
    await sees("port 8080", ".side:first-child");
    await sees("port 9090", ".side:last-child");
    await press("2", "Kept");
    assert.equal(box.stored("port 8080").sby, second);
    await press("u", "Undone");
    assert.deepEqual([box.stored("port 8080").sby, box.stored("port 9090").cw], [undefined, [first]]);
    await press("1", "Kept");
    assert.equal(box.stored("port 9090").sby, first);
  });

  it("walks through a stale fact, a draft and a gap", async () => {
    box.plant("facts/topics/limits.md", "01JSTA1E000000000000000001", "Uploads stop at 5 MB", {
      ca: { repo: "shop", path: "limits.js" },
    });
    box.plant("local/dream-candidates/project/ci.md", "01JDRAFT000000000000000001", "CI runs on Tuesdays");
    box.write(
      path.join(box.memory, "meta/gaps.jsonl"),
      '{"query":"mail server","proposed_fact":"Mail goes through Postfix"}\n',
    );
    await open("inbox");
    await sees("3 things to settle");
    await press("x", "Forgotten");
    await press("a", "Accepted");
    await press("a", "Remembered");
    await sees("Nothing needs your word");
    assert.deepEqual(
      ["Uploads stop", "CI runs", "Postfix"].map((words) => Boolean(box.stored(words))),
      [false, true, true],
    );
  });

  it("resolves a task on the board", async () => {
    box.run("remember", "Translate the checkout", "--kind", "task");
    await open("tasks");
    await page.keyboard.press("j");
    await press("r", "Resolved");
    await sees("Translate the checkout", ".board .resolved");
    assert.equal(box.stored("Translate the checkout").ts, "resolved");
  });

  it("tells what an agent would be told, and why", async () => {
    await open("try?moment=before-tool");
    await page.getByLabel("The command").fill("npm install left-pad");
    await sees("Use pnpm instead of npm", ".block");
    await sees("is about the command");
  });

  it("draws the graph, and runs a dream", async () => {
    await open("graph");
    await page
      .getByLabel(/^fact: Always use pnpm/)
      .locator("path")
      .click();
    await sees("Use pnpm", ".node.centre");
    await open("dreams");
    await sees("Use pnpm", ".diff .added");
    await press("D", "dreaming");
    await page.locator(".lane .hint", { hasNotText: /running|idle/ }).waitFor();
  });

  it("saves an edit once, however often Enter is pressed", async () => {
    await open(`facts?id=${box.run("remember", "Logs rotate daily")}`);
    await hit("e");
    await page.getByLabel("The fact's text").fill("Logs rotate weekly");
    let writes = 0;
    page.on("request", (request) => request.method() === "POST" && ++writes);
    await page.locator("dialog form").evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);
    await sees("Saved", "#toast");
    assert.equal(writes, 1);
  });

  it("does not undo an earlier action in place of one that cannot be undone", async () => {
    await open(`facts?id=${box.run("remember", "Thumbnails are square")}`);
    await press("x", "Forgotten");
    await open("dreams");
    await press("D", "dreaming");
    await press("u", "cannot be undone");
    assert.equal(box.stored("Thumbnails"), undefined);
    await press("u", "Undone");
    assert.ok(box.stored("Thumbnails"));
  });

  it("holds every view in a narrow window, with every control labelled", async () => {
    await page.setViewportSize({ width: 390, height: 700 });
    for (const link of await page.locator("#side nav a").evaluateAll((all) => all.map((each) => each.hash))) {
      await open(link.split("/")[2]);
      const faults = await page.evaluate(() => ({
        problems: [...document.querySelectorAll("main .problem")].map((each) => each.textContent),
        overflows: [...document.querySelectorAll("body, main, .scrolls")].some((each) => each.scrollWidth > innerWidth),
        unlabelled: [...document.querySelectorAll("input, select, button")].filter(
          (each) => !each.ariaLabel && !each.labels.length && !(each.matches("button") && each.textContent),
        ).length,
      }));
      assert.deepEqual(faults, { problems: [], overflows: false, unlabelled: 0 }, link);
    }
  });
});
