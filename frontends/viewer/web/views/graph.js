import { read } from "../api.js";
import { el, fill, filler, svg } from "../dom.js";
import { badge, empty, heading, searchBox } from "../parts.js";
import { keepForReturn, link, route } from "../route.js";
import { sentence } from "../words.js";

/** @typedef {GraphNode & import("d3").SimulationNodeDatum} Placed */

const longestLabel = 28;
const narrow = matchMedia("(max-width: 680px)");
const aroundTheCentre = "-250 -300 500 600";
/** @type {Promise<unknown> | undefined} */
let library;

function loadLibrary() {
  library ??= new Promise((onload, onerror) => document.head.append(el("script", { src: "d3.js", onload, onerror })));
  return library;
}

/** @param {GraphNode} node */
function shapeOf({ kind }, size = 150) {
  const types = {
    project: d3.symbolStar,
    fact: d3.symbolCircle,
    file: d3.symbolSquare,
    commit: d3.symbolDiamond,
    session: d3.symbolTriangle,
  };
  return svg("path", { d: d3.symbol().type(types[kind]).size(size)() ?? "" });
}

/** @param {GraphNode} node */
function labelOf({ kind, label }) {
  const letters = [...label.replaceAll("`", "")];
  if (letters.length <= longestLabel) return letters.join("");
  return kind === "file"
    ? `…${letters.slice(1 - longestLabel).join("")}`
    : `${letters
        .slice(0, longestLabel - 1)
        .join("")
        .trim()}…`;
}

/** @param {GraphNode} node */
function centredOn({ kind, id }) {
  return kind === "project" ? link("graph", {}, id) : link("graph", { kind, id });
}

/**
 * Lays the nodes out at once, so that nothing moves under the pointer. Labels are wide, so the
 * forces work on circles, and the result is stretched sideways.
 * @param {Graph} drawn
 */
function layOut({ nodes, edges }) {
  /** @type {Placed[]} */
  const placed = nodes.map((node, n) => (n === 0 ? { ...node, fx: 0, fy: 0 } : { ...node }));
  const links = edges.map(({ from, to }) => ({ source: from, target: to }));
  d3.forceSimulation(placed)
    .force("link", d3.forceLink(links).distance(65))
    .force("charge", d3.forceManyBody().strength(-190))
    .force("apart", d3.forceCollide(40).iterations(3))
    .force("x", d3.forceX().strength(0.1))
    .force("y", d3.forceY().strength(0.09))
    .stop()
    .tick(300);
  return partLabels(placed.map(({ x = 0, y = 0 }) => ({ x: x * 1.9, y: y * 0.85 })));
}

/**
 * Moves nodes up and down until their labels are clear of each other.
 * @param {{x: number, y: number}[]} points
 */
function partLabels(points) {
  const room = { x: 190, y: 46 };
  const pairs = points.flatMap((a, n) => points.slice(n + 1).map((b) => ({ a, b })));
  const neighbours = pairs.filter(({ a, b }) => Math.abs(a.x - b.x) < room.x);
  for (let round = 0; round < 40; ++round) {
    for (const { a, b } of neighbours) {
      const push = (Math.max(room.y - Math.abs(a.y - b.y), 0) / 2) * (a.y < b.y ? -1 : 1);
      a.y += push;
      b.y -= push;
    }
  }
  return points;
}

/**
 * @param {Graph} drawn
 * @param {HTMLElement} caption Tells of the node that is pointed at.
 */
