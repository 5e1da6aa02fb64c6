// Boxes in rows, joined by lines, in a pane that scrolls and zooms. Every graph and tree is drawn in one.

import { element, fill } from "../player/dom.js";
import { say } from "../player/words.js";

const MARGIN = 14;
const ZOOM_STEP = 1.4;
const MOST_ZOOM = 2;
const LEAST_LEGIBLE_ZOOM = 0.55; // further out, boxes are only marks

/** `gaps` are those between columns and between rows. */
export function diagram(label, gaps = [8, 20]) {
  const sheet = element("div.sheet");
  const frame = element("div.frame", {}, sheet); // a transform leaves the layout alone, so this has the zoomed size
  const pane = element("div.diagram.scrolls", { tabindex: 0, role: "group", "aria-label": label }, frame);
  const tool = (key, sign, onclick) => element("button", { type: "button", "aria-label": say(key), onclick }, sign);
  const overview = tool("overview", say("overview"), () => zoomTo(isOverview ? 1 : null));
  const tools = [
    tool("zoom out", "−", () => zoomTo(zoom / ZOOM_STEP)),
    tool("zoom in", "+", () => zoomTo(zoom * ZOOM_STEP)),
  ];
  const node = element("div.figure-pane", {}, pane, element("div.tools", {}, tools, overview));
  const emphasis = element("g");
  let [zoom, isOverview, focus] = [1, false, null];
  let size = { width: 0, height: 0 };
  let cell = null;

  /** A box is `{ node, column, row }`, and a link `{ from, to, tone, label, isOneWay }`. All boxes get one size. */
  function draw(boxes, links) {
    fill(
      sheet,
      boxes.map((box) => box.node),
    );
    const most = (measure) => boxes.reduce((found, box) => Math.max(found, measure(box)), 0);
    const [width, height] = [most((box) => box.node.offsetWidth + 1), most((box) => box.node.offsetHeight)];
    cell = { width, height, across: width + gaps[0], down: height + gaps[1] };
    size = {
      width: (most((box) => box.column) + 1) * cell.across,
      height: (most((box) => box.row) + 1) * cell.down + (links.some(({ from, to }) => from.row === to.row) ? 20 : 0),
    };
    for (const box of boxes) {
      const [x, y] = middle(box);
      Object.assign(box.node.style, { left: `${x}px`, top: `${y}px`, minWidth: `${width}px` });
    }
    // One element for the lines of each row: thousands of elements are slow to make, and one alone is slow to paint.
    const bundles = Map.groupBy(links, ({ from, tone }) => `${from.row} ${tone}`);
    const lines = [...bundles.values()].map((bundle) =>
      element("path", { class: bundle[0].tone ?? null, d: bundle.map(outline).join("") }),
    );
    sheet.classList.toggle("tangled", links.length > 3 * boxes.length);
    sheet.prepend(element("svg", { ...size, "aria-hidden": "true" }, lines, fill(emphasis)));
    sheet.append(...links.filter((link) => link.label).map(linkLabel));
    applyZoom(isOverview ? fittingZoom() : zoom);
  }

  /** Draws these links over the others, in place of those that were there. */
  function emphasise(links) {
    fill(
      emphasis,
      links.map((link) => element("path", { class: link.tone, d: outline(link) })),
    );
  }

  function middle({ column, row }) {
    return [(column + 0.5) * cell.across, (row + 0.5) * cell.down];
  }

  /** The four points of a link's curve. One that must pass other boxes of its row, or a link back, hangs below them. */
  function curve({ from, to, label, isOneWay }) {
    const [[x1, y1], [x2, y2]] = [middle(from), middle(to)];
    const [across, down] = [Math.sign(x2 - x1), Math.sign(y2 - y1)];
    const straight = (x, y, endX, endY) =>
      [0, 1 / 3, 2 / 3, 1].flatMap((t) => [x + t * (endX - x), y + t * (endY - y)]);
    const [reach, inset] = [(down * cell.height) / 2, (across * cell.width) / 4];
    const aside = isOneWay ? down * 6 : 0; // so that a link each way does not share one line
    if (down && label) return straight(x1 + inset + aside, y1 + reach, x2 - inset + aside, y2 - reach);
    if (down) return [x1, y1 + reach, x1, (y1 + y2) / 2, x2, (y1 + y2) / 2, x2, y2 - reach];
    if (to.column - from.column === 1) return straight(x1 + 2 * inset, y1, x2 - 2 * inset, y2);
    const [y, depth] = [y1 + cell.height / 2, gaps[1] * 0.45];
    return [x1 + inset, y, x1 + inset, y + depth, x2 - inset, y + depth, x2 - inset, y];
  }

  function outline(link) {
    const [x1, y1, ...rest] = curve(link);
    const [fromX, fromY, x2, y2] = rest.slice(2);
    const heading = Math.atan2(y2 - fromY, x2 - fromX);
    const barb = (turn) => `M${x2} ${y2}l${-8 * Math.cos(heading + turn)} ${-8 * Math.sin(heading + turn)}`;
    return `M${x1} ${y1}C${rest.join(" ")}${link.isOneWay ? barb(0.45) + barb(-0.45) : ""}`;
  }

  /** Between rows it is off the middle, where links cross. */
  function linkLabel(link) {
    const [points, t] = [curve(link), link.from.row === link.to.row ? 0.5 : 0.62];
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    const along = (axis) => weights.reduce((sum, weight, place) => sum + weight * points[2 * place + axis], 0);
    const text = element("span.link-label", {}, link.label);
    Object.assign(text.style, { left: `${along(0)}px`, top: `${along(1)}px` });
    return text;
  }

  function fittingZoom() {
    const tallest = Math.max(pane.clientHeight, parseFloat(getComputedStyle(pane).maxHeight) || 0);
    return Math.min(1, (pane.clientWidth - 2 * MARGIN) / size.width, (tallest - 2 * MARGIN) / size.height);
  }

  function applyZoom(wanted) {
    zoom = wanted;
    overview.ariaPressed = isOverview;
    sheet.style.setProperty("--zoom", zoom);
    sheet.classList.toggle("far", zoom < LEAST_LEGIBLE_ZOOM);
    Object.assign(frame.style, { width: `${size.width * zoom}px`, height: `${size.height * zoom}px` });
  }

  /** Keeps what is in the middle there. Null shows the whole, from which the way back leads to the box in focus. */
  function zoomTo(wanted) {
    if (!cell) return;
    const x = (pane.scrollLeft + pane.clientWidth / 2 - frame.offsetLeft) / zoom;
    const y = (pane.scrollTop + pane.clientHeight / 2 - frame.offsetTop) / zoom;
    const point = isOverview && focus ? middle(focus) : [x, y];
    isOverview = wanted === null;
    applyZoom(Math.max(fittingZoom(), Math.min(MOST_ZOOM, wanted ?? 0)));
    scrollTo(point);
  }

  /** Scrolls the pane alone, where scrollIntoView would move the page as well. */
  function scrollTo([x, y]) {
    const [left, top] = [frame.offsetLeft + x * zoom, frame.offsetTop + y * zoom];
    pane.scrollTo({ left: left - pane.clientWidth / 2, top: top - pane.clientHeight / 2 });
  }

  function onwheel(event) {
    if (!event.ctrlKey) return; // which a pinch on a touchpad also sets
    event.preventDefault();
    zoomTo(zoom * ZOOM_STEP ** (-Math.sign(event.deltaY) / 2));
  }

  pane.addEventListener("wheel", onwheel, { passive: false });
  pane.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const steps = { "+": 1, "=": 1, "-": -1 }[key];
    if (steps && !ctrlKey && !metaKey) zoomTo(zoom * ZOOM_STEP ** steps);
  });
  pane.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) pane.scrollBy(-movementX, -movementY);
  });
  return { node, draw, emphasise, centre: (box) => scrollTo(middle((focus = box))) };
}

/** The column and row of each of these counts of boxes, row by row, with every row centred. */
export function centredRows(sizes) {
  const widest = sizes.reduce((most, size) => Math.max(most, size), 0);
  return sizes.flatMap((size, row) =>
    Array.from({ length: size }, (_, place) => ({ row, column: place + (widest - size) / 2 })),
  );
}
