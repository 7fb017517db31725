def build_graph(n):
    graph = {(x, y): [] for x in range(n) for y in range(n)}
    for x, y in graph:
        for other in ((x + 1, y), (x, y + 1)):
            if other in graph:
                graph[x, y].append(other)
                graph[other].append((x, y))
    return graph
