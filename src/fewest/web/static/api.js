// Questions to the server. Each answer is a stream of JSON lines, and aborting its signal ends the search behind it.

import { say } from "./player/words.js";

/**
 * What cannot be done, in words for the reader. It `isFinal` if more typing in the `field` at fault cannot mend it, and
 * `isPassing` if the same question may do better later.
 */
export class Refusal extends Error {
  constructor(message, { field = null, isFinal = false, isPassing = false } = {}) {
    super(message);
    Object.assign(this, { field, isFinal, isPassing });
  }
}

export function unreachable() {
  return new Refusal(say("unreachable"), { isFinal: true, isPassing: true });
}

export async function* messages(name, fields, signal) {
  const body = JSON.stringify({ ...fields, lang: document.documentElement.lang });
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${name}`, { method: "POST", headers, body, signal });
    if (!response.ok) throw response.status === 413 ? new Refusal(say("too long")) : unreachable();
    for await (const line of lines(response.body)) {
      signal?.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw new Refusal(message.error, { field: message.field, isPassing: message.passing });
      yield message;
    }
  } catch (error) {
    const isBrokenOff = error instanceof TypeError || (error.name === "AbortError" && !signal?.aborted);
    throw isBrokenOff ? unreachable() : error;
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
  if (!answer) throw unreachable();
  return answer;
}

/** Makes a handler for `catch`, past which any other error goes on its way. */
export function onRefusal(handle) {
  return (error) => {
    if (!(error instanceof Refusal)) throw error;
    return handle(error);
  };
}

/** For work that nobody awaits. An abort ends it quietly. */
export async function unattended(work) {
  try {
    await work;
  } catch (error) {
    if (error.name !== "AbortError") throw error;
  }
}

/** What the page asks of its own accord has no button to try it again, so the next press anywhere does. */
export function retryLater(refusal, retry, signal) {
  if (!refusal.isPassing) return;
  const done = new AbortController();
  const listener = () => (done.abort(), retry());
  const options = { capture: true, signal: AbortSignal.any([signal, done.signal]) };
  for (const type of ["click", "keydown"]) addEventListener(type, listener, options);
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
