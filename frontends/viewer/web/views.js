// Every view, in the order of the side bar.

import { audit } from "./views/audit.js";
import { dreams } from "./views/dreams.js";
import { facts } from "./views/facts.js";
import { graph } from "./views/graph.js";
import { inbox } from "./views/inbox.js";
import { decisions, features, notes } from "./views/library.js";
import { opening } from "./views/opening.js";
import { overview } from "./views/overview.js";
import { conventions, manifest, tombstones } from "./views/records.js";
import { rehearsal } from "./views/rehearsal.js";
import { sessions } from "./views/sessions.js";
import { tasks } from "./views/tasks.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {() => Promise<Child>} render
 * @property {string} icon A path on a grid of 16 by 16.
 * @property {string} [key] After `g`.
 * @property {string} [group] Starts a group of this name.
 * @property {boolean} [live] It is shown afresh when the memory changes.
 */

/** @type {Record<string, View>} */
export const views = {
  overview: {
    title: "Overview",
    render: overview,
    key: "o",
    live: true,
    icon: "M2 2h5v7H2zM9 2h5v3H9zM9 7h5v7H9zM2 11h5v3H2z",
  },
  opening: { title: "Opening block", render: opening, key: "b", live: true, icon: "M2 3h12v10H2zM5 6.5h6M5 9.5h4" },
  facts: { title: "Facts", render: facts, key: "f", live: true, icon: "M2 4h1M6 4h8M2 8h1M6 8h8M2 12h1M6 12h8" },
  inbox: { title: "Inbox", render: inbox, key: "i", live: true, icon: "M2 9l2-6h8l2 6v4H2zM2 9h3l1 2h4l1-2h3" },
  sessions: { title: "Sessions", render: sessions, key: "s", icon: "M2 3h12v8H7l-3 3v-3H2z" },
  tasks: { title: "Tasks", render: tasks, key: "t", live: true, icon: "M2.5 2.5h11v11h-11zM5.5 8l2 2 3-4" },
  dreams: { title: "Dreams", render: dreams, key: "d", live: true, icon: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z" },
  try: { title: "Try it", render: rehearsal, key: "y", icon: "M3 4l4 4-4 4M9 12h4" },
  graph: {
    title: "Graph",
    render: graph,
    key: "g",
    icon: "M2 2h3v3H2zM11 4h3v3h-3zM5 11h3v3H5zM5 3.5l6 2M4 5l2 6M11.5 7L8 11.5",
  },
  notes: { title: "Notes", render: notes, key: "n", group: "Knowledge", icon: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4" },
  decisions: { title: "Decisions", render: decisions, icon: "M8 14V8L4 3M8 8l4-5M4 6V3h3M12 6V3H9" },
  features: { title: "Features", render: features, icon: "M8 2l6 3v6l-6 3-6-3V5zM2 5l6 3 6-3M8 8v6" },
  conventions: { title: "Conventions", render: conventions, icon: "M8 4L2 3v9l6 1 6-1V3zM8 4v9" },
  manifest: { title: "Manifest", render: manifest, group: "Records", icon: "M2 3h12v10H2zM2 6.5h12M6 3v10" },
  tombstones: { title: "Tombstones", render: tombstones, icon: "M4 14V6a4 4 0 0 1 8 0v8M2 14h12M6.5 7h3" },
  audit: { title: "Audit", render: audit, key: "a", icon: "M8 2l5 2v4c0 3-2 5-5 6-3-1-5-3-5-6V4z" },
};
