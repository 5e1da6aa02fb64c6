// The Tiles view.

import { successive } from "./api.js";
import { game } from "./game.js";
import { boardView } from "./player/board.js";
import { element, fill } from "./player/dom.js";
import { boardText, tileForm } from "./tile-form.js";
import { sideCard } from "./widgets.js";
import { say } from "./words.js";

// Where the tile that a key moves lies, in rows and columns from the blank.
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };

export function tilesPage(signal) {
  const nextSignal = successive(signal);
  const stage = element("section.card.stage", { "aria-label": say("game") }, element("p.absent", {}, say("no board")));
  const form = tileForm(signal, (puzzle) => fill(stage, tileGame(puzzle, nextSignal())));
  return [stage, sideCard("puzzle", form)];
}

function tileGame({ setting, solvable, question }, signal) {
  const { rows, cols } = setting;
  const placeOf = (tile) => {
    const cell = session.state().indexOf(tile);
    return [Math.floor(cell / cols), cell % cols];
  };

  function slide([down, across]) {
    const [blankRow, blankCol] = placeOf(0);
    const [row, col] = [blankRow + down, blankCol + across];
    if (row < 0 || row >= rows || col < 0 || col >= cols || session.isWon()) return;
    const moved = session.state()[row * cols + col];
    const board = session.state().map((tile) => (tile === moved ? 0 : tile || moved));
    session.advance(board, 1, ([tile]) => tile === moved);
  }

  /** A tile in line with the blank pushes those between them along. */
  function push(tile) {
    const [[row, col], [blankRow, blankCol]] = [placeOf(tile), placeOf(0)];
    const [down, across] = [row - blankRow, col - blankCol];
    if (down && across) return;
    for (let count = Math.abs(down + across); count > 0; count--) slide([Math.sign(down), Math.sign(across)]);
  }

  const board = boardView(setting, push);
  const table = {
    node: board.node,
    help: say("tiles help"),
    show(state) {
      board.show(state);
      board.pointAt(null);
    },
    suggest: ([tile]) => board.pointAt(tile),
    onKey(event) {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      slide(ARROWS[event.key]);
    },
  };
  const questionAt = (state) => ({ ...question, board: boardText(state, setting) });
  const session = game({ setting, solvable, questionAt }, table, signal);
  return session.node;
}
