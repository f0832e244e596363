"""Checks scripts and templates, except those that exempt.txt lists."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
PYTHON_TOOLS = PROJECT / ".venv/bin"
NODE_TOOLS = PROJECT / ".venv/node/node_modules/.bin"
EXEMPT = set((HERE / "exempt.txt").read_text().splitlines())
TEMPLATE_LINE_LENGTH = 120


def is_checked(path: str) -> bool:
    return path not in EXEMPT and "vendor" not in Path(path).parts


def files(folder: str, *patterns: str) -> list[str]:
    found = (path for pattern in patterns for path in Path(folder).rglob(pattern))
    return sorted(filter(is_checked, set(map(str, found))))


def passes(*command: str | Path) -> bool:
    return subprocess.run(command).returncode == 0


def lint_scripts(scripts: list[str], fix: bool) -> bool:
    options = [f"--config-path={HERE}", "--error-on-warnings", *(["--write"] if fix else [])]
    return not scripts or passes(NODE_TOOLS / "biome", "check", *options, *scripts)


def check_types(scripts: list[str]) -> bool:
    """TypeScript also reports on the exempt files that these import, so that part is dropped."""
    if not scripts:
        return True
    paths = [str(Path(script).resolve()) for script in scripts]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as project:
        json.dump({"extends": str(HERE / "tsconfig.json"), "files": paths}, project)
        project.flush()
        command = [NODE_TOOLS / "tsc", "--project", project.name, "--pretty", "false"]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    errors = done.stdout.replace("\n ", "\0 ").splitlines()  # an indented line continues the last
    ours = [error for error in errors if is_checked(error.partition("(")[0])]
    for error in ours:
        print(error.replace("\0", "\n"))
    return not ours and (done.returncode == 0 or bool(errors))


def lint_templates(templates: list[str]) -> bool:
    long_lines = [
        f"{template}:{number}: longer than {TEMPLATE_LINE_LENGTH} characters"
        for template in templates
        for number, line in enumerate(Path(template).read_text("utf-8").splitlines(), 1)
        # Django cannot read a tag that is broken over lines.
        if len(line) > TEMPLATE_LINE_LENGTH and not is_one_tag(line.strip())
    ]
    for line in long_lines:
        print(line)
    command = [PYTHON_TOOLS / "djlint", "--lint", "--configuration", PROJECT / "pyproject.toml"]
    return (not templates or passes(*command, *templates)) and not long_lines


def is_one_tag(text: str) -> bool:
    return text.startswith("{%") and text.find("%}") == len(text) - 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.checks", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format scripts, and mend what is safe")
    fix = parser.parse_args().fix
    source = files("static", "*.js", "*.mjs", "*.d.ts")
    results = [
        lint_scripts(source + files("tests", "*.js", "*.mjs"), fix),
        check_types(source),
        lint_templates(files("templates", "*.html")),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
