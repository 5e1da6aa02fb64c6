// What playing either puzzle has: counters, undo, hints, and a solution to watch.

import { recall } from "../address.js";
import { successive } from "../api.js";
import { element, fill, onKeys } from "../player/dom.js";
import { player } from "../player/player.js";
import { say, sentence, written } from "../player/words.js";
import { lengthText, summary } from "../summary.js";
import { button, notice, stat } from "../widgets.js";
import { gameHistory, recallMoves } from "./history.js";
import { solving } from "./solving.js";

// For each game's field, the solution that is being watched. It outlasts a change of language or of view.
const showings = new Map();

/**
 * The card that a game is played in. Its buttons outlive each puzzle, so that a click which ends an edit is not lost.
 *
 * `tableFor(puzzle, session, signal)` makes the puzzle's own part:
 * `{ node, help, start, follow(position, moves), show(position), suggest(move), onKey(event) }`.
 * It moves inside `session.act((table) => ...)`, which waits for the form and gives the table that is then in play.
 * `ready()` is the form's. `onPath(states, state)` follows the game, or the solution that is being watched.
 */
export function stage({ field, tableFor, ready, onPath = () => {} }, signal) {
  const nextSignal = successive(signal);
  const [counters, tableHolder, message] = [element("div.row.stats"), element("div.game"), notice()];
  const act = (action) =>
    message.attempt(async () => {
      if (!(await ready())) return;
      await loaded();
      await action();
    });
  const buttons = {
    undo: button(
      "undo",
      act(() => game.history.rewindTo(game.history.positions.length - 1)),
    ),
    restart: button(
      "restart",
      act(() => game.history.rewindTo(1)),
    ),
    hint: button("hint", act(hint)),
    solve: button("solve", act(solve), { primary: true }),
  };
  const buttonRow = element("div.row.actions", {}, Object.values(buttons));
  const actions = element("div.game", {}, buttonRow);
  const playing = element("div.game", {}, counters, tableHolder, message.node, actions);
  const node = element("section.card.stage", { "aria-label": say("game") }, element("p.absent", {}, say("no puzzle")));
  let game = null;
  let watched = null;

  function load(puzzle) {
    node.classList.toggle("stale", !puzzle && game !== null);
    if (!puzzle) return game && (buttons.solve.disabled = buttons.hint.disabled = false);
    if (puzzle === game?.puzzle) return carryOn();
    if (game) showings.delete(field);
    const own = nextSignal();
    const session = { act: (action) => act(() => isPlaying() && action(game.table))(), tell: message.tell };
    const table = tableFor(puzzle, session, own);
    const history = (session.history = gameHistory(puzzle, table.start, field, own, refresh));
    game = { puzzle, table, history, signal: own, shown: null, moves: recallMoves(field), loading: null };
    fill(tableHolder, table.node);
    resume();
    message.attempt(loaded)();
  }

  /** An edit left the puzzle as it was, or the server is back. */
  function carryOn() {
    game.shown = null;
    message.attempt(() => loaded().then(refresh))();
  }

  /** Settles once the moves in the address have been made. After a failure it tries again. */
  function loaded() {
    const own = game;
    return (own.loading ??= replay().catch((error) => {
      own.loading = null;
      throw error;
    }));
  }

  async function replay() {
    const { puzzle, table, history, moves, signal: own } = game;
    const { positions } = moves.length ? await table.follow(table.start, moves) : { positions: [] };
    own.throwIfAborted();
    history.extend(positions);
    if (positions.length < moves.length) message.tell(say("bad move", { field, number: positions.length + 1 }), "bad");
    const showing = showings.get(field);
    if (showing?.identity === puzzle.identity && showing.moves === recall(field)) watch(showing);
  }

  function resume() {
    watched = game.shown = null;
    tableHolder.inert = false;
    if (!buttonRow.isConnected) fill(actions, buttonRow);
    if (!playing.isConnected) fill(node, playing);
  }

  function isPlaying() {
    return buttonRow.isConnected;
  }

  function stats(position, toGo) {
    return [stat(`${game.puzzle.unit} spent`, position.spent), stat("to go", toGo)];
  }

  function refresh() {
    if (watched || node.matches(".stale")) return;
    const { puzzle, table, history } = game;
    const [position, isHopeless] = [history.current(), puzzle.solvable === false];
    fill(counters, stats(position, position.done ? 0 : isHopeless ? "–" : distanceText(position.advice)));
    const focused = document.activeElement;
    buttons.undo.disabled = buttons.restart.disabled = history.positions.length === 1;
    buttons.hint.disabled = position.done || isHopeless;
    buttons.solve.disabled = isHopeless;
    if (focused.disabled && buttonRow.contains(focused)) buttons.solve.focus({ preventScroll: true });
    if (position.done) message.tell(praise(puzzle, history), "good");
    else if (isHopeless || position.advice?.status === "unsolvable") message.tell(noWay(position.advice), "bad");
    else if (position !== game.shown) message.tell(table.help);
    if (position === game.shown) return;
    table.show((game.shown = position));
    onPath(
      history.positions.map(({ state }) => state),
      position.state,
    );
    message.attempt(history.advised)();
  }

  async function hint() {
    const { table, history } = game;
    const position = history.current();
    if (position.done || game.puzzle.solvable === false) return;
    if (position.advice?.status === "stopped") position.advice = null;
    if (!position.advice) message.tell(say("thinking"));
    await history.advised();
    if (position !== game.history.current()) return;
    const [best] = position.advice.moves;
    if (!best)
      return message.tell(position.advice.status === "unsolvable" ? noWay(position.advice) : say("no hint"), "bad");
    table.suggest(best[0]);
    message.tell(say("hint is", { move: best[1] }), "hint");
  }

  async function solve() {
    if (!isPlaying() || game.puzzle.solvable === false) return;
    const { puzzle, history, signal: own } = game;
    const origin = history.origin();
    const search = solving({ ...puzzle.question, state: origin.state }, () => origin.advice, own);
    fill(actions, search.node);
    tableHolder.inert = true;
    search.focus();
    const way = await bestWay(origin, search.answer).catch((error) => error);
    own.throwIfAborted();
    resume();
    refresh();
    if (way.positions) return watch({ ...way, identity: puzzle.identity, moves: recall(field), step: 0 }).focus();
    buttons.solve.focus({ preventScroll: true });
    if (way instanceof Error) message.blame(way);
    else message.tell(summary(puzzle, way.verdict), "bad");
  }

  /** The search's answer, unless an earlier one was better, with the positions along it. */
  async function bestWay(origin, answer) {
    const { table, history } = game;
    history.learn(origin, await answer);
    const verdict = origin.advice;
    const moves = verdict.moves.map(([move]) => move);
    return { verdict, ...(verdict.status === "solved" && (await table.follow(origin, moves))) };
  }

  function watch(showing) {
    showings.set(field, showing);
    const { puzzle, history } = game;
    const [origin, { verdict, positions: further }] = [history.origin(), showing];
    const before = history.positions.slice(0, history.positions.indexOf(origin));
    const positions = [origin, ...further];
    const path = [...before, ...positions].map(({ state }) => state);
    const captions = [
      say(before.length ? "where you are" : "start"),
      ...verdict.moves.map(([, caption]) => written(caption)),
    ];
    const frames = positions.map(({ picture }, step) => [step, picture, captions[step]]);
    const words = summary(puzzle, verdict, before.length ? "solved from here" : "solved");
    const onFrame = (step) => onPath(path, positions[(showing.step = step)].state);
    watched = player({ setting: puzzle.setting, frames, summary: words }, showing.step, onFrame);
    const back = button("back", () => {
      showings.delete(field);
      resume();
      refresh();
      buttons.solve.focus({ preventScroll: true });
    });
    const made = before.length > 0 && element("div.row.stats", {}, stats(origin, distanceText(verdict)));
    fill(node, element("div.game", {}, made, watched.node, back));
    return watched;
  }

  onKeys((event) => {
    if (watched) return watched.onKey(event);
    if (!game || !isPlaying()) return;
    const shortcut = { z: buttons.undo, h: !event.ctrlKey && buttons.hint }[event.key];
    if (shortcut) shortcut.click();
    else game.table.onKey?.(event);
  }, signal);
  return { node, load };
}

function noWay(advice) {
  return `${say("no way")} ${advice ? sentence(written(advice.reason)) : ""}`.trim();
}

function distanceText(advice) {
  if (!advice) return "…";
  if (advice.status === "unsolvable") return "–";
  if (advice.optimal) return advice.cost;
  const least = written(advice.lower_bound);
  return advice.status === "solved" ? `${least}–${written(advice.cost)}` : `≥ ${least}`;
}

function praise(puzzle, { positions, current }) {
  if (positions.length === 1) return say("already solved");
  const [{ spent }, best] = [current(), positions[0].advice];
  const length = lengthText(puzzle, positions.length - 1, spent);
  if (!best?.optimal) return say("won in", { length });
  return say(spent <= best.cost ? "won in fewest" : "won in more", { length, best: best.cost });
}
