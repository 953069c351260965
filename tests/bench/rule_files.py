"""Rule files that each grow in one way. The functions are workloads, as in worlds.py."""

from pathlib import Path

from worlds import WORLD, Arguments, build


def check(folder: Path, rules: str) -> Arguments:
    (folder / WORLD).write_text(rules)
    return ["check", WORLD]


def library(rule_count: int) -> str:
    """Flowers, roads and bridges by turns, named `Style0` and on."""
    forms = [
        "flower Style{0} {{\n  petals = 5\n  length = random(2cm .. 4cm) + {0}mm / 1000\n"
        "  palette = [#b79be0]\n}}\n",
        "road Style{0} {{\n  lanes = 2\n  lane_width = 3m + {0}mm / 1000\n  sidewalk = 1m\n}}\n",
        "bridge Style{0} : Arch {{\n  arches = 3\n  thickness = 1m + {0}mm / 1000\n}}\n",
    ]
    return "\n".join(forms[number % 3].format(number) for number in range(rule_count))


def many_rules(folder: Path, count: int) -> Arguments:
    return check(folder, library(count))


def many_lines(folder: Path, count: int) -> Arguments:
    lines = [f"let size_{n} = max({n}mm * 2 + 1m, 3m) // Size {n}.\n" for n in range(count)]
    return check(folder, "".join(lines))


def long_list(folder: Path, count: int) -> Arguments:
    points = ", ".join(f"[{number}m, {number % 7}m]" for number in range(count))
    return check(folder, f"route Long {{ points = [{points}] }}\n")


def many_params(folder: Path, count: int) -> Arguments:
    params = "".join(f"  param size_{number} = length * {number}\n" for number in range(count))
    return check(folder, f"flower Wide {{\n{params}}}\n")


def many_mistakes(folder: Path, count: int) -> Arguments:
    """Each is a name that is nearly known, so a hint is searched for."""
    return check(folder, "".join(f"let size_{n} = sise_{n + 1}\n" for n in range(count)))


def many_imports(folder: Path, count: int) -> Arguments:
    for number in range(count):
        (folder / f"part_{number}.way").write_text(f"fn size_{number}(x) = x * {number}\n")
    lines = [f'import "./part_{n}.way"\nlet used_{n} = size_{n}(1m)\n' for n in range(count)]
    return check(folder, "".join(lines))


def deep_inheritance(folder: Path, depth: int) -> Arguments:
    heirs = [f"flower Heir{n + 1} : Heir{n} {{ length = {n + 20}mm }}\n" for n in range(depth)]
    return check(folder, "flower Heir0 { petals = 5 }\n" + "".join(heirs))


def long_loop(folder: Path, turns: int) -> Arguments:
    draws = f"[for turn in 1 .. {turns}: random(1cm .. 2cm) + 1mm * sin(turn * 1deg)]"
    return build(folder, f"flower Mean {{ length = sum({draws}) / {turns} }}\n")
