// A typed graph, with its costs and estimates.

import { diagram } from "../player/diagram.js";
import { element, fill } from "../player/dom.js";
import { say, written } from "../player/words.js";

const ROUNDS = 80;

export function drawTypedGraph(holder, { nodes, edges, start }) {
  const places = layout(hopsBetween(nodes.length, edges), start);
  const boxes = nodes.map(({ name, estimate, goal }, number) => {
    const node = element("div.box", {}, name, estimate !== null && element("small", {}, `h = ${written(estimate)}`));
    node.classList.toggle("start", number === start);
    node.classList.toggle("goal", goal);
    return { node, ...places[number] };
  });
  const all = new Set(edges.map(String));
  const links = edges.flatMap(([from, to, cost]) => {
    const isOneWay = !all.has(String([to, from, cost]));
    return isOneWay || from < to ? [{ from: boxes[from], to: boxes[to], label: written(cost), isOneWay }] : [];
  });
  const pane = diagram(say("typed graph"), [64, 68]);
  fill(holder, pane.node);
  pane.draw(boxes, links);
  pane.centre(boxes[start]);
}

/** The fewest edges between each two nodes, in either direction. Separate parts count as a little further. */
function hopsBetween(count, edges) {
  const hops = Array.from({ length: count }, (_, node) => Array(count).fill(Infinity).with(node, 0));
  for (const [from, to] of edges) hops[from][to] = hops[to][from] = Number(from !== to);
  hops.forEach((via, stop) => {
    for (const row of hops) via.forEach((onward, node) => (row[node] = Math.min(row[node], row[stop] + onward)));
  });
  const apart = hops.flat().reduce((most, each) => (each < Infinity ? Math.max(most, each) : most)) + 1;
  return hops.map((row) => row.map((each) => Math.min(each, apart)));
}

/** Stress majorization: each node in turn goes where its distances on the page best match its hops. */
function layout(hops, start) {
  const points = hops.map((row, node) => [Math.sin(node * 2.4), row[start]]);
  for (let round = 0; round < ROUNDS && points.length > 1; round++) {
    points.forEach(([x, y], node) => {
      let [sumX, sumY, total] = [0, 0, 0];
      points.forEach(([otherX, otherY], other) => {
        if (other === node) return;
        const [weight, stretch] = [hops[node][other] ** -2, hops[node][other] / Math.hypot(x - otherX, y - otherY)];
        sumX += weight * (otherX + stretch * (x - otherX));
        sumY += weight * (otherY + stretch * (y - otherY));
        total += weight;
      });
      points[node] = [sumX / total, sumY / total];
    });
  }
  const [left, top] = [0, 1].map((axis) => Math.min(...points.map((point) => point[axis])));
  return points.map(([x, y]) => ({ column: x - left, row: y - top }));
}
