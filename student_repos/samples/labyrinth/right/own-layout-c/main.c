/* Needs a space after every cell and a blank line after every matrix, as its own input has.
   Its Makefile needs a build/ folder that git did not keep, and calls clear. */
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

static char cells[MOST_CELLS], seen[MOST_CELLS];

int main(void) {
    int size, count = 0, all = 0, life = FULL_LIFE, steps = 0, items = 0, hazards = 0, visited = 0;
    char line[100];
    FILE *file = fopen("dataset/input.data", "r");
    size = atoi(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file)) {
        count += line[0] == '\n';
        for (int i = 0; line[0] != '\n' && line[i + 1] == ' '; i += 2) cells[all++] = line[i];
    }

    for (int before = -1; life > 0 && items != before;) {
        before = items;
        for (int m = 0; m < count; m++)
            for (int row = 0, column = 0; life > 0;) {
                int at = (m * size + row) * size + column, r, c;
                steps++, visited += !seen[at], seen[at] = 1;
                if (cells[at] == '*') hazards++, life--;
                if (cells[at] > '0') cells[at]--, life += ++items % 4 == 0 && life < FULL_LIFE;
                if (row == size - 1 && column == size - 1) break;
                do r = row + rand() % 3 - 1, c = column + rand() % 3 - 1;
                while (r < 0 || c < 0 || r == size || c == size || cells[(m * size + r) * size + c] == '#');
                row = r, column = c;
            }
    }

    for (int i = 0; i < all; i++) printf("%d%c", cells[i], (i + 1) % size ? ' ' : '\n');
    printf("O menino andou %d casas, pegou %d itens e enfrentou %d perigos.\n", steps, items, hazards);
    printf("Ele deixou de explorar %d casas.\n", all - visited);
}
