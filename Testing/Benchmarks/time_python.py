"""Print the median milliseconds of a snake_case function, excluding imports. Usage: FUNCTION IMAGE..."""

import statistics
import sys
import timeit

import itk

function = getattr(itk, sys.argv[1])
images = [itk.imread(path) for path in sys.argv[2:]]
print(1000 * statistics.median(timeit.repeat(lambda: function(*images), number=1, repeat=7)))
