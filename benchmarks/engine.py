"""The engine's own cost: searches whose moves are a few machine instructions, with no compiler or driver.

    python benchmarks/engine.py [NAME ...]

Each graph has four moves from every state. NUMBA_NUM_THREADS=1 leaves the second core out.
"""

import struct
import sys
from time import perf_counter

import llvmlite.binding as llvm

from fewest.algorithms.report import PAUSED
from fewest.compiler.ir.linking import Library
from fewest.engine.compiled import Compiled
from fewest.engine.kernels import build_of
from fewest.limits.limiter import SLICE_SECONDS, Limiter
from fewest.problem import Problem
from fewest.search.options import plan

# A move is n -> (factor * n + step) mod 2**bits. A torus has narrow layers, and a scrambled graph has no locality.
TORUS = [(1, 1), (1, -1), (1, 1449), (1, -1449)]
SCRAMBLED = [(5, 1), (69069, 7), (1664525, 12), (22695477, 2)]
CASES = {  # algorithm, moves, bits in a state, words in a key
    "bfs-torus": ("bfs", TORUS, 21, 1),
    "bfs-small": ("bfs", SCRAMBLED, 18, 1),
    "bfs": ("bfs", SCRAMBLED, 22, 1),
    "bfs-wide": ("bfs", SCRAMBLED, 22, 3),
    "dijkstra-torus": ("dijkstra", TORUS, 21, 1),
    "dijkstra": ("dijkstra", SCRAMBLED, 21, 1),
    "astar": ("astar", SCRAMBLED, 21, 1),
    "astar-wide": ("astar", SCRAMBLED, 21, 3),
}


class Program:
    generation, is_parallel, cost_form = 0, True, 0

    def __init__(self, algorithm, moves, bits, words):
        self.plan = plan(Problem(0, list, -1, abs if algorithm == "astar" else None), algorithm)
        self.problem, self.words, self.key_bits = self.plan.problem, words, 64 * (words - 1) + 32
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine(reloc="pic", codemodel="small")
        module = llvm.parse_assembly(assembly(moves, bits, words, is_weighted=algorithm != "bfs"))
        self.library = Library(machine.emit_object(module))

    def address(self, role):
        return self.library.address(role) if callable(getattr(self.problem, role, None)) else 0

    def context(self, thread):
        return 0

    def encode(self, state):
        return struct.pack("q", state) * self.words if state >= 0 else None


def assembly(moves, bits, words, is_weighted):
    lines = []
    for i, (factor, step) in enumerate(moves):
        lines += [f"%a{i} = mul i64 %n, {factor}", f"%b{i} = add i64 %a{i}, {step}"]
        lines += [f"%c{i} = and i64 %b{i}, {(1 << bits) - 1}", f"%d{i} = mul i64 %c{i}, 7046029254386353131"]
        lines += [f"%e{i} = lshr i64 %d{i}, 61", f"%f{i} = add i64 %e{i}, 1", f"%cost{i} = sitofp i64 %f{i} to double"]
        values = [f"double %cost{i}" if is_weighted else "double 1.0", *[f"i64 %c{i}"] * words]
        for word, value in enumerate(values, i * (1 + words)):
            lines += [f"%p{word} = getelementptr i64, ptr %out, i64 {word}", f"store {value}, ptr %p{word}"]
    body = "\n".join(lines)
    return f"""
        define i64 @moves(ptr %key, ptr %out, i64 %room, ptr %context) {{
            %fits = icmp sge i64 %room, {len(moves)}
            br i1 %fits, label %write, label %full
        full:
            ret i64 -1
        write:
            %n = load i64, ptr %key
            {body}
            ret i64 {len(moves)}
        }}
        define i64 @heuristic(ptr %key, ptr %out, i64 %room, ptr %context) {{
            %n = load i64, ptr %key
            %low = and i64 %n, 1
            %h = sitofp i64 %low to double
            store double %h, ptr %out
            ret i64 0
        }}"""


def search(program):
    """The seconds and the states of one whole search, in slices like the driver's."""
    build_of(program.plan.algorithm.function).wait()
    started = perf_counter()
    engine, size, began = Compiled(program.plan, Limiter(), program), 1, perf_counter()
    while engine.advance(size).event == PAUSED:
        size, began = max(1, min(4 * size, int(size * SLICE_SECONDS / (perf_counter() - began)))), perf_counter()
    return perf_counter() - started, engine.stored()


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        program = Program(*CASES[name])
        seconds, states = min(search(program) for _ in range(3))
        print(f"{name:16}{states:11,} states{seconds / states * 1e9:6.0f} ns each", flush=True)
    for algorithm in ("bfs", "astar"):
        program = Program(algorithm, SCRAMBLED, 4, 1)
        seconds, states = sorted(search(program) for _ in range(201))[100]
        print(f"{algorithm + '-tiny':16}{states:11,} states{seconds * 1e6:6.0f} µs in all")
