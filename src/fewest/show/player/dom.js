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
  let isStepping = false;
  const node = element(
    "select",
    {
      onkeydown: ({ key, altKey }) => (isStepping = !altKey && key !== "Enter" && key !== " "),
      onkeyup: () => (isStepping = false),
      onblur: () => (isStepping = false),
      onchange() {
        if (!isStepping) node.blur();
        onChoose(node.value);
      },
    },
    items,
  );
  return node;
}

/** Hears the keys that no control has a use for, wherever the focus is. */
export function onKeys(listener, signal = undefined) {
  const isTaken = ({ target, altKey, metaKey, defaultPrevented }) =>
    altKey || metaKey || defaultPrevented || target.matches("select, textarea, input:not([type=checkbox]), .scrolls");
  document.addEventListener("keydown", (event) => isTaken(event) || listener(event), { signal });
}
