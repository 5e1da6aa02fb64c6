// One traced search: its tree, its lists, and a sentence for each step.

import { element, fill } from "./dom.js";
import { labelling, legend, swatch } from "./labels.js";
import { searchTree } from "./search-tree.js";
import { transport } from "./transport.js";
import { say, written } from "./words.js";

const MOST_LISTED = 30;
const STEP_MILLISECONDS = 900;

/** `method` says how the algorithm is shown: see `Method` in search/tracing/lesson.py. `ending` is null if cut short. */
export function showLesson(holder, { setting, method, nodes, steps, ending }, first = 0, onStep = () => {}) {
  const { label, signs, note } = labelling(setting);
  const { measure, deepens, dropped } = method;
  const isTwoWay = steps[0].open.length > 1;
  const kept = deepens ? "held" : "closed";
  const tree = searchTree(nodes, steps, nodeBox, kept, dropped);
  const caption = element("p.caption", { "aria-live": "polite" });
  const limit = element("p.limit", { hidden: !deepens });
  const lists = element("div.lists");
  const hasOver = nodes.some(({ over }) => over);
  const tones = ["current", "open", kept, !deepens && "lineage", dropped, hasOver && "over", isTwoWay && "meeting"];

  /** A node's state and costs, as the tree and the lists both show it. */
  function nodeBox(number) {
    const { picture, g, h, f } = nodes[number];
    const text = label(picture);
    const isWords = setting.kind === "plain" && !text.includes("\n");
    const costs = {
      depth: say("depth is", { g }),
      g: say("g is", { g }),
      h: [`g${written(g)} `, element("b", {}, `h${written(h)}`)],
      f: [`g${written(g)} h${written(h)} `, element("b", {}, `f${written(f)}`)],
    }[measure];
    return element("div.box", {}, element(isWords ? "pre.words" : "pre", {}, text), element("small", {}, costs));
  }

  function list(tone, side, numbers) {
    const entries = numbers.slice(0, MOST_LISTED).map((number) => element(`li.${tone}`, {}, nodeBox(number)));
    const more = numbers.length - entries.length;
    if (more) entries.push(element("li.help", {}, say("and more", { count: more })));
    const name = say(`list ${tone}`) + (isTwoWay ? say(side ? "from goal" : "from start") : "");
    const order = element("span.help", {}, say(`order ${tone}`));
    const heading = element("h3", {}, `${name} (${written(numbers.length)}) `, order);
    return element("div", {}, heading, element("ol.scrolls", { tabindex: 0, "aria-label": name }, entries));
  }

  function stepText(number) {
    const { node, added, over, round, meeting, meeting_cost: cost } = steps[number];
    if (ending && number === steps.length - 1) return ending;
    const isLast = number === steps.length - 1;
    const opening = say(isTwoWay ? "before both searches" : "before search", { count: steps[0].open[0].length });
    if (!number) return isLast ? `${opening} ${say("too large")}` : opening;
    const before = steps[number - 1];
    const parts = [
      round > before.round && say(deepens ? "new limit" : "new round"),
      say(nodes[node].side ? "expands backward" : "expands", { number, count: added }),
      over > 0 && say("over the limit", { count: over }),
      meeting && String(meeting) !== String(before.meeting) && say("they meet", { cost }),
      isLast && say("cut short", { count: number }),
    ];
    return parts.filter(Boolean).join(" ");
  }

  function show(number) {
    const step = steps[number];
    onStep(number);
    tree.show(number);
    const closed = (side) =>
      deepens ? list("held", side, step.closed[side]) : list("closed", side, step.closed[side].toReversed());
    fill(
      lists,
      step.open.flatMap((open, side) => [list("open", side, open), closed(side)]),
    );
    if (deepens) limit.textContent = say(measure === "depth" ? "depth limit" : "f limit", step);
    caption.textContent = stepText(number);
  }

  // The tree measures its boxes, so it must be in the page before its first step.
  const key = [legend([...tones.filter(Boolean).map(swatch), ...signs]), note ? element("p.help", {}, note) : null];
  fill(holder, limit, tree.node, caption, lists, key);
  const controls = transport([...steps.keys()], STEP_MILLISECONDS, show, first);
  caption.before(controls.node);
  return controls;
}
