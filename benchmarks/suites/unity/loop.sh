gcc -I. "$ASSIGNMENT/test_roman.c" "$ASSIGNMENT/unity.c" roman.c -o tests
./tests
