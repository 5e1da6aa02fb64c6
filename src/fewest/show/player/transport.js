// The buttons and the slider that move through numbered steps.

import { element, fill, icon } from "./dom.js";
import { playerSays, written } from "./words.js";

const OUTLINES = {
  first: "M6 6v12M18 6l-7 6 7 6",
  previous: "M15 6l-7 6 7 6",
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M8.5 6v12M15.5 6v12",
  next: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
};
const SPEEDS = [0.5, 1, 2, 4, 16];

/** Calls `onStep(place)` for each place in `steps` that is gone to. At normal speed one lasts `milliseconds`. */
export function transport(steps, milliseconds, onStep) {
  const end = steps.length - 1;
  let place = 0;
  let timer = null;

  const button = (name, onclick) =>
    element("button.round", { title: playerSays(name), "aria-label": playerSays(name), onclick }, icon(OUTLINES[name]));
  const toggle = button("play", () => (timer ? pause() : play()));
  toggle.classList.add("primary");
  const slider = element("input", {
    type: "range",
    max: end,
    "aria-label": playerSays("step"),
    oninput: () => jump(slider.valueAsNumber),
  });
  const counter = element("span.counter");
  const speed = element(
    "select",
    { "aria-label": playerSays("speed") },
    SPEEDS.map((value) => element("option", { value, selected: value === 1 }, `${written(value)}×`)),
  );
  const node = element(
    "div.transport",
    { onkeydown },
    element(
      "div.buttons",
      {},
      button("first", () => jump(0)),
      button("previous", () => jump(place - 1)),
      toggle,
      button("next", () => jump(place + 1)),
      button("last", () => jump(end)),
    ),
    element("div.track", {}, slider, counter, speed),
  );

  function onkeydown(event) {
    const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: end }[event.key];
    if (wanted === undefined || event.target === speed || event.altKey || event.metaKey) return;
    event.preventDefault();
    jump(wanted);
  }

  function go(wanted) {
    slider.value = place = Math.max(0, Math.min(end, wanted));
    slider.ariaValueText = counter.textContent = `${written(steps[place])} / ${written(steps[end])}`;
    onStep(place);
  }

  function jump(wanted) {
    pause();
    go(wanted);
  }

  function play() {
    showToggleAs("pause");
    go(place === end ? 0 : place + 1);
    if (place === end) return pause();
    timer = setTimeout(() => node.isConnected && play(), milliseconds / speed.value);
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    showToggleAs("play");
  }

  function showToggleAs(name) {
    if (toggle.title === playerSays(name)) return; // a new icon between a press and its release would lose the click
    toggle.title = toggle.ariaLabel = playerSays(name);
    fill(toggle, icon(OUTLINES[name]));
  }

  go(0);
  return { node, jump, focus: () => toggle.focus({ preventScroll: true }) };
}