function picture(drawn, caption) {
  const points = layOut(drawn);
  const lines = drawn.edges.map(({ from, to, relation }) =>
    svg(
      "line",
      {
        class: relation.startsWith("conflicts") && "conflict",
        x1: points[from]?.x,
        y1: points[from]?.y,
        x2: points[to]?.x,
        y2: points[to]?.y,
      },
      svg("title", "", relation),
    ),
  );
  const pointAt = (/** @type {number} */ at) => {
    for (const [n, edge] of drawn.edges.entries())
      lines[n]?.classList.toggle("near", at > 0 && [edge.from, edge.to].includes(at));
    const node = drawn.nodes[at];
    fill(caption, el("span", "badge", node?.kind), el("span", "", sentence(node?.label ?? "")));
  };
  const marks = drawn.nodes.map((node, n) =>
    svg(
      "a",
      {
        class: `node ${node.kind}${n === 0 ? " centre" : ""}`,
        href: centredOn(node),
        "aria-label": `${node.kind}: ${node.label}`,
        transform: `translate(${points[n]?.x},${points[n]?.y})`,
        onpointerenter: () => pointAt(n),
        onfocus: () => pointAt(n),
        onpointerleave: () => pointAt(0),
      },
      shapeOf(node, n === 0 ? 420 : 150),
      svg("text", { y: n === 0 ? 34 : 24 }, labelOf(node)),
    ),
  );
  pointAt(0);

  const extent = (/** @type {number[]} */ values, /** @type {number} */ least, /** @type {number} */ margin) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(high - low + 2 * margin, least);
    return { start: (low + high - size) / 2, size };
  };
  const across = extent(
    points.map(({ x }) => x),
    900,
    110,
  );
  const down = extent(
    points.map(({ y }) => y),
    560,
    50,
  );
  // All of it would be too small to read in a narrow window, which starts at the centre instead.
  const viewBox = narrow.matches ? aroundTheCentre : `${across.start} ${down.start} ${across.size} ${down.size}`;
  const layer = svg("g", "", lines, marks);
  const canvas = svg("svg", { viewBox, role: "group", "aria-label": "Graph" }, layer);
  const zoom = d3
    .zoom()
    .scaleExtent([0.4, 6])
    .on("zoom", () => layer.setAttribute("transform", String(d3.event.transform)))
    .on("end", () => keepForReturn({ zoom: { ...d3.event.transform } }));
  const { x = 0, y = 0, k = 1 } = history.state?.zoom ?? {};
  const start = d3.zoomIdentity.translate(x, y).scale(k);
  d3.select(/** @type {Element} */ (canvas))
    .call(zoom)
    .property("__zoom", start);
  layer.setAttribute("transform", String(start));
  return canvas;
}

/** A search box, with what it finds to centre on below it. */
function finder() {
  const found = el("div", "panel found");
  const show = filler(found);
  const search = () =>
    show(async () => {
      const { q = "" } = route().query;
      if (!q.trim()) return null;
      const rows = (await read("nodes", { q })).map((node) =>
        el(
          "a",
          { class: "row inline", href: centredOn(node), "data-row": true },
          badge(node.kind),
          el("span", "text", sentence(node.label, q)),
        ),
      );
      return rows.length > 0 ? rows : el("p", "more", "Nothing has those words.");
    });
  search();
  return el("div", "finder", searchBox("Find a file, fact or session", search), found);
}

export async function graph() {
  const [drawn] = await Promise.all([read("graph", route().query), loadLibrary()]);
  const [centre] = drawn.nodes;
  const view = centre && { fact: "facts", session: "sessions", project: "", file: "", commit: "" }[centre.kind];
  const head = heading(
    "Graph",
    "Click a node to centre on it, drag to move, and scroll to zoom",
    finder(),
    view && el("a", { class: "button", href: link(view, { id: centre.id }) }, `Open this ${centre.kind}`),
    centre?.kind !== "project" && el("a", { class: "button", href: link("graph") }, "Whole project"),
  );
  if (drawn.edges.length === 0)
    return [
      head,
      empty(
        "Nothing is tied to this yet",
        "Facts tie sessions and files together, and `gitmem ingest log` adds the commits.",
      ),
    ];

  const caption = el("p", "caption");
  const kinds = [...new Set(drawn.nodes.map((node) => node.kind))];
  const legend = kinds.map((kind) =>
    el(
      "span",
      "",
      svg(
        "svg",
        { class: `node ${kind}`, viewBox: "-9 -9 18 18", "aria-hidden": "true" },
        shapeOf({ kind, id: "", label: "" }, 90),
      ),
      kind,
    ),
  );
  return [
    head,
    el(
      "div",
      "panel fills graph",
      picture(drawn, caption),
      el(
        "footer",
        "",
        caption,
        drawn.is_cut && el("span", "hint", `Cut to ${drawn.nodes.length} nodes. Centre on one for more of its own.`),
        el("span", "legend", legend),
      ),
    ),
  ];
}
