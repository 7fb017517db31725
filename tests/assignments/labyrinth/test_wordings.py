"""Made-up reports. Each says 75 cells walked, 45 items, 340 cells unexplored and 21 hazards."""

import pytest

from grader.api import Run
from grader.assignments.labyrinth.totals import TotalsReader
from grader.assignments.labyrinth.transcript import texts_left

WORDINGS = [
    "Linha (0 a 6): Coluna (0 a 6): Passos: 75/Itens: 45/Perigos: 21/Inexploradas: 340",
    "Casas andadas = 75/Itens recolhidos = 45/Casas inexploradas = 340/Armadilhas = 21",
    "passos -> 75/tesouros -> 45/nao visitadas -> 340/inimigos -> 21",
    "[75] casas percorridas/[45] itens consumidos/[340] casas não exploradas/[21] perigos",
    "Casas percorridas [75]/Itens (45)/Casas nunca pisadas <340>/Perigos {21}",
    "O menino percorreu 75 casas, consumiu 45 itens, deixou de explorar 340 casas e enfrentou 21 perigos.",
    "Foram percorridas 75 casas./Foram pegos 45 itens./340 casas não foram exploradas./Houve 21 perigos.",
    "He took 75 steps and ate 45 items, but never saw 340 cells. He was hurt 21 times.",
    "The boy didn't visit 340 squares/He walked through 75 squares/picked up 45 coins/and hit 21 traps",
    "Steps 75 Items 45 Unvisited 340 Hazards 21",
    "75 passos 45 itens 340 inexploradas 21 perigos",
    "Vida: 0 | Passos: 75 | Itens: 45 | Perigos: 21 | Casas restantes: 340",
    "totalSteps=75, total_items=45, notVisited=340, dangerCount=21",
    "1) Casas percoridas: 75/2) Intens consumidos: 45/3) Casas nao esploradas: 340/4) Pergios: 21",
    "1 - Movimentos......75/2 - Moedas......45/3 - Intocadas......340/4 - Monstros......21",
    "A. Cells traveled - 75/B. Loot - 45/C. Undiscovered cells - 340/D. Damage taken - 21",
    "Nº de casas percorridas:/75/Nº de itens:/45/Nº de casas não visitadas:/340/Nº de perigos:/21",
    "Passos | Itens | Inexploradas | Perigos/-----+-----/75 | 45 | 340 | 21",
    "| Casas percorridas | 75 |/| Itens | 45 |/| Casas não percorridas | 340 |/| Perigos | 21 |",
    "Passos: 75/Itens: 45/Perigos: 21/Não visitadas na matriz 1: 300/Não visitadas na matriz 2: 40",
    "Passos: 75/Itens: 45/Perigos: 21/Casas inexploradas por mapa:/Mapa 0 -> 300/Mapa 1 -> 40",
    "Passos: 75/Itens: 45/Perigos: 21/A 1ª matriz tem 300 casas ocultas/A 2ª matriz tem 40 casas ocultas",
    "Room 1: 70 steps, 40 items, 300 unexplored, 20 traps/Room 2: 5 steps, 5 items, 40 unexplored, 1 traps",
    "Passos: 75/Itens: 45/Perigos: 21/Total inexplorado: 340/Inexplorado no mapa 1: 9",
    "Passos: 1/Itens: 1/Perigos: 0/Passos: 75/Itens: 45/Perigos: 21/Faltaram 340 casas",
    "Passos: 75/Itens coletados: 45/Itens na sacola: 1/Itens restantes: 99/Perigos: 21/Sem visitar: 340",
    "Casas percorridas (com repetição): 75/Pontuação: 45/Vidas perdidas: 21/Inexploradas (sem paredes): 340",
    "Casas percorridas, sem contar as já visitadas: 75/Itens: 45/Casas com perigo: 21/Não-visitadas: 340",
    "Andou 75 de 415 casas/Itens: 45 (12.5%)/Perigos: 21/Ficaram 340 casas sem explorar/Tempo: 0.25 s",
    "A cada 4 itens, uma vida./Morreu em (3, 4) na matriz 2/Passos: 75/Itens: 45/Perigos: 21/Virgens: 340",
    "Quantas casas ele andou? 75/Quantos itens pegou? 45/Em quantas não passou? 340/Quantos perigos? 21",
    "Casas por onde o garoto passou: 75/Soma dos itens: 45/Casas por onde ele não passou: 340/Danos: 21",
    "Número de passos no labirinto 75/Itens no labirinto pegos 45/Casas não acessadas 340/Perigos 21",
    "Durante o percurso, o total de casas foi de 75/O total de itens foi de 45/"
    "O total de perigos foi de 21/O total de casas não descobertas foi de 340",
    "Total houses covered: 75/Sum of items: 45/Houses not explored: 340/Dangers overcome: 21",
    "Caminho percorrido: 75 casas/Consumo: 45 itens/Área não explorada: 340 casas/Perigos: 21 vezes",
    '{"steps": 75, "items": 45, "unexplored": 340, "hazards": 21}',
    "Ao todo, 75 posições foram visitadas e 340 não foram visitadas./Pegou 45 itens e passou por 21 perigos",
    "Casas visitadas: 75, não visitadas: 340/Itens: 45/Quantidade de * encontrados: 21",
    "Qtd. de passos: 75/Qtd. de itens: 45/Qtd. de casas ñ exploradas: 340/Qtd. de perigos: 21",
    "Matrizes percorridas: 3/Casas: 75/Itens: 45/Paredes encontradas: 8/Perigos: 21/Desconhecidas: 340",
    "Jack sobreviveu com 3 vidas depois de 75 passos/Itens: 45/Perigos: 21/Casas que faltou explorar: 340",
    "Passos: 75/Itens: 45/Perigos: 21/Das 415 casas, 340 ficaram inexploradas",
    "==> Quantidade de casas caminhadas.: 75/==> Quantidade de itens capturados.: 45/==> Quantidade de "
    "casas nao caminhadas.: 340/==> Quantidade de perigos sofridos.: 21",
    "O jogador deu 75 passos./O jogador adquiriu 45 itens./O jogador caiu em 21 perigos./Restaram 340 "
    "posições sem serem visitadas.",
    "(a) Quantas casas foram percorridas ao todo: 75/(b) Qual a soma de itens consumidos pelo caminho: "
    "45/(c) Quantas casas do labirinto ficaram sem serem exploradas: 340/(d) Quantos perigos foram "
    "enfrentados ao decorrer de todo o percurso: 21",
    "CASAS PERCORRIDAS ===> 75/SOMA DOS ITENS ===> 45/CASAS INEXPLORADAS ===> 340/PERIGOS ===> 21/VIDA "
    "FINAL ===> 0",
    "Número de casas percorridas: 75/Número de casas não percorridas: 340/Número de itens consumidos: "
    "45/Número de vezes que tomou dano: 21",
    "Percorreu: 75/Não percorreu: 340/Coletou: 45/Enfrentou: 21",
    "Total de passos dados pelo garoto foi: 75/Total de itens da sacola foi: 45/Total de perigos foi: "
    "21/Total de lugares em que nao andou: 340",
    "Matriz 1/Casas exploradas: 70/Itens: 40/Matriz 2/Casas exploradas: 5/Itens: 5/TOTAL/Casas "
    "exploradas: 75/Itens: 45/Perigos: 21/Casas não exploradas: 340",
    "Moves made: 75/Items eaten: 45/Tiles left untouched: 340/Encounters with danger: 21",
    "Você andou por 75 casas e coletou 45 itens!/Você encontrou 21 perigos pelo caminho e 340 casas não "
    "foram descobertas!",
    "O número de casas percorridas é 75/O número de itens é 45/O número de perigos é 21/O número de "
    "casas não visitadas é 340",
    "Vidas: 0/Sacola: 2/Itens totais: 45/Perigos: 21/Passos: 75/Casas não visitadas: 340",
    "Posições visitadas: 75 | Posições não visitadas: 340/Perigos(*): 21/Itens: 45/Paredes(#): 12",
    "O garoto morreu após percorrer 75 casas, coletando 45 itens e enfrentando 21 perigos, deixando 340 "
    "casas inexploradas",
    "Casas percorridas: 75/Itens consumidos: 45/Perigos enfrentados: 21/Casas não exploradas:/Matriz 1: "
    "300 casas/Matriz 2: 40 casas",
    "Casas percorridas: 75/Itens consumidos: 45/Perigos enfrentados: 21/Na matriz 1, 300 casas não "
    "foram visitadas/Na matriz 2, 40 casas não foram visitadas",
    "Casas percorridas: 75/Itens consumidos: 45/Perigos enfrentados: 21/Total de casas: 415/Casas não "
    "exploradas: 340",
    "Contador de casas: 75/Contador de itens: 45/Contador de perigo: 21/Contador de casas nao acessadas: 340",
    "Total de itens no labirinto: 300/Itens coletados: 45/Passos: 75/Perigos: 21/Nao explorado: 340",
    "Quantidade de vezes que o garoto passou por um perigo: 21/Quantidade de itens que o garoto pegou: "
    "45/Quantidade de casas que o garoto andou: 75/Quantidade de casas que o garoto não andou: 340",
    "* Steps taken ..... 75/* Items picked up ..... 45/* Never stepped on ..... 340/* Times hit ..... 21",
    "Casas percorridas: 75/Vida recuperada com itens: 9/Itens: 45/Vidas perdidas nos perigos: 21/Casas "
    "zeradas: 12/Casas nao visitadas: 340",
    "Posição final: 3 4/Casas percorridas 75/Soma de itens 45/Casas sem exploração 340/Perigos 21/Tempo "
    "de execução 12 ms",
    "Existem 340 casas que não foram exploradas/A soma dos itens coletados é igual a 45/Um total de 21 "
    "perigos foram enfrentados/Ao todo foram 75 casas percorridas",
    "Passos: 75 Itens: 45 Perigos: 21/Casas não exploradas em cada matriz: 300 40",
    "Itens consumidos durante todas as 3 matrizes: 45/Passos: 75/Perigos: 21/Casas não exploradas nas 3 "
    "matrizes: 340",
    "Casas percorridas: 75/Itens: 45/Perigos: 21/Labirinto 1 - 300 casas não visitadas/Labirinto 2 - 40 "
    "casas não visitadas",
]


