// Acting on the page as fast as a person can.

const assert = require("node:assert/strict");
const { after, afterEach, before, beforeEach, describe, it } = require("node:test");
const { launch, visit } = require("./browser.js");
const { Machine } = require("./machine.js");

describe("acting on the page", () => {
  let browser, box;
  let page, sees, idle, open, press, assertNoErrors;

  before(async () => {
    browser = await launch();
  });
  beforeEach(async () => {
    box = new Machine();
    box.run("init-project");
    await box.serve();
    ({ page, sees, idle, open, press, assertNoErrors } = await visit(browser, box));
  });
  afterEach(async () => {
    await page.close();
    await box.dispose();
    assertNoErrors();
  });
  after(() => browser.close());

  const texts = ["Logs rotate daily", "Thumbnails are square", "Mail goes through Postfix", "Backups stay a week"];
  /** They are listed in the order of `texts`. */
  const rememberAll = (...flags) =>
    [...texts]
      .reverse()
      .map((text) => box.run("remember", text, ...flags))
      .reverse();
  const left = () => texts.filter((text) => box.stored(text));
  const chosen = () => page.locator(".list [aria-current] .text").allTextContents();
  const button = (name, within = "main") => page.locator(within).getByRole("button", { name, exact: true }).first();
  /** The second click comes just after the page has moved on, which is when it would do harm. */
  const clickTwice = async (target) => {
    const { x, y, width, height } = await target.boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await idle();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await idle();
  };

  it("takes a double click as one, on a fact, a task and a dream", async () => {
    rememberAll();
    await open("facts");
    await clickTwice(button("Forget"));
    assert.deepEqual(left(), texts.slice(1));
    await sees("Forgotten: “Logs rotate daily”", "#toast");

    for (const task of ["Translate the checkout", "Paint the logo blue"]) box.run("remember", task, "--kind", "task");
    await open("tasks");
    await clickTwice(button("Block"));
    assert.equal(await page.locator(".board .blocked .card").count(), 1);

    box.learn("codex");
    box.learn("claude-code");
    await open("dreams");
    await clickTwice(button("Take back"));
    assert.equal(await page.locator(".dream").count(), 1);
    await press("u", "Undone");
    assert.equal(await page.locator(".dream:focus").count(), 1);
  });

  it("keeps a task's buttons still while one is pressed", async () => {
    box.run("remember", "Translate the checkout", "--kind", "task");
    await open("tasks");
    const before = await button("Abandon").boundingBox();
    await page.mouse.move(before.x + 4, before.y + 4);
    await page.mouse.down();
    assert.deepEqual(await button("Abandon").boundingBox(), before);
    await page.mouse.up();
    await sees("Abandoned", "#toast");
  });

  it("takes every key that is typed during an action, in order", async () => {
    rememberAll();
    await open("facts");
    await page.keyboard.type("xjxe or two\n+Coupons ignore case\n");
    await sees("Remembered: “Coupons ignore case”", "#toast");
    assert.deepEqual(left(), [texts[1], texts[3]]);
    assert.ok(box.stored("Backups stay a week or two"));
    assert.deepEqual(await chosen(), ["Coupons ignore case"]);
  });

  it("chooses nothing after the last hit of a search has gone", async () => {
    box.run("remember", "Logs are kept in Loki");
    rememberAll();
    await open("facts");
    await page.keyboard.type("/logs daily\nxx?");
    await page.locator("dialog").waitFor();
    await sees("These come closest");
    assert.deepEqual([await chosen(), left(), Boolean(box.stored("Loki"))], [[], texts.slice(1), true]);
  });

  it("undoes after a reload and from another view, and chooses what it brought back", async () => {
    rememberAll();
    await open("facts");
    await page.keyboard.press("ArrowDown");
    await press("x", "Forgotten");
    await open("tasks");
    await page.reload();
    await idle();
    await press("u", "Undone (Forgotten: “Thumbnails are square”)");
    assert.deepEqual([await chosen(), left()], [[texts[1]], texts]);
  });

  it("tries the same undo again after a failure, until it is passed over", async () => {
    const ids = rememberAll();
    await open("facts");
    await press("x", "Forgotten");
    await press("x", "Forgotten");
    await page.route("**/api/undo", (route) => route.abort(), { times: 1 });
    await press("u", "Try again");
    await press("u", "Undone");
    assert.deepEqual(left(), texts.slice(1));
    await press("p", "Promoted");
    box.run("update", ids[1], "Thumbnails are round");
    for (const _ of [1, 2]) await press("u", "has changed since");
    await press("U", "Passed over");
    await press("u", "Logs rotate daily");
    assert.ok(box.stored("Logs rotate"));
  });

  it("forgets many with one key, and brings them back with one", async () => {
    rememberAll();
    await open("facts");
    await page.keyboard.type(" j ");
    await sees("2 selected");
    await press("x", "and 1 more");
    assert.deepEqual(left(), [texts[1], texts[3]]);
    await press("u", "Undone");
    assert.deepEqual(left(), texts);
    await page.getByLabel("Select").nth(1).click();
    await page
      .getByLabel("Select")
      .nth(3)
      .click({ modifiers: ["Shift"] });
    await button("Forget", ".bulk").click();
    await sees("and 2 more", "#toast");
    assert.deepEqual(left(), [texts[0]]);
  });

  it("rewords a draft as it accepts it, and answers conflicts with both or an edit", async () => {
    for (const text of ["The API listens on port 8080", "The API listens on port 9090"]) box.run("remember", text);
    box.plant("local/dream-candidates/project/ci.md", "01JDRAFT000000000000000001", "CI runs on Tuesdays");
    await open("inbox");
    await press("b", "Kept beside its rival");
    await page.keyboard.type("e and Fridays\n");
    await sees("Nothing needs your word");
    assert.equal(box.stored("Tuesdays and Fridays").id, "01JDRAFT000000000000000001");
    await press("u", "Undone (Accepted");
    await press("u", "Undone (Kept");
    await page.keyboard.press("E");
    await page.getByLabel("The fact's text").fill("Metrics are served on port 9090");
    await press("Enter", "Saved");
    await sees("1 thing to settle");
  });

  it("goes through the opening block line by line", async () => {
    rememberAll("--kind", "rule");
    await open("opening");
    await sees("4 lines");
    const [first, second] = await page.locator(".list .text").allTextContents();
    await page.keyboard.type("jx");
    await sees("3 lines");
    const block = box.hook("session-start", "next", { source: "startup" });
    assert.deepEqual([block.includes(first), block.includes(second)], [true, false]);
  });

  it("approves one proposal in the inbox, and rejects another", async () => {
    const ids = rememberAll();
    box.run("config", "set", "dream.mode", "hybrid");
    box.run("update", ids[0], "Logs rotate weekly");
    box.run("update", ids[1], "Thumbnails are round");
    await open("inbox");
    await sees("2 things to settle");
    if (!(await page.locator(".diff").textContent()).includes("weekly")) await page.keyboard.press("j");
    await press("a", "Approved and merged");
    await sees("Thumbnails are round", ".diff");
    await press("x", "Rejected");
    assert.deepEqual([box.stored("weekly").id, box.stored("are round")], [ids[0], undefined]);
  });

  it("follows the jobs of two projects under a daemon", async () => {
    const billing = box.addProject("billing");
    box.env.UMX_DAEMON = "on";
    box.run("daemon", "start");
    try {
      await open("dreams");
      await sees("daemon running");
      box.learn("codex");
      box.run("remember", "Invoices are numbered by year", "--cwd", billing);
      for (const project of ["shop", "billing"])
        await page
          .locator(".lane", { hasText: project })
          .getByText(/jobs? done/)
          .waitFor();
      await sees("floats", ".diff .added");
    } finally {
      box.run("daemon", "stop");
    }
    await sees("No daemon runs");
  });
});
