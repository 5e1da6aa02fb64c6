// All the algorithms on one puzzle, as a table with bars.

import { messages } from "./api.js";
import { element, fill } from "./player/dom.js";
import { written } from "./player/words.js";
import { button, field, menu, notice, worded } from "./widgets.js";
import { say } from "./words.js";

// How each measure is read from a row, in whole units, and how it is written.
const MEASURES = {
  expanded: { units: (row) => row.expanded, text: (row) => written(row.expanded) },
  stored: { units: (row) => row.stored, text: (row) => written(row.stored) },
  seconds: { units: (row) => row.seconds * 1e5, text: (row) => `${written(Math.round(row.seconds * 1e4) / 10)} ms` },
};

export function comparison(question, signal) {
  const measure = menu(worded(Object.keys(MEASURES)), "expanded", draw);
  const run = button("compare", compare, { primary: true });
  const cancel = button("cancel", () => running.abort());
  const table = element("table.chart");
  const message = notice();
  let [contestants, rows, running] = [[], [], null];

  async function compare() {
    running = new AbortController();
    rows = [];
    run.replaceWith(cancel);
    cancel.focus();
    try {
      for await (const news of messages("compare", question, AbortSignal.any([signal, running.signal]))) {
        if (news.contestants) contestants = news.contestants;
        if (news.row) rows.push(news.row);
        if (!news.progress) draw();
      }
    } catch (error) {
      message.blame(error);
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
    const headings = ["algorithm", measure.value, "length"].map((key) => element("th", { scope: "col" }, say(key)));
    const lines = contestants.map(([algorithm, heuristic], number) => {
      const row = rows[number];
      const name = element("th", { scope: "row" }, say(algorithm), heuristic && element("small", {}, say(heuristic)));
      if (!row) return element("tr", {}, name, element("td.help", { colspan: 2 }, number === rows.length ? "…" : ""));
      const tone =
        row.status === "stopped" ? "stopped" : row.optimal || row.status === "unsolvable" ? "proved" : "unproved";
      const bar = element("span.bar", { "--share": Math.log1p(units(row)) / scale });
      const outcome =
        row.status === "solved" ? [written(row.cost), element("small", {}, say(tone))] : say(`row ${row.status}`);
      return element(`tr.${tone}`, {}, name, element("td", {}, bar, text(row)), element("td", {}, outcome));
    });
    fill(table, lines.length ? [element("thead", {}, element("tr", {}, headings)), element("tbody", {}, lines)] : []);
  }

  const controls = element("div.fields.options", {}, field("measure", measure), run);
  return element("div.form", {}, controls, element("p.help", {}, say("compare help")), message.node, table);
}