def read(report):
    return TotalsReader({}).read(texts_left(Run(stdout=report.replace("/", "\n").encode())))


@pytest.mark.parametrize("report", WORDINGS)
def test_a_wording_is_read(report):
    totals = read(report)
    values = totals.values
    walked = values.get("visited", values.get("steps"))
    assert (walked, *map(values.get, ("items", "unvisited", "hazards"))) == (75, 45, 340, 21)
    assert not any(count.rival for name, count in totals.counts.items() if name != "steps")


@pytest.mark.parametrize(
    ("words", "died"),
    [
        ("Você morreu!", True),
        ("Suas vidas acabaram", True),
        ("You lose.", True),
        ("GAME OVER", True),
        ("Você venceu!/GAME OVER", False),
        ("O garoto não morreu", False),
        ("Perdeu uma vida/You lost 1 HP/Perdeu vida!", False),
        ("Fim de jogo", False),
    ],
)
def test_a_death_is_read_only_from_plain_words(words, died):
    assert read(words).says_died == died


def test_two_counts_of_items_are_rivals():
    count = read("Itens coletados: 45/Itens consumidos: 44").counts["items"]
    assert {count.value, count.rival.value} == {44, 45}


def test_a_score_after_the_last_event_may_be_the_total():
    assert 45 in read("Pegou 1 item/Pegou 1 item/Pontuação: 45").counts["items"].values
