"""One method in six languages, and its data flow, worked out from the rules."""

from collections import Counter

EXAMPLES = {
    "python": """
        def f(a, b):
            x = 0
            if a > b:
                x = a
            else:
                x = b
            while x < 9:
                x = x + b
            a = x
            return a
    """,
    "java": """
        int f(int a, int b) {
            int x = 0;
            if (a > b) { x = a; } else { x = b; }
            while (x < 9) { x = x + b; }
            a = x;
            return a;
        }
    """,
    "javascript": """
        function f(a, b) {
            let x = 0;
            if (a > b) { x = a; } else { x = b; }
            while (x < 9) { x = x + b; }
            a = x;
            return a;
        }
    """,
    "go": """
        func f(a, b int) error {
            x := 0
            if a > b { x = a } else { x = b }
            for x < 9 { x = x + b }
            a = x
            return a
        }
    """,
    "php": """
        function f($a, $b) {
            $x = 0;
            if ($a > $b) { $x = $a; } else { $x = $b; }
            while ($x < 9) { $x = $x + $b; }
            $a = $x;
            return $a;
        }
    """,
    "ruby": """
        def f(a, b)
          x = 0
          if a > b then x = a else x = b end
          while x < 9 do x = x + b end
          a = x
          a
        end
    """,
}
# Both arms set x, so nothing comes from x1. In the loop, x6 comes from x5 of the round before.
EDGES = """
    x1 < 0; a2 < a1; b2 < b1; x2 < a3; a3 < a1; x3 < b3; b3 < b1;
    x4 < x2 x3 x5; x5 < x6 b4; x6 < x2 x3 x5; b4 < b1;
    a4 < x7; x7 < x2 x3 x5; a5 < a4
"""


def labels_of(tokens):
    """Names are numbered by occurrence."""
    seen = Counter()
    labels = []
    for token in tokens:
        seen[token] += 1
        labels.append(f"{token}{seen[token]}" if token.isalpha() else token)
    return labels


def parse_edges(text):
    rules = (rule.split("<") for rule in text.split(";"))
    return {node.strip(): set(sources.split()) for node, sources in rules}
