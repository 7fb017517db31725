# As in the course's Makefile, the dash makes make carry on after a failed compile.
CXX := -g++
OBJECTS := $(patsubst %.cpp,build/objects/%.o,$(wildcard src/*.cpp))

all: build/app

build/objects/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -Wall -c $< -o $@

build/app: $(OBJECTS)
	$(CXX) -o $@ $^

run:
	./build/app

.PHONY: all run
