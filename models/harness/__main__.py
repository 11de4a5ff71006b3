"""Builds the dataset, trains the knitting network, and exports it. Run it again to resume."""

from __future__ import annotations

import argparse
import os
import subprocess
from datetime import timedelta
from pathlib import Path

import torch
from torch import distributed

from . import bundle
from .data import Samples
from .language import language_on
from .loss import condition_of
from .network import SIZES, Network
from .train import train

COMMAND = Path(__file__).parents[2] / "target" / "release" / "cadreview"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "models/train", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("out", type=Path, help="folder for the data, the checkpoint and the bundle")
    parser.add_argument("sources", type=Path, nargs="*", help="folders of real assemblies")
    parser.add_argument("--generate", type=int, default=200_000, help="samples to generate")
    parser.add_argument("--size", choices=SIZES, default="full", help="of the network")
    parser.add_argument("--steps", type=int, default=20_000, help="0 exports an untrained network")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="fit the schedule into this time")
    parser.add_argument("--batch", type=int, default=64, help="samples in each step of each process")
    parser.add_argument("--rate", type=float, default=2e-3, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=0, help="of the data, the weights and the noise")
    parser.add_argument("--start", type=Path, help="begin from the weights.pt of an earlier run")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="cpu or cuda")
    parser.add_argument("--compile", action="store_true", help="use torch.compile, which pays on a GPU")
    parser.add_argument("--cadreview", type=Path, default=COMMAND, help="the command that builds the dataset")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.set_flush_denormal(True)
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    device = (
        torch.device(args.device, int(os.environ.get("LOCAL_RANK", 0)))
        if args.device == "cuda"
        else torch.device(args.device)
    )
    if processes > 1:
        if args.minutes < float("inf"):
            raise SystemExit("--minutes needs one process, since several would stop at different steps")
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(days=2))
    data = args.out / "data"
    options = ["--generate", args.generate, "--seed", args.seed, "--shard", f"{rank + 1}/{processes}"]
    if subprocess.run([args.cadreview, "dataset", *args.sources, "-o", data, *map(str, options)]).returncode:
        raise SystemExit("the dataset could not be built")
    if processes > 1:
        distributed.barrier()

    samples, held_out, language = (
        Samples(data / "train", device),
        Samples(data / "validation", device),
        language_on(device),
    )
    torch.manual_seed(args.seed)
    network = Network(samples.layout, SIZES[args.size]).to(device)
    before = 0
    if args.start:
        earlier = torch.load(args.start, map_location=device)
        network.load_state_dict(earlier["network"])
        before = earlier["samples_seen"]
    history = train(network, samples, held_out, language, args)
    if processes > 1:
        distributed.destroy_process_group()
    if rank > 0:
        return

    steps = history.steps[-1] if history.steps else 0
    seen = before + steps * args.batch * processes
    torch.save(
        {"network": {name: one.half().cpu() for name, one in network.state_dict().items()}, "samples_seen": seen},
        args.out / "weights.pt",
    )
    facts = {
        "size": args.size,
        "seed": args.seed,
        "steps": steps,
        "batch": args.batch * processes,
        "samples_seen": seen,
        "of_them_in_earlier_runs": before,
        "generated_samples": samples.count - samples.real,
        "real_samples": samples.real,
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
    } | {f"loss_{name}": round(sum(curve[-1]), 2) for name, curve in history.curves.items()}
    condition = [x.cpu() for x in condition_of(held_out.take(torch.arange(4)), language)]
    bundle.write(network, condition, facts, args.out / "bundle")
    history.plot(args.out / "bundle" / "loss.png")
    print(f"wrote {args.out / 'bundle'}")


if __name__ == "__main__":
    main()
