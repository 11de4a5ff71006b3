"""Builds cases from programs, trains the three networks of review, and exports them. Run it again to resume."""

from __future__ import annotations

import argparse
import copy
import subprocess
from pathlib import Path

import torch
from torch import Tensor, nn

from .. import bundle
from ..__main__ import COMMAND
from . import classifier, editor, generator
from .data import Batch, Samples
from .school import School

# Of the GCR tasks in the later stages, which would otherwise forget them.
RECOGNITION_WEIGHT = 0.3

# By the name of its file: a network, samples of its inputs, and the names of those and of its outputs.
type Networks = dict[str, tuple[nn.Module, Samples, list[str], list[str]]]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "models/train-review", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("out", type=Path, help="folder for the data, the checkpoints and the bundle")
    parser.add_argument("sources", type=Path, nargs="*", help="folders of OpenSCAD programs")
    parser.add_argument("--generate", type=int, default=900, help="programs to generate")
    parser.add_argument("--cases", type=int, default=18, help="cases to try for each program")
    parser.add_argument("--effort", type=float, default=1.0, help="multiplies each stage's epochs")
    parser.add_argument("--without", choices=["gcr", "sgo", "dpo"], help="leave out a stage, for the ablation")
    parser.add_argument("--seed", type=int, default=0, help="of the data and the weights")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="cpu or cuda")
    parser.add_argument("--cadreview", type=Path, default=COMMAND, help="the command that builds the dataset")
    return parser.parse_args()


def build(args: argparse.Namespace, folder: Path, *options: object) -> None:
    command = [args.cadreview, "review-dataset", *args.sources, "-o", folder, *map(str, options)]
    if not (folder / "done").exists() and subprocess.run(command).returncode:
        raise SystemExit("the dataset could not be built")
    (folder / "done").touch()


def splits(folder: Path, tables: list[str]) -> tuple[Samples, Samples]:
    return Samples(folder / "train", tables), Samples(folder / "validation", tables)


@torch.no_grad()
def write(networks: Networks, school: School, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    facts: dict[str, object] = {"seed": school.seed, "device": school.device.type}
    for name, (network, samples, inputs, outputs) in networks.items():
        by_length = sorted(range(len(samples.rows)), key=lambda n: -len(samples.rows[n][0]))
        examples = [{input: samples.take([n])[input] for input in inputs} for n in (by_length[0], by_length[-1])]
        network, file = bundle.in_halves(copy.deepcopy(network)), folder / f"{name}.onnx"
        bundle.export(network, examples[0], outputs, inputs[:1], file)
        bundle.check(max(bundle.disagreement(network, example, file) for example in examples))
        facts[f"{name}_parameters"] = sum(one.numel() for one in network.parameters())
    facts |= {f"{stage}: {name}": value for stage, found in school.figures.items() for name, value in found.items()}
    files = [folder / f"{name}.onnx" for name in networks]
    bundle.describe(files, samples.about["encoding"], facts, Path(__file__).with_name("card.md"))


def main() -> None:
    args = arguments()
    torch.set_flush_denormal(True)
    data, school = args.out / "data", School(args.out / "stages", torch.device(args.device), args.seed, args.effort)
    build(args, data, "--generate", args.generate, "--cases", args.cases, "--seed", args.seed)

    torch.manual_seed(args.seed)
    lines = splits(data, classifier.TABLES)
    sieve = classifier.Classifier(lines[0].width("patches"))
    school.teach("lines", sieve, lambda batch: classifier.sorting(sieve, batch), lines, 30, size=8)

    torch.manual_seed(args.seed)
    edits = splits(data, editor.TABLES)
    filler = editor.Editor(edits[0].width("parts"), edits[0].width("profiles"))
    if args.without == "sgo":
        school.teach("edit", filler, lambda batch: editor.completion(filler, batch, 1.0), edits, 8)
    else:
        school.teach("sgo", filler, lambda batch: editor.completion(filler, editor.masked(batch), 2.0), edits, 3)
        school.teach("sgo-edit", filler, lambda batch: editor.completion(filler, batch, 2.0), edits, 8)

    torch.manual_seed(args.seed)
    cases = splits(data, generator.TABLES)
    reader = generator.Generator(
        cases[0].width("statements"), cases[0].width("regions"), len(cases[0].about["captions"])
    )
    stage, weight = ("diagnosis", 0.0) if args.without == "gcr" else ("gcr-diagnosis", RECOGNITION_WEIGHT)
    if weight:
        school.teach("gcr", reader, lambda batch: generator.recognition(reader.of(batch), batch), cases, 1)
    school.teach(stage, reader, lambda batch: generator.diagnosis(reader.of(batch), batch, weight), cases, 8)

    networks: Networks = {
        "generator": (reader, cases[1], generator.TABLES[:2], ["verdicts", "captions"]),
        "editor": (filler, edits[1], editor.TABLES[:2], ["forms", "values"]),
        "classifier": (sieve, lines[1], classifier.TABLES[:1], ["chances"]),
    }
    if args.without != "dpo":
        rollouts, rolled = args.out / "rollouts", args.out / "bundle-without-dpo"
        if not (rollouts / "done").exists():
            write(networks, school, rolled)
            options = ["--generate", args.generate // 8, "--cases", 3, "--seed", args.seed + 1, "--rollouts", rolled]
            build(args, rollouts, *options)
        pairs, start = splits(rollouts, [*generator.TABLES, "rollouts"]), copy.deepcopy(reader).requires_grad_(False)

        def preference(batch: Batch) -> dict[str, Tensor]:
            return generator.preference(reader.of(batch), start.of(batch), batch, weight)

        school.teach(f"{stage}-dpo", reader, preference, pairs, 2, peak=2e-4)
    folder = args.out / (f"bundle-without-{args.without}" if args.without else "bundle")
    write(networks, school, folder)
    print(f"wrote {folder}")


if __name__ == "__main__":
    main()
