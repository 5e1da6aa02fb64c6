// Choosing a river puzzle: by counts, from those built in, or as the text of a puzzle file.

import { recall } from "../address.js";
import { Refusal } from "../api.js";
import { element, fill } from "../player/dom.js";
import { say } from "../player/words.js";
import { countField, field, fieldCheck, fieldMenu } from "../widgets.js";
import { choice } from "./choice.js";

const RANGES = { sheep: [0, 100], wolves: [0, 100], boat: [1, 20] };

export function riverForm(signal, onPuzzle) {
  const rules = element("div.rules");
  const chosen = choice({ question, show, progress: { crossings: "", step: 0 } }, signal, (puzzle) => {
    rules.classList.toggle("stale", !puzzle);
    onPuzzle(puzzle);
  });
  const which = fieldMenu("river", (changes) => {
    chosen.choose(changes);
    showDetails();
  });
  const counts = Object.entries(RANGES).map(([name, [min, max]]) =>
    countField(`count ${name}`, chosen.editor(name, "input"), min, max),
  );
  const details = {
    sheep: [...counts, fieldCheck("safe", chosen.choose)],
    file: [field("puzzle file", chosen.editor("file", "textarea.wide", { rows: 12 }))],
  };

  function showDetails() {
    for (const [name, nodes] of Object.entries(details)) nodes.forEach((node) => (node.hidden = name !== which.value));
  }

  function show({ aim, rules: sentences }) {
    const heading = (key) => element("b", {}, `${say(key)}. `);
    fill(rules, element("p", {}, heading("aim"), aim), element("p", {}, heading("rules"), sentences.join(" ")));
  }

  showDetails();
  chosen.read();
  const fields = element("div.fields.crossing", {}, field("puzzle", which), ...Object.values(details));
  return { node: element("div.form", {}, fields, chosen.verdict.node, rules), ready: chosen.ready };
}

function question() {
  if (recall("river") === "file") return { file: recall("file") };
  if (recall("river") !== "sheep") return { river: recall("river") };
  const counts = Object.keys(RANGES).map((name) => [name, count(name)]);
  return { ...Object.fromEntries(counts), safe: recall("safe") === "yes" };
}

function count(name) {
  const [text, [min, max]] = [recall(name).trim(), RANGES[name]];
  if (/^\d+$/.test(text) && min <= text && text <= max) return Number(text);
  throw new Refusal(say("out of range", { min, max }), { field: name, isFinal: text > max || /\D/.test(text) });
}
