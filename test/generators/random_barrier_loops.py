"""Random nests of loops with barriers, in GLSL, that invocations leave at different times.

Each invocation folds its own path into a hash, so a loop that ends before its last invocation has left gives a wrong
value. The same text, with Python's punctuation, computes the right ones.
"""

import random

from harness import Buffer, Job
from harness.job import pack

GROUPS = 3
MASK = 0xFFFFFFFF


class Program:
    def __init__(self, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._glsl: list[str] = []
        self._python: list[str] = []
        self._names = 0
        lanes = rng.choice((4, 6))
        for _ in range(rng.randint(0, 2)):
            self._exit(1, [], ["return"])
        self._loop(1, [])
        self._statements(1, [], rng.randint(0, 2))
        self.glsl = _SHADER.format(lanes=lanes, body="\n".join(self._glsl))

        fixed, loaded = ([rng.randint(0, 9) for _ in range(4)] for _ in range(2))
        scope = {"fixed": fixed, "loaded": loaded}
        exec("\n".join(["def run(lane, group, id):", "  h = id", *self._python, "  return h"]), scope)
        results = [scope["run"](lane, group, group * lanes + lane) for group in range(GROUPS) for lane in range(lanes)]
        before = pack("u32", loaded + [0] * len(results))
        self.job = Job(dispatch=(GROUPS, 1, 1), buffers=[Buffer((0, 0), pack("u32", fixed)), Buffer((0, 1), before)])
        self.expected = pack("u32", loaded + results)

    def _add(self, depth: int, glsl: str, python: str = "") -> None:
        self._glsl.append("  " * depth + glsl.replace("fixed", "fixed_"))
        self._python.append("  " * depth + python.replace("&&", "and").replace("||", "or").replace("/", "//"))

    def _assign(self, depth: int, name: str, value: str, declare: str = "") -> None:
        self._add(depth, f"{declare}{name} = {value};", f"{name} = ({value}) & {MASK}")

    def _number(self, counters: list[str]) -> str:
        """Mostly one that the invocations agree on."""
        rng = self._rng
        constant = str(rng.randint(0, 9))
        agreed = [constant, constant, f"fixed[{rng.randint(0, 3)}]", "fixed[group]", "(group + 2)"]
        agreed += [f"({name} % 7)" for name in counters] + [f"fixed[{name} % 4]" for name in counters]
        return rng.choice(agreed if rng.random() < 0.85 else ["loaded[group]", "lane", "(h % 5)"])

    def _condition(self, counters: list[str]) -> str:
        rng = self._rng
        if rng.random() < 0.2:
            return f"({self._condition(counters)} {rng.choice(('&&', '||'))} {self._condition(counters)})"
        left = rng.choice(("lane", "id", "(h / 16 % 8)", self._number(counters), self._number(counters)))
        operator = rng.choice((">=", ">=", ">", "==", "<"))
        return f"({left} {operator} {self._number(counters)} + {rng.randint(0, 0 if operator == '<' else 4)})"

    def _exit(self, depth: int, counters: list[str], kinds: list[str]) -> None:
        kind, condition = self._rng.choice(kinds), self._condition(counters)
        glsl, python = ("{ results[id] = h; return; }", "return h") if kind == "return" else (f"{kind};", kind)
        self._add(depth, f"if {condition} {glsl}", f"if {condition}: {python}")

    def _statements(self, depth: int, counters: list[str], count: int) -> None:
        rng = self._rng
        self._assign(depth, "h", f"h * 1664525 + {rng.choice([*counters, str(len(self._glsl))])}")
        for _ in range(count):
            kind = rng.choice(("exit", "exit", "barrier", "loop", "if") if depth < 4 else ("exit", "barrier"))
            if kind == "exit":
                self._exit(depth, counters, ["return", "break", "continue"] if counters else ["return"])
            elif kind == "barrier":
                self._add(depth, "barrier();")
            elif kind == "loop":
                self._loop(depth, counters)
            else:
                condition = self._condition(counters)
                self._add(depth, f"if {condition} {{", f"if {condition}:")
                self._statements(depth + 1, counters, 2)
                self._add(depth, "}")

    def _loop(self, depth: int, counters: list[str]) -> None:
        """The counter moves before the body, so that `continue` cannot skip that."""
        rng = self._rng
        self._names += 1
        name, inner = f"i{self._names}", depth + 1
        counters = [*counters, name]
        bound = f"{self._number(counters[:-1])} * {rng.choice((1, 1, 2, 6))}"
        goes_down = rng.random() < 0.25
        self._assign(depth, name, bound if goes_down else self._number(counters[:-1]) + " / 4", "uint ")
        test = f"{name} > 0" if goes_down else f"{name} < {bound}"
        self._add(depth, f"while ({test}) {{", f"while {test}:")
        steps = [f"{name} / 2", f"{name} - 1"] if goes_down else [f"{name} + 1", f"{name} * 2 + 1"]
        self._assign(inner, name, rng.choice(steps))
        if not goes_down and rng.random() < 0.3:
            condition = self._condition(counters)
            self._add(inner, f"if {condition} {name} += 2;", f"if {condition}: {name} += 2")
        self._statements(inner, counters, rng.randint(0, 2))
        self._add(inner, "barrier();")
        self._statements(inner, counters, rng.randint(0, 1))
        self._add(depth, "}")
        self._assign(depth, "h", f"h * 3 + {name}")


_SHADER = """#version 450
layout(local_size_x = {lanes}) in;
layout(binding = 0) readonly buffer In {{ uint fixed_[]; }};
layout(binding = 1) buffer Out {{ uint loaded[4]; uint results[]; }};
void main() {{
  uint lane = gl_LocalInvocationIndex, group = gl_WorkGroupID.x, id = gl_GlobalInvocationID.x, h = id + 0 * fixed_[0];
{body}
  results[id] = h;
}}
"""
