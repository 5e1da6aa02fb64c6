// The Learn view: one search step by step, and all the algorithms side by side.

import { recall, remember } from "../address.js";
import { ask, onRefusal, retryLater, successive, unattended } from "../api.js";
import { drawTypedGraph } from "../diagrams/typed-graph.js";
import { graphForm } from "../forms/graph.js";
import { riverForm } from "../forms/river.js";
import { tileForm } from "../forms/tiles.js";
import { element, fill, onKeys } from "../player/dom.js";
import { showLesson } from "../player/lesson.js";
import { say } from "../player/words.js";
import { summary } from "../summary.js";
import { card, field, fieldMenu, notice, sideCard } from "../widgets.js";
import { comparison } from "./comparison.js";

const FORMS = { tiles: tileForm, river: riverForm, graph: graphForm };
const INFORMED = ["astar", "greedy", "idastar"];
const ORDERED_BY_COST = ["astar", "greedy", "dijkstra"];

export function learnPage(signal) {
  const [nextForm, nextTrace] = [0, 1].map(() => successive(signal));
  const ready = () => form.ready();
  const menus = {
    algorithm: fieldMenu("algorithm", chooseOption, say),
    heuristic: fieldMenu("heuristic", chooseOption),
    ties: fieldMenu("ties", chooseOption),
  };
  const fields = Object.entries(menus).map(([name, menu]) => field(name, menu));
  const study = fieldMenu("study", (changes) => {
    remember({ ...changes, step: 0 }, { isNew: true });
    openForm();
  });
  const [formHolder, drawing, lessonHolder] = ["div", "div", "div.lesson"].map((tag) => element(tag));
  const [about, trouble, chart] = [element("p.help"), notice(), comparison(ready, signal)];
  const drawingCard = card("typed graph", drawing);
  let [form, puzzle, lesson] = [null, null, null];
  let isValid = false;

  function openForm() {
    onPuzzle((puzzle = lesson = null));
    [lessonHolder, drawing].forEach((holder) => fill(holder));
    drawingCard.hidden = recall("study") !== "graph";
    form = FORMS[recall("study")](nextForm(), onPuzzle);
    fill(formHolder, form.node);
    showOptions();
  }

  function onPuzzle(chosen) {
    isValid = chosen !== null;
    for (const holder of [lessonHolder, drawing]) holder.classList.toggle("stale", !isValid);
    lessonHolder.inert = !isValid;
    chart.follow(chosen);
    if (!chosen) return nextTrace();
    if (chosen !== puzzle && chosen.edges) drawTypedGraph(drawing, chosen);
    puzzle = chosen;
    unattended(trace());
  }

  function chooseOption(changes) {
    remember({ ...changes, step: 0 });
    showOptions();
    trouble.attempt(isValid ? trace : ready)();
  }

  function showOptions() {
    const algorithm = recall("algorithm");
    menus.heuristic.parentElement.hidden = recall("study") !== "tiles" || !INFORMED.includes(algorithm);
    menus.ties.parentElement.hidden = !ORDERED_BY_COST.includes(algorithm);
    about.textContent = say(`about ${algorithm}`);
  }

  async function trace() {
    const [algorithm, ties, asking] = [recall("algorithm"), recall("ties"), nextTrace()];
    const options = { algorithm, ties, ...(recall("study") === "tiles" && { heuristic: recall("heuristic") }) };
    const applies = puzzle.algorithms.includes(algorithm);
    lessonHolder.inert = true; // until it is this search's
    trouble.tell(applies ? "" : say("needs one goal"), "bad");
    const fail = (refusal) => (trouble.blame(refusal), retryLater(refusal, trouble.attempt(trace), asking));
    const answer = applies && (await ask("trace", { ...puzzle.question, ...options }, asking).catch(onRefusal(fail)));
    lessonHolder.inert = false;
    lesson = answer ? open(algorithm, answer) : null;
    if (!answer) fill(lessonHolder);
  }

  function open(algorithm, { verdict, ...traced }) {
    const reason = verdict?.status === "solved" ? say(`unproved ${algorithm}`) : verdict?.reason;
    const ending = verdict && summary(puzzle, { ...verdict, reason, lower_bound: 0 });
    const shown = { ...traced, setting: puzzle.setting, ending };
    return showLesson(lessonHolder, shown, parseInt(recall("step")) || 0, (step) => remember({ step }));
  }

  // A click on a lesson that is waiting asks the form why.
  const waiting = element("div", { onclick: () => isValid || trouble.attempt(ready)() }, lessonHolder);
  onKeys((event) => lessonHolder.inert || lesson?.onKey(event), signal);
  openForm();
  const cards = [
    card("step through", element("div.fields.options", {}, fields), about, trouble.node, waiting),
    sideCard("puzzle", field("study", study), formHolder),
    drawingCard,
    card("compare algorithms", chart.node),
  ];
  return { cards, ready };
}
