// A board of sliding tiles. Each tile keeps its element, so that the style sheet can glide it to its next cell.

import { element } from "./dom.js";
import { playerSays } from "./words.js";

const MOST_NUMBERED_SIDE = 20;

/** With `onTile`, the tiles can be pressed. */
export function boardView({ rows, cols, goal }, onTile = null) {
  const isDense = Math.max(rows, cols) > MOST_NUMBERED_SIDE;
  const pieces = goal.map((_, tile) => {
    if (!tile) return null;
    if (!onTile) return element("div.tile", {}, isDense ? null : tile);
    const name = playerSays("tile", { tile });
    return element("button.tile", { tabindex: -1, "aria-label": name, onclick: () => onTile(tile) }, tile);
  });
  const node = element(
    isDense ? "div.board.dense" : "div.board",
    { "--rows": rows, "--cols": cols, role: onTile ? "group" : "img", tabindex: onTile ? 0 : null },
    element("div.cells", {}, pieces),
  );
  let shown = [];

  function show(board) {
    board.forEach((tile, cell) => {
      if (!tile || shown[cell] === tile) return;
      pieces[tile].style.translate = `${(cell % cols) * 100}% ${Math.floor(cell / cols) * 100}%`;
      pieces[tile].classList.toggle("home", goal[cell] === tile);
    });
    shown = board;
    node.ariaLabel = playerSays("board") + (isDense ? "" : `: ${rowsOf(board, cols).join(" / ")}`);
  }

  function pointAt(wanted) {
    pieces.forEach((piece, tile) => piece?.classList.toggle("hinted", tile === wanted));
  }

  return { node, show, pointAt };
}

/** Each row as text, with the tiles padded to `width`. */
export function rowsOf(board, cols, width = 0, blank = "0") {
  const cells = board.map((tile) => String(tile || blank).padStart(width));
  return Array.from({ length: board.length / cols }, (_, row) => cells.slice(row * cols, (row + 1) * cols).join(" "));
}
