// Headless Chromium, and the few things that a test does with the page.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { chromium } = require("playwright-core");

function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a tab on the viewer of the machine. */
async function visit(browser, box) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));

  const sees = (text, within = "main") => page.locator(within).getByText(text).first().waitFor();
  const idle = () =>
    page.waitForFunction(() => !document.querySelector("[aria-busy], .acting") && document.querySelector("h1"));
  const open = async (place, project = "shop") => {
    await page.evaluate(() => document.querySelector("main")?.replaceChildren());
    await page.goto(`${box.url}#/${project}/${place}${place.includes("?") ? "&" : "?"}at=${Date.now()}`);
    await idle();
  };
  const hit = async (key) => {
    await page.evaluate(() => document.getElementById("toast").replaceChildren());
    await page.keyboard.press(key);
  };
  /** Presses an action's key, and waits for its message. */
  const press = async (key, message) => {
    await hit(key);
    await sees(message, "#toast");
    await idle();
  };

  return { page, sees, idle, open, hit, press, assertNoErrors: () => assert.deepEqual(errors, []) };
}

module.exports = { launch, visit };
