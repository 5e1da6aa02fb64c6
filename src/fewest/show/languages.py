"""All the wording of transcripts and play, in one table for each language. A bar parts a singular from its plural."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

ENGLISH = {
    # Results
    "solved": "Solved in {length} ({quality}){work}.",
    "work": "; {algorithm} expanded {states}",
    "solved briefly": "{length} ({quality})",
    "optimal": "optimal",
    "not optimal": "not proved optimal: {reason}",
    "not optimal with bound": "not proved optimal, at least {bound:,}: {reason}",
    "unsolvable": "Unsolvable: {reason}.",
    "stopped": "Stopped: {reason}.",
    "stopped with bound": "Stopped: {reason}. No solution takes less than {bound:,}.",
    "invalid": "Invalid: {reason}",
    "with time": "{length}, in a time of {time:,}",
    "moves": "{count:,} move|{count:,} moves",
    "crossings": "{count:,} crossing|{count:,} crossings",
    "states": "{count:,} state|{count:,} states",
    "solutions": "{count} optimal solution|{count} optimal solutions",
    "solutions of": "{solutions} of {length}.",
    "solutions in": "{solutions} in a time of {time:,}.",
    "solution": "Solution {number}",
    "or": " or ",
    # Traces
    "trace step": "Step {number}: {state}  {costs}\n  moves   {moves}\n  open    {open}\n  closed  {closed}\n",
    "trace backward": ", from the goal",
    "trace round": "Round {number}: the lists start afresh.",
    # Tiles
    "transformation": "",
    "move": "{number:>3}. {move}",
    "last move": "{number:>3}. {move}",
    "tile move": "{tile} {direction}",
    "up": "up",
    "down": "down",
    "left": "left",
    "right": "right",
    "after moves": "\n{summary}",
    # Rivers
    "left bank": "Left bank",
    "right bank": "Right bank",
    "boat": "Boat",
    "boat at left": "(on the left)",
    "boat at right": "(on the right)",
    "place left": "on the left bank",
    "place right": "on the right bank",
    "place boat": "in the boat",
    "breach empty": "the boat cannot cross empty",
    "breach absent": "they are not all {place}",
    "breach seats": "the boat seats only {seats}",
    "breach weight": "the boat carries a weight of only {weight}",
    "breach rower": "nobody in the boat can row",
    "breach unsafe": "{victims} may not be with {threats}{unless} {place}",
    "breach outnumbered": "{threats} may not outnumber {victims}{unless} {place}",
    "unless": " without {guards}",
    # Play
    "prompt": "Your move?",
    "illegal": "Illegal move",
    "illegal because": "Illegal move: {reason}",
    "won": "Solved!",
    "won with fewest": "You took {length}, the fewest possible.",
    "won with more": "You took {length}; the best is {best:,}.",
    "won unproved": "You took {length}; the best takes at least {best:,}.",
    "hint is": "Hint: {move}",
    "no hint": "No hint was found in time.",
    "nothing to undo": "Nothing to undo.",
    "tiles help": "Move a tile: u, d, l, r or its number. Also: undo, hint, quit.",
    "keys help": "Arrow keys move a tile. z: undo, h: hint, q: quit.",
    "river help": "Name who crosses, or give a count for each kind ({kinds}). Also: undo, hint, quit.",
    "type up": "u up",
    "type down": "d down",
    "type left": "l left",
    "type right": "r right",
    "type undo": "undo z",
    "type hint": "hint h ?",
    "type quit": "quit q exit",
    "type and": "and",
}

# The transcripts follow the 8-puzzle assignment of Instituto Superior Tecnico (2015), which has no accents.
PORTUGUESE = {
    # Results
    "solved": "Resolvido em {length} ({quality}){work}.",
    "work": "; {algorithm} expandiu {states}",
    "solved briefly": "{length} ({quality})",
    "optimal": "otimo",
    "not optimal": "sem prova de que e otimo",
    "not optimal with bound": "sem prova de que e otimo, pelo menos {bound}",
    "unsolvable": "Nao tem solucao.",
    "stopped": "A procura parou sem encontrar uma solucao.",
    "stopped with bound": "A procura parou sem encontrar uma solucao. Nenhuma custa menos de {bound}.",
    "invalid": "Invalido: {reason}",
    "with time": "{length}, num tempo de {time}",
    "moves": "{count} movimento|{count} movimentos",
    "crossings": "{count} travessia|{count} travessias",
    "states": "{count} estado|{count} estados",
    "solutions": "{count} solucao otima|{count} solucoes otimas",
    "solutions of": "{solutions} de {length}.",
    "solutions in": "{solutions} num tempo de {time}.",
    "solution": "Solucao {number}",
    "or": " ou ",
    # Traces
    "trace step": "Passo {number}: {state}  {costs}\n  caminho   {moves}\n  abertos   {open}\n  fechados  {closed}\n",
    "trace backward": ", a partir do objetivo",
    "trace round": "Ronda {number}: as listas voltam a ficar vazias.",
    # Tiles
    "transformation": "Transformacao desejada:",
    "move": "mova a {move}",
    "last move": "mova a {move}.",
    "tile move": "peca {tile} {direction}",
    "up": "para cima",
    "down": "para baixo",
    "left": "para a esquerda",
    "right": "para a direita",
    "after moves": "",
    # Rivers
    "left bank": "Margem esquerda",
    "right bank": "Margem direita",
    "boat": "Barco",
    "boat at left": "(a esquerda)",
    "boat at right": "(a direita)",
    "place left": "na margem esquerda",
    "place right": "na margem direita",
    "place boat": "no barco",
    "breach empty": "o barco nao atravessa vazio",
    "breach absent": "nem todos estao {place}",
    "breach seats": "o barco so leva {seats}",
    "breach weight": "o barco so aguenta um peso de {weight}",
    "breach rower": "ninguem no barco sabe remar",
    "breach unsafe": "nao pode haver {victims} com {threats}{unless} {place}",
    "breach outnumbered": "nao pode haver mais {threats} do que {victims}{unless} {place}",
    "unless": " sem {guards}",
    # Play
    "prompt": "Qual o seu movimento?",
    "illegal": "Movimento ilegal",
    "illegal because": "Movimento ilegal: {reason}",
    "won": "Parabens!",
    "won with fewest": "",
    "won with more": "",
    "won unproved": "",
    "hint is": "Ajuda: {move}",
    "no hint": "Nao foi encontrada uma ajuda a tempo.",
    "nothing to undo": "Nao ha nada para voltar atras.",
    "tiles help": "",
    "keys help": "As setas, ou c, b, e, d, movem uma peca. v: voltar, a: ajuda, s: sair.",
    "river help": "Diga quem atravessa, ou quantos de cada ({kinds}). Tambem: voltar, ajuda, sair.",
    "type up": "c cima",
    "type down": "b baixo",
    "type left": "e esquerda",
    "type right": "d direita",
    "type undo": "voltar v undo",
    "type hint": "ajuda a ? hint",
    "type quit": "sair s quit",
    "type and": "e",
}

# The titles and travellers of the built-in puzzles. Any other name is shown as it was given.
PORTUGUESE_NAMES = {
    "sheep": "ovelha|ovelhas",
    "wolves": "lobo|lobos",
    "Missionaries and cannibals": "Missionarios e canibais",
    "missionaries": "missionario|missionarios",
    "cannibals": "canibal|canibais",
    "The wolf, the goat and the cabbage": "O lobo, a cabra e a couve",
    "farmer": "agricultor",
    "wolf": "lobo",
    "goat": "cabra",
    "cabbage": "couve",
    "The three jealous husbands": "Os tres maridos ciumentos",
    **{f"Mr {letter}": f"Sr {letter}" for letter in "ABC"},
    **{f"Mrs {letter}": f"Sra {letter}" for letter in "ABC"},
    "The family, the police officer and the thief": "A familia, o policia e o ladrao",
    "father": "pai",
    "mother": "mae",
    "sons": "filho|filhos",
    "daughters": "filha|filhas",
    "officer": "policia",
    "thief": "ladrao",
    "The bridge and the torch": "A ponte e a lanterna",
    "runner": "corredor",
    "hiker": "caminhante",
    "child": "crianca",
    "elder": "idoso",
}


@dataclass(frozen=True, eq=False)
class Language:
    phrases: dict[str, str]
    names: dict[str, str]

    def say(self, phrase: str, /, **fields: object) -> str:
        """A phrase with its fields filled in. It is empty where the language's transcript has no such line."""
        return self.phrases[phrase].format_map(fields)

    def say_each(self, phrase: str, /, **columns: Iterable[object]) -> Iterator[str]:
        """`say` for each row of these columns of fields, at a speed that suits millions of them."""
        template = self.phrases[phrase]
        for position, name in enumerate(columns):
            template = template.replace("{" + name, "{" + str(position))
        return map(template.format, *columns.values())

    def count_of(self, phrase: str, count: int) -> str:
        return self.phrases[phrase].split("|")[count != 1].format(count=count)

    def meaning(self, typed: str, meanings: Iterable[str]) -> str | None:
        """The one of `meanings` that a player's word stands for."""
        return next((meaning for meaning in meanings if typed in self.phrases[f"type {meaning}"].split()), None)

    def forms(self, name: str, singular: str = "") -> tuple[str, str]:
        """What one and what several of the travellers with this name are called."""
        forms = self.names[name].split("|") if name in self.names else [singular or name, name]
        return forms[0], forms[-1]


LANGUAGES = {"en": Language(ENGLISH, {}), "pt": Language(PORTUGUESE, PORTUGUESE_NAMES)}
