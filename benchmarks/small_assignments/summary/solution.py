"""The median, the mode (the least, in a tie) and the second largest different value of a line of numbers."""

from collections import Counter

numbers = sorted(int(word) for word in input().split())
middle = len(numbers) // 2
median = numbers[middle] if len(numbers) % 2 else (numbers[middle - 1] + numbers[middle]) / 2
print(f"{median:.1f}")
counts = Counter(numbers)
print(min(counts, key=lambda number: (-counts[number], number)))
different = sorted(set(numbers))
print(different[-2] if len(different) > 1 else "none")
