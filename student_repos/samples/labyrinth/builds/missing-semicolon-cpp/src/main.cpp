// Does not compile, though make exits with 0.
#include <cstdio>
#include <cstdlib>

const int MOST = 32;
const int MOVES[8][2] = {{0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};

int size, count;
int life = 10, steps, items, hazards, visited;

struct Matrix {
    char cells[MOST][MOST];
    bool seen[MOST][MOST];

    bool isOpen(int row, int column) const {
        return row >= 0 && column >= 0 && row < size && column < size && cells[row][column] != '#';
    }

    static bool isExit(int row, int column) { return row == size - 1 || column == size - 1; }

    bool serves(int row, int column) const {
        if (!isOpen(row, column) || isExit(row, column)) return false;
        for (auto &move : MOVES)
            if (isOpen(row + move[0], column + move[1])) return true;
        return false;
    }

    void enter(int row, int column) {
        char &cell = cells[row][column];
        steps++
        visited += !seen[row][column];
        seen[row][column] = true;
        if (cell == '*') {
            hazards++;
            life--;
        } else if (cell > '0') {
            cell--;
            if (++items % 4 == 0 && life < 10) life++;
        }
    }

    void walk(int row, int column) {
        enter(row, column);
        while (life > 0 && !isExit(row, column)) {
            auto &move = MOVES[rand() % 8];
            if (isOpen(row + move[0], column + move[1])) enter(row += move[0], column += move[1]);
        }
    }
} matrices[MOST];

void play(int row, int column) {
    for (int before = -1; life > 0 && items != before;) {
        before = items;
        for (int m = 0; m < count && life > 0; m++) {
            while (!matrices[m].serves(row, column)) {
                row = rand() % size;
                column = rand() % size;
            }
            srand(42);
            matrices[m].walk(row, column);
        }
    }
}

int main() {
    FILE *input = fopen("dataset/input.data", "r");
    if (!input || fscanf(input, "%d %*d %d", &size, &count) != 2) return 1;
    for (int m = 0; m < count; m++)
        for (int i = 0; i < size * size; i++) fscanf(input, " %c", &matrices[m].cells[i / size][i % size]);

    int row, column;
    printf("Linha e coluna iniciais: ");
    if (scanf("%d %d", &row, &column) != 2) return 1;
    play(row, column);

    FILE *output = fopen("dataset/output.data", "w");
    for (int m = 0; m < count; m++) {
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) fprintf(output, "%c ", matrices[m].cells[r][c]);
            fputs("\n", output);
        }
        fputs("\n", output);
    }
    fclose(output);

    puts(life > 0 ? "\033[32mVITÓRIA\033[0m" : "\033[31mGAME OVER\033[0m");
    printf("TOTAL DE CASAS PERCORRIDAS: %d\n", steps);
    printf("TOTAL DE ITENS CONSUMIDOS: %d\n", items);
    printf("TOTAL DE PERIGOS ENFRENTADOS: %d\n", hazards);
    printf("QUATIDADE DE CASAS VISITADAS: %d\n", visited);
    printf("QUATIDADE DE CASAS NAO VISITADAS: %d\n", size * size * count - visited);
}
