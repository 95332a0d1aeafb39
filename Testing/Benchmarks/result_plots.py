"""Draw the plots of docs/benchmarks.md as SVG."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from results import Results, format_number

SEGTREE_COLOR, PEER_COLOR = "#1565c0", "#9aa0a6"
PEER_NAMES = {"bioimage_cpp": "bioimage-cpp", "scikit_image": "scikit-image", "fastest_peers": "sum"}
STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 9,
    "legend.frameon": False,
    # Keep text as text, and make element ids reproducible.
    "svg.fonttype": "none",
    "svg.hashsalt": "segtree",
}


def create_panels(figure: Figure, count: int, height: float, **options: bool) -> Any:  # noqa: ANN401
    figure.set_size_inches(9, height)
    return figure.subplots(1, count, squeeze=False, **options)[0]


def use_log_axis(axis: Any) -> None:  # noqa: ANN401
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(lambda value, _: format_number(value))
    axis.set_minor_formatter("")


def draw_accuracy(results: Results, figure: Figure) -> None:
    (panel,) = create_panels(figure, 1, 3)
    times = results.get_values("photo_speed", "image to tree, ms")
    points = [(model, model, "photo_accuracy", SEGTREE_COLOR) for model in ("generic", "photo", "photo-large")]
    for label, key, benchmark, color in (*points, ("vigra + nifty", "nifty", "photo_peer_accuracy", PEER_COLOR)):
        point = times[key], results.get_values(benchmark, f"bsds500, {key}")["covering_ods"]
        panel.scatter(*point, color=color, s=50)
        panel.annotate(label, point, xytext=(8, -3), textcoords="offset points")
    use_log_axis(panel.xaxis)
    panel.margins(0.15)
    panel.set(xlabel="Time from a 481x321 image to a tree, ms", ylabel="Covering (ODS) on BSDS500")


def draw_stages(results: Results, figure: Figure) -> None:
    stages = {"watershed": "Watershed", "graph": "Region graph", "merging": "Mean linkage", "cascade": "Cascade"}
    stages["tree"] = "Image to tree"
    inputs = {"481x321": "481x321 photograph", "100^3": "100³ voxels", "250^3": "250³ voxels"}
    for panel, (name, title) in zip(create_panels(figure, 3, 3.4, sharey=True), inputs.items(), strict=True):
        for row, stage in enumerate(stages):
            times = dict(results.get_values("stages", f"{name}, {stage}, ms"))
            bars = panel.barh(row - 0.19, times["segtree"], 0.36, color=SEGTREE_COLOR)
            panel.bar_label(bars, [format_number(times.pop("segtree"))], padding=3, fontsize=8)
            if times:
                peer = min(times, key=times.__getitem__)
                bars = panel.barh(row + 0.19, times[peer], 0.36, color=PEER_COLOR)
                label = f"{format_number(times[peer])} {PEER_NAMES.get(peer, peer)}"
                panel.bar_label(bars, [label], padding=3, fontsize=8)
        panel.margins(x=0.5)
        panel.set(title=title, xlabel="ms", yticks=range(len(stages)), yticklabels=stages.values())
        panel.yaxis.set_inverted(True)
    figure.legend(panel.patches[:2], ["SegmentationTrees", "Fastest peer"], loc="outside upper center", ncols=2)


def draw_scaling(results: Results, figure: Figure) -> None:
    models = ["sst-swaptree", "iscra", "gpb-ucm", "mpb", "photo-large", "photo", "boykov-jolly", "generic"]
    operations = {
        "train": "Training from generic",
        "evaluate_boundaries": "Boundary measures",
        "generic": "Labels, generic",
        "benchmark": "Scoring a tree",
        "uncertainty": "Uncertainty",
        "sample": "One sample",
        "cut": "Cut",
    }
    sizes_2d = {f"{width}x{height}": width * height for width, height in ((64, 64), (481, 321), (1521, 1015))}
    sizes_3d = {f"{extent}^3": extent**3 for extent in (32, 160, 345)}
    contents = (("2D labels, by model", sizes_2d, {model: model for model in models}), ("3D", sizes_3d, operations))
    for panel, (title, sizes, labels) in zip(create_panels(figure, 2, 4.4), contents, strict=True):
        for key, label in labels.items():
            times = [results.get_values("sizes", f"{size}, {key}, ms")["cpp"] for size in sizes]
            panel.plot(list(sizes.values()), times, marker="o", markersize=3, label=label)
        use_log_axis(panel.xaxis)
        use_log_axis(panel.yaxis)
        panel.set_xticks(list(sizes.values()), [size.replace("^3", "³") for size in sizes])
        panel.set(title=title, ylabel="Time in C++, ms")
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=2, fontsize=8)


def draw_evaluators(results: Results, figure: Figure) -> None:
    segtree_labels = {"cpp": "ITK filter", "command": "Command, from files"}
    labels = segtree_labels | {peer: PEER_NAMES.get(peer, peer) for peer in ("bioimage_cpp", "waterz", "scikit_image")}
    colors = [SEGTREE_COLOR if key in segtree_labels else PEER_COLOR for key in labels]
    records = results.get_records("volume_evaluators")
    for panel, record in zip(create_panels(figure, len(records), 2.2, sharey=True), records.values(), strict=True):
        bars = panel.barh(list(labels.values()), [record.values[key] for key in labels], color=colors)
        panel.bar_label(bars, fmt=format_number, padding=3, fontsize=8)
        panel.margins(x=0.25)
        panel.set(title=record.name.removesuffix(", ms"), xlabel="ms")
        panel.yaxis.set_inverted(True)


def draw_clicks(results: Results, figure: Figure) -> None:
    (panel,) = create_panels(figure, 1, 2.8)
    curves = (
        ("ct-openkbp", "Parotid glands in CT, trained model", 7),
        ("mri-hippocampus", "Hippocampus, generic", -13),
    )
    for name, label, text_offset in curves:
        scores = results.get_values("structures", f"{name}, Dice by clicks")
        points = [(int(click_count), dice) for click_count, dice in scores.items()]
        (line,) = panel.plot(*zip(*points, strict=True), marker="o", markersize=4, label=label)
        style: Any = {"textcoords": "offset points", "ha": "center", "fontsize": 8, "color": line.get_color()}
        for click_count, dice in points:
            if dice > 0:
                panel.annotate(f"{dice:.3f}", (click_count, dice), xytext=(0, text_offset), **style)
    panel.set(xlabel="Clicks", ylabel="Mean Dice", xticks=range(11), ylim=(0, 1))
    panel.legend(loc="lower right")


def write_plots(results: Results, directory: Path) -> None:
    directory.mkdir(exist_ok=True)
    with matplotlib.rc_context(STYLE):
        for draw in (draw_accuracy, draw_stages, draw_scaling, draw_evaluators, draw_clicks):
            figure = Figure(layout="constrained")
            draw(results, figure)
            figure.savefig(directory / f"{draw.__name__.removeprefix('draw_')}.svg", metadata={"Date": None})
