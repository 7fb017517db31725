labyrinth: main.c
	gcc -o $@ $<

run: labyrinth
	./labyrinth
