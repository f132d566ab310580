// Small charts over days. They stretch to their panel, so their labels are HTML.

import { el, svg } from "./dom.js";
import { shortDate } from "./words.js";

const height = 100;

/**
 * @param {Day[]} days
 * @param {string} label
 * @param {number} top
 * @param {(day: Day) => string} describe
 * @param {Child} shapes On a grid of one unit a day.
 */
function frame(days, label, top, describe, shapes) {
  const date = (/** @type {Day | undefined} */ day) => (day ? shortDate(day.day, "UTC") : "");
  const tips = days.map((day, n) =>
    svg("rect", { class: "tip", x: n, width: 1, height }, svg("title", "", `${date(day)}: ${describe(day)}`)),
  );
  const grid = [0, height / 2, height].map((y) => svg("line", { class: "grid", x2: days.length, y1: y, y2: y }));
  return el(
    "figure",
    "chart",
    el(
      "div",
      "scale",
      [top, top / 2, 0].map((value) => el("span", "", value.toLocaleString("en", { notation: "compact" }))),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${days.length} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": label },
      grid,
      shapes,
      tips,
    ),
    el(
      "figcaption",
      "",
      el("span", "", date(days[0])),
      el("span", "", date(days[days.length >> 1])),
      el("span", "", "Today"),
    ),
  );
}

/**
 * A round number at or above the values, whose half is whole.
 * @param {number[]} values
 */
function topOf(values) {
  const most = Math.max(...values, 1);
  const step = Math.max(10 ** Math.floor(Math.log10(most)), 2);
  return Math.ceil(most / step) * step;
}

/** @param {Day[]} days */
export function growthChart(days) {
  const top = topOf(days.map((day) => day.facts));
  const points = days
    .map((day, n) => `${(n * days.length) / (days.length - 1)},${height * (1 - day.facts / top)}`)
    .join(" ");
  const label = `From ${days[0]?.facts} to ${days.at(-1)?.facts} facts in ${days.length} days`;
  return frame(days, label, top, (day) => `${day.facts} facts, ${day.learned} new`, [
    svg("polygon", { class: "area", points: `0,${height} ${points} ${days.length},${height}` }),
    svg("polyline", { class: "line", points }),
  ]);
}

/** @param {Day[]} days */
export function useChart(days) {
  const top = topOf(days.flatMap((day) => [day.said, day.used]));
  const bars = (/** @type {"said" | "used"} */ figure) =>
    days.map((day, n) => {
      const tall = (height * day[figure]) / top;
      return svg("rect", { class: figure, x: n + 0.15, width: 0.7, y: height - tall, height: tall });
    });
  const sum = (/** @type {"said" | "used"} */ figure) => days.reduce((total, day) => total + day[figure], 0);
  const label = `Said ${sum("said")} times and used ${sum("used")} times in ${days.length} days`;
  return frame(days, label, top, (day) => `said ${day.said}, used ${day.used}`, [bars("said"), bars("used")]);
}
