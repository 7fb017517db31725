cp "$ASSIGNMENT/roman.test.js" .
echo {} >package.json
jest --cacheDirectory=../cache 2>&1
