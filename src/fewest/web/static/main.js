// The header, and which view is showing.

import { CHOICES, linkTo, readAddress, recall, remember } from "./address.js";
import { onRefusal, successive } from "./api.js";
import { learnPage } from "./learn/learn.js";
import { riverPage } from "./play/river.js";
import { tilesPage } from "./play/tiles.js";
import { element, fill, menu } from "./player/dom.js";
import { say, speak } from "./player/words.js";
import { button } from "./widgets.js";

// Each gives `{ cards, ready() }`, where `ready` settles with the puzzle once its form has a valid one, or with null.
const PAGES = { tiles: tilesPage, river: riverPage, learn: learnPage };
const LANGUAGES = { en: "English", pt: "Português" };
const COPIED_MILLISECONDS = 1500;
const WORDS = await (await fetch("words.json")).json();
const nextSignal = successive(new AbortController().signal);

function open(faults = []) {
  const [view, lang] = [recall("view"), recall("lang")];
  speak(lang, WORDS[lang]);
  document.title = `${say(`view ${view}`)} · fewest`;
  const focused = document.activeElement.closest("header [id]");
  const page = PAGES[view](nextSignal());
  fill(document.querySelector("header"), header(view, lang, page));
  fill(document.querySelector("main"), page.cards);
  fill(document.getElementById("bad-address"), faults.map(faultText).join(" ")).hidden = !faults.length;
  if (focused) document.getElementById(focused.id).focus();
}

function faultText([name, value]) {
  if (!Object.hasOwn(CHOICES, name)) return say("unknown field", { name });
  return say("bad choice", { name, value, choices: CHOICES[name].join(", "), chosen: recall(name) });
}

function header(view, lang, page) {
  const tabs = CHOICES.view.map((name) => {
    const refresh = () => (tab.href = linkTo(name)); // the state may have changed since the link was made
    const events = { onclick: refresh, onfocus: refresh, onpointerenter: refresh };
    const tab = element("a", { id: `${name}-tab`, "aria-current": name === view && "page", ...events });
    refresh();
    return fill(tab, say(`view ${name}`));
  });
  const language = menu(Object.entries(LANGUAGES), lang, (chosen) => {
    remember({ lang: chosen });
    open();
  });
  Object.assign(language, { id: "language", ariaLabel: say("language") });
  const share = button("share", async () => {
    if (!(await page.ready().catch(onRefusal(() => true)))) return; // a link needs no server
    const copying = navigator.clipboard.writeText(new URL(linkTo(), location).href);
    share.textContent = say(
      await copying.then(
        () => "copied",
        () => "not copied",
      ),
    );
    setTimeout(() => (share.textContent = say("share")), COPIED_MILLISECONDS);
  });
  return [
    element("h1", {}, element("img", { src: "logo.svg", alt: "" }), "fewest"),
    element("nav", {}, tabs),
    element("div.row", {}, share, language),
  ];
}

addEventListener("hashchange", () => open(readAddress()));
open(readAddress());
