// The address holds the view, the puzzle and the language, as in #tiles?board=8,6,7/2,5,4/3,0,1&lang=pt

const DEFAULTS = {
  board: "4,1,5/7,0,2/8,3,6",
  goal: "blank-last",
  river: "",
  sheep: "3",
  wolves: "3",
  boat: "2",
  safe: "no",
  study: "tiles",
  algorithm: "astar",
  heuristic: "manhattan",
  ties: "deepest",
  lang: navigator.language.startsWith("pt") ? "pt" : "en",
};

function parts() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, fields: new URLSearchParams(query) };
}

export function currentView() {
  return parts().view;
}

/** One field. If it is not among `choices`, it has its default. */
export function recall(name, choices = null) {
  const value = parts().fields.get(name);
  return value === null || (choices && !choices.includes(value)) ? DEFAULTS[name] : value;
}

export function remember(changes) {
  history.replaceState(null, "", linkTo(currentView(), changes));
}

export function linkTo(view, changes = {}) {
  const { fields } = parts();
  for (const [name, value] of Object.entries(changes)) {
    if (String(value) === DEFAULTS[name] && name !== "lang") fields.delete(name);
    else fields.set(name, value);
  }
  const query = String(fields).replaceAll("%2C", ",").replaceAll("%2F", "/");
  return `#${view}${query && "?"}${query}`;
}
