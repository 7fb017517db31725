echo '#include <catch2/catch.hpp>' | g++ -DCATCH_CONFIG_MAIN -x c++ -c - -o main.o
