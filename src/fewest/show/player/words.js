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

export function written(value) {
  const locale = document.documentElement.lang === "pt" ? "pt-PT" : "en";
  return typeof value === "number" ? value.toLocaleString(locale, { maximumFractionDigits: 6 }) : value;
}

export function sentence(clause) {
  return clause.replace(/^./, (letter) => letter.toUpperCase()).replace(/[.?!]?$/, (mark) => mark || ".");
}
