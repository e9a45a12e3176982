"""The evidence graph of a result, kept small however many rows there are.

A few rows of each operation are facts with pins, and the rest are constants. In a long table,
a block of rows is worked out first and stands as one constant.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pinthread.evidence.agreement import values_agree
from pinthread.evidence.answers import Claim
from pinthread.evidence.graph import Fact, Operand, Operation
from pinthread.evidence.operands import extents
from pinthread.evidence.operations import compute
from pinthread.evidence.passages import CELL_SEPARATOR
from pinthread.evidence.values import parse
from pinthread.store.search import Found, Searcher

MAX_FACTS = 30
MAX_OPERANDS = 10_000
MAX_PINS = 3
BLOCKS = 100


@dataclass
class Ledger:
    searcher: Searcher
    prefix: str = ""
    """Keeps the ids apart when the graphs of several tables are joined."""
    facts: list[Fact] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    _unnamed: list[str] = field(default_factory=list)

    def fact(self, passage_id: int, operand: Operand, *, claimed: bool = False) -> Operand:
        """Pin an operand to its row.

        Some values take the whole column to read, as 03/04/2021 does. Such a one stays a
        constant, and the next operation depends on its row all the same.
        """
        for found in self.searcher.fetch([passage_id]):  # None if it has just been removed.
            name = f"{self.prefix}fact{len(self.facts) + 1}"
            cells = [*found.passage.text.split(CELL_SEPARATOR), *found.passage.stored]
            wanted = parse(operand.text)
            others = filter(None, map(parse, cells if wanted else ()))
            stands = operand.text in cells or any(values_agree(wanted or v, v) for v in others)
            fact = Fact(
                name, (), found.passage.prose, operand.text if stands else None, found.pin()
            )
            self.facts.append(fact)
            self.found.append(found)
            claim = Claim(fact.statement, (fact.pin,), "supported")
            if claimed and claim not in self.claims:
                self.claims.append(claim)
            if stands:
                return replace(operand, node=name)
            self._unnamed.append(name)
        return operand

    def operation(self, kind: str, operands: Sequence[Operand], about: str = "") -> Operand:
        """Compute and record. With `about`, the statement is that and the value."""
        result = compute(kind, operands)
        name = f"{self.prefix}operation{len(self.operations) + 1}"
        needs = *(operand.node for operand in operands if operand.node), *self._unnamed
        self._unnamed.clear()
        statement = f"{about} is {result.value}" if about else result.statement
        operation = Operation(name, needs, kind, result.value, tuple(operands), statement)
        self.operations.append(operation)
        return Operand(result.value, node=name)

    def aggregate(
        self, kind: str, operands: list[Operand], ids: Sequence[int], about: str, shares: int = 1
    ) -> Operand:
        """An operation on the rows `ids`. `shares` such operations divide the room among them."""
        pinned = max(1, MAX_FACTS // shares)
        if len(operands) <= max(BLOCKS, MAX_OPERANDS // shares):
            # Evenly spaced, so that each file of several has its pins.
            for index in range(0, len(operands), -(-len(operands) // pinned) or 1):
                operands[index] = self.fact(ids[index], operands[index])
            return self.operation(kind, operands, about)
        if kind == "median":
            order = sorted(range(len(operands)), key=extents(operands)[0].__getitem__)
            middle = order[(len(order) - 1) // 2 : len(order) // 2 + 1]
            return self.operation(kind, [self.fact(ids[i], operands[i]) for i in middle], about)
        inner = "sum" if kind == "mean" else kind
        size = -(-len(operands) // BLOCKS)
        first = [self.fact(ids[0], operands[0])]
        blocks = [self.operation(inner, first)]
        for start in range(1, len(operands), size):
            block = operands[start : start + size]
            label = f"values {start + 1:,} to {start + len(block):,}"
            blocks.append(Operand(compute(inner, block).value, label))
        if kind != "mean":
            return self.operation("sum" if kind == "count" else kind, blocks, about)
        count = Operand(str(len(operands)))
        return self.operation("divide", [self.operation("sum", blocks), count], about)

    def claim(self, result: Operand) -> str:
        """Claim an operation, with a pin in each of its first few files. Returns its value."""
        operation = next(each for each in self.operations if each.id == result.node)
        needed = {result.node}
        for each in reversed(self.operations):
            needed.update(each.depends_on if each.id in needed else ())
        pins = [fact.pin for fact in self.facts if fact.id in needed]
        pins = pins or [fact.pin for fact in self.facts]  # A count of none rests on no one row.
        firsts = {(pin.source, pin.section): pin for pin in reversed(pins)}
        chosen = list(dict.fromkeys([*reversed(firsts.values()), *pins]))[:MAX_PINS]
        self.claims.append(Claim(operation.statement, tuple(chosen), "supported"))
        return result.text
