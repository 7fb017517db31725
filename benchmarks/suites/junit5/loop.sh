jars=/usr/share/java/junit-platform-console-standalone.jar
javac -cp $jars -d out "$ASSIGNMENT/RomanTest.java" Roman.java
java -cp $jars:out org.junit.platform.console.ConsoleLauncher -c RomanTest
