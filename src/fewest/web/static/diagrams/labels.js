// A state as a few characters, for the nodes of a diagram and the entries of a list.

import { rowsOf } from "../player/board.js";
import { say, written } from "../player/words.js";

const MOST_REPEATED = 2;

/** `label(picture)`, and the `[sign, meaning]` pairs that explain it. */
export function labelling(setting) {
  if (setting.kind === "plain") return { label: (name) => name, signs: [] };
  if (setting.kind === "river") return riverLabelling(setting);
  const width = Math.max(0, ...Object.values(setting.labels).map((text) => text.length));
  return { label: (board) => rowsOf(board, setting, width, "·").join("\n"), signs: [] };
}

/** A label leaves out the right bank, which holds everyone else, unless their trips left tell states apart. */
function riverLabelling({ travellers, places, bridge }) {
  const signs = travellers.map((traveller) => signOf(traveller, travellers));
  const vessel = bridge ? "🔦" : "⛵";
  const crowd = ([kind, count, trips]) =>
    (travellers[kind].number > MOST_REPEATED ? `${count}${signs[kind]}` : signs[kind].repeat(count)) +
    (trips === null ? "" : `(${trips})`);
  const place = (group, hasBoat) => [...group.map(crowd), hasBoat && vessel].filter(Boolean).join(" ") || "–";
  const shown = travellers.some(({ limited }) => limited) ? places.length : places.length - 1;
  return {
    label: ({ groups, boat }) =>
      groups
        .slice(0, shown)
        .map((group, number) => place(group, number === boat))
        .join(" | "),
    signs: [
      ...travellers.map(({ several }, kind) => [signs[kind], several]).filter(([sign, name]) => sign !== name),
      [vessel, say(bridge ? "key torch" : "key boat")],
      ...(shown === places.length ? [["( )", say("key trips")]] : []),
    ],
    note: say("boxes show", { places: places.slice(0, shown).join(" | ") }),
  };
}

/** Kinds that share an icon, as the three husbands do, are told apart by the ends of their names. */
function signOf({ icon, one }, travellers) {
  const isShared = travellers.filter((other) => other.icon === icon).length > 1;
  const ending = one.split(" ").at(-1);
  return !isShared ? icon : ending.length <= 2 && ending !== one ? icon + ending : `[${one}]`;
}

/** A river's state in full. */
export function description({ travellers, places, bridge }, { groups, boat }) {
  const counted = ([kind, count, trips]) => {
    const { one, several, number } = travellers[kind];
    const who = number === 1 ? one : `${written(count)} ${count === 1 ? one : several}`;
    return trips === null ? who : `${who} (${say("trips left", { count: trips })})`;
  };
  const lines = groups.map((group, place) => {
    const there = [...group.map(counted), place === boat && say(bridge ? "the torch" : "the boat")].filter(Boolean);
    return `${places[place]}: ${there.join(", ") || say("nobody")}.`;
  });
  return lines.join(" ");
}
