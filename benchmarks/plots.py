"""Draws the plots in docs/ from what `small_projects` and `training_time` last measured."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / "build" / "figures"
BLUE, ORANGE, GREEN, GREY = "#0b62b0", "#d55e00", "#00875f", "#6b6b6b"
STYLES = {
    "Purport": (BLUE, "-"),
    "Purport with the encoder": (BLUE, ":"),
    "MiniLM + CRFsuite": (ORANGE, "--"),
    "LinearSVC + CRFsuite": (GREEN, "-."),
    "Rasa": (GREY, "-"),
}
ALGORITHMS = {
    "pa": ("Passive-aggressive", ORANGE, "o"),
    "ap": ("Averaged perceptron", GREEN, "s"),
    "l2sgd": ("SGD", GREY, "^"),
    "lbfgs": ("L-BFGS", GREY, "D"),
}


def keep(name, measured):
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / f"{name}.json").write_text(json.dumps(measured))


def small_projects(axes, measured):
    for name, system in measured["systems"].items():
        colour, style = STYLES[name]
        axes.plot(*zip(*system["curve"], strict=True), style, color=colour, label=name)
        axes.plot(*system["chosen"], "o", color=colour, markeredgecolor="white", markersize=8, zorder=3)
    axes.set(
        xlim=(0, 140), ylim=(0, measured["requests"]), title="Ten small projects, as the threshold moves"
    )
    axes.set_xlabel(f"Wrong actions, on all {measured['all']} inputs")
    axes.set_ylabel(f"Right actions, of {measured['requests']} requests")
    axes.legend(loc="lower right", frameon=False, title="A dot marks the threshold in use")


def training_time(axes, measured):
    ours, ticks = measured["ours"], [2, 5, 10, 20, 50, 100]
    axes.plot(
        ours["seconds"], ours["test"], "*", color=BLUE, markersize=14, label="Purport, intents included"
    )
    for algorithm, (name, colour, marker) in ALGORITHMS.items():
        runs = [run for run in measured["theirs"] if run["name"].split()[0] == algorithm]
        seconds, scores = ([run[key] for run in runs] for key in ("seconds", "test"))
        axes.plot(seconds, scores, marker=marker, color=colour, label=f"CRFsuite: {name}")
    axes.set(xscale="log", xlabel="Training, CPU seconds", ylabel="Slot F1 on the test set")
    axes.set(title="Training on SNIPS", xticks=ticks, xticklabels=ticks)
    axes.legend(loc="lower right", frameon=False)


def main():
    import matplotlib
    from matplotlib.figure import Figure  # here, as other benchmarks import `keep` and measure memory

    # The same data gives the same file, and text stays text.
    matplotlib.rcParams.update({"svg.hashsalt": "purport", "svg.fonttype": "none"})
    for draw in (small_projects, training_time):
        figure = Figure(figsize=(6.6, 3.9), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e6e6")
        draw(axes, json.loads((WORK / f"{draw.__name__}.json").read_text()))
        figure.savefig(ROOT / "docs" / f"{draw.__name__.replace('_', '-')}.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
