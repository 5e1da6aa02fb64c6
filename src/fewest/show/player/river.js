// Two banks and a boat. A state is the count of each kind on the left bank, and then the boat's side.

import { element, fill } from "./dom.js";
import { playerSays, written } from "./words.js";

const MOST_DRAWN = 6; // of one kind; a larger kind is one figure with a count

/** With `onPick(kind, change)`, those beside the boat can be pressed to get in (1), and those in it to get out (-1). */
export function riverView({ travellers, places, goal }, onPick = null) {
  const [left, right, boat] = ["div.bank", "div.bank", "div.boat"].map((selector, place) =>
    element(selector, { role: "group", "aria-label": places[place] }),
  );
  const node = element("div.river", {}, left, element("div.water", {}, boat), right);
  const nobody = travellers.map(() => 0);
  let latest = null;

  function figure(kind, count, change, isEnabled) {
    const { one, several, icon, time, number } = travellers[kind];
    const name = count === 1 ? one : several;
    const pressable = { "data-kind": kind, disabled: !isEnabled, onclick: () => onPick(kind, change) };
    return element(
      onPick ? "button.figure" : "span.figure",
      { title: name, ...(onPick && pressable) },
      element("span.face", { "aria-hidden": "true" }, icon),
      number > MOST_DRAWN && element("span.count", {}, written(count)),
      element("span.name", {}, name),
      time !== null && element("span.name", {}, playerSays("time", { time })),
    );
  }

  function crowd(group, change, isEnabled) {
    return group.flatMap((count, kind) => {
      const sizes = travellers[kind].number > MOST_DRAWN ? [count].filter(Boolean) : Array(count).fill(1);
      return sizes.map((size) => figure(kind, size, change, isEnabled));
    });
  }

  function draw(state, aboard) {
    // It never shrinks as a bank empties, or the buttons below would move from under the pointer.
    if (node.offsetHeight) node.style.minHeight = `${node.offsetHeight}px`;
    const side = state.at(-1);
    const banks = [state.slice(0, -1), travellers.map(({ number }, kind) => number - state[kind])];
    banks[side] = banks[side].map((count, kind) => count - aboard[kind]);
    const focused = node.contains(document.activeElement) && document.activeElement;
    const home = focused && focused.parentElement;
    [left, right].forEach((bank, place) => fill(bank, crowd(banks[place], 1, place === side)));
    fill(boat, crowd(aboard, -1, true));
    boat.classList.toggle("across", side === 1);
    if (focused) {
      const alike = `[data-kind="${focused.dataset.kind}"]:enabled`;
      (home.querySelector(alike) ?? node.querySelector(alike))?.focus();
    }
  }

  /** Those `aboard` count as being on the boat's side. At the goal they step ashore once the boat has arrived. */
  async function show(state, aboard = null) {
    const call = (latest = {});
    draw(state, aboard ?? nobody);
    if (String(state) !== String(goal)) return;
    await Promise.allSettled(boat.getAnimations().map((sailing) => sailing.finished));
    if (latest === call) draw(state, nobody);
  }

  return { node, show };
}
