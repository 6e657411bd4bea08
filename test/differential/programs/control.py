"""Random structured control flow, in SSA form.

A few "registers" are reassigned here and there. Each edge remembers their values, and a block with several
predecessors gets a phi for each register that differs. A value stays usable if every edge into the block had it,
which is dominance: so values also escape from loops, and from a loop's body into its continue construct.
"""

from dataclasses import dataclass, field, replace

from ..assembly import wrap
from ..types import BOOL, U32, Type
from .function import Function, Value
from .memory import ACCESSES
from .operations import OPERATIONS, condition

_DEEPEST = 4
_DEEP_NEST = range(44, 64)
"""Deeper than our WGSL may be, and not as deep as lavapipe's limit of 80."""


@dataclass(frozen=True)
class _Edge:
    source: str
    registers: tuple[Value, ...]
    pool: tuple[Value, ...]


@dataclass
class _Block:
    label: str
    edges: list[_Edge] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    """Where the code being written may branch to."""

    loops_allowed: int
    depth: int = 0
    loop_exits: tuple[_Block, ...] = ()
    switch_merge: _Block | None = None
    selection_merge: _Block | None = None
    """Only while the selection is the innermost construct."""
    may_return: bool = True

    def exits(self) -> list[_Block]:
        return [*self.loop_exits, *filter(None, [self.switch_merge])]


