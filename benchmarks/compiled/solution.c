/* The fewest steps from town 0 to each town, or - for none. The first line is the number of towns. */

#include <stdio.h>

#define MOST 60

static char road[MOST][MOST];

int main(void) {
    int count, one, other, steps[MOST], waiting[MOST] = {0}, last = 1;
    if (scanf("%d", &count) != 1)
        return 1;
    while (scanf("%d %d", &one, &other) == 2)
        road[one][other] = road[other][one] = 1;
    for (int town = 0; town < count; town++)
        steps[town] = town ? -1 : 0;
    for (int next = 0; next < last; next++)
        for (int town = 0; town < count; town++)
            if (road[waiting[next]][town] && steps[town] < 0) {
                steps[town] = steps[waiting[next]] + 1;
                waiting[last++] = town;
            }
    for (int town = 0; town < count; town++)
        printf(steps[town] < 0 ? "-\n" : "%d\n", steps[town]);
    return 0;
}
