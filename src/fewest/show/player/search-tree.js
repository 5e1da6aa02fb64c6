// The tree that a search has grown by one of its steps. A search from the goal grows upwards, to meet the other.

import { diagram } from "./diagram.js";
import { say } from "./words.js";

/** `kept` and `dropped` are the tones of a node that is on the closed list, and of one that is on neither. */
export function searchTree(nodes, steps, nodeBox, kept, dropped) {
  const pane = diagram(say("search tree"));
  const lineage = (number) => (number === null ? [] : [...lineage(nodes[number].parent), number]);

  /** A node's colour comes from the step's lists, so that the two agree. */
  function show(number) {
    const { node: current, round, open, closed, meeting, path = lineage(current) } = steps[number];
    const [waiting, expanded] = [new Set(open.flat()), new Set(closed.flat())];
    const boxes = new Map();
    nodes.forEach(({ born, round: ownRound, parent, side, over }, id) => {
      if (born > number || ownRound !== round) return;
      const node = nodeBox(id);
      const listed = waiting.has(id) ? "open" : expanded.has(id) && kept;
      node.classList.add(id === current ? "current" : listed || (over ? "over" : dropped));
      node.classList.toggle("path", path.includes(id));
      node.classList.toggle("meeting", Boolean(meeting?.includes(id)));
      boxes.set(id, { node, parent, side, isMarked: path.includes(id), children: [] });
    });
    const ends = meeting?.map((id) => boxes.get(id));
    // The line between the two gets a column of its own, as if it were one more child of each.
    const waypoints = ends?.map(({ side }, end) => ({ parent: meeting[end], side, children: [] })) ?? [];
    const needed = waypoints.filter(({ parent }) => [...boxes.values()].some((box) => box.parent === parent));
    const all = [...boxes.values(), ...needed];
    const [links, roots] = arrange(all, boxes);
    const passed = ends?.map((box, end) => (needed.includes(waypoints[end]) ? waypoints[end] : box));
    const goalRoot = roots.find(({ side }) => side);
    if (goalRoot) oppose(all, passed ?? [roots[0], goalRoot]);
    if (passed) links.push({ from: passed[0], to: passed[1], tone: "meeting" });
    pane.draw([...boxes.values()], links);
    const between = ends && { row: (ends[0].row + ends[1].row) / 2, column: passed[0].column };
    const isMeetingNews = ends && (current === null || String(meeting) !== String(steps[number - 1].meeting));
    pane.centre(isMeetingNews ? between : (boxes.get(current) ?? roots[0]));
  }

  return { node: pane.node, show };
}

/** Gives each leaf a column of its own, and puts each parent over the middle of its children. */
function arrange(boxes, byNumber) {
  const [roots, links] = [[], []];
  let leaves = 0;
  for (const box of boxes) (byNumber.get(box.parent)?.children ?? roots).push(box);

  function place(box, row) {
    for (const child of box.children) {
      place(child, row + 1);
      const tone = !child.node ? "meeting" : box.isMarked && child.isMarked ? "path" : null;
      links.push({ from: box, to: child, tone });
    }
    box.row = row;
    box.column = box.children.length ? (box.children[0].column + box.children.at(-1).column) / 2 : leaves++;
  }

  roots.forEach((root) => place(root, 0));
  return [links, roots];
}

/** Turns the goal's tree upside down and puts it under the start's, with these two boxes in one column. */
function oppose(boxes, [upper, lower]) {
  const [forward, backward] = [0, 1].map((wanted) => boxes.filter(({ side }) => side === wanted));
  const depth = (tree) => Math.max(...tree.map(({ row }) => row));
  const [lastRow, shift] = [depth(forward) + 1.5 + depth(backward), upper.column - lower.column];
  for (const box of backward) Object.assign(box, { row: lastRow - box.row, column: box.column + shift });
  const leftmost = Math.min(...boxes.map(({ column }) => column));
  for (const box of boxes) box.column -= leftmost;
}
