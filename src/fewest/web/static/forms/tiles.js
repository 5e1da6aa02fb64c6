// Choosing a board: by size and scramble, or by typing. The server reads the text, in any layout that fewest knows.

import { recall, remember } from "../address.js";
import { ask } from "../api.js";
import { element, menu } from "../player/dom.js";
import { say, sentence } from "../player/words.js";
import { button, field, fieldMenu } from "../widgets.js";
import { choice } from "./choice.js";

const SIDES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => [side, side]);
const GOALS = ["blank-last", "blank-first", "snail"];
const MOVES_BY_LEVEL = { easy: 8, medium: 24, random: null };

export function tileForm(signal, onPuzzle) {
  const question = () => ({ board: recall("board"), goal: recall("goal"), metric: recall("metric") });
  const chosen = choice({ question, show, progress: { moves: "", step: 0 } }, signal, onPuzzle);
  const [rows, cols] = [0, 1].map(() => menu(SIDES, 3, resize));
  const level = fieldMenu("level", (changes) => scramble(changes));
  const layouts = [...GOALS, "custom"].map((name) => [name, say(`goal ${name}`)]);
  const layout = menu(layouts, isNamed() ? recall("goal") : "custom", chooseLayout);
  const editors = { board: editor("board"), goal: editor("goal") };
  const restore = button("restore goal", restoreGoal);
  restore.hidden = !recall("kept");
  let shown = null;

  function editor(name) {
    return chosen.editor(name, "textarea", { rows: 3, wrap: "off" });
  }

  function show(puzzle) {
    const { setting, texts, solvable, reachable, remark } = (shown = puzzle);
    [rows.value, cols.value] = [setting.rows, setting.cols];
    layout.value = isNamed() ? recall("goal") : "custom";
    if (!isNamed()) remember({ kept: "" });
    restore.hidden = !recall("kept");
    for (const [name, textarea] of Object.entries(editors)) {
      if (textarea !== document.activeElement) textarea.value = texts[name];
      textarea.rows = Math.max(3, setting.rows);
      textarea.classList.toggle("wide", setting.cols > 5);
    }
    const advice = reachable.length ? say("try goal", { goal: say(`goal ${reachable[0]}`) }) : "";
    const words = [remark && sentence(remark), ...(solvable ? [say("solvable")] : [say("not solvable"), advice])];
    chosen.verdict.tell(words.filter(Boolean).join(" "), solvable ? "good" : "bad");
  }

  /** The changes that put a goal of one's own aside, with its board. */
  function putAside(goal) {
    return { goal, ...(!isNamed() && { kept: `${recall("board")}~${recall("goal")}` }) };
  }

  function restoreGoal() {
    const [board, goal] = kept();
    [editors.board.value, editors.goal.value] = [board, goal];
    chosen.choose({ board, goal, kept: "" });
  }

  function chooseLayout(name) {
    if (name !== "custom") return chosen.choose(putAside(name));
    if (recall("kept")) return restoreGoal();
    if (shown) chosen.choose({ goal: shown.texts.goal });
  }

  function resize() {
    scramble(isNamed() ? {} : putAside(GOALS[0]));
  }

  function scramble(changes = {}) {
    const { goal = recall("goal"), level = recall("level") } = changes;
    const asked = { rows: Number(rows.value), cols: Number(cols.value), goal, moves: MOVES_BY_LEVEL[level] };
    chosen.read(async (signal) => ({ ...changes, ...(await ask("scramble", asked, signal)) }));
  }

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
