"""Ten classes as a course would set them. `benchmarks/classes.py` gives each a fault."""

from bisect import insort


class Ring:
    def __init__(self, capacity: int):
        assert 0 < capacity <= 6
        self._slots, self._head, self._count = [None] * capacity, 0, 0

    def put(self, item: int):
        if self._count == len(self._slots):
            raise OverflowError("full")
        self._slots[(self._head + self._count) % len(self._slots)] = item
        self._count += 1

    def get(self) -> int:
        if not self._count:
            raise IndexError("empty")
        item = self._slots[self._head]
        self._head, self._count = (self._head + 1) % len(self._slots), self._count - 1
        return item


class Queue:
    def __init__(self):
        self._arrived, self._leaving = [], []

    def put(self, item: int):
        self._arrived.append(item)

    def get(self) -> int:
        if not self._leaving:
            while self._arrived:
                self._leaving.append(self._arrived.pop())
        return self._leaving.pop()

    def __len__(self):
        return len(self._arrived) + len(self._leaving)


class MinStack:
    def __init__(self):
        self._items, self._least = [], []

    def push(self, item: int):
        self._items.append(item)
        if not self._least or item <= self._least[-1]:
            self._least.append(item)

    def pop(self) -> int:
        if self._items[-1] == self._least[-1]:
            self._least.pop()
        return self._items.pop()

    def minimum(self) -> int | None:
        return self._least[-1] if self._least else None


class Heap:
    def __init__(self):
        self._items = []

    def push(self, item: int):
        items, at = self._items, len(self._items)
        items.append(item)
        while at and items[at] < items[(at - 1) // 2]:
            items[at], items[(at - 1) // 2] = items[(at - 1) // 2], items[at]
            at = (at - 1) // 2

    def pop(self) -> int:
        items, at = self._items, 0
        items[0], items[-1] = items[-1], items[0]
        least = items.pop()
        while (child := 2 * at + 1) < len(items):
            if child + 1 < len(items) and items[child + 1] < items[child]:
                child += 1
            if items[at] <= items[child]:
                break
            items[at], items[child], at = items[child], items[at], child
        return least


class SearchTree:
    def __init__(self):
        self._root = None

    def add(self, key: int):
        self._root = self._with(self._root, key)

    def remove(self, key: int):
        self._root = self._without(self._root, key)

    def keys(self) -> list[int]:
        return self._keys(self._root)

    def _keys(self, node):
        return [*self._keys(node[0]), node[1], *self._keys(node[2])] if node else []

    def _with(self, node, key):
        left, own, right = node or (None, key, None)
        if key < own:
            return self._with(left, key), own, right
        return left, own, self._with(right, key) if key > own else right

    def _without(self, node, key):
        if node is None:
            return None
        left, own, right = node
        if key != own:
            return self._without(left, key), own, self._without(right, key)
        if not (left and right):
            return left or right
        successor = self._keys(right)[0]
        return left, successor, self._without(right, successor)


class Cache:
    def __init__(self, capacity: int):
        assert 0 < capacity <= 3
        self._capacity, self._entries = capacity, {}

    def put(self, key: int, value: int):
        self._entries.pop(key, None)
        self._entries[key] = value
        if len(self._entries) > self._capacity:
            del self._entries[next(iter(self._entries))]

    def get(self, key: int) -> int | None:
        if key in self._entries:
            self._entries[key] = self._entries.pop(key)
        return self._entries.get(key)


class LinkedList:
    def __init__(self):
        self._first = self._last = None

    def append(self, item: int):
        node = [item, None]
        if self._last:
            self._last[1] = node
        else:
            self._first = node
        self._last = node

    def pop_first(self) -> int:
        if self._first is None:
            raise IndexError("empty")
        item, self._first = self._first
        if self._first is None:
            self._last = None
        return item

    def __iter__(self):
        node = self._first
        while node:
            yield node[0]
            node = node[1]


class Groups:
    def __init__(self):
        self._parent = {}

    def join(self, first: int, second: int):
        self._parent[self._root(first)] = self._root(second)

    def together(self, first: int, second: int) -> bool:
        return self._root(first) == self._root(second)

    def _root(self, item):
        while self._parent.get(item, item) != item:
            item = self._parent[item]
        return item


class Editor:
    def __init__(self):
        self._past, self._text, self._undone = [], "", []

    def write(self, text: str):
        self._past.append(self._text)
        self._text += text
        self._undone.clear()

    def undo(self):
        if self._past:
            self._undone.append(self._text)
            self._text = self._past.pop()

    def redo(self):
        if self._undone:
            self._past.append(self._text)
            self._text = self._undone.pop()

    @property
    def text(self) -> str:
        return self._text


class Window:
    def __init__(self, width: int):
        assert 0 < width <= 5
        self._width, self._recent, self._ordered = width, [], []

    def add(self, number: int):
        self._recent.append(number)
        insort(self._ordered, number)
        if len(self._recent) > self._width:
            self._ordered.remove(self._recent.pop(0))

    def largest(self) -> int:
        return self._ordered[-1]
