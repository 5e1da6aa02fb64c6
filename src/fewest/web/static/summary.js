// How a search ended, in words.

import { say } from "./player/words.js";

/** Such as "5 crossings, in 17 minutes". */
export function lengthText({ setting, unit }, count, cost) {
  const length = say(setting.kind === "river" ? "crossings" : "moves", { count });
  const isCounted = unit === "moves" || unit === "crossings";
  return isCounted ? length : say(`with ${unit}`, { length, count: cost, time: cost, cost });
}

export function summary(puzzle, verdict, phrase = "solved") {
  const { status, length, cost, optimal, lower_bound: bound, reason, algorithm, expanded } = verdict;
  if (status !== "solved") return say(status === "stopped" && bound ? "stopped with bound" : status, { reason, bound });
  return say(phrase, {
    length: lengthText(puzzle, length, cost),
    quality: say(optimal ? "optimal" : bound ? "not optimal with bound" : "not optimal", { reason, bound }),
    work: expanded ? say("work", { algorithm: say(algorithm), states: say("states", { count: expanded }) }) : "",
  });
}
