// The River view.
// A move is the count of each kind aboard, the place that they go to, and the trips left to those who have a limit.

import { ask, successive } from "../api.js";
import { stateGraph } from "../diagrams/state-graph.js";
import { riverForm } from "../forms/river.js";
import { element, fill } from "../player/dom.js";
import { joined, riverView } from "../player/river.js";
import { say } from "../player/words.js";
import { sideCard } from "../widgets.js";
import { stage } from "./game.js";

const DOUBLE_CLICK_MILLISECONDS = 500;

export function riverPage(signal) {
  const nextSignal = successive(signal);
  const graphHolder = element("div");
  let graph = null;
  const onPath = (states, state) => graph.mark(states, state);
  const game = stage({ field: "crossings", tableFor: riverTable, ready: () => form.ready(), onPath }, signal);
  const form = riverForm(signal, (puzzle) => {
    graphHolder.classList.toggle("stale", !puzzle);
    if (puzzle && puzzle !== graph?.puzzle) fill(graphHolder, (graph = stateGraph(puzzle, nextSignal())).node);
    game.load(puzzle);
  });
  const formCard = element("section.card.banner", { "aria-label": say("puzzle") }, form.node);
  return { cards: [formCard, game.node, sideCard("state graph", graphHolder)], ready: form.ready };
}

function riverTable({ setting, start, question }, session, signal) {
  const nextSignal = successive(signal);
  const help = say(setting.bridge ? "bridge help" : "crossing help");
  const river = riverView(setting, (party) => session.act((now) => now === table && pick(party)));
  const follow = ({ state }, moves, until = signal) => ask("cross", { ...question, state, moves }, until);
  // One button for each place that the boat is not at. They stay from crossing to crossing, and so keep the focus.
  const crossings = setting.places
    .slice(1)
    .map(() => element("button.primary", { type: "button", onclick, onkeydown }));
  let aboard = [];
  let latest = start;
  let lastClick = -Infinity; // with this load

  /** Those who cross stay aboard, so the second half of a double click or tap would bring them straight back. */
  function onclick({ detail, timeStamp, currentTarget }) {
    if (detail > 1 || timeStamp - lastClick < DOUBLE_CLICK_MILLISECONDS) return;
    lastClick = timeStamp;
    session.act((now) => now === table && cross(Number(currentTarget.value)));
  }

  function onkeydown(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  }

  function pick(party) {
    if (latest.done) return;
    changeLoad(joined([...aboard, party]));
    session.tell(help);
  }

  function changeLoad(load) {
    lastClick = -Infinity;
    seat(load);
  }

  function seat(load) {
    nextSignal(); // a crossing that was asked for with another load no longer counts
    river.blame(null);
    river.show({ ...latest.picture, aboard: (aboard = load) });
  }

  async function cross(to) {
    const { positions, breach, place } = await follow(latest, [moveOf(setting, aboard, to)], nextSignal());
    if (positions.length) return session.history.extend(positions);
    river.blame(place);
    session.tell(say("breach", { rule: breach }), "bad");
  }

  const table = {
    node: element("div.game", {}, river.node, element("div.row", {}, crossings)),
    help,
    start,
    follow,
    /** Travellers stay in the boat after a crossing, and are ashore after an undo. */
    show(position) {
      const hasSailed = session.history.positions.at(-2)?.state === latest.state;
      latest = position;
      seat(hasSailed ? position.picture.aboard : []);
      crossings.forEach((button, number) => {
        const to = number + (number >= position.picture.boat);
        const words = crossings.length === 1 ? say("cross") : say("cross to", { place: setting.places[to] });
        Object.assign(button, { value: to, disabled: position.done, textContent: words });
        if (crossings.length === 1) button.dataset.towards = to ? "right" : "left";
        button.classList.remove("hinted");
      });
    },
    suggest(move) {
      changeLoad(partiesOf(setting, move));
      for (const button of crossings)
        button.classList.toggle("hinted", Number(button.value) === move[setting.travellers.length]);
    },
  };
  return table;
}

function moveOf({ travellers }, parties, to) {
  const load = travellers.map(() => 0);
  for (const [kind, count] of parties) load[kind] += count;
  return [...load, to, ...parties.flatMap(([, count, trips]) => (trips === null ? [] : Array(count).fill(trips)))];
}

function partiesOf({ travellers }, move) {
  const trips = move.slice(travellers.length + 1);
  const each = ({ limited }, kind) =>
    Array.from({ length: move[kind] }, () => [kind, 1, limited ? trips.shift() : null]);
  return joined(travellers.flatMap(each));
}
