// The side bar: the project, the views and the theme.

import { read } from "./api.js";
import { el, fill, fixed, svg } from "./dom.js";
import { showKeys } from "./keys.js";
import { link, route } from "./route.js";
import { views } from "./views.js";

const waiting = el("span", "count");
const warning = el("p", "hint");

/** @param {string} theme */
function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}

function themePicker() {
  const current = localStorage.getItem("theme") ?? "system";
  applyTheme(current);
  const options = ["System", "Light", "Dark"].map((name) =>
    el("option", { value: name.toLowerCase(), selected: name.toLowerCase() === current }, `${name} theme`),
  );
  /** @type {HTMLSelectElement} */
  const picker = el("select", { "aria-label": "Theme", onchange: () => applyTheme(picker.value) }, options);
  return picker;
}

/** @param {Answers["projects"]["projects"]} projects */
function projectPicker(projects) {
  const { project, view } = route();
  const onchange = () => {
    location.hash = link(view, {}, picker.value);
  };
  const options = projects.map(({ slug }) => el("option", { value: slug, selected: slug === project }, slug));
  const picker = el("select", { class: "project", "aria-label": "Project", onchange }, options);
  return picker;
}

/** @param {Answers["projects"]["projects"]} projects */
export function drawSide(projects) {
  if (waiting.dataset.project !== route().project) fill(waiting).dataset.project = route().project;
  const links = Object.entries(views).map(([name, { title, icon, group }]) => [
    group && el("h2", "", group),
    el(
      "a",
      { href: link(name), "aria-current": name === route().view && "page" },
      svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: icon })),
      title,
      name === "inbox" && waiting,
    ),
  ]);
  fill(
    fixed("side"),
    el(
      "a",
      { class: "brand", href: link("overview") },
      el("img", { src: "icon.svg", alt: "" }),
      el("span", "", "gitmem"),
    ),
    projectPicker(projects),
    el("nav", { "aria-label": "Views" }, links),
    warning,
    el("footer", "", themePicker(), el("button", { type: "button", "aria-label": "Keys", onclick: showKeys }, "?")),
  );
  fixed("side").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

export async function countWaiting() {
  const summary = await read("summary").catch(() => null);
  fill(waiting, summary?.waiting || "");
  fill(warning, summary?.for_agent && "Started from an agent's shell, so this page cannot give a person's word.");
}
