jars=/usr/share/java/junit4.jar
javac -cp $jars -d out "$ASSIGNMENT/RomanTest.java" Roman.java
java -cp $jars:out org.junit.runner.JUnitCore RomanTest
