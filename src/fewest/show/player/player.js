// Plays the frames of a solution. Saved files, notebooks and the web page all use this.

import { boardView } from "./board.js";
import { element } from "./dom.js";
import { riverView } from "./river.js";
import { transport } from "./transport.js";

const KINDS = {
  tiles: { view: boardView, milliseconds: 400 },
  river: { view: riverView, milliseconds: 1200 },
  plain: { view: textView, milliseconds: 900 },
};

/** `onState(state)` follows what is shown. */
export function player({ setting, frames, summary, note }, onState = () => {}) {
  const { view, milliseconds } = KINDS[setting.kind];
  const stage = view(setting);
  const caption = element("p.caption", { "aria-live": "polite" });
  const showFrame = (place) => {
    const [, state, words, aboard] = frames[place];
    stage.show(state, aboard);
    caption.textContent = words;
    onState(state);
  };
  const controls = frames.length
    ? transport(
        frames.map(([step]) => step),
        milliseconds,
        showFrame,
      )
    : null;
  const node = element(
    "div.player",
    {},
    controls && [stage.node, caption],
    frames.length > 1 && controls.node,
    element("p.summary", {}, `${summary} ${note}`.trim()),
  );
  return { node, focus: () => controls?.focus() };
}

function textView() {
  const node = element("pre.state");
  return { node, show: (text) => (node.textContent = text) };
}
