// Two banks, any islands, and a boat; or two ends of a bridge, and a torch.

import { element, fill } from "./dom.js";
import { say, written } from "./words.js";

const MOST_DRAWN = 6; // of one kind; a larger kind is one figure with a count

/** A party is `[kind, count, trips left or null]`. This adds up those that are alike, and leaves out the empty. */
export function joined(parties) {
  const alike = Map.groupBy(parties, ([kind, , trips]) => `${kind} ${trips}`);
  const total = (same) =>
    same[0].with(
      1,
      same.reduce((sum, [, count]) => sum + count, 0),
    );
  const present = [...alike.values()].map(total).filter(([, count]) => count > 0);
  return present.sort((one, two) => one[0] - two[0] || two[2] - one[2]);
}

/** With `onPick(party)`, travellers can be pressed to get in the boat (a count of 1) or out of it (-1). */
export function riverView({ travellers, places, vessel, bridge }, onPick = null) {
  const last = places.length - 1;
  const group = (selector, name) => element(selector, { role: "group", "aria-label": name });
  const lands = places.map((name, place) => group(place % last ? "div.land.island" : "div.land.bank", name));
  const boat = group("div.boat", vessel);
  const lane = element("div.lane", {}, boat);
  lands.forEach((land, place) => (land.style.order = place % last ? 2 * place : ""));
  const water = element("div.water", {}, lands.slice(1, -1), lane);
  const node = element(bridge ? "div.river.bridge" : "div.river", {}, lands[0], water, lands[last]);
  let latest = null;

  function figure([kind, count, trips], change, isEnabled) {
    const { one, several, icon, details: own, number } = travellers[kind];
    const pressable = { "data-kind": kind, disabled: !isEnabled, onclick: () => onPick([kind, change, trips]) };
    const details = [...own, trips !== null && say("trips left", { count: trips })].filter(Boolean);
    return element(
      onPick ? "button.figure" : "span.figure",
      onPick ? pressable : {},
      element("span.face", { "aria-hidden": "true" }, icon),
      number > MOST_DRAWN && element("span.count", {}, written(count)),
      element("span.name", {}, count === 1 ? one : several),
      details.map((text) => element("span.detail", {}, text)),
    );
  }

  function crowd(parties, change, isEnabled) {
    return parties.flatMap(([kind, count, trips]) => {
      const sizes = travellers[kind].number > MOST_DRAWN ? [count] : Array(count).fill(1);
      return sizes.map((size) => figure([kind, size, trips], change, isEnabled));
    });
  }

  function draw({ groups, boat: mooring }, aboard) {
    // It never shrinks as a bank empties, or the buttons below would move from under the pointer.
    if (node.offsetHeight) node.style.minHeight = `${node.offsetHeight}px`;
    const focused = node.contains(document.activeElement) && document.activeElement;
    const home = focused && focused.parentElement;
    lands.forEach((land, place) => {
      const isHere = place === mooring;
      land.classList.toggle("moored", isHere);
      const boarded = isHere ? aboard.map(([kind, count, trips]) => [kind, -count, trips]) : [];
      fill(land, crowd(joined([...groups[place], ...boarded]), 1, isHere));
    });
    fill(boat, crowd(aboard, -1, true));
    const isAtIsland = mooring % last > 0;
    boat.style.setProperty("--way", isAtIsland ? 0.5 : mooring / last);
    lane.style.order = isAtIsland ? 2 * mooring + 1 : 2 * last;
    if (focused) {
      const alike = `[data-kind="${focused.dataset.kind}"]:enabled`;
      (home.querySelector(alike) ?? home.querySelector(":enabled") ?? node.querySelector(alike))?.focus();
    }
  }

  /** At the goal, those aboard step ashore once the boat has arrived. */
  async function show(picture) {
    const call = (latest = {});
    draw(picture, picture.aboard);
    if (!picture.done) return;
    await Promise.allSettled(boat.getAnimations().map((sailing) => sailing.finished));
    if (latest === call) draw(picture, []);
  }

  /** Tints "left", "right", "island", "boat" or nothing. */
  function blame(wanted) {
    lands.forEach((land, place) =>
      land.classList.toggle("blamed", wanted === ({ 0: "left", [last]: "right" }[place] ?? "island")),
    );
    boat.classList.toggle("blamed", wanted === "boat");
  }

  return { node, show, blame };
}
