// All the algorithms on one puzzle, as a table with bars.

import { messages, unreachable } from "../api.js";
import { element, fill, menu } from "../player/dom.js";
import { say, written } from "../player/words.js";
import { button, field, notice } from "../widgets.js";

// How each measure is read from a row, in whole units, and how it is written.
const MEASURES = {
  expanded: { units: (row) => row.expanded, text: (row) => written(row.expanded) },
  stored: { units: (row) => row.stored, text: (row) => written(row.stored) },
  seconds: { units: (row) => microseconds(row), text: (row) => duration(microseconds(row)) },
};

let finished = null; // the last chart, which outlasts a change of language or of view

/** `ready()` is the form's. `follow(puzzle)` clears the chart once it is of another puzzle. */
export function comparison(ready, signal) {
  const measures = Object.keys(MEASURES).map((name) => [name, say(`measure ${name}`)]);
  const measure = menu(measures, "expanded", draw);
  const message = notice();
  const run = button("compare", message.attempt(compare), { primary: true });
  const cancel = button("cancel", () => running.abort());
  const table = element("table.chart");
  let [contestants, rows, running, compared] = [[], [], null, null];

  function follow(puzzle) {
    table.classList.toggle("stale", !puzzle);
    if (!puzzle || puzzle === compared) return;
    running?.abort();
    compared = puzzle;
    [contestants, rows] = finished?.identity === puzzle.identity ? finished.chart : [[], []];
    draw();
  }

  async function compare() {
    if (!(compared = await ready()) || !run.isConnected) return;
    running = new AbortController();
    rows = [];
    message.tell();
    run.replaceWith(cancel);
    cancel.focus();
    try {
      for await (const news of messages("compare", compared.question, AbortSignal.any([signal, running.signal]))) {
        if (news.contestants) contestants = news.contestants;
        if (news.row) rows.push(news.row);
        if (!news.progress) draw();
      }
      if (rows.length < contestants.length) throw unreachable();
      finished = { identity: compared.identity, chart: [contestants, rows] };
    } finally {
      const hadFocus = cancel === document.activeElement;
      cancel.replaceWith(run);
      if (hadFocus) run.focus({ preventScroll: true });
      contestants.length = rows.length;
      draw();
    }
  }

  function draw() {
    const { units, text } = MEASURES[measure.value];
    const scale = Math.log1p(Math.max(1, ...rows.map(units)));
    const keys = ["algorithm", `measure ${measure.value}`, "length"];
    const headings = keys.map((key) => element("th", { scope: "col" }, say(key)));
    const lines = contestants.map(([algorithm, heuristic], number) => {
      const row = rows[number];
      const guide = heuristic && element("small", {}, say(`heuristic ${heuristic}`));
      const name = element("th", { scope: "row" }, say(algorithm), guide);
      if (!row) return element("tr", {}, name, element("td.help", { colspan: 2 }, number === rows.length ? "…" : ""));
      const isStopped = row.status === "stopped";
      const tone = isStopped ? "stopped" : row.optimal || row.status === "unsolvable" ? "proved" : "unproved";
      const bar = element("span.bar", { "--share": Math.log1p(units(row)) / scale });
      const quality = element("small", {}, say(`row ${tone}`));
      const outcome = row.status === "solved" ? [written(row.cost), quality] : say(`row ${row.status}`);
      const amount = element("td", {}, bar, isStopped && "≥ ", text(row));
      return element(`tr.${tone}`, {}, name, amount, element("td", {}, outcome));
    });
    fill(table, lines.length ? [element("thead", {}, element("tr", {}, headings)), element("tbody", {}, lines)] : []);
  }

  const controls = element("div.fields.options", {}, field("measure", measure), run);
  return {
    node: element("div.form", {}, controls, element("p.help", {}, say("compare help")), message.node, table),
    follow,
  };
}

/** To two figures, which is as far as timings repeat. The bar is of the same number. */
function microseconds({ seconds }) {
  return Number((seconds * 1e6).toPrecision(2));
}

function duration(time) {
  const [size, unit] = time < 1e3 ? [1, "µs"] : time < 1e6 ? [1e3, "ms"] : [1e6, "s"];
  return `${written(time / size)} ${unit}`;
}
