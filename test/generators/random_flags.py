"""Random GLSL compute shaders that give the optimizer much to decide, and many chances to decide wrongly.

They set flags and tags to constants and test them soon after, repeat conditions, and compare bounded integers with
numbers at the edges of their ranges. Subgroup sums record which invocations run together.
"""

import random

from harness import Buffer, Job
from harness.job import pack

LANES = 4
GROUPS = 8
SLOTS = 8
"""How many results each invocation has."""
SMALL = (0, 1, 2, 3, 4, 7, 8)
EDGES = (0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF)

PRELUDE = f"""#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = {LANES}) in;
layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};
layout(binding = 1) buffer Results {{ uint results[]; }};
struct Pair {{ uint tag; uint value; }};
"""
LOCALS = """
uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x, h = 1u;
uint a = inputs[id], b = inputs[id + 32u], c = seed;
bool f = false, g = a < b;
Pair o = Pair(0u, 0u);
"""


class Program:
    def __init__(self, seed, subgroups=False):
        self.random = random.Random(seed)
        self.subgroups = subgroups
        self.conditions = []
        self.loops = 0
        self.counters = []
        self.may_call = False
        self.leave = "return h + c;"
        callee = f"uint callee(uint seed) {{{LOCALS}{self.block(2, 4)} return h; }}\n"
        self.conditions, self.may_call, self.leave = [], True, "return;"
        results = " ".join(f"results[id * {SLOTS}u + {at}u] += {value};" for at, value in enumerate("habc"))
        self.source = f"{PRELUDE}{callee}void main() {{ uint seed = 3u;{LOCALS}{self.block(3, 7)} {results} }}\n"
        inputs = [self.random.choice(SMALL * 3 + EDGES) for _ in range(2 * LANES * GROUPS)]
        buffers = [Buffer((0, 0), pack("u32", inputs)), Buffer((0, 1), bytes(4 * SLOTS * LANES * GROUPS))]
        self.job = Job(dispatch=(GROUPS, 1, 1), buffers=buffers)

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def number(self):
        return f"{self.random.choice(SMALL * 3 + EDGES)}u"

    def variable(self):
        return self.pick("a", "a", "b", "c", "lane", "o.value", "o.tag", *self.counters * 2)

    def value(self, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            return self.variable()
        left = self.value(depth - 1)
        return self.pick(
            lambda: f"({left} {self.pick(*'+-*&&|^')} {self.pick(self.number, self.number, self.variable)})",
            lambda: f"({left} {self.pick('%', '/', '>>', '<<')} {self.pick(1, 2, 3, 4, 8, 31)}u)",
            lambda: f"uint(int({left}) {self.pick('/', '>>')} {self.pick(1, 2, 3)})",
            lambda: f"min({left}, {self.pick(self.number, self.variable)})",
            lambda: f"({self.condition(0)} ? {self.number()} : {self.pick(self.number, left)})",
        )

    def comparison(self):
        left, right = self.value(), self.pick(self.number, self.number, self.variable)
        if self.conditions and self.random.random() < 0.6:
            left, right = self.pick(*self.conditions[-3:])
            left, right = self.pick(
                (left, right), (left, right), (right, left), (left, self.number()), (f"({left} + 1u)", left)
            )
        self.conditions.append((left, right))
        if self.random.random() < 0.25:
            left, right = f"int({left})", f"int({right})"
        return f"({left} {self.pick('<', '<', '<=', '>', '>=', '==', '!=')} {right})"

    def condition(self, depth=1):
        if depth and self.random.random() < 0.2:
            return f"({self.condition(0)} {self.pick('&&', '||', '==', '!=')} {self.condition(0)})"
        return self.pick(self.comparison, self.comparison, self.comparison, "f", "!f", "g", "(o.tag == 1u)")

    def block(self, depth, length=2):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(length // 2, length)))

    def exit(self):
        return self.pick(self.leave, *["break;", "break;", "continue;"] * (self.loops > 0))

    def simple(self):
        return self.pick(
            lambda: f"{self.pick('a', 'b', 'c', 'o.value')} = {self.pick(self.value, self.value, self.number)};",
            lambda: f"h = h * 31u + {self.value()};",
            lambda: f"results[id * {SLOTS}u + {self.random.randrange(SLOTS)}u] += h + {self.value()};",
            lambda: f"{self.pick('f', 'g')} = {self.pick('true', 'false', self.condition)};",
            lambda: f"o = Pair({self.pick(0, 1, 2)}u, {self.value()});",
            lambda: f"if ({self.condition()}) {self.exit()}",
            lambda: "h += subgroupAdd(1u << lane);" if self.subgroups else "h++;",
            lambda: f"h += callee({self.value()});" if self.may_call and self.random.random() < 0.3 else "",
        )

    def statement(self, depth):
        if depth == 0 or self.random.random() < 0.4:
            return self.simple()
        kinds = [self.selection, self.flag, self.flag, self.option, self.switch, self.counted, self.ranged]
        return self.random.choice(kinds)(depth - 1)

    def selection(self, depth):
        return f"if ({self.condition()}) {{ {self.block(depth)} }} else {{ {self.block(depth, 1)} }}"

    def setting(self, depth, assignment):
        """A tree of branches with an `assignment` at the end of each."""
        if depth < 0 or self.random.random() < 0.4:
            return f"{self.block(max(depth - 1, 0), 1)} {assignment()}"
        test = self.condition()
        return (
            f"if ({test}) {{ {self.setting(depth - 1, assignment)} }} else {{ {self.setting(depth - 1, assignment)} }}"
        )

    def flag(self, depth):
        setting = self.setting(depth, lambda: f"f = {self.pick('true', 'true', 'false', 'false', 'g', 'f')};")
        between = self.pick("", "", self.simple)
        return f"{setting} {between} if ({self.pick('f', '!f')}) {{ {self.pick('', self.simple)} {self.exit()} }}"

    def option(self, depth):
        setting = self.setting(depth, lambda: f"o = Pair({self.pick(0, 1)}u, {self.value()});")
        return f"{setting} if (o.tag == 1u) {{ {self.block(depth)} }} else {{ {self.pick(self.simple, self.exit)} }}"

    def switch(self, depth):
        labels = self.random.sample(["case 0u:", "case 1u:", "case 2u:", "case 3u:", "default:"], self.pick(1, 2, 3, 4))
        # Where cases fall through, Vulkan does not say which invocations run together.
        ends = ["break;"] * 4 + [""] * (not self.subgroups)
        cases = [f"{label} {{ {self.block(0 if self.subgroups else depth)} }} {self.pick(*ends)}" for label in labels]
        selector = self.pick("o.tag", "0u", lambda: f"{self.value()} % 3u", self.value)
        if self.subgroups:
            cases = [case.replace("subgroupAdd", "").replace("callee", "") for case in cases]
        return f"switch ({selector}) {{ {' '.join(cases)} }}"

    def loop_body(self, depth, counter):
        self.loops += 1
        self.counters.append(counter)
        known = self.conditions[:]
        body = self.block(depth, 3)
        self.conditions = known
        self.counters.pop()
        self.loops -= 1
        return body

    def counted(self, depth):
        i = f"i{self.loops}"
        kind, start = self.pick(("uint", 0), ("uint", 1), ("int", 0), ("int", -2))
        end = f"{kind}({self.pick('3u', '4u', lambda: f'{self.value()} & 3u')})"
        return f"for ({kind} {i} = {start}; {i} < {end}; {i}++) {{ {self.loop_body(depth, f'uint({i})')} }}"

    def ranged(self, depth):
        """A `for` loop as rust-gpu writes it."""
        n = self.loops
        return f"""{{ Pair r{n} = Pair(0u, {self.value()} % 4u), next{n}; bool more{n};
            do {{
                if (r{n}.tag < r{n}.value) {{ next{n} = Pair(1u, r{n}.tag); r{n} = Pair(r{n}.tag + 1u, r{n}.value); }}
                else next{n} = Pair(0u, 0u);
                if (next{n}.tag == 0u) more{n} = false;
                else {{ more{n} = true; {self.loop_body(depth, f"next{n}.value")}
                        {self.pick("", lambda: f"more{n} = {self.condition()};")} }}
            }} while (more{n}); }}"""
