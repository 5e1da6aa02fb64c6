// A typed graph, a row for each number of edges from the start.

import { element, fill } from "../player/dom.js";
import { say, written } from "../player/words.js";
import { centredRows, diagram } from "./diagram.js";

export function drawTypedGraph(holder, { nodes, edges, start }) {
  const layers = [[start]];
  const seen = new Set(layers[0]);
  for (const layer of layers) {
    const reached = edges.filter(([from, to]) => layer.includes(from) && !seen.has(to) && seen.add(to));
    if (reached.length) layers.push(reached.map(([, to]) => to));
  }
  const order = [...layers, [...nodes.keys()].filter((number) => !seen.has(number))];
  const places = centredRows(order.map((layer) => layer.length));
  const boxes = [];
  order.flat().forEach((number, place) => {
    const { name, estimate, goal } = nodes[number];
    const node = element("div.box", {}, name, estimate !== null && element("small", {}, `h = ${written(estimate)}`));
    node.classList.toggle("start", number === start);
    node.classList.toggle("goal", goal);
    boxes[number] = { node, ...places[place] };
  });
  const all = new Set(edges.map(String));
  const links = edges.flatMap(([from, to, cost]) => {
    const isOneWay = !all.has(String([to, from, cost]));
    const isDrawn =
      from !== to && (isOneWay || boxes[from].row < boxes[to].row || (boxes[from].row === boxes[to].row && from < to));
    return isDrawn ? [{ from: boxes[from], to: boxes[to], label: written(cost), isOneWay }] : [];
  });
  const pane = diagram(say("typed graph"), [44, 50]);
  fill(holder, pane.node);
  pane.draw(boxes, links);
  pane.centre(boxes[start]);
}
