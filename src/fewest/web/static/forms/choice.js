// The puzzle that a form's fields describe. An edit goes into the address at once, and the server then reads it.

import { recall, remember } from "../address.js";
import { ask, onRefusal, retryLater, successive, unattended } from "../api.js";
import { element } from "../player/dom.js";
import { say, sentence } from "../player/words.js";
import { notice } from "../widgets.js";

const PAUSE_MILLISECONDS = 250; // in typing, before the text is read

/**
 * `form.question()` gives the request for the address's fields, or throws a `Refusal`. `form.show(puzzle)` follows each
 * valid one. `form.progress` holds the fields, as they start, that belong to one puzzle and go when it does.
 * `onPuzzle(puzzle)` gets null while there is no valid puzzle, and the same object again if an edit left it the same.
 */
export function choice(form, signal, onPuzzle) {
  const nextSignal = successive(signal);
  const verdict = notice();
  const controls = new Map(); // by the field that a refusal may blame
  let known = null; // the last valid puzzle
  let held = null; // its progress, while an edit is being read
  let fault = null;
  let isTyping = false;
  let timer = null;
  let reading = null;

  function edit(changes, isNew) {
    held ??= Object.fromEntries(Object.keys(form.progress).map((name) => [name, recall(name)]));
    remember({ ...changes, ...form.progress }, { isNew });
    nextSignal();
    onPuzzle(null);
  }

  /** `prepare(signal)` may first fetch some changes, as a scramble does. */
  function read(prepare = null) {
    clearTimeout(timer);
    timer = null;
    reading = unattended(describe(prepare).catch(onRefusal(refuse)));
  }

  /** If `prepare` is refused, the puzzle stays as it was. */
  async function describe(prepare) {
    const setback = await prepare?.(nextSignal()).then(
      (changes) => edit(changes, true),
      onRefusal((refusal) => refusal),
    );
    const question = form.question();
    accept(await ask("describe", question, nextSignal()), question);
    if (setback) complain(setback);
  }

  function accept(answer, asked) {
    const question = { ...asked, ...answer.fields };
    const isSame = answer.identity === known?.identity;
    known = Object.assign(isSame ? known : {}, answer, { question });
    remember({ ...answer.fields, ...(isSame && held) });
    held = fault = null;
    complain(null);
    form.show(known);
    onPuzzle(known);
  }

  function refuse(refusal) {
    fault = refusal;
    verdict.tell();
    if (!isTyping || refusal.isFinal) complain(fault);
    onPuzzle(null);
    retryLater(refusal, read, nextSignal());
  }

  /** After a name the reason keeps its own letter case, as it may begin with a key from the reader's file. */
  function complain(refusal) {
    for (const [name, node] of controls) node.ariaInvalid = String(name === refusal?.field);
    if (!refusal) return verdict.tell();
    const [name, reason] = [controls.get(refusal.field)?.ariaLabel, refusal.message];
    verdict.tell(sentence(name ? say("bad field", { name, reason }) : reason), "bad");
  }

  async function settled() {
    if (timer) read();
    for (let awaited = null; awaited !== reading;) await (awaited = reading);
    signal.throwIfAborted();
    if (fault) complain(fault);
  }

  /**
   * Whatever acts on the puzzle waits for this. If there is none, the field at fault says why and takes the focus. If
   * the server is at fault, the caller gets the refusal, to show it beside its own control.
   */
  async function ready() {
    if (fault?.isPassing) read();
    await settled();
    if (fault?.isPassing) throw fault;
    controls.get(fault?.field)?.focus();
    return fault ? null : known;
  }

  /** A control for a typed field. One visit to it is one step for the Back button. */
  function editor(name, selector, attributes = {}) {
    const node = element(selector, {
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      ...attributes,
      oninput() {
        edit({ [name]: node.value }, !isTyping);
        isTyping = true;
        node.ariaInvalid = "false";
        verdict.tell();
        clearTimeout(timer);
        timer = setTimeout(read, PAUSE_MILLISECONDS);
      },
      onkeydown: ({ key }) => key === "Enter" && node.matches("input") && verdict.attempt(ready)(),
      onblur: () => unattended(leave()),
    });
    node.value = recall(name);
    return blamed(name, node);
  }

  function blamed(name, control) {
    controls.set(name, control);
    return control;
  }

  async function leave() {
    isTyping = false;
    await settled();
    if (!fault) form.show(known);
  }

  function choose(changes) {
    edit(changes, true);
    read();
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  return { verdict, editor, blamed, choose, read, ready };
}
