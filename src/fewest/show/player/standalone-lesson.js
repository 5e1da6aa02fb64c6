// Starts the lesson in a saved file.

import { element, fill, onKeys } from "./dom.js";
import { showLesson } from "./lesson.js";
import { speak } from "./words.js";

const scene = JSON.parse(document.getElementById("scene").textContent);
speak(document.documentElement.lang, scene.words);
const holder = element("div.lesson");
fill(document.querySelector("main"), element("h1", {}, scene.title), holder);
const shown = showLesson(holder, scene);
onKeys(shown.onKey);
if (window === window.top) shown.focus();
