"""Evaluates a file of expressions as Python does, with Tunewright's rule that overflow is an error.

Prints a line for each: `error`, or the result's type and value.
"""

import ast
import math
import sys


def checked(value):
    if isinstance(value, complex) or not math.isfinite(value):
        raise OverflowError
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    return value


def power(base, exponent):
    # These two would overflow, but only after filling the memory.
    if isinstance(base, int) and isinstance(exponent, int) and abs(base) > 1 and exponent > 64:
        raise OverflowError
    return base**exponent


def shift(value, count):
    return value << (min(count, 64) if isinstance(count, int) else count)


def call(name, *arguments):
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class CheckEveryStep(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Pow, ast.LShift)):
            node = call("power" if isinstance(node.op, ast.Pow) else "shift", node.left, node.right)
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):
            return call("checked", node)
        return node


NAMES = {"checked": checked, "power": power, "shift": shift, "floor": math.floor, "ceil": math.ceil}


def evaluate(text):
    tree = ast.fix_missing_locations(CheckEveryStep().visit(ast.parse(text, mode="eval")))
    try:
        value = eval(compile(tree, "expression", "eval"), dict(NAMES))
    except (ArithmeticError, TypeError, ValueError):
        return "error"
    return (
        f"float {value:.17g}" if isinstance(value, float) else f"{type(value).__name__} {value:d}"
    )


with open(sys.argv[1], encoding="ascii") as lines:
    for line in lines:
        print(evaluate(line))
