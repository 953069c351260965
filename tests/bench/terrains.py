"""Writes the same hills in each format that a terrain is read from."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

Floats = NDArray[np.float64]
CELL = 4  # metres
HGT_SIDE = 1201


def height(x: Floats, y: Floats) -> Floats:
    """The formula of Blender's terrain, whose origin is its centre."""
    heights: Floats = np.sin(x / 310) * np.cos(y / 270) * 60 + np.sin(x / 83 + y / 97) * 12
    return heights


def hills(side: int) -> Floats:
    run = (np.arange(side, dtype=float) - (side - 1) / 2) * CELL
    return height(run[None, :], run[:, None])


def sixteen_bits(samples: int) -> NDArray[np.uint16]:
    return ((hills(math.isqrt(samples)) + 128) * 256).round().astype("<u2")


def heightmap_properties(name: str, samples: int) -> str:
    side = (math.isqrt(samples) - 1) * CELL
    return f'source = "{name}", size = [{side}m, {side}m], range = -128m .. 128m'


def write_raw(folder: Path, samples: int) -> str:
    sixteen_bits(samples).tofile(folder / "land.raw")
    return heightmap_properties("land.raw", samples)


def write_png(folder: Path, samples: int) -> str:
    Image.fromarray(sixteen_bits(samples)).save(folder / "land.png", compress_level=1)
    return heightmap_properties("land.png", samples)


def write_geotiff(folder: Path, samples: int) -> str:
    """Deflated floats, as surveys are published."""
    pixel_scale, tie_points, geo_keys = 33550, 33922, 34735
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags[pixel_scale] = (float(CELL), float(CELL), 0.0)
    tags[tie_points] = (0.0, 0.0, 0.0, 500_000.0, 5_000_000.0, 0.0)
    tags[geo_keys] = (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632)  # projected, in UTM zone 32N
    image = Image.fromarray(hills(math.isqrt(samples)).astype(np.float32))
    image.save(folder / "land.tif", tiffinfo=tags, compression="tiff_adobe_deflate")
    return 'source = "land.tif"'


def write_ascii_grid(folder: Path, samples: int) -> str:
    side = math.isqrt(samples)
    header = f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize {CELL}\n"
    # Formatting each sample would take longer than all the timed runs.
    words = np.array([f"{200 + level / 256:.2f} " for level in range(65536)], "S7")
    rows = words[sixteen_bits(samples)]
    text = b"".join(row.tobytes() + b"\n" for row in rows)
    (folder / "land.asc").write_bytes(header.encode() + text)
    return 'source = "land.asc"'


def write_hgt(folder: Path, samples: int) -> str:
    """Two rows of tiles, since a tile's size is fixed."""
    numbers = range(round(samples / HGT_SIDE**2))
    names = [f"N{number % 2:02}E{number // 2:03}.hgt" for number in numbers]
    tile = (hills(HGT_SIDE) + 200).astype(">i2")
    for name in names:
        tile.tofile(folder / name)
    return "tiles = [" + ", ".join(f'"{name}"' for name in names) + "]"


# Each takes a folder and a number of samples, and gives the properties of a terrain that reads it.
WRITERS: dict[str, Callable[[Path, int], str]] = {
    "RAW": write_raw,
    "PNG": write_png,
    "GeoTIFF": write_geotiff,
    "ASCII grid": write_ascii_grid,
    ".hgt": write_hgt,
}
