echo '#include <doctest/doctest.h>' | g++ -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN -x c++ -c - -o main.o
