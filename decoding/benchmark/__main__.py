import argparse
import json

from decoding.benchmark.shapes import SHAPES, measure_shape

parser = argparse.ArgumentParser(description="Times the engine on random weights of real shapes.")
parser.add_argument("shapes", nargs="+", choices=SHAPES)
parser.add_argument("--runs", type=int, default=5, help="the median of this many is reported")
arguments = parser.parse_args()
for shape in arguments.shapes:
    print(json.dumps(measure_shape(shape, arguments.runs)), flush=True)
