// Shows the view that the address names, and keeps it up with the memory.

import { afterEachAction } from "./actions.js";
import { read } from "./api.js";
import { filler, fixed, problem } from "./dom.js";
import { isTyping, listenForKeys } from "./keys.js";
import { empty } from "./parts.js";
import { amend, route, startIn } from "./route.js";
import { countWaiting, drawSide } from "./side.js";
import { holdChoice } from "./split.js";
import { showPipeline } from "./views/dreams.js";
import { views } from "./views.js";

const main = fixed("view");
const show = filler(main);
let shown = { place: "", id: "", version: "" };

const scrollers = () => [main, ...main.querySelectorAll("[data-scroll]")];
const rows = () => [...main.querySelectorAll("[data-row]")];

/** Within one view, the lists stay where they were scrolled to, and the focus on its row. */
function markPlace() {
  const tops = scrollers().map((each) => each.scrollTop);
  const focused = rows().findIndex((row) => row.contains(document.activeElement));
  const key = rows()[focused]?.getAttribute("data-id");
  return (/** @type {boolean} */ isSameRow) => {
    for (const [n, each] of scrollers().entries()) {
      if (isSameRow || each.getAttribute("data-scroll") !== "detail") each.scrollTop = tops[n] ?? 0;
    }
    const row = rows().find((each) => key && each.getAttribute("data-id") === key) ?? rows()[focused];
    if (row instanceof HTMLElement) row.focus({ preventScroll: true });
  };
}

async function render() {
  const { project, view: name, query } = route();
  const view = Object.hasOwn(views, name) ? views[name] : undefined;
  const before = shown;
  const returnToPlace = markPlace();
  document.title = `${view?.title ?? "Not found"} · ${project} · gitmem`;
  await show(async () => {
    const { version } = await read("pulse");
    const content = await (view?.render() ?? empty("There is no such view", "Choose one in the side bar."));
    shown = { place: `${project}/${name}`, id: route().query.id ?? "", version };
    return content;
  });
  if (shown.place === before.place) returnToPlace(shown.id === before.id || shown.id === query.id);
  else main.scrollTop = 0;
  if (query.focus) {
    amend({ focus: "" });
    main.querySelector("input")?.focus();
  }
  main.querySelector(".list [aria-current]")?.scrollIntoView({ block: "nearest" });
  countWaiting();
}

function refresh() {
  holdChoice();
  return render();
}

async function navigate() {
  main.ariaBusy = "true";
  try {
    const { first, projects } = await read("projects");
    startIn(first);
    drawSide(projects);
    await render();
  } catch (failure) {
    await show(() => problem(failure));
  }
}

async function keepUp() {
  const pulse = document.hidden ? null : await read("pulse").catch(() => null);
  if (pulse) showPipeline(pulse.pipeline);
  const isBusy =
    isTyping() || main.ariaBusy || document.body.classList.contains("acting") || getSelection()?.type === "Range";
  if (pulse && pulse.version !== shown.version && !isBusy) {
    shown.version = pulse.version;
    await (views[route().view]?.live ? refresh() : countWaiting());
  }
  setTimeout(keepUp, route().view === "dreams" ? 400 : 2000);
}

afterEachAction(refresh);
listenForKeys();
addEventListener("hashchange", navigate);
await navigate();
keepUp();
