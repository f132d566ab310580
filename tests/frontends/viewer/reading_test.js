// The page's figures, searches and links lead to what they say.

const assert = require("node:assert/strict");
const path = require("node:path");
const { after, afterEach, before, beforeEach, describe, it } = require("node:test");
const { launch, visit } = require("./browser.js");
const { Machine } = require("./machine.js");

describe("reading the page", () => {
  let browser, box;
  let page, sees, idle, open, assertNoErrors;

  before(async () => {
    browser = await launch();
  });
  beforeEach(async () => {
    box = new Machine();
    box.run("init-project");
    await box.serve();
    ({ page, sees, idle, open, assertNoErrors } = await visit(browser, box));
  });
  afterEach(async () => {
    await page.close();
    await box.dispose();
    assertNoErrors();
  });
  after(() => browser.close());

  const follow = async (locator) => {
    const address = page.url();
    await locator.click();
    await page.waitForURL((url) => url.href !== address);
    await idle();
  };

  it("opens exactly what each figure of the overview counts", async () => {
    box.plant("facts/topics/old.md", "01J01D00000000000000000001", "Always sign the releases", {
      cr: "2025-03-03T10:00:00Z",
    });
    box.run("used", box.run("remember", "Never push on Fridays"));
    box.hook("session-start", "first", { source: "startup" });
    const expected = { Learned: [1, "Fridays"], "Said to agents": [2, "sign"], "Used by agents": [1, "Fridays"] };
    for (const [label, [count, words]] of Object.entries(expected)) {
      await open("overview");
      const tile = page.locator(".tile", { hasText: label });
      assert.equal(await tile.locator("strong").textContent(), String(count));
      await follow(tile);
      await sees(words);
      assert.equal(await page.locator("main .row").count(), count, label);
    }
    await open("overview");
    await follow(page.locator(".metric", { hasText: "Idle for a month" }));
    await sees("1 matching fact");
    assert.deepEqual(await page.locator(".list .text").allTextContents(), ["Always sign the releases"]);
  });

  it("opens a hit at its match, whatever was searched before, and expands long text", async () => {
    const filler = "Nothing of note happens in this line.\n".repeat(200);
    const chatter = Array.from({ length: 320 }, (_, n) => ({ reply: `Step ${n} is done.` }));
    box.talk("long", [
      "Speed up the importer for large orders",
      ...chatter,
      { reply: `${filler}The quinces were counted twice.` },
    ]);
    box.talk("short", ["Paint the logo in the colour of medlars", { reply: `${filler}That is all.` }]);
    const isInView = () =>
      page.waitForFunction(() => {
        const { top, bottom } = document.querySelector(".cited mark")?.getBoundingClientRect() ?? {};
        return top > 0 && bottom < innerHeight;
      });
    await open("sessions");
    await sees("Speed up the importer", ".list");
    await page.getByLabel("Search the sessions").fill("quince");
    await sees("quinces", ".cited mark");
    await isInView();
    await follow(page.getByText("Earlier events"));
    await page.getByLabel("Search the sessions").fill("medlars");
    await sees("medlars", ".cited mark");
    await isInView();
    assert.doesNotMatch(page.url(), /event=|from=/);
    assert.doesNotMatch(await page.locator(".turns").textContent(), /That is all/);
    await page.getByText("Show all").click();
    await sees("That is all", ".turns");
  });

  it("starts a later page of a session at its first turn", async () => {
    const chatter = Array.from({ length: 400 }, (_, n) => ({ reply: `Step ${n} is done.` }));
    box.talk("long", ["Speed up the importer for large orders", ...chatter]);
    await open("sessions");
    await follow(page.getByText("Later events"));
    await page.waitForFunction(() => {
      const { top, bottom } = document.querySelector(".cited")?.getBoundingClientRect() ?? {};
      return top > 0 && bottom < innerHeight;
    });
  });

  it("renders an agent's Markdown, and leaves what a person typed as it is", async () => {
    box.talk("talk", ["Count the **medlars** in the crates", { reply: "- There are **nine quinces**, <b>raw</b>." }]);
    await open("sessions?q=quinces");
    await sees("quinces", ".assistant li strong mark");
    await sees("**medlars**", ".user");
    assert.equal(await page.locator(".turns b").count(), 0);
  });

  it("shows a fact's own words first, and the turns around them on request", async () => {
    box.talk("talk", ["Paint the logo", { reply: "The logo is painted." }, "Never deploy on Fridays."]);
    box.run("dream", "--force");
    await open("facts");
    await sees("Never deploy on Fridays", ".cited");
    assert.equal(await page.getByText("The logo is painted.").isVisible(), false);
    await page.getByText("Show the turns around it").click();
    await sees("The logo is painted.", ".turns");
  });

  it("keeps a fact's evidence after an edit", async () => {
    box.talk("talk", ["Never deploy on Fridays.", { reply: "Releases wait until the weekend is over." }]);
    box.run("dream", "--force");
    box.run("update", box.stored("Fridays").id, "Releases wait until the weekend is over");
    await open("facts");
    await sees("reworded just now", ".list");
    await sees("Never deploy on Fridays", ".cited");
  });

  it("leaves a fact that is only old out of the inbox", async () => {
    const id = "01J01D00000000000000000001";
    box.plant("facts/topics/old.md", id, "Always sign the releases", { cr: "2025-03-03T10:00:00Z" });
    const report = path.join(box.memory, "meta/lint-report.md");
    box.write(report, `- **reverify** ${id} is old\n- **orphan-id** ${id} names a fact that does not exist\n`);
    await open("inbox");
    await sees("It names a fact that does not exist.", ".list");
    assert.equal(await page.locator(".list .row").count(), 1);
  });

  it("finds a file in the graph, goes to its sessions, and says when it is cut", async () => {
    for (let n = 0; n < 20; n++)
      box.talk(`talk-${n}`, [
        `Rework step ${n} of the importer`,
        { edit: "src/importer.js" },
        { reply: "It is done." },
      ]);
    await open("graph");
    await page.getByLabel("Find a file").fill("importer.js");
    await follow(page.locator(".found .row", { hasText: "src/importer.js" }));
    await sees("Rework step", ".node.session");
    await sees("Cut to 19 nodes");
  });

  it("returns to the same place on Back", async () => {
    const lines = Array.from({ length: 40 }, (_, n) => `- Crate ${"x".repeat(n + 1)} holds quinces\n`);
    box.write(path.join(box.memory, "facts/topics/crates.md"), lines.join(""));
    await open("facts");
    await page.locator(".list .row").nth(30).click();
    await idle();
    const place = () =>
      page.locator(".list").evaluate((list) => [list.scrollTop, list.querySelector("[aria-current]").dataset.id]);
    const before = await place();
    await follow(page.getByText("Show in the graph"));
    await page.goBack();
    await sees("40 facts");
    assert.deepEqual(await place(), before);
  });

  it("renders a note's Markdown, and runs and fetches nothing of it", async () => {
    const markdown = [
      "# Rounding",
      "1. Round **once**, as [the law](https://example.com/law) says.",
      "| Tax | Rate |\n|---|---|\n| `vat` | 19 |",
      "[bad](javascript:window.ran=1) ![a picture](https://example.com/a.png) <b onclick=x>raw</b>",
      "<script>window.ran = 1</script>",
    ];
    box.write(path.join(box.memory, "notes/rounding.md"), markdown.join("\n\n"));
    await open("notes");
    await sees("once", ".prose ol strong");
    await sees("vat", ".prose td code");
    await sees("<script>window.ran = 1</script>", ".prose");
    assert.deepEqual(await page.locator(".prose a").evaluateAll((all) => all.map((each) => each.href)), [
      "https://example.com/law",
    ]);
    assert.equal(await page.locator(".prose :is(img, script, b)").count(), 0);
  });

  it("searches the decisions", async () => {
    for (const text of ["Keep orders in Postgres", "Send mail through Postfix"]) box.run("add-decision", text);
    await open("decisions");
    await page.keyboard.type("/postg");
    await page.getByText("Postfix").waitFor({ state: "detached" });
    await sees("Keep orders in Postgres");
  });
});
