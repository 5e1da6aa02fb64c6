// The positions of a game so far, each with the best way on that is known from it. The address holds the moves.

import { recall, remember } from "../address.js";
import { ask } from "../api.js";

/** A move is a list of numbers, and `field` holds them as in 5-4.2-5. */
export function recallMoves(field) {
  const moves = recall(field).split(".").filter(Boolean);
  return moves.map((move) => (/^\d{1,6}(-\d{1,6})*$/.test(move) ? move.split("-").map(Number) : []));
}

/** A position is `{ state, picture, done, move, cost }`. `onChange()` follows each move and each answer. */
export function gameHistory({ question, solvable = true }, start, field, signal, onChange) {
  const positions = [{ ...start, spent: 0, advice: null }];
  const current = () => positions.at(-1);
  // After a win, what counts is the best way from the start.
  const origin = () => (current().done ? positions[0] : current());
  let asking = null;

  /** One question at a time, however fast the moves come; it settles once the origin has its advice. */
  function advised() {
    async function catchUp() {
      while (solvable && !origin().advice) {
        const position = origin();
        learn(position, await ask("advise", { ...question, state: position.state }, signal));
      }
    }
    return (asking ??= catchUp().finally(() => (asking = null)));
  }

  function learn(position, answer) {
    position.advice = position.advice ? together(position.advice, answer) : answer;
    onChange();
  }

  function extend(further) {
    for (const position of further) {
      const { spent, advice } = current();
      // Advice that is followed still holds. Asking afresh could send a player in circles where it is not optimal.
      const isFollowed = advice?.moves.length && String(advice.moves[0][0]) === String(position.move);
      const total = rounded(spent + position.cost);
      positions.push({ ...position, spent: total, advice: isFollowed ? rest(advice, position.cost) : null });
    }
    changed();
  }

  function rewindTo(length) {
    positions.length = Math.max(1, length);
    changed();
  }

  function changed() {
    const moves = positions.slice(1).map(({ move }) => move.join("-"));
    remember({ [field]: moves.join(".") });
    onChange();
  }

  return { positions, current, origin, advised, learn, extend, rewindTo };
}

/** What two searches from one position show together: the cheaper solution, and the higher bound. */
function together(earlier, later) {
  if (earlier.status === "unsolvable" || later.status === "unsolvable")
    return later.status === "unsolvable" ? later : earlier;
  const best = (earlier.cost ?? Infinity) < (later.cost ?? Infinity) ? earlier : later;
  const bound = Math.max(earlier.lower_bound, later.lower_bound);
  return { ...best, lower_bound: bound, optimal: best.optimal || best.cost === bound, reason: later.reason };
}

function rest(advice, cost) {
  const [moves, bound] = [advice.moves.slice(1), Math.max(0, rounded(advice.lower_bound - cost))];
  return { ...advice, moves, length: moves.length, cost: rounded(advice.cost - cost), lower_bound: bound, expanded: 0 };
}

/** Times may be decimal fractions, which do not add up exactly. */
function rounded(time) {
  return Number(time.toPrecision(12));
}
