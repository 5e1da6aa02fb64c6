// The page's one state. The forms and the games read it and write it, and the address shows it, as in
// #tiles?board=8,6,7/2,5,4/3,0,1&moves=8-7&lang=pt. A field holds what was typed, whether or not that is valid.

import { say } from "./player/words.js";

export const CHOICES = {
  view: ["tiles", "river", "learn"],
  lang: ["en", "pt"],
  metric: ["single", "multi"],
  level: ["easy", "medium", "random"],
  river: ["sheep", "missionaries", "farmer", "husbands", "family", "torch", "file"],
  safe: ["no", "yes"],
  study: ["tiles", "river", "graph"],
  oneway: ["no", "yes"],
  algorithm: ["astar", "greedy", "idastar", "bfs", "dfs", "iddfs", "dijkstra", "bidirectional"],
  heuristic: ["manhattan", "hamming", "linear-conflict"],
  ties: ["deepest", "oldest"],
};
const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, [first]]) => [name, first])),
  lang: navigator.language.startsWith("pt") ? "pt" : "en",
  level: "medium",
  board: "4,1,5/7,0,2/8,3,6",
  goal: "blank-last",
  kept: "", // a goal of one's own, while the board has another size or another goal
  moves: "",
  sheep: "3",
  wolves: "3",
  boat: "2",
  file: null, // the sample, in the page's language
  crossings: "",
  edges: "S A 1\nS B 4\nA B 2\nA C 5\nB C 2\nC G 3",
  estimates: "",
  from: "",
  to: "",
  step: "0",
};
const WRITE_MILLISECONDS = 150; // browsers ignore or refuse a page that rewrites its address without pause

let fields = {};
let written = null; // the address, when this file last read or wrote it
let pause = null;

/** Takes the state from the address. Returns the `[name, value]` of each field that it cannot use. */
export function readAddress() {
  const [, view, query] = (leftAtReload() ?? location.hash).match(/^#?([^?]*)\??(.*)/s);
  const [faults, { lang }, isReturn] = [[], fields, history.state !== null];
  fields = {};
  for (const [name, value] of [["view", view || DEFAULTS.view], ...new URLSearchParams(query)]) {
    const choice = value.trim().toLowerCase();
    if (!Object.hasOwn(DEFAULTS, name) || CHOICES[name]?.includes(choice) === false) faults.push([name, value]);
    else fields[name] = CHOICES[name] ? choice : value;
  }
  // The language is the reader's and not the puzzle's, so only a new address that names one changes it.
  if (lang && (isReturn || !fields.lang)) fields.lang = lang;
  write(faults.length ? location.hash : linkTo());
  return faults;
}

/** The address lags behind a quick player, so a reload takes the state from where the page left it. */
function leftAtReload() {
  if (written !== null || performance.getEntriesByType("navigation")[0]?.type !== "reload") return null;
  try {
    return sessionStorage.getItem("address");
  } catch {
    return null; // storage is turned off
  }
}

addEventListener("pagehide", () => sessionStorage.setItem("address", linkTo()));

export function recall(name) {
  return fields[name] ?? DEFAULTS[name] ?? say("sample file");
}

/** With `isNew`, the browser's Back button returns to the state before. */
export function remember(changes, { isNew = false } = {}) {
  const before = linkTo();
  for (const [name, value] of Object.entries(changes)) {
    if (String(value) === DEFAULTS[name] && name !== "lang") delete fields[name];
    else fields[name] = String(value);
  }
  if (isNew && linkTo() !== before) {
    if (pause) write(before);
    write(linkTo(), "pushState");
  } else if (linkTo() !== before) rewrite();
}

export function linkTo(view = recall("view")) {
  const query = new URLSearchParams(fields);
  query.delete("view");
  return `#${view}${query.size ? "?" : ""}${String(query).replace(/%2C|%2F|%3A|%3F/g, decodeURIComponent)}`;
}

function rewrite() {
  if (pause || location.hash !== written) return; // which it is not on the way to another address
  const link = linkTo();
  write(link);
  pause = setTimeout(() => {
    pause = null;
    if (linkTo() !== link) rewrite();
  }, WRITE_MILLISECONDS);
}

function write(link, method = "replaceState") {
  history[method]("seen", "", link);
  written = location.hash;
}
