#!/usr/bin/env python3
"""Renders one sea by `trochoid --method path` and by Mitsuba 3, and compares their light and speed.

Needs `pip install mitsuba numpy`, and on the CPU a recent LLVM, which DRJIT_LIBLLVM_PATH may name.
Exits with 1 if the mean radiance differs by over 1 % or FLIP is over 0.02.
"""

import argparse
import io
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.float64]
Renderer = Callable[[int, int], Image]  # samples, seed

TIME = 47
WIDTH, HEIGHT = 64, 36
EYE, AIM, ZOOM = (0, 3, -4), (0, 0, 0), 2.5
# m, centred on the origin. The squares are even over the part that is seen, and grow beyond it, where they only
# keep grazing reflections from meeting the sky under the horizon.
SEEN_SIDE, MESH_SIDE = 24, 400
ABSORPTION, SCATTERING, ANISOTROPY = (0.6, 0.25, 0.2), 0.3, 0.5
SKY_ROWS = 256
SEA = ["ocean", "--set", "fade=off", "--set", "foam=0", "--set", "extent=open"]


def sky(around: Image, down: Image) -> Image:
    """A blue sky with a warm glow. `around` runs from +z toward +x, and `down` from the zenith, in radians."""
    direction = np.stack(
        np.broadcast_arrays(np.sin(down) * np.sin(around), np.abs(np.cos(down)), np.sin(down) * np.cos(around)), -1
    )
    glow = np.exp(40 * (direction @ np.array([0.28, 0.48, 0.8312]) - 1))
    return (3 - 2 * direction[..., 1:2]) * [0.8, 1.1, 1.6] + glow[..., None] * [24, 16, 8]


def bitmap(image: Image) -> "mi.Bitmap":
    return mi.Bitmap(image.astype(np.float32))


def commas(numbers: tuple[float, ...]) -> str:
    return ",".join(map(str, numbers))


def trochoid_renderer(program: str, device: str, folder: Path) -> Renderer:
    centres = (np.arange(2 * SKY_ROWS) + 0.5) * np.pi / SKY_ROWS
    bitmap(sky(centres[None, :] - np.pi, centres[:SKY_ROWS, None])).write(str(folder / "sky.exr"))
    settings = {
        "camera.eye": commas(EYE),
        "camera.aim": commas(AIM),
        "camera.zoom": ZOOM,
        "path.sky_file": folder / "sky.exr",
        "path.roughness": 0,
        "path.filter": 0.001,
        "water.absorption": commas(ABSORPTION),
        "water.scattering": SCATTERING,
        "water.anisotropy": ANISOTROPY,
    }
    output = str(folder / "path.exr")
    command = [program, "render", *SEA, "--method=path", f"--device={device}", f"--time={TIME}", "-q"]
    command += [f"--size={WIDTH}x{HEIGHT}", "-o", output, *(f"--set={k}={v}" for k, v in settings.items())]

    def render(samples: int, seed: int) -> Image:
        subprocess.run([*command, f"--samples={samples}", f"--seed={seed}"], check=True)
        layers = mi.Bitmap(output)
        names = [field.name for field in layers.struct_()]
        return np.array(layers, dtype=np.float64)[..., [names.index(name) for name in "RGB"]]

    return render


def sea_mesh(program: str, device: str, squares: int) -> "mi.Mesh":
    even = np.linspace(-1, 1, squares + 1)
    outer = np.sign(even) * np.maximum(4 * np.abs(even) - 3, 0) ** 4
    axis = SEEN_SIDE / 1.5 * even + (MESH_SIDE / 2 - SEEN_SIDE / 1.5) * outer
    points = "rest_x,rest_z,time\n" + "".join(f"{x},{z},{TIME}\n" for z in axis for x in axis)
    command = [program, "probe", *SEA, f"--device={device}", "--set=look=mesh"]  # whose normals are exact
    probed = subprocess.run(command, input=points, stdout=subprocess.PIPE, text=True, check=True)
    surface = np.loadtxt(io.StringIO(probed.stdout), np.float32, delimiter=",", skiprows=1, usecols=range(3, 9))
    row = squares + 1
    corners = np.arange(row * row).reshape(row, row)[:-1, :-1].reshape(-1, 1)
    faces = corners + np.array([0, row, 1, 1, row, row + 1])

    extinction = np.add(ABSORPTION, SCATTERING)
    water = mi.Properties()
    water["bsdf"] = mi.load_dict({"type": "dielectric", "int_ior": 1.333, "ext_ior": 1.0})
    water["interior"] = mi.load_dict(
        {
            "type": "homogeneous",
            "sigma_t": {"type": "rgb", "value": extinction.tolist()},
            "albedo": {"type": "rgb", "value": (SCATTERING / extinction).tolist()},
            "phase": {"type": "hg", "g": ANISOTROPY},
            "sample_emitters": False,  # no straight ray reaches the sky through the surface
        }
    )
    mesh = mi.Mesh("sea", row * row, 2 * squares * squares, props=water, has_vertex_normals=True)
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"] = surface[:, :3].ravel()
    parameters["faces"] = faces.astype(np.uint32).ravel()
    parameters.update()
    # That gave each corner the mean normal of its faces, which flattens the short waves.
    parameters["vertex_normals"] = surface[:, 3:].ravel()
    parameters.update()
    return mesh


