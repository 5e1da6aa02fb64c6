// The positions of a game so far, each with the server's advice on how to go on from it.

import { ask } from "./api.js";

/** `questionAt(state)` describes the puzzle from that state on. `onChange()` follows each move and each answer. */
export function gameHistory(start, questionAt, signal, onChange) {
  const positions = [{ state: start, spent: 0, advice: null }];
  const current = () => positions.at(-1);
  let asking = null;

  /** One question at a time, however fast the moves come; it settles once the current position has its advice. */
  function advised() {
    async function catchUp() {
      while (!current().advice) {
        const position = current();
        position.advice = await ask("advise", questionAt(position.state), signal);
        onChange();
      }
    }
    return (asking ??= catchUp().finally(() => (asking = null)));
  }

  function advance(state, cost, isSameMove) {
    const { spent, advice } = current();
    // Advice that is followed still holds. Asking afresh could send a player in circles where it is not optimal.
    const rest = advice?.moves.length &&
      isSameMove(advice.moves[0][0]) && {
        ...advice,
        moves: advice.moves.slice(1),
        cost: advice.cost - cost,
        lower_bound: Math.max(0, advice.lower_bound - cost),
      };
    positions.push({ state, spent: spent + cost, advice: rest || null });
    onChange();
  }

  function rewindTo(length) {
    positions.length = Math.max(1, length);
    onChange();
  }

  return { positions, current, advised, advance, rewindTo };
}
