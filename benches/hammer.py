#!/usr/bin/env python3
"""Tries `hammer` on a seeded sample of the library's theorems, each from the facts before it."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOUND = "`hammer` found: "

# A theorem runs to the next line that starts a declaration or a comment.
THEOREM = re.compile(
    r"^(?P<statement>(?:@\[[^\]]*\]\s*)?theorem (?P<name>\S+).*?)"
    r"(?P<proof>\s(?:by|proof)\s.*?)?(?=^(?!proof|qed|by|\}|\s)|\Z)",
    re.MULTILINE | re.DOTALL,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--holm", default=str(ROOT / "target/release/holm"))
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", default="10")
    options = parser.parse_args()

    sources = {
        path.name: path.read_text()
        for path in sorted(ROOT.glob("stdlib/theories/*.holm"))
    }
    theorems = [
        match["name"]
        for text in sources.values()
        for match in THEOREM.finditer(text)
        if match["proof"]
    ]
    sample = set(random.Random(options.seed).sample(theorems, options.sample))

    def hammered(match: re.Match[str]) -> str:
        return (
            f"{match['statement']}\nby hammer\n\n"
            if match["name"] in sample
            else match[0]
        )

    proved = 0
    with tempfile.TemporaryDirectory() as scratch:
        # In a folder of this name, a file sees only the theories that it imports.
        folder = Path(scratch, "stdlib/theories")
        folder.mkdir(parents=True)
        for name, text in sources.items():
            if (changed := THEOREM.sub(hammered, text)) == text:
                continue
            (folder / name).write_text(changed)
            command = [
                options.holm,
                "check",
                "--json",
                "--timeout",
                options.timeout,
                str(folder / name),
            ]
            output = subprocess.run(
                command, capture_output=True, text=True, check=False
            ).stdout
            for verdict in map(json.loads, output.splitlines()):
                if verdict["goal"] in sample:
                    lines = [
                        line
                        for line in verdict.get("remarks", [])
                        if line.startswith(FOUND)
                    ]
                    proved += bool(lines)
                    proof = lines[0].removeprefix(FOUND) if lines else "-"
                    print(
                        f"{verdict['goal']:40} {verdict['seconds']:6.2f} s  {proof}",
                        flush=True,
                    )
    print(f"{proved} of {len(sample)} proved ({100 * proved / len(sample):.0f}%)")


if __name__ == "__main__":
    main()
