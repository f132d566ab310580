// Shows the view that the address names, and keeps it up with the memory.

import { afterEachAction, ignoreSecondClicks, isActing } from "./actions.js";
import { read } from "./api.js";
import { filler, fixed, problem } from "./dom.js";
import { hasWaitingKeys, isTyping, listenForKeys } from "./keys.js";
import { empty } from "./parts.js";
import { amend, keepForReturn, route, startIn } from "./route.js";
import { countWaiting, drawSide } from "./side.js";
import { keepingChoice } from "./split.js";
import { showPipeline } from "./views/dreams.js";
import { views } from "./views.js";

const main = fixed("view");
const show = filler(main);
let shown = { place: "", id: "", version: "" };

/** @type {Map<string, (isSameRow: boolean) => void>} How each step of the history was left. */
const places = new Map();
let step = "";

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

/** @param {(isSameRow: boolean) => void} [returnToEarlier] */
async function render(returnToEarlier) {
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
  // An address that names an event scrolls to that instead.
  const staysPut = (shown.id === before.id || shown.id === query.id) && !query.event;
  if (returnToEarlier) returnToEarlier(true);
  else if (shown.place === before.place) returnToPlace(staysPut);
  else main.scrollTop = 0;
  if (query.focus) {
    amend({ focus: "" });
    main.querySelector("input")?.focus();
  }
  if (!returnToEarlier && (shown.place !== before.place || shown.id !== before.id))
    main.querySelector(".list [aria-current]")?.scrollIntoView({ block: "nearest" });
  countWaiting();
}

/** @param {{address: string, row: string}} [place] */
async function afterAction(place) {
  if (!place) return keepingChoice(true, render);
  if (place.address !== location.hash) history.pushState(null, "", place.address);
  await navigate();
  const row = rows().find((each) => each.getAttribute("data-id") === place.row);
  if (row instanceof HTMLElement) row.focus();
}

async function navigate() {
  const left = step;
  places.set(left, markPlace());
  step = history.state?.step ?? crypto.randomUUID();
  keepForReturn({ step });
  main.ariaBusy = "true";
  try {
    const { first, projects } = await read("projects");
    startIn(first);
    drawSide(projects);
    await render(step === left ? undefined : places.get(step));
  } catch (failure) {
    await show(() => problem(failure));
  }
}

async function keepUp() {
  const pulse = document.hidden ? null : await read("pulse").catch(() => null);
  if (pulse) showPipeline(pulse.pipeline);
  const isBusy =
    isTyping() ||
    main.ariaBusy ||
    isActing() ||
    hasWaitingKeys() ||
    main.matches(":active") ||
    getSelection()?.type === "Range";
  if (pulse && pulse.version !== shown.version && !isBusy) {
    shown.version = pulse.version;
    await (views[route().view]?.live ? keepingChoice(false, render) : countWaiting());
  }
  setTimeout(keepUp, route().view === "dreams" ? 400 : 2000);
}

afterEachAction(afterAction);
ignoreSecondClicks();
listenForKeys();
addEventListener("hashchange", navigate);
await navigate();
keepUp();
