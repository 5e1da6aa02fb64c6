// One search under way: its progress, and a button that cancels it.

import { ask, onRefusal } from "../api.js";
import { element } from "../player/dom.js";
import { say } from "../player/words.js";
import { button } from "../widgets.js";

const PATIENCE_MILLISECONDS = 1500; // for the best so far, after a cancel; compiling cannot be interrupted

/**
 * `answer` settles with the result, which after a cancel is the best so far. `known()` gives what other searches have
 * found, if anything, so that the figures on show never get worse.
 */
export function solving(question, known, signal) {
  const search = crypto.randomUUID();
  const impatience = new AbortController();
  const bar = element("progress", { "aria-label": say("searching") });
  const report = element("p.help", {}, say("preparing"));
  let [least, cost] = [0, Infinity];
  const cancel = button("cancel", () => {
    cancel.disabled = true;
    setTimeout(() => impatience.abort(), PATIENCE_MILLISECONDS);
    return ask("stop", { search }, signal).catch(onRefusal(() => impatience.abort()));
  });

  function onProgress(progress) {
    least = Math.max(least, progress.lower_bound ?? 0, known()?.lower_bound ?? 0);
    cost = Math.min(cost, progress.cost ?? Infinity, known()?.cost ?? Infinity);
    const fields = { count: progress.expanded, seconds: Math.floor(progress.seconds), least, cost };
    const work = progress.stage === "searching" ? "expanded so far" : "preparing";
    const keys = [work, least > 0 && "at least", cost < Infinity && "best so far"].filter(Boolean);
    report.textContent = keys.map((key) => say(key, fields)).join(" · ");
    if (progress.fraction === null) bar.removeAttribute("value");
    else bar.value = progress.fraction;
  }

  const either = AbortSignal.any([signal, impatience.signal]);
  const answer = ask("solve", { ...question, search }, either, onProgress).catch((error) => {
    if (signal.aborted || !impatience.signal.aborted) throw error;
    return { status: "stopped", cost: null, moves: [], lower_bound: least, reason: say("cancelled") };
  });
  const node = element("div.solving", {}, element("div", {}, bar, report), cancel);
  return { node, answer, focus: () => cancel.focus({ preventScroll: true }) };
}