class Flow:
    """Methods that write statements return whether control can reach their end."""

    def __init__(self, function: Function, label: str, result: Type | None) -> None:
        self._f = function
        self._choices = function.choices
        self._label = label
        self._result = result
        self._registers = [function.get(self._choices.value_type()) for _ in range(self._choices.randint(1, 3))]
        self._registers += [function.get(self._registers[0].type)]
        self._statements = [s for s in OPERATIONS + ACCESSES if s[2] is None or s[2] in self._choices.features]

    def _block(self) -> _Block:
        return _Block(self._f.fresh())

    def _leave(self, targets: list[_Block], *lines: str) -> None:
        for target in {block.label: block for block in targets}.values():
            target.edges.append(_Edge(self._label, tuple(self._registers), tuple(self._f.pool)))
        self._f.terminate(*lines)

    def _branch(self, target: _Block) -> None:
        self._leave([target], f"OpBranch {target.label}")

    def _branch_if(self, test: Value, first: _Block, second: _Block, *merge: str) -> None:
        if self._choices.chance(0.5):
            test, first, second = self._f.step(BOOL, "OpLogicalNot", test), second, first
        self._leave([first, second], *merge, f"OpBranchConditional {test} {first.label} {second.label}")

    def _start(self, block: _Block) -> None:
        self._label = block.label
        self._f.lines.append(f"{block.label} = OpLabel")

    def _phi(self, result: Value, incoming: list[tuple[Value, str]]) -> str:
        pairs = " ".join(f"{value} {source}" for value, source in incoming)
        return f"{result} = OpPhi {self._f.assembly.type(result.type)} {pairs}"

    def _enter(self, block: _Block, when_unreachable: str = "OpUnreachable") -> bool:
        self._start(block)
        if not block.edges:
            self._f.lines.append(when_unreachable)
            return False
        pools = [{value.name for value in edge.pool} for edge in block.edges[1:]]
        self._f.pool = [value for value in block.edges[0].pool if all(value.name in pool for pool in pools)]
        self._registers = list(block.edges[0].registers)
        phis = []
        for index, register in enumerate(self._registers):
            incoming = [(edge.registers[index], edge.source) for edge in block.edges]
            if any(value != register for value, _ in incoming):
                self._registers[index] = self._f.offer(Value(self._f.fresh(), register.type))
                self._f.lines.append(self._phi(self._registers[index], incoming))
                phis.append((self._registers[index], self._f.lines[-1]))
        for value, line in phis:
            self._f.trace(value, line)
        return True

    def finish(self) -> None:
        for register in self._registers:
            self._f.observe(register)
        self._f.terminate("OpReturn" if self._result is None else f"OpReturnValue {self._f.get(self._result)}")

    def sequence(self, scope: Scope, size: int) -> bool:
        """Writes about `size` statements."""
        while size > 0:
            if size > 2 and scope.depth < _DEEPEST and self._choices.chance(0.3):
                share = self._choices.randint(2, size)
                size -= share
                constructs = [self._if, self._if, self._switch] + [self._loop] * (2 if scope.loops_allowed else 0)
                if not self._choices.choice(constructs)(replace(scope, depth=scope.depth + 1), share):
                    return False
            else:
                size -= 1
                self._simple_statement(scope)
        return True

    def early_exit(self) -> None:
        """Some invocations return, as behind a failed bounds check."""
        leave, rest = self._block(), self._block()
        self._branch_if(condition(self._f), leave, rest, f"OpSelectionMerge {rest.label} None")
        self._enter(leave)
        self.finish()
        self._enter(rest)

    def deep_nest(self) -> None:
        """Selections within selections, as in an else-if chain. A few invocations turn off at each level."""
        f, merges = self._f, []
        depth = self._choices.choice(_DEEP_NEST)
        selector = f.step(U32, "OpUMod", f.get(U32), f.literal(U32, depth + 8))
        for level in range(depth):
            side, inner, merge = (self._block() for _ in range(3))
            has_side = self._choices.chance(0.3)
            test = f.step(BOOL, "OpIEqual", selector, f.literal(U32, level))
            self._branch_if(test, side if has_side else merge, inner, f"OpSelectionMerge {merge.label} None")
            if has_side:
                self._arm(side, Scope(0, _DEEPEST), 1, merge)
            self._enter(inner)
            merges.append(merge)
        for merge in reversed(merges):
            if self._choices.chance(0.2):
                self._simple_statement(Scope(0, _DEEPEST))
            self._branch(merge)
            self._enter(merge)

    def _simple_statement(self, scope: Scope) -> None:
        exits = [*scope.exits(), *filter(None, [scope.selection_merge])]
        if exits and self._choices.chance(0.12):
            rest = self._block()
            self._branch_if(condition(self._f), self._choices.choice(exits), rest)
            self._enter(rest)
        elif self._choices.chance(0.08):
            self._registers[0], self._registers[-1] = self._registers[-1], self._registers[0]
        else:
            write = self._choices.choices(self._statements, [weight for _, weight, _ in self._statements])[0][0]
            write(self._f)
            if self._choices.chance(0.4):
                index = self._choices.randrange(len(self._registers))
                self._registers[index] = self._f.get(self._registers[index].type)

    def _arm(self, block: _Block, scope: Scope, size: int, then: _Block, jump_odds: float = 0.2) -> None:
        """Fills `block`, which goes on to `then` unless it breaks, continues or returns."""
        if not self._enter(block) or not self.sequence(scope, size):
            return
        if scope.exits() and self._choices.chance(jump_odds):
            self._branch(self._choices.choice(scope.exits()))
        elif scope.may_return and self._choices.chance(jump_odds / 2):
            self.finish()
        else:
            self._branch(then)

    def _if(self, scope: Scope, size: int) -> bool:
        merge = self._block()
        arms = [self._block() for _ in range(self._choices.randint(1, 2))]
        otherwise = [*arms, merge][1]
        self._branch_if(condition(self._f), arms[0], otherwise, f"OpSelectionMerge {merge.label} None")
        for arm in arms:
            self._arm(arm, replace(scope, selection_merge=merge), size // len(arms), merge)
        return self._enter(merge)

    def _switch(self, scope: Scope, size: int) -> bool:
        f, merge = self._f, self._block()
        arms = [self._block() for _ in range(self._choices.randint(1, 4))]
        default = self._choices.choice([*arms, merge])
        of = self._choices.integer(1)
        first = self._choices.choice((0, -3, int(self._choices.number(of))))
        offset = f.step(of, "OpBitwiseAnd", f.get(of), f.literal(of, 7))
        selector = f.step(of, "OpIAdd", offset, f.literal(of, first))
        literals = [wrap(of, first + offset) for offset in self._choices.sample(range(8), 8)]
        cases = [
            f"{literals.pop()} {arm.label}"
            for arm in arms
            if arm is not default
            for _ in range(self._choices.randint(1, 2))
        ]
        switch = " ".join([f"OpSwitch {selector} {default.label}", *cases])
        self._leave([default, *arms], f"OpSelectionMerge {merge.label} None", switch)
        inner = replace(scope, switch_merge=merge, selection_merge=None)
        for arm, following in zip(arms, [*arms[1:], merge], strict=True):
            self._arm(arm, inner, size // len(arms), following if self._choices.chance(0.3) else merge)
        return self._enter(merge)

    def _loop(self, scope: Scope, size: int) -> bool:
        f = self._f
        header, body, latch, merge = (self._block() for _ in range(4))
        limit = f.step(U32, "OpBitwiseAnd", f.get(U32), f.literal(U32, 3))
        self._branch(header)
        before = self._label

        # The header's phis are written last, when the values on the back edge are known.
        self._start(header)
        phis_at = len(f.lines)
        initial = [f.literal(U32, 0), *self._registers]
        counter, *self._registers = phis = [Value(f.fresh(), value.type) for value in initial]
        for phi in phis:
            f.trace(f.offer(phi), f"{phi} = OpPhi")

        loop_merge = f"OpLoopMerge {merge.label} {latch.label} None"
        test_in = self._choices.choice(("header", "body", "latch"))
        if test_in == "header":
            self._branch_if(f.step(BOOL, "OpULessThan", counter, limit), body, merge, loop_merge)
        else:
            self._leave([body], loop_merge, f"OpBranch {body.label}")
        if test_in == "body":
            self._enter(body)
            body = self._block()
            self._branch_if(f.step(BOOL, "OpULessThan", counter, limit), body, merge)
        inner = Scope(scope.loops_allowed - 1, scope.depth, (merge, latch), may_return=scope.may_return)
        self._arm(body, inner, size, latch, jump_odds=0.05)

        repeated = phis
        if self._enter(latch, when_unreachable=f"OpBranch {header.label}"):
            self.sequence(Scope(0, scope.depth, may_return=False), self._choices.choice((0, 0, 1, 3)))
            repeated = [f.step(U32, "OpIAdd", counter, f.literal(U32, 1)), *self._registers]
            if test_in == "latch":
                self._branch_if(f.step(BOOL, "OpULessThan", repeated[0], limit), header, merge)
            else:
                self._branch(header)
        f.lines[phis_at:phis_at] = [
            self._phi(phi, [(first, before), (again, self._label)])
            for phi, first, again in zip(phis, initial, repeated, strict=True)
        ]
        return self._enter(merge)
