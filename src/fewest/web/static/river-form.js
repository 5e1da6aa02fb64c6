// Choosing a river puzzle: by counts, or from those built in.

import { recall, remember } from "./address.js";
import { ask, successive } from "./api.js";
import { element, fill } from "./player/dom.js";
import { field, menu, notice, sentence, worded } from "./widgets.js";
import { say } from "./words.js";

const BUILT_IN = ["missionaries", "farmer", "husbands", "family", "torch"];
const RANGES = { sheep: [0, 100], wolves: [0, 100], boat: [1, 20] };

/** Calls `onPuzzle({ setting, question })` for each puzzle that is chosen. */
export function riverForm(signal, onPuzzle) {
  const nextSignal = successive(signal);
  const verdict = notice();
  const rules = element("p.rules");
  const which = menu([["", say("own counts")], ...worded(BUILT_IN)], recall("river", BUILT_IN), read);
  const counts = Object.entries(RANGES).map(([name, [min, max]]) =>
    element("input", { type: "number", name, min, max, value: Number(recall(name)) || min, oninput: read }),
  );
  const safe = element("input", { type: "checkbox", checked: recall("safe") === "yes", onchange: read });
  const details = [
    ...counts.map((input) => field(input.name, input)),
    element("label.check", {}, safe, say("safe boat")),
  ];

  async function read() {
    for (const detail of details) detail.hidden = Boolean(which.value);
    const numbers = Object.fromEntries(counts.map((input) => [input.name, input.valueAsNumber]));
    const asking = nextSignal();
    const wrong = !which.value && counts.find((input) => !input.value || !input.validity.valid);
    if (wrong)
      return verdict.tell(say("out of range", { name: say(wrong.name), min: wrong.min, max: wrong.max }), "bad");
    const question = which.value ? { river: which.value } : { ...numbers, safe: safe.checked };
    const answer = await ask("describe", question, asking).catch(verdict.blame);
    if (!answer) return;
    remember({ river: which.value, ...(!which.value && { ...numbers, safe: safe.checked ? "yes" : "no" }) });
    verdict.tell();
    fill(rules, element("b", {}, `${say("rules")}. `), answer.rules.map(sentence).join(" "));
    onPuzzle({ setting: answer.setting, question });
  }

  read();
  return element(
    "div.form",
    {},
    element("div.fields.crossing", {}, field("puzzle", which), details),
    verdict.node,
    rules,
  );
}
