// Every state of a river puzzle, a row for each distance from the start, with the way taken marked.

import { ask } from "./api.js";
import { diagram } from "./diagram.js";
import { stateLabel } from "./labels.js";
import { element } from "./player/dom.js";
import { say } from "./words.js";

const MOST_LABELLED = 4; // in one row; a wider graph is drawn as dots

/** `mark(state, path)` may be called before the graph has arrived. */
export function stateGraph({ setting, question }, signal) {
  const pane = diagram(say("state graph"));
  const caption = element("p.help");
  let marked = null;
  let paint = () => {};

  ask("graph", question, signal).then(({ states, layers, pairs }) => {
    pane.node.hidden = !states;
    if (!states) return (caption.textContent = say("graph too large"));
    const widest = Math.max(...layers);
    const isLabelled = widest <= MOST_LABELLED;
    caption.textContent = say(isLabelled ? "graph help" : "dots help", { count: states.length });
    const places = layers.flatMap((size, row) =>
      Array.from({ length: size }, (_, place) => ({ row, column: place + (widest - size) / 2 })),
    );
    const boxes = states.map((state, number) => {
      const label = stateLabel(setting, state);
      const node = isLabelled ? element("div.box", {}, label) : element("div.box.dot", { title: label });
      node.classList.toggle("goal", String(state) === String(setting.goal));
      return { node, key: String(state), ...places[number] };
    });
    const links = pairs.map(([from, to]) => ({ from: boxes[from], to: boxes[to], tone: null }));
    const lines = pane.draw(boxes, links);

    paint = (state, path) => {
      const keys = path.map(String);
      const steps = new Set(keys.slice(1).flatMap((key, step) => [`${keys[step]}>${key}`, `${key}>${keys[step]}`]));
      links.forEach(({ from, to }, number) =>
        lines[number].classList.toggle("path", steps.has(`${from.key}>${to.key}`)),
      );
      for (const { node, key } of boxes) {
        node.classList.toggle("path", keys.includes(key));
        if (node.classList.toggle("current", key === String(state))) pane.centre(node);
      }
    };
    paint(...marked);
  });

  return { node: element("div.form", {}, pane.node, caption), mark: (...place) => paint(...(marked = place)) };
}
