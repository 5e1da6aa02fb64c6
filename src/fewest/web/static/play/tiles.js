// The Tiles view. A move is `[from, to]`: the cell of the hindmost tile that slides, and the cell of the blank.

import { tileForm } from "../forms/tiles.js";
import { boardView } from "../player/board.js";
import { say } from "../player/words.js";
import { sideCard } from "../widgets.js";
import { stage } from "./game.js";

// Where the tile that a key moves lies, in rows and columns from the blank.
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };

export function tilesPage(signal) {
  const game = stage({ field: "moves", tableFor: tileTable, ready: () => form.ready() }, signal);
  const form = tileForm(signal, game.load);
  return { cards: [game.node, sideCard("puzzle", form.node)], ready: form.ready };
}

function tileTable({ setting, start, question }, session) {
  const { rows, cols, goal } = setting;
  const isMulti = question.metric === "multi";
  const hasSeveralBlanks = start.indexOf(0) !== start.lastIndexOf(0);
  const rowOf = (cell) => Math.floor(cell / cols);
  const tiles = () => session.history.current().state;
  const board = boardView(setting, (cell) => session.act((latest) => latest === table && press(cell)));
  let blank = start.indexOf(0); // the one that the keys fill

  function positionOf(state, move = null) {
    return {
      state,
      picture: state,
      move,
      cost: 1,
      done: goal.every((tile, cell) => (tile ?? state[cell]) === state[cell]),
    };
  }

  /** The cells from a blank back to a tile in line with it, if there are only tiles between. */
  function line(state, from, to) {
    const stride = rowOf(from) === rowOf(to) ? 1 : from % cols === to % cols ? cols : 0;
    if (!stride || !state[from] || state[to] !== 0) return null;
    const step = Math.sign(from - to) * stride;
    const cells = Array.from({ length: (from - to) / step + 1 }, (_, place) => to + place * step);
    return cells.slice(1).every((cell) => state[cell]) ? cells : null;
  }

  function follow({ state, done }, moves) {
    const positions = [];
    for (const move of moves) {
      const cells = !done && move.length === 2 && line(state, ...move);
      if (!cells || (cells.length > 2 && !isMulti)) break;
      const after = [...state];
      cells.forEach((cell, place) => (after[cell] = state[cells[place + 1]] ?? 0));
      positions.push(({ state, done } = positionOf(after, move)));
    }
    return { positions };
  }

  /** A tile in line with a blank pushes those between them along. */
  function push(from, to) {
    const cells = line(tiles(), from, to);
    if (!cells) return;
    const moves = isMulti ? [[from, to]] : cells.slice(1).map((cell, place) => [cell, cells[place]]);
    blank = from;
    session.history.extend(follow(session.history.current(), moves).positions);
  }

  /** A tile goes to the chosen blank if it can, and otherwise to the nearest. */
  function press(cell) {
    if (!tiles()[cell]) return choose(cell);
    const lines = [...tiles().keys()].map((to) => line(tiles(), cell, to)).filter(Boolean);
    const [best] = lines.sort((one, two) => (two[0] === blank) - (one[0] === blank) || one.length - two.length);
    if (best) push(cell, best[0]);
  }

  function choose(cell) {
    board.mark("chosen", (blank = cell));
  }

  /** With Shift, the whole line slides. */
  function slide([down, across], isWholeLine) {
    let [row, col, from] = [rowOf(blank), blank % cols, null];
    do {
      [row, col] = [row + down, col + across];
      if (row < 0 || row >= rows || col < 0 || col >= cols || !tiles()[row * cols + col]) break;
      from = row * cols + col;
    } while (isWholeLine);
    if (from !== null) push(from, blank);
  }

  const table = {
    node: board.node,
    help: say(hasSeveralBlanks ? "blanks help" : isMulti ? "multi help" : "tiles help"),
    start: positionOf(start),
    follow,
    show({ state }) {
      board.show(state);
      board.mark("hinted", null);
      choose(state[blank] ? state.indexOf(0) : blank);
    },
    suggest([from, to]) {
      board.mark("hinted", from);
      choose(to);
    },
    onKey(event) {
      if (event.key === "b") choose(Math.max(tiles().indexOf(0, blank + 1), tiles().indexOf(0)));
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      session.act((latest) => latest.slide(ARROWS[event.key], event.shiftKey));
    },
    slide,
  };
  return table;
}
