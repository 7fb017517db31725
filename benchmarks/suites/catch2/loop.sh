g++ -I. "$ASSIGNMENT/roman_test.cpp" roman.cpp "$ASSIGNMENT/main.o" -o tests
./tests
