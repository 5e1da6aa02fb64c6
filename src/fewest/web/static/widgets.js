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

export function field(key, control, holder = control) {
  control.ariaLabel = say(key);
  return element("label.field", {}, element("span", {}, say(key)), holder);
}

/** A field for a count. The browser's own drops the keys that it does not like, and so turns 3,5 into 35. */
export function countField(key, input, min, max) {
  function step(change) {
    input.value = Math.max(min, Math.min(max, (parseInt(input.value) || 0) + change));
    input.dispatchEvent(new Event("input"));
  }
  input.inputMode = "numeric";
  input.addEventListener("keydown", (event) => {
    const change = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!change) return;
    event.preventDefault();
    step(change);
  });
  const arrow = (sign, name, change) => {
    const attributes = { type: "button", tabindex: -1, "aria-label": say(name, { name: say(key) }) };
    return element("button", { ...attributes, onclick: () => step(change) }, sign);
  };
  return field(key, input, element("div.stepper", {}, input, arrow("−", "fewer", -1), arrow("+", "more", 1)));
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
  /** Makes a control's handler, whose refusals show here. */
  const attempt = (action) => () => unattended(action().catch(blame));
  return { node, tell, blame, attempt };
}

/** A large number, or text in its place, and what it counts. */
export function stat(key, count) {
  return element("div.stat", {}, element("strong", {}, written(count)), " ", say(key, { count }));
}
