// What playing either puzzle has: counters, undo, hints, and a solution to watch.

import { gameHistory } from "./history.js";
import { element, fill } from "./player/dom.js";
import { player } from "./player/player.js";
import { written } from "./player/words.js";
import { solving } from "./solving.js";
import { button, notice, stat } from "./widgets.js";
import { say } from "./words.js";

/**
 * `table` is the puzzle's own part: `{ node, help, show(state), suggest(move) }`.
 * `onState(state, path)` follows the state on show, with the states of the game or the solution that it is part of.
 */
export function game({ setting, questionAt, solvable = true }, table, signal, onState = () => {}) {
  const isTimed = setting.travellers?.some(({ time }) => time !== null);
  const spent = stat(isTimed ? "time spent" : setting.kind === "river" ? "crossings made" : "moves made");
  const toGo = stat("to go");
  const message = notice();
  const history = gameHistory(setting.start, questionAt, signal, refresh);
  const { positions, current } = history;
  const isWon = () => String(current().state) === String(setting.goal);
  const buttons = {
    undo: button("undo", () => history.rewindTo(positions.length - 1)),
    restart: button("restart", () => history.rewindTo(1)),
    hint: button("hint", hint),
    solve: button("solve", solve, { primary: true }),
  };
  const actions = element("div.row.actions", {}, Object.values(buttons));
  const counters = element("div.row.stats", {}, spent.node, toGo.node);
  const playing = element("div.game", {}, counters, table.node, message.node, actions);
  const node = element("div", {}, playing);
  const isPlaying = () => playing.isConnected && actions.isConnected;
  let shown = null;

  function refresh() {
    const position = current();
    spent.show(position.spent);
    toGo.show(isWon() ? 0 : solvable ? distanceText(position.advice) : "–");
    buttons.undo.disabled = buttons.restart.disabled = positions.length === 1;
    buttons.hint.disabled = isWon() || !solvable;
    buttons.solve.disabled = !solvable;
    if (isWon()) message.tell(praise(position.spent, positions[0].advice), "good");
    else if (!solvable || position.advice?.status === "unsolvable") message.tell(say("no way"), "bad");
    else if (position !== shown) message.tell(table.help);
    if (position === shown) return;
    shown = position;
    table.show(position.state);
    onState(
      position.state,
      positions.map(({ state }) => state),
    );
    if (solvable && !isWon()) history.advised();
  }

  async function hint() {
    const position = current();
    if (position.advice?.status === "stopped") position.advice = null;
    if (!position.advice) message.tell(say("thinking"));
    await history.advised();
    if (position !== current()) return;
    const [best] = position.advice.moves;
    if (!best) return message.tell(say(position.advice.status === "unsolvable" ? "no way" : "no hint"), "bad");
    table.suggest(best[0]);
    message.tell(say("hint is", { move: best[1] }), "hint");
  }

  async function solve() {
    const search = solving(questionAt(isWon() ? setting.start : current().state), signal);
    actions.replaceWith(search.node);
    table.node.inert = true;
    search.focus();
    const answer = await search.answer.catch(message.blame);
    search.node.replaceWith(actions);
    table.node.inert = false;
    buttons.solve.focus({ preventScroll: true });
    if (answer?.status === "solved") watch(answer.scene);
    else if (answer) message.tell(answer.scene?.summary ?? say("cancelled"), answer.scene ? "bad" : "");
  }

  function watch(scene) {
    const path = scene.frames.map(([, state]) => state);
    const solution = player(scene, (state) => onState(state, path));
    const back = button("back", () => {
      fill(node, playing);
      shown = null;
      refresh();
      buttons.solve.focus({ preventScroll: true });
    });
    fill(node, element("div.game", {}, solution.node, back));
    solution.focus();
  }

  function onkeydown(event) {
    const isForUs = isPlaying() && !event.target.matches("input, select, textarea") && !event.altKey;
    const shortcut = { z: buttons.undo, h: !(event.ctrlKey || event.metaKey) && buttons.hint }[event.key];
    if (isForUs && shortcut) shortcut.click();
    else if (isForUs && !event.metaKey) table.onKey?.(event);
  }

  document.addEventListener("keydown", onkeydown, { signal });
  refresh();
  return { node, state: () => current().state, isWon, advance: history.advance, tell: message.tell };
}

function distanceText(advice) {
  if (!advice) return "…";
  if (advice.status === "unsolvable") return "–";
  if (advice.optimal) return written(advice.cost);
  const least = written(advice.lower_bound);
  return advice.status === "solved" ? `${least}–${written(advice.cost)}` : `≥ ${least}`;
}

function praise(spent, best) {
  if (!spent) return say("already solved");
  if (!best?.optimal) return say("won", { spent });
  return say(spent === best.cost ? "won with fewest" : "won with more", { spent, best: best.cost });
}
