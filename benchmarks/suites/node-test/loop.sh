cp "$ASSIGNMENT/roman.test.js" .
node --test
