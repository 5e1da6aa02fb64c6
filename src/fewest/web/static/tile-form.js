// Choosing a board: by size and scramble, or by typing. The server reads the text, in any layout that fewest knows.

import { recall, remember } from "./address.js";
import { ask, successive } from "./api.js";
import { rowsOf } from "./player/board.js";
import { element } from "./player/dom.js";
import { button, field, menu, notice, worded } from "./widgets.js";
import { say } from "./words.js";

const SIDES = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => [side, side]);
const GOALS = ["blank-last", "blank-first", "snail"];
const MOVES_BY_LEVEL = { easy: 8, medium: 24, random: null };
const LONGEST_TEXT = 2000;

/** A board on one line, for the address and for questions. */
export function boardText(board, { rows, cols }) {
  if (Math.min(rows, cols) === 1) return `${rows}x${cols}:${board}`;
  return rowsOf(board, cols).join("/").replaceAll(" ", ",");
}

/** Calls `onPuzzle({ setting, solvable, question })` for each puzzle that is chosen. */
export function tileForm(signal, onPuzzle) {
  const nextSignal = successive(signal);
  const verdict = notice();
  const [rows, cols] = [0, 1].map(() => menu(SIDES, 3, resize));
  const level = menu(worded(Object.keys(MOVES_BY_LEVEL)), "medium", scramble);
  const goalName = menu(worded([...GOALS, "custom"]), GOALS.includes(recall("goal")) ? recall("goal") : "custom", read);
  const start = editor(recall("board"), read);
  const goal = editor(recall("goal"), () => {
    goalName.value = "custom";
    read();
  });
  const goalText = () => (goalName.value === "custom" ? goal.value : goalName.value);

  async function read() {
    const asked = { board: start.value, goal: goalText() };
    const answer = await ask("describe", asked, nextSignal()).catch(verdict.blame);
    if (!answer) return;
    const { setting, solvable, reachable } = answer;
    const question = {
      board: boardText(setting.start, setting),
      goal: goalName.value === "custom" ? boardText(setting.goal, setting) : goalName.value,
    };
    remember(question);
    [rows.value, cols.value] = [setting.rows, setting.cols];
    tidy(start, setting.start, setting);
    tidy(goal, setting.goal, setting);
    const advice = reachable.length ? say("try goal", { goal: say(reachable[0]) }) : "";
    verdict.tell(solvable ? say("solvable") : `${say("unsolvable")} ${advice}`, solvable ? "good" : "bad");
    onPuzzle({ setting, solvable, question });
  }

  function resize() {
    if (goalName.value === "custom") goalName.value = GOALS[0];
    scramble();
  }

  async function scramble() {
    const size = { rows: Number(rows.value) || 1, cols: Number(cols.value) || 1 };
    const asked = { ...size, goal: goalText(), moves: MOVES_BY_LEVEL[level.value] };
    const answer = await ask("scramble", asked, nextSignal()).catch(verdict.blame);
    if (!answer) return;
    start.value = answer.board;
    read();
  }

  read();
  return element(
    "div.form",
    {},
    element("div.fields", {}, field("rows", rows), field("columns", cols)),
    element("div.fields", {}, field("level", level), button("scramble", scramble)),
    field("goal layout", goalName),
    element("div.fields.editors", {}, field("start", start), field("goal", goal)),
    verdict.node,
    element("p.help", {}, say("paste help")),
  );
}

function editor(text, oninput) {
  const typing = { spellcheck: "false", autocapitalize: "off", wrap: "off", maxlength: LONGEST_TEXT };
  return element("textarea", { rows: 3, ...typing, oninput }, text);
}

/** Lay a board out in columns, unless someone is typing it. */
function tidy(textarea, board, setting) {
  textarea.rows = Math.max(3, setting.rows);
  textarea.classList.toggle("wide", setting.cols > 5);
  if (textarea === document.activeElement) return;
  const isLine = Math.min(setting.rows, setting.cols) === 1;
  const width = String(board.length - 1).length;
  textarea.value = isLine ? boardText(board, setting) : rowsOf(board, setting.cols, width).join("\n");
}
