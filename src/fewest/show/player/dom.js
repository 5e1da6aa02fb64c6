// Elements are made here and nowhere else. Strings become text nodes, so no name can turn into markup.

/** `element("button.primary", { onclick }, "Solve")`. Attributes and children that are null or false are left out. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isDrawn = ["svg", "path", "g"].includes(tag);
  const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

/** An outline on a 24 by 24 grid. */
export function icon(outline) {
  return element("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, element("path", { d: outline }));
}

/**
 * `options` are `[value, text]` pairs. After a pick from the open list the menu lets go of the keyboard, so that the
 * arrows go back to the game. It keeps it while keys step through its options in place.
 */
export function menu(options, chosen, onChoose = () => {}) {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  const node = element("select", { onkeydown, onchange }, items);
  let use = null; // "pointer" from a press until the focus leaves, or "step" while a key changes it in place
  node.addEventListener("pointerdown", () => (use = "pointer"));
  node.addEventListener("keyup", () => use === "step" && (use = null));
  node.addEventListener("blur", () => (use = null));

  /** A list that closes with no change sends no event, so the arrow that comes next is passed on. */
  function onkeydown(event) {
    const { key, altKey } = event;
    if (use !== "pointer") use = altKey || key === "Enter" || key === " " ? null : "step";
    else if (key.startsWith("Arrow") && !altKey && CSS.supports("selector(:open)") && !node.matches(":open")) {
      event.preventDefault();
      node.blur();
      document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  }

  function onchange() {
    if (use !== "step") node.blur();
    onChoose(node.value);
  }

  return node;
}

/** Hears the keys that no control has a use for, wherever the focus is. */
export function onKeys(listener, signal = undefined) {
  const isTaken = ({ target, altKey, metaKey, defaultPrevented }) =>
    altKey || metaKey || defaultPrevented || target.matches("select, textarea, input:not([type=checkbox]), .scrolls");
  document.addEventListener("keydown", (event) => isTaken(event) || listener(event), { signal });
}
