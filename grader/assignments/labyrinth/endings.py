"""Whether a program says that the boy won or died. It need not say either."""

import re

WON, DIED = "won", "died"

_NOT_DENIED = r"(?<!nao )(?<!not )(?<!n't )(?<!never )(?<!nunca )"
_WINS = (
    r"vitoria|venceu|ganho+u(?! (?:\S+ ){0,2}(?:vida|ite|ponto))|parabens|sobreviveu|"
    r"won|wins?|winner|victory|congratulations|survived"
)
_DEATHS = (
    r"morreu|morto|derrota(?:do)?|perdeu(?= ?(?:[^\w\s(+:=-]|$|o jogo|todas|e ))|vidas? acab(?:ou|aram)|"
    r"sem vidas?|vida chegou a (?:zero|0)|game ?over|died|dead(?!.end)|"
    r"you los[et](?= ?(?:[^\w\s(+-]|$|the game|all))|(?:out of|no more) li[fv]es?"
)
USUAL = {
    name: re.compile(rf"{_NOT_DENIED}\b(?:{words})\b", re.IGNORECASE | re.MULTILINE)
    for name, words in ((WON, _WINS), (DIED, _DEATHS))
}
