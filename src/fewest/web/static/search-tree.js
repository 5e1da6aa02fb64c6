// The tree that a search has grown by one of its steps.

import { diagram } from "./diagram.js";
import { stateLabel } from "./labels.js";
import { element } from "./player/dom.js";
import { written } from "./player/words.js";
import { say } from "./words.js";

/** A node's state and costs, as the tree and the lists both show it. */
export function nodeBox(setting, { state, g, h, f }, isInformed) {
  const costs = isInformed
    ? [`g${written(g)} h${written(h)} `, element("b", {}, `f${written(f)}`)]
    : `g = ${written(g)}`;
  return element("div.box", {}, element("pre", {}, stateLabel(setting, state)), element("small", {}, costs));
}

export function searchTree(setting, { nodes, steps, informed, path }) {
  const pane = diagram(say("search tree"));

  /** `number` counts expansions, and one past the last shows the solution. An overview has dots for states. */
  function show(number, isOverview) {
    const done = steps.slice(0, number);
    const step = done.at(-1);
    const expanded = new Set(done.map(({ node }) => node));
    const isGrown = ({ born, round }) => round === step.round && born <= number;
    const grown = step ? Object.values(nodes).filter(isGrown) : [nodes[steps[0].node]];
    const marked = number > steps.length && path.length ? withSolution(grown, path) : lineage(nodes, step?.node);
    const boxes = new Map();
    for (const node of grown) {
      const title = stateLabel(setting, node.state);
      const box = isOverview ? element("div.box.dot", { title }) : nodeBox(setting, node, informed);
      box.classList.add(expanded.has(node.id) ? "closed" : "open");
      box.classList.toggle("path", marked.includes(node.id));
      box.classList.toggle("current", node.id === marked.at(-1));
      boxes.set(node.id, { node: box, parent: node.parent, isMarked: marked.includes(node.id), children: [] });
    }
    const links = arrange(boxes);
    pane.draw([...boxes.values()], links);
    pane.centre(boxes.get(marked.at(-1) ?? grown[0].id).node);
  }

  return { node: pane.node, show };
}

function lineage(nodes, id) {
  return nodes[id] ? [...lineage(nodes, nodes[id].parent), id] : [];
}

/** The ids along a solution. A search may know the goal on sight, and then its node is added to `grown` here. */
function withSolution(grown, path) {
  let previous = null;
  return path.map(([state, g], depth) => {
    const alike = grown.filter((node) => String(node.state) === String(state));
    let node = alike.find(({ parent }) => parent === previous) ?? alike.at(-1);
    if (!node) grown.push((node = { id: `goal ${depth}`, parent: previous, state, g, h: 0, f: g }));
    return (previous = node.id);
  });
}

/** Gives each leaf a column of its own, and puts each parent over the middle of its children. Returns the links. */
function arrange(boxes) {
  const roots = [];
  const links = [];
  let leaves = 0;
  for (const box of boxes.values()) (boxes.get(box.parent)?.children ?? roots).push(box);

  function place(box, row) {
    for (const child of box.children) {
      place(child, row + 1);
      links.push({ from: box, to: child, tone: box.isMarked && child.isMarked && "path" });
    }
    box.row = row;
    box.column = box.children.length ? (box.children[0].column + box.children.at(-1).column) / 2 : leaves++;
  }

  roots.forEach((root) => place(root, 0));
  return links;
}
