import pytest

from grader.formats.comparisons.prompts import prompts_in, without_prompts
from grader.formats.comparisons.roles import Role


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
        ('print("请输入数字")\nfor line in sys.stdin:', "请输入数字\n"),
        ('ASK = "Podaj liczbę"\nprint(ASK)\nn = input()', "Podaj liczbę\n"),
        ('#define ASK "Δώσε n"\nprintf("%s\\n", ASK);\nscanf("%d", &n);', "Δώσε n\n"),
        ('def ask(text):\n    return int(input(text))\nn = ask("Δώσε αριθμό ")', "Δώσε αριθμό "),
        ('int get() {\n  scanf("%d", &n);\n}\nputs("Digite um número");\nn = get();', "Digite um número\n"),
        (
            'for (int i = 0; i < n; i++) {\n printf("Δώσε τον %do\\n", i + 1);\n scanf("%d", a + i);',
            "Δώσε τον 1o\n",
        ),
        ('cout << "Введите число" << "\\n";\ncin >> n;', "Введите число\n"),
        ('System.out.println("\\u0394 x");\nint n = in.nextInt();', "Δ x\n"),
        (
            'println!("Δώσε αριθμό");\nlet mut s = String::new();\nio::stdin().read_line(&mut s);',
            "Δώσε αριθμό\n",
        ),
        ('console.log("Δώσε αριθμό")\nlines.on("line", twice)', "Δώσε αριθμό\n"),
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
        ('if n < 0:\n    print("Invalid")\nn = input()', "Invalid\n"),
        ('if n < 0: print("Invalid")\nn = input()', "Invalid\n"),
        ('if (n < 0)\n  puts("Άκυρο");\nscanf("%d", &n);', "Άκυρο\n"),
        ('if (p) { puts("πρώτος"); } scanf("%d", &n);', "πρώτος\n"),
        ('s = a + b;\nprintf("Σύνολο %d\\n", s);\nscanf("%d", &a);', "Σύνολο 4\n"),
        ('print("-----")\nn = input()', "-----\n"),
        ('puts("Done"); /* no more input */', "Done\n"),
        ('word = "no"\nword = f(n)\nprint(word)\nn = input()', "no\n"),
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


GREEK = "Δώσε έναν αριθμό\n"
IN_C = 'printf("Δώσε έναν αριθμό\\n");\r\nscanf("%d", &n);'


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        (IN_C, GREEK),
        (IN_C, GREEK.encode("cp1253").decode(errors="surrogateescape")),  # as C prints it
        (IN_C, GREEK.encode("cp1253").decode(errors="replace")),  # as Node does
        ('# coding: cp1253\nprint("Δώσε")\nn = input()', "Δώσε\n"),
    ],
)
def test_a_source_in_a_code_page(source, printed):
    assert without_prompts(f"{printed}42\n", source.encode("cp1253"), "21\n") == "42\n"


@pytest.mark.parametrize(
    ("source", "is_sure"),
    [
        ('while (n < 0) {\n  puts("Άκυρο");\n  scanf("%d", &n);\n}', False),
        ('except ValueError:\n    print("Άκυρο")\n    n = input()', False),
        ('if (!ok) { puts("Άκυρο"); scanf("%d", &n); }', False),
        ('puts("Άκυρο ή όχι"); scanf("%d", &n);\nwhile (n) { puts("Άκυρο"); scanf("%d", &n); }', True),
        ('while (t--) {\n  puts("Άκυρο");\n  scanf("%d", &n);\n}', True),
        ('if __name__ == "__main__":\n    print("Άκυρο")\n    n = input()', True),
    ],
)
def test_a_text_that_only_some_inputs_bring_may_be_a_message(source, is_sure):
    assert without_prompts("Άκυρο\n", source.encode(), "1\n") == ""
    assert (prompts_in(source.encode(), least=Role.PROMPT).removed_from("Άκυρο\n", "1\n") == "") == is_sure
