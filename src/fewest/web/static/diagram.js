// Boxes in rows, joined by lines, in a pane that scrolls. The state graph and the search tree are both drawn in one.

import { element, fill } from "./player/dom.js";

const ROW_GAP = 18;
const WIDEST_GAP = 8;

export function diagram(label) {
  const sheet = element("div.sheet");
  const node = element("div.diagram", { tabindex: 0, role: "group", "aria-label": label }, sheet);

  /** A box is `{ node, column, row }`, and a link `{ from, to, tone }` between two boxes. All boxes get one size. */
  function draw(boxes, links) {
    fill(
      sheet,
      boxes.map((box) => box.node),
    );
    const most = (measure) => Math.max(0, ...boxes.map(measure));
    const [width, height] = [most((box) => box.node.offsetWidth + 1), most((box) => box.node.offsetHeight)];
    const [across, down] = [width + Math.min(WIDEST_GAP, width / 4), height + ROW_GAP];
    const size = { width: (most((box) => box.column) + 1) * across, height: (most((box) => box.row) + 1) * down };
    const middle = ({ column, row }) => [(column + 0.5) * across, (row + 0.5) * down];
    for (const box of boxes) {
      const [x, y] = middle(box);
      Object.assign(box.node.style, { left: `${x}px`, top: `${y}px`, minWidth: `${width}px` });
    }
    const lines = links.map(({ from, to, tone }) => {
      const [[x1, y1], [x2, y2]] = [middle(from), middle(to)];
      const [top, bottom] = [y1 + height / 2, y2 - height / 2];
      const bend = (top + bottom) / 2;
      return element("path", { class: tone, d: `M${x1} ${top}C${x1} ${bend} ${x2} ${bend} ${x2} ${bottom}` });
    });
    Object.assign(sheet.style, { width: `${size.width}px`, height: `${size.height}px` });
    sheet.classList.toggle("tangled", links.length > 2 * boxes.length);
    sheet.prepend(element("svg", { ...size, "aria-hidden": "true" }, lines));
    return lines;
  }

  /** Scrolls the pane alone, where scrollIntoView would move the page as well. */
  function centre(box) {
    const left = sheet.offsetLeft + box.offsetLeft - node.clientWidth / 2;
    node.scrollTo({ left, top: sheet.offsetTop + box.offsetTop - node.clientHeight / 2 });
  }

  return { node, draw, centre };
}
