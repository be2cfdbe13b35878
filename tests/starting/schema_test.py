"""Holds configs/spec.schema.json to the parser: schema_test.py TOOL CHECKOUT.

The parser lists its keys or words when it meets an unknown one. So one is planted at every place of
specs that together use all of the schema, and the two lists are compared there.
"""

import copy
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

try:
    import jsonschema
    import yaml
except ImportError as missing:
    sys.exit(f"Skipped: {missing}; install python3-jsonschema and python3-yaml")

TOOL, CHECKOUT = (Path(word).resolve() for word in sys.argv[1:3])
SCHEMA = json.loads((CHECKOUT / "configs/spec.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
UNKNOWN = "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"

HOST = yaml.safe_load("""
name: f
backend: host
source: f
function: a::f
template: [T, "Traits<{p}>"]
defines: [q, {MACRO: p + 1}]
flags: -O1
include_dirs: [.]
libraries: [m]
compile_commands: {file: commands.json, like: f}
deterministic: true
parameters: {p: {values: [1, 2]}, q: {from: 1, to: 3, step: 2}, r: 2**3}
default: {p: 1}
constraints: [p < 3]
derived: {twice: 2 * n}
workloads: [{T: f32, n: {values: [8], match: exact}, m: {from: 1, to: 2, step: 1},
             k: {between: [1, 4]}}]
requires: n > 0
arguments:
  - {name: y, type: T, size: 1, role: out, clear: true, expect: one.npy, alignment: 16,
     tolerance: {relative: 0, absolute: 1}}
  - {name: a, type: f32, size: n, role: in, memory: global, fill: iota}
  - {name: b, type: f32, size: n, fill: {uniform: [0, 1]}}
  - {name: c, type: f32, size: n, fill: {constant: 1}}
  - {name: d, type: f32, size: n, fill: {entropy: 1}}
  - {name: e, type: f32, size: n, fill: {zero: }}
  - {name: f, type: f32, size: n, fill: {iota: }}
  - {name: g, type: f32, size: 1, fill: {file: one.npy}}
  - {name: h, type: f32, pointer: none}
  - {role: scratch, size: query}
  - {name: s, struct: S, fields: [{name: size, type: u32, value: [1, 2]}]}
  - {name: n, type: i64, value: n}
setup: {function: s, source: f, template: [T], arguments: [a, n]}
reference: {function: r, source: f, template: [T], arguments: [y, b, c, d, e, f, g]}
baseline: {function: b, source: f, template: [T], name: plain}
rivals: {other: {function: o, source: f, template: [T], when: n > 1, clear: false}}
verify: {workloads: {n: [3]}, function: v, source: f, template: [T], arguments: [b]}
metrics: {bytes: n}
objective: {minimize: time / p}
measure: {cache: warm, mode: single}
timeouts: {run_seconds: 1, compile_seconds: 2, reference_seconds: 3}
search: {strategy: random, budget: 5}
""")

CUDA = yaml.safe_load("""
{name: k, backend: cuda, source: f, kernel: k, compiler: nvrtc, parameters: {p: [1]}, cccl: 3.5,
 launch: {block: auto, grid: [1, 2], shared_bytes: 0},
 baseline: {kernel: b, launch: {block: 1, grid: 1}},
 rivals: {other: {kernel: o, launch: {block: 1, grid: 1}}},
 arguments: [{name: w, type: f32, size: 1, role: in, symbol: weights}]}
""")

# Its values are the names of buffers, which no schema can list.
IN_PLACE = yaml.safe_load("""
{name: k, backend: host, source: f, function: f, parameters: {p: [1]},
 arguments: [{name: y, type: f32, size: 1, role: out}, {name: x, type: f32, size: 1, role: in}],
 rivals: {other: {function: o, in_place: {y: x}}}}
""")

EXTENDING = {"name": "mine", "extends": "host_axpy"}

SMALLEST = {"name": "f", "backend": "host", "source": "f", "function": "f"}
SMALLEST |= {"parameters": {"p": [1]}, "arguments": []}

# Each replaces keys of SMALLEST. `~` removes one.
FAULTS = yaml.safe_load_all("""
--- {name: ~}
--- {arguments: ~}
--- {function: ~}
--- {function: "f<1>"}
--- {kernel: k}
--- {function: ~, kernel: k, launch: {block: 1, grid: 1}}
--- {backend: cuda, function: ~, kernel: k}
--- {backend: cuda, function: ~, kernel: k, launch: {block: 1}}
--- {backend: cuda, function: ~, kernel: k, launch: {block: [1, 1, 1, 1], grid: 1}}
--- {backend: cuda, launch: {block: 1, grid: 1}}
--- {backend: opencl}
--- {compiler: nvcc}
--- {parameters: {}}
--- {parameters: {p: []}}
--- {parameters: {2p: [1]}}
--- {parameters: {p: {from: 1}}}
--- {parameters: {p: {values: [1], step: 2}}}
--- {parameters: {p: {values: [1], match: exact}}}
--- {parameters: [p]}
--- {parameters: {p: {between: [1, 2]}}}
--- {workloads: {n: {between: [1]}}}
--- {workloads: {n: {between: [1, 2], step: 1}}}
--- {constraints: [[p]]}
--- {defines: [p + 1]}
--- {arguments: [{name: x, type: f32}]}
--- {arguments: [{type: f32, size: 1}]}
--- {arguments: [{name: x, size: 1}]}
--- {arguments: [{name: x, type: float, size: 1}]}
--- {arguments: [{name: x, type: f32, size: 1, value: 1}]}
--- {arguments: [{name: x, type: f32, size: query}]}
--- {arguments: [{name: x, type: f32, value: 1, fill: zero}]}
--- {arguments: [{name: x, type: f32, pointer: some}]}
--- {arguments: [{name: x, type: f32, size: 1, fill: constant}]}
--- {arguments: [{name: x, type: f32, size: 1, fill: {uniform: [1]}}]}
--- {arguments: [{name: x, type: f32, size: 1, fill: {constant: 1, entropy: 1}}]}
--- {arguments: [{name: x, type: f32, size: 1, role: out, clear: maybe}]}
--- {arguments: [{name: x, struct: S}]}
--- {arguments: [{name: x, struct: S, fields: [], size: 1}]}
--- {baseline: {kernel: b}}
--- {compile_commands: {like: f}}
--- {reference: {source: f}}
--- {verify: {source: f}}
--- {objective: {}}
--- {timeouts: {run_seconds: 0}}
--- {search: {budget: 1.5}}
""")


def nodes_for(schema, value):
    """The parts of a schema that a value meets, with references and choices followed."""
    if "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].split("/")[-1]]
    if not VALIDATOR.evolve(schema=schema).is_valid(value):
        return []
    parts = schema.get("allOf", []) + schema.get("anyOf", [])
    return [schema] + [
        node for part in parts if "required" not in part for node in nodes_for(part, value)
    ]


def places(value, schemas=(SCHEMA,), path=()):
    """Each value of a spec, with its path and the parts of the schema that describe it."""
    nodes = [node for schema in schemas for node in nodes_for(schema, value)]
    yield path, value, nodes
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from places(item, [n["items"] for n in nodes if "items" in n], (*path, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = [n.get("properties", {}).get(key, n.get("additionalProperties")) for n in nodes]
            yield from places(item, [schema for schema in inner if schema], (*path, key))


def closed_maps(schema):
    """The parts of a schema that list all the keys of a map."""
    if isinstance(schema, dict) and schema.get("additionalProperties") is False:
        yield schema
    if isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from closed_maps(part)


def replaced(spec, path, value):
    holder = [copy.deepcopy(spec)]
    parent, key = holder, 0
    for step in path:
        parent, key = parent[key], step
    parent[key] = value
    return holder[0]


class Schema(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "f").write_text("")
        entry = {"directory": str(self.folder), "file": "f", "command": "c++ -c f"}
        (self.folder / "commands.json").write_text(json.dumps([entry]))
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }\n"
        npy = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + bytes(4)
        (self.folder / "one.npy").write_bytes(npy)

    def tool(self, *words):
        variables = os.environ | {"CUDA_VISIBLE_DEVICES": "", "CUDACXX": "/nonexistent"}
        return subprocess.run(
            [TOOL, *words],
            cwd=self.folder,
            env=variables,
            capture_output=True,
            text=True,
            check=False,
        )

    def parse(self, spec):
        (self.folder / "spec.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
        return self.tool("space", "spec.yaml")

    def choices(self, spec):
        """What the parser would take in place of UNKNOWN, unless it is a name of the spec's own."""
        found = re.search(
            f"unknown (.*?) '+{UNKNOWN}'+; the choices are (.*)", self.parse(spec).stderr
        )
        if not found or found[1] in ("name", "parameter", "axis", "argument"):
            return set()
        return set(found[2].split(", "))

    def test_it_is_a_schema_that_describes_every_key(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for node in closed_maps(SCHEMA):
            for key, schema in node["properties"].items():
                name = schema.get("$ref", "").split("/")[-1]
                self.assertIn("description", SCHEMA["definitions"].get(name, schema), key)

    def test_both_take_the_specs_that_are_probed_and_those_use_every_key(self):
        used = defaultdict(set)
        for spec in (HOST, CUDA, IN_PLACE, EXTENDING, SMALLEST):
            VALIDATOR.validate(spec)
            parsed = self.parse(spec)
            self.assertEqual(parsed.returncode, 0, parsed.stderr)
            for _, value, nodes in places(spec):
                for node in nodes if isinstance(value, dict) else []:
                    used[id(node)].update(value)
        for node in closed_maps(SCHEMA):
            self.assertEqual(used[id(node)], set(node["properties"]))

    def test_both_have_the_same_keys_in_every_map(self):
        of_parser = defaultdict(set)
        for spec in (HOST, CUDA):
            for path, value, nodes in places(spec):
                if not isinstance(value, dict):
                    continue
                keys = self.choices(replaced(spec, path, value | {UNKNOWN: 1}))
                keys = keys or self.choices(replaced(spec, path, {UNKNOWN: 1}))
                closed = [node for node in nodes if node.get("additionalProperties") is False]
                self.assertEqual(len(closed), 1 if keys else 0, (path, keys))
                for node in closed:
                    of_parser[id(node)] |= keys
        for node in closed_maps(SCHEMA):
            self.assertEqual(of_parser[id(node)], set(node["properties"]))

    def test_both_have_the_same_words_for_every_choice(self):
        compared = set()
        for spec in (HOST, CUDA):
            for path, value, nodes in places(spec):
                # An axis's value is read as a type only where an argument uses it.
                if not isinstance(value, str) or value == "T" or path[-1] == "T":
                    continue
                words = self.choices(replaced(spec, path, f"'{UNKNOWN}'"))
                if path[-1] == "fill":
                    words -= {"constant", "entropy", "file"}  # only as keys, with a value
                self.assertEqual(words, {w for node in nodes for w in node.get("enum", [])}, path)
                compared |= words
        self.assertLessEqual({"cuda", "nvrtc", "scored", "bf16", "inout", "zero", "warm"}, compared)

    def test_both_refuse_bad_specs(self):
        for fault in FAULTS:
            spec = {key: value for key, value in (SMALLEST | fault).items() if value is not None}
            with self.subTest(fault):
                self.assertFalse(VALIDATOR.is_valid(spec))
                self.assertEqual(self.parse(spec).returncode, 2)

    def test_shipped_specs_examples_and_drafts_are_valid(self):
        files = [*CHECKOUT.glob("configs/*.yaml"), *CHECKOUT.glob("examples/**/*.yaml")]
        texts = {file.name: file.read_text() for file in files}
        self.assertGreater(len(texts), 12)
        for kernel in ("blur", "scale", "histogram", "partial_sums", "brighten"):
            source = CHECKOUT / "tests/starting/sources/styles.cuh"
            texts[kernel] = self.tool("init", source, "--kernel", kernel).stdout
        for name, text in texts.items():
            with self.subTest(name):
                VALIDATOR.validate(yaml.safe_load(text))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
