// Choosing a board: by size and scramble, or by typing. The server reads the text, in any layout that fewest knows.

import { recall, remember } from "../address.js";
import { ask, Refusal } from "../api.js";
import { element, menu } from "../player/dom.js";
import { say, sentence } from "../player/words.js";
import { button, field, fieldMenu } from "../widgets.js";
import { choice } from "./choice.js";

const SIDES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => [side, side]);
const GOALS = ["blank-last", "blank-first", "snail"];
const MOVES_BY_LEVEL = { easy: 8, medium: 24, random: null };

export function tileForm(signal, onPuzzle) {
  const question = () => ({ board: recall("board"), goal: recall("goal"), metric: recall("metric") });
  const chosen = choice({ question, show, progress: { moves: "", step: 0 } }, signal, (puzzle) => {
    current = puzzle;
    showChoices();
    onPuzzle(puzzle);
  });
  const [rows, cols] = [0, 1].map(() => menu(SIDES, 3, resize));
  const level = fieldMenu("level", (changes) => scramble(changes));
  const layouts = [...GOALS, "custom"].map((name) => [name, say(`goal ${name}`)]);
  const layout = chosen.blamed("layout", menu(layouts, null, chooseLayout));
  const editors = { board: editor("board"), goal: editor("goal") };
  const restore = button("restore goal", restoreGoal);
  let current = null; // the puzzle, while it is valid

  function editor(name) {
    return chosen.editor(name, "textarea", { rows: 3 });
  }

  /** These follow the address, whether or not it holds a valid puzzle. */
  function showChoices() {
    layout.value = isNamed() ? recall("goal") : "custom";
    restore.hidden = !recall("kept");
  }

  function showTexts() {
    editors.board.value = recall("board");
    editors.goal.value = isNamed() ? say(`goal ${recall("goal")}`) : recall("goal");
  }

  function show({ setting, texts, solvable, reachable, remark }) {
    [rows.value, cols.value] = [setting.rows, setting.cols];
    if (kept()[1] === recall("goal")) remember({ kept: "" });
    for (const [name, textarea] of Object.entries(editors)) {
      if (textarea !== document.activeElement) textarea.value = texts[name];
      textarea.rows = Math.max(3, setting.rows);
      textarea.style.setProperty("--letters", texts[name].split("\n")[0].length);
    }
    const advice = reachable.length ? say("try goal", { goal: say(`goal ${reachable[0]}`) }) : "";
    const words = [remark && sentence(remark), ...(solvable ? [say("solvable")] : [say("not solvable"), advice])];
    chosen.verdict.tell(words.filter(Boolean).join(" "), solvable ? "good" : "bad");
  }

  /** The changes that put a goal of one's own aside, with its board. */
  function putAside(goal) {
    return { goal, ...(!isNamed() && { kept: `${recall("board")}~${recall("goal")}` }) };
  }

  function choose(changes) {
    chosen.choose(changes);
    showTexts();
  }

  function restoreGoal() {
    const [board, goal] = kept();
    choose({ board, goal, kept: "" });
  }

  function chooseLayout(name) {
    if (name === "custom") return chooseOwnGoal();
    const hasEachTileOnce = current?.start.every((_, tile) => current.start.includes(tile)) ?? true;
    if (hasEachTileOnce) return choose(putAside(name));
    const refusal = new Refusal(say("layout unfit", { goal: say(`goal ${name}`) }), { field: "layout" });
    chosen.read(() => Promise.reject(refusal));
  }

  /** The one that was put aside with this board, or else the goal as it stands, to be edited. */
  function chooseOwnGoal() {
    if (kept()[0] === recall("board")) restoreGoal();
    else if (current) choose({ goal: current.texts.goal });
    else showChoices();
  }

  /** A goal of one's own is used where it fits the new size, and is otherwise put aside. */
  function resize() {
    if (isNamed()) scramble({}, kept()[1]);
    else scramble(putAside(GOALS[0]), recall("goal"));
  }

  function scramble(changes = {}, preferred = "") {
    const { goal = recall("goal"), level = recall("level") } = changes;
    const asked = { rows: Number(rows.value), cols: Number(cols.value), goal, preferred, moves: MOVES_BY_LEVEL[level] };
    chosen.read(async (signal) => {
      const { board, goal: used } = await ask("scramble", asked, signal);
      return { ...changes, board, goal: used, ...(used === preferred && { kept: "" }) };
    });
  }

  showChoices();
  showTexts();
  chosen.read();
  const node = element(
    "div.form",
    {},
    element("div.fields", {}, field("rows", rows), field("columns", cols)),
    element(
      "div.fields",
      {},
      field("level", level),
      button("scramble", () => scramble()),
    ),
    element("div.fields", {}, field("goal layout", layout), field("metric", fieldMenu("metric", chosen.choose))),
    restore,
    element("div.fields.editors", {}, field("start", editors.board), field("goal", editors.goal)),
    chosen.verdict.node,
    element("p.help", {}, say("paste help")),
  );
  return { node, ready: chosen.ready };
}

function isNamed() {
  return GOALS.includes(recall("goal"));
}

function kept() {
  const [board, goal = ""] = recall("kept").split("~");
  return [board, goal];
}
