// Starts the player in a saved file.

import { element, fill } from "./dom.js";
import { player } from "./player.js";

const scene = JSON.parse(document.getElementById("scene").textContent);
const shown = player(scene);
fill(document.querySelector("main"), scene.title ? element("h1", {}, scene.title) : null, shown.node);
if (window === window.top) shown.focus(); // but never take the keyboard from a notebook
