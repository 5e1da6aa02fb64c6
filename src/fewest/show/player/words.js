// The player's own wording. What is said about a result comes with it, from Python.

/** Makes `say(key, fields)` for the page's language. A bar parts a singular from its plural, chosen by `count`. */
export function phrasebook(tables) {
  return (key, fields = {}) => {
    const forms = (tables[document.documentElement.lang][key] ?? key).split("|");
    const phrase = fields.count === 1 ? forms[0] : forms.at(-1);
    return phrase.replace(/\{(\w+)\}/g, (_, name) => written(fields[name]));
  };
}

export function written(value) {
  const locale = document.documentElement.lang === "pt" ? "pt-PT" : "en";
  return typeof value === "number" ? value.toLocaleString(locale, { maximumFractionDigits: 3 }) : value;
}

export const PLAYER_WORDS = {
  en: {
    first: "First step",
    previous: "Previous step",
    play: "Play",
    pause: "Pause",
    next: "Next step",
    last: "Last step",
    step: "Step",
    speed: "Speed",
    board: "Board",
    tile: "Tile {tile}",
    time: "time {time}",
  },
  pt: {
    first: "Primeiro passo",
    previous: "Passo anterior",
    play: "Reproduzir",
    pause: "Pausa",
    next: "Passo seguinte",
    last: "Último passo",
    step: "Passo",
    speed: "Velocidade",
    board: "Tabuleiro",
    tile: "Peça {tile}",
    time: "tempo {time}",
  },
};

export const playerSays = phrasebook(PLAYER_WORDS);
