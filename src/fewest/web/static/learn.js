// The Learn view: one search step by step, and all the algorithms side by side.

import { ask, successive } from "./api.js";
import { comparison } from "./comparison.js";
import { element, fill } from "./player/dom.js";
import { transport } from "./player/transport.js";
import { written } from "./player/words.js";
import { riverForm } from "./river-form.js";
import { nodeBox, searchTree } from "./search-tree.js";
import { tileForm } from "./tile-form.js";
import { card, field, notice, rememberedMenu, sideCard } from "./widgets.js";
import { say } from "./words.js";

const FORMS = { tiles: tileForm, river: riverForm };
const INFORMED = ["astar", "greedy", "idastar"];
const OPTIONS = {
  algorithm: [...INFORMED, "bfs", "dfs", "iddfs", "dijkstra", "bidirectional"],
  heuristic: ["hamming", "manhattan", "linear-conflict"],
  ties: ["deepest", "oldest"],
};
const ORDERED_BY_COST = ["astar", "greedy", "dijkstra"];
const MOST_LISTED = 30;
const STEP_MILLISECONDS = 900;

export function learnPage(signal) {
  const [nextForm, nextPuzzle, nextTrace] = [0, 1, 2].map(() => successive(signal));
  const menus = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, keys]) => [name, rememberedMenu(name, keys, trace)]),
  );
  const study = rememberedMenu("study", Object.keys(FORMS), chooseForm);
  const [formHolder, lessonHolder, chartHolder] = ["div", "div.form.lesson", "div"].map((selector) =>
    element(selector),
  );
  const about = element("p.help");
  const trouble = notice();
  let puzzle = null;

  function chooseForm() {
    const form = FORMS[study.value](nextForm(), (chosen) => {
      puzzle = chosen;
      fill(chartHolder, comparison(puzzle.question, nextPuzzle()));
      trace();
    });
    fill(formHolder, form);
  }

  async function trace() {
    if (!puzzle) return;
    const options = Object.fromEntries(Object.entries(menus).map(([name, menu]) => [name, menu.value]));
    const { setting, question } = puzzle;
    menus.heuristic.parentElement.hidden = setting.kind !== "tiles" || !INFORMED.includes(options.algorithm);
    menus.ties.parentElement.hidden = !ORDERED_BY_COST.includes(options.algorithm);
    about.textContent = say(`about ${options.algorithm}`);
    const lesson = await ask("trace", { ...question, ...options }, nextTrace()).catch(trouble.blame);
    if (lesson) trouble.tell(lesson.steps.length ? "" : lesson.summary);
    if (lesson?.steps.length) showLesson(lessonHolder, setting, lesson);
    else fill(lessonHolder);
  }

  const options = element(
    "div.fields.options",
    {},
    Object.entries(menus).map(([name, menu]) => field(name, menu)),
  );
  chooseForm();
  return [
    card("step through", options, about, trouble.node, lessonHolder),
    sideCard("puzzle", field("kind of puzzle", study), formHolder),
    card("compare algorithms", chartHolder),
  ];
}

function showLesson(holder, setting, lesson) {
  const { nodes, steps, informed, summary } = lesson;
  const tree = searchTree(setting, lesson);
  const caption = element("p.caption", { "aria-live": "polite" });
  const lists = element("div.lists");
  const key = ["current", "open", "closed"].map((tone) =>
    element("span", {}, element(`i.box.${tone}`), say(`key ${tone}`)),
  );
  const overview = element("input", { type: "checkbox", onchange: () => show(shown) });
  const last = steps.length + 1;
  let shown = 0;

  function list(name, ids) {
    const entries = ids
      .slice(0, MOST_LISTED)
      .map((id) => element(`li.${name}`, {}, nodeBox(setting, nodes[id], informed)));
    if (ids.length > MOST_LISTED)
      entries.push(element("li.help", {}, say("and more", { count: ids.length - MOST_LISTED })));
    const heading = element(
      "h3",
      {},
      `${say(name)} (${written(ids.length)}) `,
      element("span.help", {}, say(`${name} order`)),
    );
    return element("div", {}, heading, element("ol", { tabindex: 0, "aria-label": say(name) }, entries));
  }

  function show(number) {
    const step = steps[Math.min(number, steps.length) - 1] ?? { open: [steps[0].node], closed: [] };
    tree.show((shown = number), overview.checked);
    fill(lists, list("open", step.open), list("closed", step.closed.toReversed()));
    if (number === last) caption.textContent = summary ?? say("cut short", { count: steps.length });
    else caption.textContent = number ? stepText(step, number) : say("before search");
  }

  // The tree measures its boxes, so it must be in the page before its first step.
  fill(
    holder,
    tree.node,
    element("div.key", {}, key, element("label.check", {}, overview, say("overview"))),
    caption,
    lists,
  );
  caption.after(transport([...Array(last + 1).keys()], STEP_MILLISECONDS, show).node);
}

function stepText({ added, round, backward }, number) {
  const text = say(backward ? "expands backward" : "expands", { number, count: added.length });
  return round > 1 ? `${say("round", { round })} ${text}` : text;
}
