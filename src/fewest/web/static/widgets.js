// Small controls. A `key` is looked up in the catalogue.

import { CHOICES, recall } from "./address.js";
import { onRefusal, unattended } from "./api.js";
import { element, menu } from "./player/dom.js";
import { say, sentence, written } from "./player/words.js";

export function button(key, action, { primary = false } = {}) {
  const onclick = () => unattended(action());
  return element(primary ? "button.primary" : "button", { type: "button", onclick }, say(key));
}

/** A menu that shows a field of the address. Its options are worded by the keys `name value`. */
export function fieldMenu(name, onChoose, wording = (value) => say(`${name} ${value}`)) {
  const options = CHOICES[name].map((value) => [value, wording(value)]);
  return menu(options, recall(name), (value) => onChoose({ [name]: value }));
}

/** A checkbox that shows a field of the address. */
export function fieldCheck(name, onChoose) {
  const onchange = ({ target }) => onChoose({ [name]: target.checked ? "yes" : "no" });
  const box = element("input", { type: "checkbox", checked: recall(name) === "yes", onchange });
  return element("label.check", {}, box, say(`check ${name}`));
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

/** A line that screen readers announce. Its tone is "good", "bad", "hint" or none. */
export function notice() {
  const node = element("p.notice", { role: "status" });
  function tell(text = "", tone = "") {
    node.textContent = text;
    node.dataset.tone = tone;
  }
  const blame = onRefusal(({ message }) => tell(sentence(message), "bad"));
  return { node, tell, blame };
}

/** A large number, or text in its place, and what it counts. */
export function stat(key, count) {
  return element("div.stat", {}, element("strong", {}, written(count)), " ", say(key, { count }));
}

/** A key to a drawing, from `[sign, meaning]` pairs. */
export function legend(entries) {
  const items = entries.map(([sign, meaning]) => element("li", {}, sign, " ", meaning));
  return element("ul.key", { "aria-label": say("key") }, items);
}

export function swatch(tone) {
  return [element(`i.box.${tone}`), say(`key ${tone}`)];
}
