// Every state of a river puzzle, a row for each distance from the start, with the way taken marked.

import { ask, onRefusal, retryLater, unattended } from "../api.js";
import { diagram } from "../player/diagram.js";
import { element, fill } from "../player/dom.js";
import { description, labelling, legend, swatch } from "../player/labels.js";
import { say } from "../player/words.js";
import { notice } from "../widgets.js";

const MOST_BESIDE = 4; // states in one row; a wider graph takes the page's whole width

/** `mark(states, state)` may be called before the graph has arrived. */
export function stateGraph(puzzle, signal) {
  const { setting, question } = puzzle;
  const pane = diagram(say("state graph"));
  const [caption, chosen] = [notice(), element("p.help", { "aria-live": "polite" })];
  const node = element("div.form", {}, caption.node);
  const { label, signs, note } = labelling(setting);
  let marked = null;
  let paint = () => {};

  function draw({ states, layers, pairs, whole, most }) {
    if (!states) return caption.tell(say("graph too large", { most }));
    const tones = ["start", "goal", "path", "here", "chosen"].map(swatch);
    const words = [say("graph help", { count: states.length }), note, !whole && say("first lines only")];
    fill(node, pane.node, chosen, legend([...tones, ...signs]), element("p.help", {}, words.filter(Boolean).join(" ")));
    node.classList.toggle(
      "broad",
      layers.some((size) => size > MOST_BESIDE),
    );
    const places = centredRows(layers);
    const boxes = states.map(([, picture], number) => {
      const box = element("div.box", { onclick: () => inspect(boxes[number]) }, label(picture));
      box.classList.toggle("start", number === 0);
      box.classList.toggle("goal", picture.done);
      return { node: box, picture, ...places[number] };
    });
    const byState = new Map(states.map(([state], number) => [String(state), boxes[number]]));
    const links = pairs.map(([from, to]) => ({ from: boxes[from], to: boxes[to] }));
    let [path, inspected] = [[], boxes[0]];
    pane.draw(boxes, links);

    /** Says what a box stands for, and picks out its crossings. */
    function inspect(box) {
      inspected.node.classList.remove("chosen");
      (inspected = box).node.classList.add("chosen");
      const near = links
        .filter(({ from, to }) => from === box || to === box)
        .map((link) => ({ ...link, tone: "near" }));
      pane.emphasise([...near, ...path.slice(1).map((to, step) => ({ from: path[step], to, tone: "path" }))]);
      chosen.textContent = `${description(setting, box.picture)} ${say("from the start", { count: box.row })}`;
    }

    pane.node.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow") || event.altKey || !event.target.matches(".diagram")) return;
      event.preventDefault();
      inspect(neighbour(boxes, inspected, event.key));
      pane.centre(inspected);
    });

    paint = (taken, state) => {
      for (const box of path) box.node.classList.remove("path", "here");
      path = taken.map((each) => byState.get(String(each)));
      for (const box of path) box.node.classList.add("path");
      const here = byState.get(String(state));
      here.node.classList.add("here");
      inspect(here);
      pane.centre(here);
    };
    if (marked) paint(...marked);
  }

  function load() {
    const fail = (refusal) => (caption.blame(refusal), retryLater(refusal, load, signal));
    caption.tell(say("drawing"));
    unattended(ask("graph", question, signal).then(draw, onRefusal(fail)));
  }

  load();
  return { node, puzzle, mark: (...place) => paint(...(marked = place)) };
}

/** The nearest box in the direction of an arrow key, or this one if there is none. */
function neighbour(boxes, box, key) {
  const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
  const distance = ({ column }) => Math.abs(column - box.column - across);
  const row = boxes.filter((other) => other.row === box.row + down);
  return row.sort((one, two) => distance(one) - distance(two))[0] ?? box;
}

function centredRows(sizes) {
  const widest = Math.max(...sizes);
  return sizes.flatMap((size, row) =>
    Array.from({ length: size }, (_, place) => ({ row, column: place + (widest - size) / 2 })),
  );
}
