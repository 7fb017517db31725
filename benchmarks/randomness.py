"""How often the test of randomness is wrong, over many seeded trials of each order.

python -m benchmarks.randomness
"""

from collections import Counter

from tests.assignments.maze.test_randomness import EVEN, UNEVEN, WEAK, judged

RIGHT_TRIALS, WEAK_TRIALS = 200, 50

if __name__ == "__main__":
    for orders, trials in ((EVEN | UNEVEN, RIGHT_TRIALS), (WEAK, WEAK_TRIALS)):
        for name, order in orders.items():
            kinds = Counter(type(judged(order, number)).__name__ for number in range(trials))
            print(f"{name}: {kinds['Failure']} of {trials} fail, {kinds['Pass']} get a remark", flush=True)
