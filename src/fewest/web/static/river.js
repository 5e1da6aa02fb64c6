// The River view.

import { ask, successive } from "./api.js";
import { game } from "./game.js";
import { element, fill } from "./player/dom.js";
import { riverView } from "./player/river.js";
import { riverForm } from "./river-form.js";
import { stateGraph } from "./state-graph.js";
import { button, sideCard } from "./widgets.js";
import { say } from "./words.js";

export function riverPage(signal) {
  const nextSignal = successive(signal);
  const stage = element("section.card.stage", { "aria-label": say("game") });
  const graphHolder = element("div");
  const form = riverForm(signal, (puzzle) => {
    const puzzleSignal = nextSignal();
    const graph = stateGraph(puzzle, puzzleSignal);
    fill(stage, riverGame(puzzle, puzzleSignal, graph.mark));
    fill(graphHolder, graph.node);
  });
  return [element("section.card", { "aria-label": say("puzzle") }, form), stage, sideCard("state graph", graphHolder)];
}

function riverGame({ setting, question }, signal, onState) {
  const nextSignal = successive(signal);
  const questionAt = (state) => ({ ...question, state });
  const nobody = setting.travellers.map(() => 0);
  const river = riverView(setting, (kind, change) => {
    if (session.isWon()) return;
    seat(aboard.with(kind, aboard[kind] + change));
    session.tell(say("river help"));
  });
  const crossing = button("cross", cross, { primary: true });
  let aboard = nobody;
  let sailed = nobody; // they stay in the boat after a crossing, and are ashore after an undo

  function seat(load, state = session.state()) {
    nextSignal(); // a crossing that was asked for with another load no longer counts
    delete river.node.dataset.breach;
    river.show(state, (aboard = load));
  }

  async function cross() {
    const load = aboard;
    const answer = await ask("cross", { ...questionAt(session.state()), load }, nextSignal());
    if (answer.breach) {
      river.node.dataset.breach = answer.place;
      return session.tell(say("breach", { rule: answer.breach }), "bad");
    }
    sailed = load;
    session.advance(answer.state, answer.cost, (move) => String(move) === String(load));
  }

  const table = {
    node: element("div.game", {}, river.node, crossing),
    help: say("river help"),
    show(state) {
      seat(sailed, state);
      sailed = nobody;
      crossing.disabled = String(state) === String(setting.goal);
      crossing.dataset.towards = state.at(-1) ? "left" : "right";
    },
    suggest: seat,
  };
  const session = game({ setting, questionAt }, table, signal, onState);
  return session.node;
}
