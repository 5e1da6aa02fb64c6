// A state as a few characters, for the nodes of a diagram and the entries of a list.

import { rowsOf } from "./player/board.js";

const BOAT = "⛵";
const MOST_REPEATED = 2;

export function stateLabel(setting, state) {
  if (setting.kind === "tiles") return rowsOf(state, setting.cols, String(state.length - 1).length, "·").join("\n");
  const waiting = setting.travellers.map((traveller, kind) => crowdLabel(setting, traveller, state[kind]));
  return [...waiting, state.at(-1) ? "" : BOAT].filter(Boolean).join(" ") || "✓";
}

/** Kinds that share an icon, as the three husbands do, are told apart by the end of their names. */
function crowdLabel({ travellers }, { icon, one, number }, count) {
  const isShared = travellers.filter((other) => other.icon === icon).length > 1;
  const sign = isShared ? icon + one.at(-1) : icon;
  if (!count) return "";
  return number > MOST_REPEATED ? `${count}${sign}` : sign.repeat(count);
}
