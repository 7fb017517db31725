all:
	gcc main.c game.h -o build/game

run:
	clear
	./build/game
