// Questions to the server. Each answer is a stream of JSON lines, and aborting its signal ends the search behind it.

import { fill } from "./player/dom.js";
import { say, sentence } from "./player/words.js";

/** What cannot be done, in words for the reader. It `isFinal` if more typing in the `field` at fault cannot mend it. */
export class Refusal extends Error {
  constructor(message, { field = null, isFinal = false } = {}) {
    super(message);
    Object.assign(this, { field, isFinal });
  }
}

export async function* messages(name, fields, signal) {
  const body = JSON.stringify({ ...fields, lang: document.documentElement.lang });
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${name}`, { method: "POST", headers, body, signal });
    if (!response.ok) throw new Refusal(say(response.status === 413 ? "too long" : "unreachable"));
    document.getElementById("trouble").hidden = true;
    for await (const line of lines(response.body)) {
      signal?.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw new Refusal(message.error, { field: message.field });
      yield message;
    }
  } catch (error) {
    throw error instanceof TypeError ? new Refusal(say("unreachable")) : error;
  }
}

/** The one answer to a question. Reports of progress on the way go to `onProgress`. */
export async function ask(name, fields, signal, onProgress = () => {}) {
  let answer = null;
  for await (const message of messages(name, fields, signal)) {
    if (message.progress) onProgress(message.progress);
    else answer = message;
  }
  signal?.throwIfAborted();
  if (!answer) throw new Refusal(say("unreachable"));
  return answer;
}

/** Makes a handler for `catch`, past which any other error goes on its way. */
export function onRefusal(handle) {
  return (error) => {
    if (!(error instanceof Refusal)) throw error;
    return handle(error);
  };
}

/** For work that nobody awaits. An abort ends it quietly, and a refusal goes to the top of the page. */
export async function unattended(work) {
  try {
    await work;
  } catch (error) {
    if (error instanceof Refusal) fill(document.getElementById("trouble"), sentence(error.message)).hidden = false;
    else if (error.name !== "AbortError") throw error;
  }
}

/** Makes signals that end with `parent`, each of which also ends the one before, so that no stale answer lands. */
export function successive(parent) {
  let controller = null;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return AbortSignal.any([parent, controller.signal]);
  };
}

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const pieces = (unfinished + chunk.value).split("\n");
    unfinished = pieces.pop();
    yield* pieces;
  }
  if (unfinished) yield unfinished;
}
