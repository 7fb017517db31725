import pytest

from grader.assignments.comparing.prompts import without_prompts


@pytest.mark.parametrize(
    ("source", "prompts"),
    [
        ('n = input("Number: ")', "Number: Number: "),
        ("# it's this\nn = input('Δώσε αριθμό ')", "Δώσε αριθμό "),
        ('n = input("Number")', "Number"),
        ('n = input("What\'s n (1-9)?\\n> ")', "What's n (1-9)?\n> "),
        ('n = input(f"Number {i + 1} ")', "Number 1 Number 2 "),
        ('n = input("Number " + str(i) + ": ")', "Number 1: "),
        ('print("Number:", end=" ")\nn = input()', "Number: "),
        ('print("Enter a number")\nn = input()', "Enter a number\n"),
        ('print(84 // int(input("Number: ")))', "Number: "),
        ('n = input(names[i] + ": ")', "Width: "),
        ('n = ask("Number: ")', "Number: "),
        ('PROMPT = "Number: "\nn = input(PROMPT)', "Number: "),
        ('printf("Number %d: ", i);\nscanf("%d", &n);', "Number 3: "),
        ('std::cout << "n = " << std::flush;\nstd::cin >> n;', "n = "),
        ('System.out.println("Number?");\nint n = new Scanner(System.in).nextInt();', "Number?\n"),
        ('print!("Number: ");\nio::stdout().flush().unwrap();\nio::stdin().read_line(&mut n);', "Number: "),
        ("lines.question(`Number: `, twice);", "Number: "),
    ],
)
def test_prompts_are_taken_out(source, prompts):
    assert without_prompts(f"{prompts}  42\n{prompts}", source.encode(), "21\n") == "  42\n"


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ('n = input()\nprint("not ", end="")\nprint("prime")', "not prime\n"),
        ('print("Total: ", n)\nn = input()', "Total:  4\n"),
        ('print("Invalid")\nn = input()', "Invalid\n"),
        ('line = "Total: " + n', "Total: 4\n"),
        ('printf("Total: ");\nprintf("%d", n);\nscanf("%d", &n);', "Total: 4"),
        ('input(f"Due: {due}\\n")', "Due: 25\n"),
        ('input(f"{n}")', "4\n"),
        ('# input("Total: ")', "Total: 4\n"),
        ('n = 1; // input("Total: ")', "Total: 4\n"),
        ('input("n: ")', "mean: 4\n"),
    ],
)
def test_other_output_stays(source, output):
    assert without_prompts(output, source.encode(), "2\n") == output


def test_an_answer_may_begin_like_the_prompt_or_stand_before_it():
    assert without_prompts("Name: Name: Ada\n", b'print("Name:", input("Name: "))', "Ada\n") == "Name: Ada\n"
    assert without_prompts("a: Sum: 1\n", b'print("Sum:", input(f"{name}: "))', "1\n") == "Sum: 1\n"
    assert without_prompts("Due: 5\nCoin: ", b'input(f"Due: {due}\\nCoin: ")', "5\n") == "Due: 5\n"
