"""Times toolpress, Hugo and sharp, which take turns, as they make each photo into upright WebP in three widths.

Each photo has a page of its own, and each program also copies the originals. A cold build has no output and no cache.
toolpress then builds again with both, and with only its cache, as on a deploy host. sharp has all photos under way at
once, on every core. It runs in two ways, and the faster one counts. Each program has its own default for
libwebp's effort, which trades time for bytes: sharp's is 4, and `--effort 2` gives it toolpress's.

The photos are seeded 4000x3000 JPEGs of about 3 MB, unless --photos names real ones. Times are medians, and memory is
the peak that GNU time reports. The script fails if a file is missing or has the wrong size, and if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import sites
import timing

# These are toolpress's defaults.
WIDTHS = [480, 960, 1600]
QUALITY = 80
GENERATED = 24
PHOTO = "photo.jpg"
SHARP = ["node", str(timing.BENCHES / "sharp.js")]
HUGO_HOOK = """{{ $photo := .Page.Resources.Get .Destination }}{{ $srcset := slice }}
{{ range slice WIDTHS }}
{{ $made := $photo.Filter images.AutoOrient (images.Process (printf "resize %dx webp qQUALITY" .)) }}
{{ $srcset = $srcset | append (printf "%s %dw" $made.RelPermalink .) }}
{{ end }}<img src="{{ $photo.RelPermalink }}" srcset="{{ delimit $srcset ", " }}" alt="{{ .PlainText }}">"""

Size = tuple[int, int]


def upright_sizes(files: list[Path]) -> list[Size]:
    printed = subprocess.run([*SHARP, "sizes", *files], stdout=subprocess.PIPE, check=True).stdout
    return [(width, height) for width, height in json.loads(printed)]


@dataclass
class Case:
    site: Path
    command: list[str]
    removed: list[str]
    seconds: list[float] = field(default_factory=list)
    peak_mb: int = 0
    webp_bytes: int = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def run(self) -> None:
        for folder in self.removed:
            shutil.rmtree(self.site / folder, ignore_errors=True)
        with tempfile.NamedTemporaryFile("r") as memory:
            self.seconds.append(timing.timed("time", "-f", "%M", "-o", memory.name, *self.command, folder=self.site))
            self.peak_mb = max(self.peak_mb, int(memory.read()) // 1024)
        self.webp_bytes = sum(file.stat().st_size for file in self.site.glob("public/**/*.webp"))

    def check(self, name: str, originals: dict[Path, Size]) -> None:
        """Hugo names its files by a hash, so this goes by what they hold. A photo on its side has the wrong height."""
        files = list(self.site.glob("public/*/*.webp"))
        sizes = dict(zip(files, upright_sizes(files), strict=True))
        for original, (width, height) in originals.items():
            folder = self.site / "public" / original.parent.name
            made = sorted(size for file, size in sizes.items() if file.parent == folder)
            has_shape = all(abs(down - across * height / width) <= 2 for across, down in made)
            if [across for across, _ in made] != WIDTHS or not has_shape:
                sys.exit(f"{name} made {made} of {folder.name}, which is {width}x{height}")
            if not (folder / PHOTO).is_file():
                sys.exit(f"{name} didn't copy the original of {folder.name}")


def write_photos(photos: Path, real: Path | None, count: int | None) -> dict[Path, Size]:
    if real is None:
        timing.run(*SHARP, "generate", photos, str(count or GENERATED))
    else:
        files = sorted(file for file in real.glob("*") if file.suffix.lower() in (".jpg", ".jpeg"))[:count]
        # A photo can't be used twice, since a cache would know it.
        if len(files) < (count or 1):
            sys.exit(f"{real} has {len(files)} JPEGs, which is too few")
        for number, (file, (width, _)) in enumerate(zip(files, upright_sizes(files), strict=True)):
            if width < max(WIDTHS):
                sys.exit(f"{file} is {width} pixels wide, and must be at least {max(WIDTHS)}")
            (photos / f"photo-{number}").mkdir(parents=True)
            shutil.copyfile(file, photos / f"photo-{number}" / PHOTO)
    files = sorted(photos.glob(f"*/{PHOTO}"))
    return dict(zip(files, upright_sizes(files), strict=True))


def write_cases(root: Path, photos: Path, args: argparse.Namespace) -> dict[str, Case]:
    """In the order of their turns, since a second build needs the first."""
    page = f"---\ntitle: A photo\n---\n![A view]({PHOTO})\n"
    content = {f"content/{folder.name}/index.md": page for folder in photos.iterdir()}

    def with_photos(site: Path) -> Path:
        shutil.copytree(photos, site / "content", copy_function=os.link, dirs_exist_ok=True)
        return site

    ours, build = with_photos(sites.toolpress(root / "ours", content, highlight=False)), [args.toolpress, "build"]
    cases = {
        "toolpress": Case(ours, build, ["public", ".toolpress/cache"]),
        "toolpress again": Case(ours, build, []),
        "toolpress, cache only": Case(ours, build, ["public"]),
    }
    if args.alone:
        return cases
    hook = HUGO_HOOK.replace("WIDTHS", " ".join(map(str, WIDTHS))).replace("QUALITY", str(QUALITY))
    hugo = sites.hugo(root / "hugo", content | {"layouts/_markup/render-image.html": hook}, highlight=False)
    cases["Hugo"] = Case(with_photos(hugo), [args.hugo], ["public", "resources"])
    (root / "sharp").mkdir()
    for name, decode_once in {"sharp, decoding once": True, "sharp, for each width": False}.items():
        settings = {"widths": WIDTHS, "quality": QUALITY, "effort": args.effort, "decodeOnce": decode_once}
        cases[name] = Case(root / "sharp", [*SHARP, "resize", str(photos), "public", json.dumps(settings)], ["public"])
    return cases


def report(cases: dict[str, Case]) -> bool:
    """Whether every target is met."""
    ours = cases["toolpress"]
    for name, case in cases.items():
        taken = f"{case.median:8.3f} s{case.median / ours.median:7.2f} times ours"
        print(f"{name:22}{taken}{case.webp_bytes:12,} bytes of WebP{case.peak_mb:6} MB")
    targets = []
    if ways := [name for name in cases if name.startswith("sharp")]:
        best = min(ways, key=lambda name: cases[name].median)
        targets.append((f"time / {best}", ours.median / cases[best].median, 1.0))
        targets.append((f"bytes / {best}", ours.webp_bytes / cases[best].webp_bytes, 1.1))
    for name in ("toolpress again", "toolpress, cache only"):
        targets.append((f"{name} / cold", cases[name].median / ours.median, 0.1))
    print()
    for name, ratio, most in targets:
        print(f"{name:30}{ratio:6.3f}, at most {most}: {'met' if ratio <= most else 'MISSED'}")
    return all(ratio <= most for _, ratio, most in targets)


def main() -> None:
    parser = timing.options(__doc__, runs=3, with_blog=False)
    parser.add_argument("--hugo", type=timing.program, default="hugo")
    parser.add_argument("--photos", type=Path, metavar="DIR", help="a folder of JPEGs to use")
    parser.add_argument("--count", type=int, metavar="N", help=f"how many photos: {GENERATED}, or all in the folder")
    parser.add_argument("--effort", type=int, choices=range(7), default=4, help="libwebp's effort in sharp")
    parser.add_argument("--alone", action="store_true", help="leave out Hugo and sharp")
    args = parser.parse_args()

    # A cache elsewhere would outlast the cold builds.
    for variable in ("TOOLPRESS_CACHE", "HUGO_RESOURCEDIR"):
        os.environ.pop(variable, None)
    # sharp works in Node.js's pool, which would have only four threads on a larger machine.
    os.environ.setdefault("UV_THREADPOOL_SIZE", str(max(4, os.cpu_count() or 1)))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        originals = write_photos(root / "photos", args.photos, args.count)
        megabytes = statistics.mean(file.stat().st_size for file in originals) / 1e6
        print(f"{len(originals)} photos of {megabytes:.1f} MB on average", flush=True)
        cases = write_cases(root, root / "photos", args)
        for _ in range(args.runs):
            for name, case in cases.items():
                case.run()
                case.check(name, originals)
    if not report(cases):
        sys.exit("a target is missed")


if __name__ == "__main__":
    main()
