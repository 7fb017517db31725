g++ -I. "$ASSIGNMENT/roman_test.cpp" roman.cpp -lgtest_main -lgtest -pthread -o tests
./tests
