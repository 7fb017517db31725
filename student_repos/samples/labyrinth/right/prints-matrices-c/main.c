// Prints the final matrices instead of writing them.
#include <stdio.h>
#include <stdlib.h>

static char cells[32][32][32], seen[32][32][32];
static int size, count, life = 10, steps, items, hazards, visited;

static void enter(int m, int row, int column) {
    char *cell = &cells[m][row][column];
    steps++;
    visited += !seen[m][row][column];
    seen[m][row][column] = 1;
    if (*cell == '*') {
        hazards++;
        life--;
    } else if (*cell > '0') {
        --*cell;
        if (++items % 4 == 0 && life < 10) life++;
    }
}

static void cross(int m, int row, int column) {
    enter(m, row, column);
    while (life > 0 && row + column < 2 * (size - 1)) {
        int way = rand() % 4, r = row + (way == 0) - (way == 1), c = column + (way == 2) - (way == 3);
        if (r >= 0 && c >= 0 && r < size && c < size && cells[m][r][c] != '#') enter(m, row = r, column = c);
    }
}

int main(void) {
    int row, column, open = 0;
    FILE *file = fopen("dataset/input.data", "r");
    fscanf(file, "%d %*d %d", &size, &count);
    for (int i = 0; i < count * size * size; i++) {
        char *cell = &cells[i / size / size][i / size % size][i % size];
        fscanf(file, " %c", cell);
        open += *cell != '#';
    }
    scanf("%d %d", &row, &column);

    for (int before = -1; life > 0 && items != before;) {
        before = items;
        for (int m = 0; m < count && life > 0; m++, row = column = 0) cross(m, row, column);
    }

    file = stdout;
    fprintf(file, "%d %d %d\n", size, size, count);
    for (int i = 0; i < count * size * size; i++)
        fprintf(file, "%c%c", cells[i / size / size][i / size % size][i % size], (i + 1) % size ? ' ' : '\n');

    printf("Outcome: %s\nSteps: %d\nItems: %d\nHazards: %d\n", life ? "won" : "died", steps, items, hazards);
    printf("Cells visited: %d\nCells not visited: %d\n", visited, open - visited);
    return life == 0;
}
