// The header, and which view is showing.

import { currentView, linkTo, recall, remember } from "./address.js";
import { Refusal, successive } from "./api.js";
import { learnPage } from "./learn.js";
import { element, fill } from "./player/dom.js";
import { riverPage } from "./river.js";
import { tilesPage } from "./tiles.js";
import { button, menu } from "./widgets.js";
import { say } from "./words.js";

const PAGES = { tiles: tilesPage, river: riverPage, learn: learnPage };
const LANGUAGES = { en: "English", pt: "Português" };
const COPIED_MILLISECONDS = 1500;
const nextSignal = successive(new AbortController().signal);

function open() {
  const view = Object.hasOwn(PAGES, currentView()) ? currentView() : "tiles";
  const lang = (document.documentElement.lang = recall("lang", Object.keys(LANGUAGES)));
  history.replaceState(null, "", linkTo(view));
  document.title = `${say(view)} · fewest`;
  const focused = document.activeElement.closest("header [id]");
  fill(document.querySelector("header"), header(view, lang));
  fill(document.querySelector("main"), PAGES[view](nextSignal()));
  if (focused) document.getElementById(focused.id).focus();
}

function header(view, lang) {
  const tabs = Object.keys(PAGES).map((name) => {
    const refresh = () => (tab.href = linkTo(name)); // the puzzle may have changed since the link was made
    const events = { onclick: refresh, onfocus: refresh, onpointerenter: refresh };
    const tab = element("a", { id: `${name}-tab`, "aria-current": name === view && "page", ...events });
    refresh();
    return fill(tab, say(name));
  });
  const language = menu(Object.entries(LANGUAGES), lang, (chosen) => {
    remember({ lang: chosen });
    open();
  });
  Object.assign(language, { id: "language", ariaLabel: say("language") });
  const share = button("share", async () => {
    await navigator.clipboard.writeText(location.href);
    share.textContent = say("copied");
    setTimeout(() => (share.textContent = say("share")), COPIED_MILLISECONDS);
  });
  return [
    element("h1", {}, element("img", { src: "logo.svg", alt: "" }), "fewest"),
    element("nav", {}, tabs),
    element("div.row", {}, share, language),
  ];
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) fill(document.getElementById("trouble"), event.reason.message).hidden = false;
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});
addEventListener("hashchange", open);
open();
