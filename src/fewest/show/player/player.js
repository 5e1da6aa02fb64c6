// Plays the frames of a solution. Saved files, notebooks and the web page all use this.

import { boardView } from "./board.js";
import { element } from "./dom.js";
import { plainView } from "./plain.js";
import { riverView } from "./river.js";
import { transport } from "./transport.js";

const KINDS = {
  tiles: { view: boardView, milliseconds: 400 },
  river: { view: riverView, milliseconds: 1200 },
  plain: { view: plainView, milliseconds: 900 },
};

/** A frame is `[step, picture, caption]`. It opens at the place `first`, and `onFrame(place)` follows what is shown. */
export function player({ setting, frames, summary, note = "" }, first = 0, onFrame = () => {}) {
  const { view, milliseconds } = KINDS[setting.kind];
  const stage = view(setting);
  const caption = element("p.caption", { "aria-live": "polite" });
  const showFrame = (place) => {
    const [, picture, words] = frames[place];
    stage.show(picture);
    caption.textContent = words;
    onFrame(place);
  };
  const steps = frames.map(([step]) => step);
  const controls = frames.length ? transport(steps, milliseconds, showFrame, first) : null;
  const node = element(
    "div.player",
    {},
    controls && [stage.node, caption],
    frames.length > 1 && controls.node,
    element("p.summary", {}, `${summary} ${note}`.trim()),
  );
  return { node, focus: () => controls?.focus(), onKey: (event) => controls?.onKey(event) };
}
