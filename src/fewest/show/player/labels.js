// A state as a few characters, for the nodes of a diagram and the entries of a list, and the key to them.

import { rowsOf } from "./board.js";
import { element } from "./dom.js";
import { say, written } from "./words.js";

const MOST_REPEATED = 2;
const MOST_LETTERS = 4; // of a name, in a sign

/** `label(picture)`, and the `[sign, meaning]` pairs that explain it. */
export function labelling(setting) {
  if (setting.kind === "plain") return { label: (name) => name, signs: [] };
  if (setting.kind === "river") return riverLabelling(setting);
  const width = Math.max(0, ...Object.values(setting.labels).map((text) => text.length));
  return { label: (board) => rowsOf(board, setting, width, "·").join("\n"), signs: [] };
}

/** A label leaves out the right bank, which holds everyone else, unless their trips left tell states apart. */
function riverLabelling({ travellers, places, bridge }) {
  const signs = signsOf(travellers);
  const vessel = bridge ? "🔦" : "⛵";
  const isCounted = (kind, count) => travellers[kind].number > MOST_REPEATED || (count > 1 && /\w/.test(signs[kind]));
  const crowd = ([kind, count, trips]) =>
    (isCounted(kind, count) ? `${count}${signs[kind]}` : signs[kind].repeat(count)) +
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
      ...travellers.map(({ several }, kind) => [signs[kind], several]).filter(([sign]) => !sign.startsWith("[")),
      [vessel, say(bridge ? "key torch" : "key boat")],
      ...(shown === places.length ? [["( )", say("key trips")]] : []),
    ],
    note: say("boxes show", { places: places.slice(0, shown).join(" | ") }),
  };
}

/** An icon that is shared gains the end of the name, as the three husbands' does, and then as much of it as it takes. */
function signsOf(travellers) {
  function signAt(level, { icon, one, several }) {
    const [, stem, ending = ""] = one.match(/^(.*?)(?: (\S{1,2}))?$/s);
    if (level < 2) return icon + (level ? ending : "");
    const letters = [...stem].slice(0, level).join("");
    return level <= MOST_LETTERS ? letters[0].toUpperCase() + letters.slice(1) + ending : `[${several}]`;
  }
  const isOwn = (level, kind) =>
    travellers.every((other) => other === kind || signAt(level, other) !== signAt(level, kind));
  const levels = [...Array(MOST_LETTERS + 2).keys()];
  return travellers.map((kind) =>
    signAt(
      levels.find((level) => isOwn(level, kind)),
      kind,
    ),
  );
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

/** A key to a drawing, from `[sign, meaning]` pairs. */
export function legend(entries) {
  const items = entries.map(([sign, meaning]) => element("li", {}, sign, " ", meaning));
  return element("ul.key", { "aria-label": say("key") }, items);
}

export function swatch(tone) {
  return [element(`i.box.${tone}`), say(`key ${tone}`)];
}
