// Starts the player in a saved file.

import { element, fill, onKeys } from "./dom.js";
import { player } from "./player.js";
import { speak } from "./words.js";

const scene = JSON.parse(document.getElementById("scene").textContent);
speak(document.documentElement.lang, scene.words);
const shown = player(scene);
fill(document.querySelector("main"), scene.title ? element("h1", {}, scene.title) : null, shown.node);
onKeys(shown.onKey);
if (window === window.top) shown.focus(); // but never take the keyboard from a notebook