def mitsuba_renderer(mesh: "mi.Mesh", sampler: str) -> Renderer:
    # Mitsuba's map starts at -z and runs the other way round, and its first and last rows are the poles.
    around = np.pi - (np.arange(2 * SKY_ROWS) + 0.5) * np.pi / SKY_ROWS
    texels = sky(around[None, :], np.linspace(0, np.pi, SKY_ROWS)[:, None])
    scene = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "volpathmis"},
            "sky": {"type": "envmap", "bitmap": bitmap(texels)},
            "sea": mesh,
            "camera": {
                "type": "perspective",
                "fov": math.degrees(2 * math.atan(1 / ZOOM)),
                "fov_axis": "y",
                "to_world": mi.ScalarTransform4f().look_at(origin=EYE, target=AIM, up=(0, 1, 0)),
                "sampler": {"type": sampler},
                "film": {"type": "hdrfilm", "width": WIDTH, "height": HEIGHT, "rfilter": {"type": "box"}},
            },
        }
    )
    # Its axes are right-handed, so its picture is the mirror image.
    return lambda samples, seed: np.array(mi.render(scene, spp=samples, seed=seed), dtype=np.float64)[:, ::-1]


def processor_seconds() -> float:
    return sum(os.times()[:4])


def measure(render: Renderer, samples: int, renders: int, clock: Callable[[], float]) -> tuple[Image, float, float]:
    """The mean of the renders; the seconds for them all, less those of as many tiny ones; and its squared error."""

    def timed(count: int, seed: int) -> tuple[Image, float]:
        start = clock()
        return render(count, seed), clock() - start

    render(samples, 0)  # compiles the kernels
    render(4, 0)
    overhead = timed(4, 3)[1]
    images, seconds = zip(*(timed(samples, seed) for seed in range(1, renders + 1)))
    error = float(np.var(images, axis=0, ddof=1).mean()) / renders
    return np.mean(images, axis=0), sum(seconds) - renders * overhead, error


def flip(program: str, folder: Path, images: dict[str, Image]) -> float:
    paths = [str(folder / f"{name}.png") for name in images]
    for path, image in zip(paths, images.values()):
        bitmap(image).convert(mi.Bitmap.PixelFormat.RGB, mi.Struct.Type.UInt8, srgb_gamma=True).write(path)
    report = subprocess.run([program, "diff", *paths, "--json"], stdout=subprocess.PIPE, check=True)
    return float(json.loads(report.stdout)["flip"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/trochoid")
    parser.add_argument("--gpu", action="store_true", help="use CUDA for both, and time by the wall clock")
    parser.add_argument("--samples", type=int, default=4096, help="in each render; a power of 4")
    parser.add_argument("--renders", type=int, default=16, help="at least 2; with few, noise alone exceeds the FLIP")
    parser.add_argument("--squares", type=int, default=1024, help="along each side of Mitsuba's mesh")
    parser.add_argument("--sampler", default="multijitter", help="Mitsuba's")
    parser.add_argument("--keep", type=Path, help="a folder for the images")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    mi.set_variant("cuda_ad_rgb" if options.gpu else "llvm_ad_rgb")
    device, clock = ("cuda:0", time.perf_counter) if options.gpu else ("cpu", processor_seconds)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        start = clock()
        theirs = mitsuba_renderer(sea_mesh(options.program, device, options.squares), options.sampler)
        print(f"Mesh of {2 * options.squares**2} triangles over {MESH_SIDE} m, built in {clock() - start:.2f} s")
        images, costs = {}, {}
        for name, render in ("mitsuba", theirs), ("trochoid", trochoid_renderer(options.program, device, folder)):
            images[name], seconds, error = measure(render, options.samples, options.renders, clock)
            costs[name] = seconds * error
            print(f"{name}: {seconds:.2f} s, RMS error {math.sqrt(error):.5f}, mean {images[name].mean((0, 1))}")
        difference = flip(options.program, folder, images)
    shift = np.abs(images["trochoid"].mean((0, 1)) / images["mitsuba"].mean((0, 1)) - 1).max()
    print(f"Mean radiance differs by {shift:.2%} in the worst channel; FLIP is {difference:.4f}")
    print(f"To equal error, trochoid is {costs['mitsuba'] / costs['trochoid']:.1f} times as fast")
    return 0 if shift <= 0.01 and difference <= 0.02 else 1


if __name__ == "__main__":
    sys.exit(main())
