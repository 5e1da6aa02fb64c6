// Typing a graph, as a textbook exercise gives it.

import { recall } from "../address.js";
import { element } from "../player/dom.js";
import { say } from "../player/words.js";
import { field, fieldCheck } from "../widgets.js";
import { choice } from "./choice.js";

const TYPED = ["edges", "estimates", "from", "to"];

export function graphForm(signal, onPuzzle) {
  const chosen = choice({ question, show, progress: { step: 0 } }, signal, onPuzzle);
  const edges = chosen.editor("edges", "textarea", { rows: 6, placeholder: "A B 3" });
  const estimates = chosen.editor("estimates", "textarea", { rows: 3, placeholder: "S 7\nA 6" });
  const [from, to] = ["from", "to"].map((name) => chosen.editor(name, "input"));

  function show({ ends, admissible, remarks }) {
    [from.placeholder, to.placeholder] = [ends.from, ends.to];
    chosen.verdict.tell(remarks.join(" "), admissible ? "" : "bad");
  }

  chosen.read();
  const node = element(
    "div.form",
    {},
    field("edges", edges),
    element("p.help", {}, say("edges help")),
    field("estimates field", estimates),
    element("p.help", {}, say("estimates help")),
    element("div.fields", {}, field("start", from), field("goal", to)),
    fieldCheck("oneway", chosen.choose),
    chosen.verdict.node,
  );
  return { node, ready: chosen.ready };
}

function question() {
  return { ...Object.fromEntries(TYPED.map((name) => [name, recall(name)])), oneway: recall("oneway") === "yes" };
}
