// All of the page's own wording. Rules, moves and results are worded by the server.

import { phrasebook } from "./player/words.js";
import { ENGLISH } from "./words-en.js";
import { PORTUGUESE } from "./words-pt.js";

export const say = phrasebook({ en: ENGLISH, pt: PORTUGUESE });
