// A board of sliding tiles. Each tile keeps its element, so that the style sheet can glide it to its next cell.

import { element } from "./dom.js";
import { say } from "./words.js";

const MOST_NUMBERED_SIDE = 20;

/** With `onPress(cell)`, the tiles can be pressed, and so can the blanks if there are several. */
export function boardView(setting, onPress = null) {
  const { rows, cols, goal, labels } = setting;
  const isDense = Math.max(rows, cols) > MOST_NUMBERED_SIDE;
  const cells = element("div.cells");
  const node = element(
    isDense ? "div.board.dense" : "div.board",
    { "--rows": rows, "--cols": cols, role: onPress ? "group" : "img", tabindex: onPress ? 0 : null },
    cells,
  );
  const pieces = []; // by cell
  const distance = (one, two) => Math.abs((one % cols) - (two % cols)) + Math.abs(one - two) / cols;

  function newPiece(tile, isDrawn) {
    const piece = { tile, node: null };
    if (!isDrawn) return piece;
    const [shape, text] = tile ? ["tile", labels[tile]] : ["blank", ""];
    const name = tile ? say("tile", { tile: text }) : say("blank");
    const pressable = onPress && { tabindex: -1, "aria-label": name, onclick: () => onPress(piece.cell) };
    const attributes = { "--letters": text.length, ...pressable };
    piece.node = element(`${onPress ? "button" : "div"}.${shape}`, attributes, isDense ? null : text);
    cells.append(piece.node);
    return piece;
  }

  function show(board) {
    const changed = [...board.keys()].filter((cell) => pieces[cell]?.tile !== board[cell]);
    const loose = Map.groupBy(changed.map((cell) => pieces[cell]).filter(Boolean), ({ tile }) => tile);
    const showsBlanks = onPress && board.indexOf(0) !== board.lastIndexOf(0);
    for (const cell of changed) {
      const tile = board[cell];
      const alike = loose.get(tile)?.sort((one, two) => distance(two.cell, cell) - distance(one.cell, cell));
      const piece = (pieces[cell] = alike?.pop() ?? newPiece(tile, tile || showsBlanks));
      piece.cell = cell;
      piece.node?.style.setProperty("translate", `${(cell % cols) * 100}% ${Math.floor(cell / cols) * 100}%`);
      piece.node?.classList.toggle("home", goal[cell] === tile);
    }
    node.ariaLabel = say("board") + (isDense ? "" : `: ${rowsOf(board, setting).join(" / ")}`);
  }

  /** Gives a class to the piece on this cell alone. */
  function mark(name, wanted) {
    pieces.forEach((piece, cell) => piece.node?.classList.toggle(name, cell === wanted));
  }

  return { node, show, mark };
}

/** Each row as text, with the tiles padded to `width`. */
export function rowsOf(board, { rows, cols, labels }, width = 0, blank = "0") {
  const texts = board.map((tile) => (tile ? labels[tile] : blank).padStart(width));
  return Array.from({ length: rows }, (_, row) => texts.slice(row * cols, (row + 1) * cols).join(" "));
}
