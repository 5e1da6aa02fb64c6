// One search under way: its progress, and a button that cancels it.

import { ask } from "./api.js";
import { element } from "./player/dom.js";
import { button } from "./widgets.js";
import { say } from "./words.js";

const PATIENCE_MILLISECONDS = 1500; // for the best so far, after a cancel; compiling cannot be interrupted

/** `answer` settles with the result, which after a cancel is the best so far, or `{}` if none came in time. */
export function solving(question, signal) {
  const search = crypto.randomUUID();
  const impatience = new AbortController();
  const bar = element("progress", { "aria-label": say("searching") });
  const report = element("p.help", {}, say("preparing"));
  let bounds = []; // they stay on show while larger tables are built
  const cancel = button("cancel", () => {
    cancel.disabled = true;
    setTimeout(() => impatience.abort(), PATIENCE_MILLISECONDS);
    ask("stop", { search }, signal);
  });

  function onProgress({ stage, seconds, expanded, lower_bound: least, cost, fraction }) {
    if (least) bounds = [say("at least", { least: Math.ceil(least) }), cost !== null && say("best so far", { cost })];
    const work = say(stage === "searching" ? "expanded so far" : "preparing", {
      count: expanded,
      seconds: Math.floor(seconds),
    });
    report.textContent = [work, ...bounds].filter(Boolean).join(" · ");
    if (fraction === null) bar.removeAttribute("value");
    else bar.value = fraction;
  }

  const either = AbortSignal.any([signal, impatience.signal]);
  const answer = ask("solve", { ...question, search }, either, onProgress).catch((error) => {
    if (signal.aborted || !impatience.signal.aborted) throw error;
    return {};
  });
  const node = element("div.solving", {}, element("div", {}, bar, report), cancel);
  return { node, answer, focus: () => cancel.focus({ preventScroll: true }) };
}
