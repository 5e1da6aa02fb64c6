// A user's own state: text, or rows of cells. The cells that a step changed are tinted.

import { element, fill } from "./dom.js";

export function plainView({ drawn }) {
  const node = element(drawn ? "div.state.drawn" : "div.state");
  let before = null;

  function show(picture) {
    const isChanged = (text, row, col) => before !== null && before[row]?.[col] !== text;
    const cell = (text, row, col) => element(isChanged(text, row, col) ? "td.changed" : "td", {}, text);
    const line = (cells, row) =>
      element(
        "tr",
        {},
        cells.map((text, col) => cell(text, row, col)),
      );
    node.style.setProperty("--lines", typeof picture === "string" ? picture.split("\n").length : picture.length);
    fill(node, typeof picture === "string" ? element("pre", {}, picture) : element("table", {}, picture.map(line)));
    before = picture;
  }

  return { node, show };
}
