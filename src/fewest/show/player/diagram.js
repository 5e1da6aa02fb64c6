// Boxes in rows, joined by lines, in a pane that scrolls and zooms. Every graph and tree is drawn in one.

import { element, fill } from "./dom.js";
import { say } from "./words.js";

const MARGIN = 14;
const ZOOM_STEP = 1.4;
const MOST_ZOOM = 2;
const LEAST_LEGIBLE_ZOOM = 0.55; // further out, boxes are only marks, unless they are few
const MOST_NAMED = 20;
const NAMED_ZOOM = 0.8;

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
  let [boxes, links, emphasised] = [[], [], []];
  let cell = null;

  /** A box is `{ node, column, row }`, and a link `{ from, to, tone, label, isOneWay }`. All boxes get one size. */
  function draw(newBoxes, newLinks) {
    [boxes, links, emphasised] = [newBoxes, newLinks, []];
    sheet.classList.remove("small");
    sheet.style.removeProperty("--box");
    fill(
      sheet,
      boxes.map((box) => box.node),
    );
    const [width, height] = [most((box) => box.node.offsetWidth + 1), most((box) => box.node.offsetHeight)];
    cell = { width, height, across: null, down: null };
    sheet.style.setProperty("--box", `${width}px`);
    sheet.classList.toggle("tangled", links.length > 3 * boxes.length);
    applyZoom(isOverview ? fittingZoom() : zoom);
  }

  function most(measure) {
    return boxes.reduce((found, box) => Math.max(found, measure(box)), 0);
  }

  /** The size of the whole, with its columns and its rows this far apart. */
  function extent(across = cell.width + gaps[0], down = cell.height + gaps[1]) {
    return { width: (most((box) => box.column) + 1) * across, height: (most((box) => box.row) + 1) * down };
  }

  function place(across, down) {
    if (across === cell.across && down === cell.down) return;
    Object.assign(cell, { across, down });
    size = extent(across, down);
    for (const box of boxes) {
      const [x, y] = middle(box);
      Object.assign(box.node.style, { left: `${x}px`, top: `${y}px` });
    }
    // One element for the lines of each row: thousands of elements are slow to make, and one alone is slow to paint.
    const bundles = Map.groupBy(links, ({ from, tone }) => `${Math.round(from.row)} ${tone}`);
    const lines = [...bundles.values()].map((bundle) =>
      element("path", { class: bundle[0].tone ?? null, d: bundle.map(outline).join("") }),
    );
    for (const stale of sheet.querySelectorAll("svg, .link-label")) stale.remove();
    const labels = links.filter((link) => link.label).map(linkLabel);
    sheet.prepend(element("svg", { ...size, "aria-hidden": "true" }, lines, emphasis), ...labels);
    emphasise(emphasised);
  }

  /** Draws these links over the others, in place of those that were there. */
  function emphasise(chosen) {
    emphasised = chosen;
    fill(
      emphasis,
      chosen.map((link) => element("path", { class: link.tone, d: outline(link) })),
    );
  }

  function middle({ column, row }) {
    return [(column + 0.5) * cell.across, (row + 0.5) * cell.down];
  }

  /** A link within a row hangs below it. An end without a `node` is only a point on the way. */
  function outline(link) {
    if (link.label) return arrow(link);
    const [[x1, y1], [x2, y2]] = [middle(link.from), middle(link.to)];
    const [reach, bend] = [(Math.sign(y2 - y1) * cell.height) / 2, (y1 + y2) / 2];
    const [top, bottom] = [y1 + (link.from.node ? reach : 0), y2 - (link.to.node ? reach : 0)];
    if (reach) return `M${x1} ${top}C${x1} ${bend} ${x2} ${bend} ${x2} ${bottom}`;
    const [y, depth] = [y1 + cell.height / 2, cell.height / 2 + gaps[1] / 2];
    return `M${x1} ${y}C${x1} ${y1 + depth} ${x2} ${y1 + depth} ${x2} ${y}`;
  }

  /** A labelled link is straight, from border to border. One-way links keep to the right, so that two can pass. */
  function segment({ from, to, isOneWay }) {
    const [[x1, y1], [x2, y2]] = [middle(from), middle(to)];
    const heading = Math.atan2(y2 - y1, x2 - x1);
    const [across, down, aside] = [Math.cos(heading), Math.sin(heading), isOneWay ? 6 : 0];
    const border = Math.min(cell.width / Math.abs(across), cell.height / Math.abs(down)) / 2 + 2;
    const point = (x, y, along) => [x + along * across - aside * down, y + along * down + aside * across];
    return [point(x1, y1, border), point(x2, y2, -border), heading];
  }

  function arrow(link) {
    const [tail, head, heading] = segment(link);
    const barb = (turn) => `M${head}l${-9 * Math.cos(heading + turn)} ${-9 * Math.sin(heading + turn)}`;
    return `M${tail}L${head}${link.isOneWay ? barb(0.4) + barb(-0.4) : ""}`;
  }

  /** It is off the middle, where links tend to cross. */
  function linkLabel(link) {
    const [tail, head] = segment(link);
    const [x, y] = tail.map((start, axis) => start + (link.isOneWay ? 0.3 : 0.42) * (head[axis] - start));
    const text = element("span.link-label", {}, link.label);
    Object.assign(text.style, { left: `${x}px`, top: `${y}px` });
    return text;
  }

  function room() {
    const tallest = Math.max(pane.clientHeight, parseFloat(getComputedStyle(pane).maxHeight) || 0);
    return { width: pane.clientWidth - 2 * MARGIN, height: tallest - 2 * MARGIN };
  }

  function fittingZoom() {
    const [there, needed] = [room(), extent()];
    return Math.min(1, there.width / needed.width, there.height / needed.height);
  }

  /** From far off, many boxes are only marks. A few keep their names, and spread into any spare room. */
  function applyZoom(wanted) {
    zoom = wanted;
    const isFew = boxes.length <= MOST_NAMED;
    const isSmall = isFew && zoom < NAMED_ZOOM;
    const [there, needed] = [room(), extent()];
    const spread = (side) => (isSmall ? Math.max(1, Math.min(1, there[side] / needed[side]) / zoom) : 1);
    place(spread("width") * (cell.width + gaps[0]), spread("height") * (cell.height + gaps[1]));
    overview.ariaPressed = isOverview;
    sheet.style.setProperty("--zoom", zoom);
    sheet.classList.toggle("far", !isFew && zoom < LEAST_LEGIBLE_ZOOM);
    sheet.classList.toggle("small", isSmall);
    if (isSmall) boxes.forEach(enlarge);
    // A cost that is partly covered would read as another number.
    for (const text of sheet.querySelectorAll(".link-label"))
      text.classList.toggle("covered", isSmall && boxes.some((box) => overlap(box.node, text)));
    Object.assign(frame.style, { width: `${size.width * zoom}px`, height: `${size.height * zoom}px` });
  }

  /** A box takes up its gaps to stay legible, and wraps its words if that leaves them larger. */
  function enlarge({ node: box }) {
    const [whole, wrapped] = [false, true].map((wraps) => {
      box.classList.toggle("wrapped", wraps);
      return Math.min(NAMED_ZOOM / zoom, cell.across / (box.offsetWidth + 4), cell.down / (box.offsetHeight + 4));
    });
    box.classList.toggle("wrapped", wrapped > whole);
    box.style.setProperty("--larger", Math.max(whole, wrapped));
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

function overlap(...nodes) {
  const [one, two] = nodes.map((node) => node.getBoundingClientRect());
  return one.left < two.right && two.left < one.right && one.top < two.bottom && two.top < one.bottom;
}
