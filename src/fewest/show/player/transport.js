// The buttons and the slider that move through numbered steps.

import { element, fill, icon, menu } from "./dom.js";
import { say, written } from "./words.js";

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
export function transport(steps, milliseconds, onStep, first = 0) {
  const end = steps.length - 1;
  let place = 0;
  let timer = null;

  const button = (name, onclick) =>
    element("button.round", { title: say(name), "aria-label": say(name), onclick }, icon(OUTLINES[name]));
  const toggle = button("play", () => (timer ? pause() : play()));
  toggle.classList.add("primary");
  const slider = element("input", {
    type: "range",
    max: end,
    "aria-label": say("step"),
    oninput: () => jump(slider.valueAsNumber),
  });
  const counter = element("span.counter");
  const speed = menu(
    SPEEDS.map((value) => [value, `${written(value)}×`]),
    1,
  );
  speed.ariaLabel = say("speed");
  const node = element(
    "div.transport",
    { onkeydown: (event) => event.target === slider && !event.altKey && onKey(event) },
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

  function onKey(event) {
    const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: end }[event.key];
    const isScrolling = !event.key.startsWith("Arrow") && !node.contains(event.target) && pageScrolls();
    if (wanted === undefined || isScrolling) return;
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
    const isInUse = () => node.isConnected && !node.closest("[inert]");
    timer = setTimeout(() => (isInUse() ? play() : pause()), milliseconds / speed.value);
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    showToggleAs("play");
  }

  function showToggleAs(name) {
    if (toggle.title === say(name)) return; // a new icon between a press and its release would lose the click
    toggle.title = toggle.ariaLabel = say(name);
    fill(toggle, icon(OUTLINES[name]));
  }

  go(first);
  return { node, onKey, focus: () => toggle.focus({ preventScroll: true }) };
}

function pageScrolls() {
  return document.documentElement.scrollHeight > innerHeight;
}
