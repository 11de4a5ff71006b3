"""Trains for a few steps, through the harness's command."""

import json
import subprocess
import sys
from pathlib import Path

import torch
from torch.nn import functional

from harness.data import Samples
from harness.language import Batched, Remembered

ROOT = Path(__file__).parents[2]
COMMAND = ROOT / "target/release/cadreview"


def train(out, steps, launcher=()):
    options = ["--generate", "2000", "--size", "small", "--batch", "8", "--steps", str(steps), "--device", "cpu"]
    subprocess.run([sys.executable, *launcher, "-m", "harness", out, *options], cwd=ROOT / "models", check=True)
    return json.loads((out / "bundle/manifest.json").read_text())


def test_two_processes_train_a_bundle_that_knits(tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node", "2", "--master-addr", "127.0.0.1"]
    assert train(tmp_path, 12, torchrun)["training"]["samples_seen"] == 12 * 8 * 2
    curve = torch.load(tmp_path / "checkpoint.pt")["history"]["curves"]["generated_held_out"]
    assert sum(curve[-1]) < 0.9 * sum(curve[0])
    knit = ["knit", ROOT / "examples/motor.step", "--at", "18,0,0", "--prompt", "plate", "-o", tmp_path / "a.step"]
    answer = subprocess.run([COMMAND, *knit, "--model", tmp_path / "bundle", "--json"], capture_output=True)
    assert "parts" in json.loads(answer.stdout)


def test_a_seed_gives_the_same_bundle_and_a_second_run_resumes(tmp_path):
    first = train(tmp_path / "a", 3)
    assert train(tmp_path / "b", 3)["files"] == first["files"]
    assert train(tmp_path / "b", 5)["files"] != first["files"]
    assert torch.load(tmp_path / "b/checkpoint.pt")["history"]["steps"] == [1, 2, 3, 4, 5]


def test_the_language_model_reads_alike_on_both_devices(tmp_path):
    subprocess.run([COMMAND, "dataset", "-o", tmp_path, "--generate", "1"], check=True)
    cpu = torch.device("cpu")
    tokens = Samples(tmp_path / "validation", cpu).take(torch.arange(16))["tokens"]
    alike = functional.cosine_similarity(Batched(cpu).read(tokens), Remembered().read(tokens), dim=-1)
    assert alike[tokens != 0].mean() > 0.97


def test_every_stage_of_review_learns_and_the_bundle_reviews(tmp_path):
    options = ["--generate", "80", "--cases", "3", "--effort", "0.5", "--device", "cpu"]
    subprocess.run([sys.executable, "-m", "harness.review", tmp_path, *options], cwd=ROOT / "models", check=True)
    figures = json.loads((tmp_path / "bundle/manifest.json").read_text())["training"]
    assert figures["lines: clutter_kept"] < 0.5
    assert figures["gcr-diagnosis: statement_in_first_five"] > 0.25
    assert figures["sgo-edit: value_within_2_levels"] > 0.2
    assert figures["gcr-diagnosis-dpo: epochs"] == 1
    bracket = ROOT / "examples/bracket"
    review = ["review", bracket / "bracket.scad", *bracket.glob("*.png"), "--model", tmp_path / "bundle", "--json"]
    assert json.loads(subprocess.run([COMMAND, *review], capture_output=True).stdout)["verdict"] == "fixed"
