"""Format the table of times and memory in docs/benchmarks.md."""

from results import Results, format_number

BLOCKWISE = "{seconds} s, {total_gigabytes} GB, {supervoxels} supervoxels; {time_per_voxel_ratio}x the time per voxel"
MICROSCOPY = "{training_seconds} s; {test_seconds} s to segment and score `test`"

# The task, the benchmark, the name of the record, and a template of the record's values.
ROWS = [
    (
        "Photograph to tree",
        "photo_speed",
        "image to tree, ms",
        "`generic` {generic} ms, `photo` {photo} ms, `photo-large` {photo-large} ms",
    ),
    (
        "Photograph to tree, peers",
        "photo_speed",
        "image to tree, ms",
        "vigra + nifty {nifty} ms, scikit-image {scikit_image} ms",
    ),
    ("Photograph to labels, `iscra`", "sizes", "481x321, iscra, ms", "{cpp} ms"),
    (
        "Photograph to labels, by interface",
        "sizes",
        "481x321, photo, ms",
        "`photo`: C++ {cpp} ms, Python {python} ms, command {command} ms",
    ),
    ("Cube to tree", "stages", "250^3, tree, ms", "{segtree} ms"),
    (
        "Cube, speedup over peers",
        "volume_speed",
        "speedup over peers",
        "{nifty}x vigra + nifty, {slic}x ITK's SLIC alone",
    ),
    ("Cube, speedup over one thread", "scaling", "speedup over one thread", "{tree}x"),
    (
        "Cube, peak memory",
        "volume_speed",
        "peak memory, bytes per voxel",
        "{segtree} bytes per voxel; vigra + nifty {nifty}",
    ),
    (
        "Cube, 10 times the voxels",
        "scaling",
        "3D, ratio for 10 times the pixels",
        "{cpp_milliseconds}x the time, {peak_bytes}x the memory",
    ),
    ("`segtree cut`, cube", "file_formats", "cut, ms", "{nii} ms to `.nii`, {tif} ms to `.tif`, {nrrd} ms to `.nrrd`"),
    ("One click, cube", "volume_speed", "steps, ms", "{Click} ms, including the label image"),
    ("Block-wise, 625³, no block stages", "blockwise", "625^3", BLOCKWISE),
    ("Block-wise, 1000³, 8 block stages", "blockwise", "1000^3", BLOCKWISE),
    (
        "SST on 1,000 leaves",
        "sampling_speed",
        "1,000 leaves, ms",
        "Marginals {Marginals} ms; up to 100 swaps {Swaps} ms, or {SwapsWithoutMargin} ms with margin 0",
    ),
    ("Training, `bsds500`, `--from generic`", "training_speed", "bsds500", "{training_seconds} s"),
    ("Training, `em-gala`", "microscopy", "em-gala", MICROSCOPY),
    ("`em-isbi2012`, forests + multicut", "microscopy", "em-isbi2012, multicut", "{seconds} s for training and `test`"),
    (
        "Scoring 200 contour maps",
        "bsds_evaluators",
        "200 contour maps, s",
        "Regions {regions} s; with boundaries {regions_and_boundaries} s",
    ),
    (
        "Scoring 8 contour maps",
        "bsds_evaluators",
        "8 contour maps, s",
        "{segtree} s; pyEdgeEval {py_edge_eval} s for boundaries only",
    ),
]


def format_table(results: Results) -> str:
    lines = ["| Task | Result | Machine |", "|---|---|---|"]
    machine_labels = {
        hardware: chr(ord("A") + index)
        for index, hardware in enumerate(dict.fromkeys(record.hardware for record in results.records))
    }
    for task, benchmark, name, template in ROWS:
        record = results.get_records(benchmark)[name]
        cell = template.format_map({key: format_number(value) for key, value in record.values.items()})
        lines.append(f"| {task} | {cell} | {machine_labels[record.hardware]} |")
    lines += ["", " ".join(f"Machine {label}: {hardware}." for hardware, label in machine_labels.items())]
    return "\n".join(lines) + "\n"
