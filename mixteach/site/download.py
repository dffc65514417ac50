"""Fetches the part of Pyodide that a site needs, once, into the user's cache."""

import json
import os
from pathlib import Path

import pooch

from mixteach.site.packages import CDN, HOST, LOCK, STDLIB, VERSION, WHEELS

# The interpreter as its makers publish it on npm. Its lock holds the packages' checksums.
_NPM = f"{HOST}npm/pyodide@{VERSION}/"
_SHA256 = {
    LOCK: "9c45b916001a750f4102fc287494f3eab215909c7535c626a20db80fd6333e2c",
    STDLIB: "16611534726e5d8ac2bd8f926410b2dcb8d6f49aa24913463533b457a2115c16",
    "pyodide.js": "b4cb23a53aba19c221659b9fb40a2f18281d685691dc06647fb0afd0681baf98",
    "pyodide.asm.js": "6b4c90de5b7172873f04f21884d0e9d2274e305fe32116558fe3e4fbe3618d51",
    "pyodide.asm.wasm": "a50dd1843f805a0b7c45b61037ee0d7b26dfe85efe0e18ef95a34ad24e401f5f",
}


class NotFetched(OSError):
    pass


def cache_folder() -> Path:
    cache = os.environ.get("MIXTEACH_CACHE") or pooch.os_cache("mixteach")
    return Path(cache, f"pyodide-{VERSION}")


def fetch_pyodide() -> Path:
    """Its folder. Only files that are missing or damaged there are fetched."""
    for name, digest in _SHA256.items():
        _fetch(_NPM, name, digest)
    locked = json.loads((cache_folder() / LOCK).read_bytes())["packages"].values()
    for package in locked:
        if package["file_name"] in WHEELS:
            _fetch(CDN, package["file_name"], package["sha256"])
    return cache_folder()


def _fetch(folder: str, name: str, digest: str) -> None:
    mirror = (os.environ.get("MIXTEACH_MIRROR") or HOST).rstrip("/") + "/"
    address = folder.replace(HOST, mirror) + name
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(address, digest, name, cache_folder())
    except ValueError as error:
        raise NotFetched(f"{address} did not give the file that it should") from error
    except OSError as error:
        # A network's error names no file, and its text is for programmers.
        local = f"{error.filename} could not be written"
        raise NotFetched(
            local if error.filename else f"{address} is out of reach"
        ) from error
