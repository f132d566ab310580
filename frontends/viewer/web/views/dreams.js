import { read } from "../api.js";
import { choiceButtons, dreamButton } from "../choices.js";
import { el, fill } from "../dom.js";
import { badge, diff, empty, heading, panel, showMore } from "../parts.js";
import { link, route } from "../route.js";
import { counted, sentence, when } from "../words.js";

const lanes = el("div", { class: "lanes", "aria-live": "polite" });
const daemon = el("span");
let drawn = "";

/**
 * @param {Lane} lane
 * @param {string[]} usual
 */
function laneRow({ project, step, waiting, last_result: result, failed }, usual) {
  const steps = step === "" || usual.includes(step) ? usual : [step];
  const at = steps.indexOf(step);
  return el(
    "div",
    "lane",
    el("a", { href: link("dreams", {}, project) }, project),
    el(
      "ol",
      "steps",
      steps.map((name, n) => el("li", { class: n < at && "done", "aria-current": n === at && "step" }, name)),
    ),
    el("span", failed && !step ? "problem" : "hint", step ? "running" : result, waiting > 0 && `, ${waiting} waiting`),
  );
}

/** @param {Pipeline} pipeline */
export function showPipeline(pipeline) {
  const { project } = route();
  const state = JSON.stringify([project, pipeline]);
  if (state === drawn) return;
  drawn = state;
  const idle = { project, step: "", waiting: 0, last_result: "idle", failed: false };
  const all = pipeline.lanes.some((lane) => lane.project === project) ? pipeline.lanes : [idle, ...pipeline.lanes];
  fill(
    lanes,
    all.map((lane) => laneRow(lane, pipeline.steps)),
  );
  fill(
    daemon,
    pipeline.has_daemon
      ? badge("daemon running", "good")
      : sentence("No daemon runs; `gitmem daemon start` starts one"),
  );
}

/** @param {Dream} dream */
function dreamCard({ id, time, summary, sessions, lines, more_lines: more, choices }) {
  const source =
    sessions.length > 1
      ? el("span", "", `from ${counted(sessions.length, "session")}`)
      : sessions[0] && el("a", { href: link("sessions", { id: sessions[0] }) }, "from 1 session");
  return el(
    "article",
    { class: "panel dream", "data-row": true, "data-id": id, tabindex: 0 },
    el("header", "", el("h2", "", summary || "Upkeep"), el("span", "meta", when(time), source), choiceButtons(choices)),
    diff(lines),
    more > 0 && el("p", "more", `and ${more} more`),
  );
}

export async function dreams() {
  const [{ dreams: past, total }, { pipeline }] = await Promise.all([
    read("dreams", { limit: route().query.limit ?? 20 }),
    read("pulse"),
  ]);
  showPipeline(pipeline);
  return [
    heading("Dreams", "A dream reads new sessions, and keeps what is worth knowing", dreamButton()),
    panel("Pipeline", daemon, lanes),
    total === 0 &&
      empty(
        "No dream on this machine has changed a fact",
        "One runs whenever an agent's turn ends. “Dream now” starts one.",
      ),
    past.map(dreamCard),
    showMore(past.length, total),
  ];
}
