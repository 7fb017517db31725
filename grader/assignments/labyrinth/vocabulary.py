"""What the words beside a number mean, in Portuguese or English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, IntEnum, auto
from functools import lru_cache

STEPS, ITEMS, HAZARDS, VISITED, UNVISITED = COUNTS = ("steps", "items", "hazards", "visited", "unvisited")
OUTCOME = "outcome"
OTHER = "other"  # understood, and none of the totals: lives, seconds, items left behind


class Strength(IntEnum):
    """How surely a label names the total for the whole game."""

    PARTIAL = auto()  # "items in the backpack", "steps in this matrix"
    VAGUE = auto()  # "score", "cells"
    BY_MATRIX = auto()  # "unexplored in matrix 2"
    PLAIN = auto()
    GIVEN = auto()  # by the course's settings


@dataclass(frozen=True)
class Meaning:
    total: str
    strength: Strength = Strength.PLAIN


class Sense(Enum):
    """Each with its words, without accents. A word that ends in `-` is a stem."""

    HAZARD = (
        "perig- armadilh- inimig- monstr- obstacul- ameac- risco riscos dano danos asterisc- batalha- "
        "combate- ataque- ferid- ferimento- machuc- hazard- danger- peril- trap traps enem- monster- "
        "obstacle- threat- risk risks damage- asterisk- hurt hit hits battle- fight-"
    )
    ITEM = (
        "item items itens iten tesouro- moeda- objeto- elemento- recompensa- premio- coisa- comida- fruta- "
        "alimento- recurso- treasure- coin coins object objects element elements reward- loot thing things "
        "food goodies pickups"
    )
    SCORE = "ponto pontos pontuac- pts placar valor valores score- points value values"
    STEP = "passo passos moviment- jogada- deslocament- distanc- step steps move moves movement-"
    CELLS = (
        "casas casinhas celulas posicoes quadrados caminhos lugares locais espacos blocos campos areas "
        "coordenadas cells positions squares tiles paths places spaces spots houses blocks fields locations"
    )
    CELL = "casa celula posicao caminho percurso trajeto area cell position square tile path"
    TAKE = (
        "consum- colet- captur- obtid- obteve adquir- recolh- pegou pego pegos pegad- comeu comidos "
        "collect- picked gather- ate eaten"
    )
    FACE = "enfrent- confront- faced"
    WALK = (
        "percorr- andou andad- andar andei caminhou caminhad- pisou pisad- pisar passou passad- passar "
        "atravess- walk- travel- travers- cross- moved passed stepped covered"
    )
    VISIT = (
        "visit- explor- descobert- descobr- acess- conhecid- alcanc- tocad- vistas vistos discover- seen "
        "reach- touch- access- entered"
    )
    UNSEEN = "intact- virgem virgens ignorad- ocult- escondid- unknown missed hidden skipped"
    NOT = "nao n nunca jamais sem deixou not never non no didn t without"
    LEFT = "rest- sobr- falt- remanescente- remain- left"
    DISTINCT = "distint- diferente- unica unicas unicos distinct different unique"
    LIFE = "vida vidas saude energia hp life lives health"
    LOST = "perdid- perdeu lost"
    BAG = "sacola mochila bolsa saco inventario bag backpack inventory"
    CURRENT = "atual atuais nesta nessa neste nesse desta dessa agora current this now"
    AT_FIRST = "inicial iniciais inicio disponive- existente- initial start- available"
    MATRIX = (
        "matriz matrizes mapa mapas fase fases nivel niveis sala salas labirinto labirintos tabuleiro "
        "matrix matrices map maps maze mazes labyrinth level levels room rooms board stage floor"
    )
    ASIDE = (
        "tempo segundo- ms milis- micros- parede- linha- coluna- tamanho ordem semente volta voltas rodada- "
        "teleport- teletransp- portal portais media porcent- percentual time second- millis- wall walls row "
        "rows column- size seed lap laps average percent-"
    )
    TOTAL = "total totais totals todo soma somatori- acumulad- final sum overall"
    # What follows one of these only qualifies the label: "cells walked, not counting those visited twice".
    PROVISO = "contar contando inclu- exclu- exceto desconsider- consider- repet- counting except repeat-"


_WORDS = {word: sense for sense in Sense for word in sense.value.split() if not word.endswith("-")}
_STEMS = {word[:-1]: sense for sense in Sense for word in sense.value.split() if word.endswith("-")}
_NEGATED = re.compile(r"(?:in|im|un|des|nao|non|not)(\w{4,})")
_WALLS_OR_NOT = re.compile(r"\b(?:sem|com|menos|fora|e|with|without|and) (?:as |the )?(?:parede|wall)s?")
_STAR = re.compile(r"(?<=\bde |\bof )\W?\*")  # "number of *"
# A slip of spelling is forgiven in these alone. Short words are too easily taken for each other.
_OFTEN_MISSPELT = (
    "percorridas visitadas exploradas inexploradas perigos enfrentados itens coletados consumidos passos "
    "movimentos posicoes celulas pontuacao hazards dangers items visited unvisited explored unexplored "
    "collected steps positions"
)
_NEAR_ENOUGH = 0.8
_NOT_SLIPS = {"times", "stops", "stems", "passes", "passas", "tens", "perdidas", "coletivos"}
_NEGATION_REACH = 4  # words, as in "nao chegaram a ser visitadas"
_COUNTED = {Sense.HAZARD, Sense.ITEM, Sense.STEP, Sense.CELLS, Sense.SCORE}
_NOUNS = {*_COUNTED, Sense.LIFE, Sense.ASIDE}
_GOING = {Sense.WALK, Sense.VISIT}


@lru_cache(maxsize=4096)
def sense_of(word: str) -> Sense | None:
    if sense := _WORDS.get(word) or next((_STEMS[stem] for stem in _STEMS if word.startswith(stem)), None):
        return sense
    if (negated := _NEGATED.fullmatch(word)) and sense_of(negated[1]) in _GOING:
        return Sense.UNSEEN
    if len(word) < len("item") or word in _NOT_SLIPS:
        return None
    meant = get_close_matches(word, _OFTEN_MISSPELT.split(), 1, _NEAR_ENOUGH)
    return sense_of(meant[0]) if meant and meant[0][0] == word[0] else None


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning | None:
    """None if no word of the label says what is counted."""
    senses = _senses(label)
    if Sense.TOTAL in senses and _COUNTED.intersection(senses[senses.index(Sense.TOTAL) :]):
        # A prompt may stand before the label, since nothing that is typed ends its line.
        start = senses.index(Sense.TOTAL)
        senses = [sense for sense in senses[:start] if sense is not Sense.ASIDE] + senses[start:]
    total = _what_is_counted(senses)
    if total is None:
        return None
    if Sense.AT_FIRST in senses and not {*_GOING, Sense.TAKE, Sense.FACE} & {*senses}:
        return Meaning(OTHER)
    if total.total != OTHER and (Sense.CURRENT in senses or Sense.BAG in senses):
        return Meaning(total.total, Strength.VAGUE if Sense.TOTAL in senses else Strength.PARTIAL)
    return total


def _senses(label: str) -> list[Sense | None]:
    # "No" and "n" also mean "in the" and "number", so they negate only a verb that follows at once.
    words = re.findall(r"[a-z]+", _STAR.sub("asterisk", _WALLS_OR_NOT.sub("", label)))
    senses = [sense_of(word) for word in words]
    for index, word in enumerate(words):
        if word in ("no", "n") and not _GOING.intersection(senses[index + 1 : index + 2]):
            senses[index] = None
    if Sense.PROVISO in senses[1:]:
        cut = senses.index(Sense.PROVISO, 1)
        senses = senses[: cut - (senses[cut - 1] is Sense.NOT)]
    return senses


def _what_is_counted(senses: Sequence[Sense | None]) -> Meaning | None:
    present = set(senses)
    noun = next((sense for sense in senses if sense in _NOUNS), None)
    if noun is Sense.LIFE and Sense.LOST in present:
        return Meaning(HAZARDS, Strength.VAGUE)
    if noun in (Sense.LIFE, Sense.ASIDE):
        return Meaning(OTHER)
    is_untouched = _is_negated(senses) or Sense.UNSEEN in present
    if noun is Sense.CELLS and (is_untouched or Sense.LEFT in present):
        return Meaning(UNVISITED)
    if noun is Sense.STEP:
        return Meaning(STEPS)
    if thing := _thing_met(senses, noun):
        return Meaning(OTHER) if is_untouched or Sense.LEFT in present else thing
    if Sense.MATRIX in senses[:3] and noun is None and not is_untouched and Sense.CELL not in present:
        return Meaning(OTHER) if present & _GOING else None  # "matrices crossed"
    if is_untouched and (present & {*_GOING, Sense.UNSEEN, Sense.CELL}):
        return Meaning(UNVISITED)
    if Sense.VISIT in present or (noun and Sense.DISTINCT in present):
        return Meaning(VISITED)
    if Sense.WALK in present:
        return Meaning(STEPS)
    return Meaning(STEPS, Strength.VAGUE) if noun else None


def _thing_met(senses: Sequence[Sense | None], noun: Sense | None) -> Meaning | None:
    """Items or hazards, also as in "cells with a hazard" or just "collected"."""
    thing = next((sense for sense in senses if sense in (Sense.HAZARD, Sense.ITEM)), None)
    if thing is Sense.HAZARD or (thing is None and Sense.FACE in senses):
        return Meaning(HAZARDS)
    if thing is Sense.ITEM:
        may_be_the_boards = Sense.MATRIX in senses and Sense.TAKE not in senses  # "items in the maze"
        is_vague = may_be_the_boards or noun in (Sense.CELLS, Sense.SCORE)
        return Meaning(ITEMS, Strength.VAGUE if is_vague else Strength.PLAIN)
    if noun is Sense.SCORE and not _GOING.intersection(senses):
        return Meaning(ITEMS, Strength.VAGUE)
    if noun is None and (Sense.TAKE in senses or Sense.BAG in senses):
        return Meaning(ITEMS)
    return None


def _is_negated(senses: Sequence[Sense | None]) -> bool:
    """As in "not visited", but not in "cells walked without dying"."""
    verbs = [index for index, sense in enumerate(senses) if sense in (*_GOING, Sense.TAKE, Sense.FACE)]
    nots = [index for index, sense in enumerate(senses) if sense in (Sense.NOT, Sense.LEFT)]
    if not verbs:
        return Sense.NOT in senses
    return any(0 < verb - index <= _NEGATION_REACH for verb in verbs for index in nots)
