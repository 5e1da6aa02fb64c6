// Small controls. A `key` is looked up in words.js.

import { recall, remember } from "./address.js";
import { Refusal } from "./api.js";
import { element, fill } from "./player/dom.js";
import { written } from "./player/words.js";
import { say } from "./words.js";

export function button(key, onclick, { primary = false } = {}) {
  return element(primary ? "button.primary" : "button", { type: "button", onclick }, say(key));
}

/** `options` are `[value, text]` pairs. */
export function menu(options, chosen, onChoose = () => {}) {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", { onchange: (event) => onChoose(event.target.value) }, items);
}

export function worded(keys) {
  return keys.map((key) => [key, say(key)]);
}

/** A menu that the address keeps under `name`. */
export function rememberedMenu(name, keys, onChoose) {
  return menu(worded(keys), recall(name, keys), (value) => {
    remember({ [name]: value });
    onChoose();
  });
}

export function field(key, control) {
  control.ariaLabel = say(key);
  return element("label.field", {}, element("span", {}, say(key)), control);
}

export function card(key, ...children) {
  return element("section.card", { "aria-label": say(key) }, element("h2", {}, say(key)), ...children);
}

/** A card that stands beside the others where there is room. */
export function sideCard(key, ...children) {
  const node = card(key, ...children);
  node.classList.add("side");
  return node;
}

/** A line that screen readers announce. Its tone is "good", "bad" or none. */
export function notice() {
  const node = element("p.notice", { role: "status" });
  function tell(text = "", tone = "") {
    node.textContent = text;
    node.dataset.tone = tone;
  }
  /** Show a refusal here; any other error goes on its way. */
  function blame(error) {
    if (!(error instanceof Refusal)) throw error;
    tell(say("refused", { reason: sentence(error.message) }), "bad");
  }
  return { node, tell, blame };
}

/** A large number, or text in its place, and what it counts. */
export function stat(key) {
  const node = element("div.stat");
  return { node, show: (count) => fill(node, element("strong", {}, written(count)), " ", say(key, { count })) };
}

export function sentence(clause) {
  return clause[0].toUpperCase() + clause.slice(1).replace(/\.?$/, ".");
}
