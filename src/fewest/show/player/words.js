// Wording. The phrases come from the catalogue in show/locales, by way of the server or inside a saved file.

let phrases = {};

export function speak(lang, table) {
  document.documentElement.lang = lang;
  phrases = table;
}

/** A bar parts a singular from its plural, chosen by `count`. */
export function say(key, fields = {}) {
  const forms = (phrases[key] ?? key).split("|");
  const phrase = fields.count === 1 ? forms[0] : forms.at(-1);
  return phrase.replace(/\{(\w+)[^}]*\}/g, (_, name) => written(fields[name]));
}

/** A number, a text, or a text in each language, as in `{ en, pt }`. */
export function written(value) {
  const { lang } = document.documentElement;
  if (typeof value !== "number") return value?.[lang] ?? value;
  return value.toLocaleString(lang === "pt" ? "pt-PT" : "en", { maximumFractionDigits: 6 });
}

export function sentence(clause) {
  return clause.replace(/^./, (letter) => letter.toUpperCase()).replace(/[.?!]?$/, (mark) => mark || ".");
}
