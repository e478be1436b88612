"""Fetches upstream sources from Debian, without root and without touching apt's own state."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .shell import Failure, run

SUITE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def answer_to(command: list[str]) -> str:
    """What apt prints, which is nothing if it knows nothing."""
    return subprocess.run(command, check=False, capture_output=True, text=True).stdout


def configured_mirror() -> str:
    """The Debian archive that this machine's apt uses."""
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    for address in answer_to(command).split():
        if address.rstrip("/").endswith("/debian"):
            return address
    raise Failure("apt has no Debian archive among its sources: name one with --mirror")


def upstream_version(debian_version: str) -> str:
    """`1:1.2.13.dfsg-1` gives `1.2.13.dfsg`."""
    return re.sub(r"^\d+:|-[^-]*$", "", debian_version)


class Archive:
    def __init__(self, cache: Path, mirror: str | None = None) -> None:
        self.folder = cache / "sources"
        self.apt = cache / "apt"
        self.mirror = mirror
        self.is_updated = False

    def source(self, package: str, version: str) -> Path:
        """The folder of that upstream release, without Debian's patches. Do not build in it."""
        folder = self.folder / f"{package}-{version}"
        if not folder.exists():
            self.fetch(package, version, folder)
        return folder

    def fetch(self, package: str, version: str, folder: Path) -> None:
        self.update()
        self.folder.mkdir(parents=True, exist_ok=True)
        wanted = f"{package}={self.debian_version(package, version)}"
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            scratch = Path(name)
            download = ["source", "--download-only", "--only-source", wanted]
            run(["apt-get", *self.options(), *download], scratch, self.apt / "download.log")
            # apt has checked the files against the archive's signature.
            unpack = ["dpkg-source", "--no-check", "--no-copy", "--skip-debianization", "-x"]
            run([*unpack, *scratch.glob("*.dsc"), "tree"], scratch, self.apt / "unpack.log")
            shutil.move(scratch / "tree", folder)

    def debian_version(self, package: str, version: str) -> str:
        """Debian's revisions come and go, so only the upstream part is pinned."""
        command = ["apt-cache", *self.options(), "showsrc", "--only-source", package]
        records = answer_to(command)
        offered: list[str] = re.findall(r"^Version: (\S+)$", records, re.MULTILINE)
        for candidate in offered:
            if upstream_version(candidate) == version:
                return candidate
        raise Failure(f"Debian {SUITE} has no {package} {version}, only {offered}")

    def update(self) -> None:
        if self.is_updated:
            return
        (self.apt / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        mirror = self.mirror or configured_mirror()
        entry = f"deb-src [signed-by={KEYRING}] {mirror} {SUITE} main\n"
        (self.apt / "sources.list").write_text(entry)
        command = ["apt-get", *self.options(), "update", "--error-on=any"]
        run(command, self.apt, self.apt / "update.log")
        self.is_updated = True

    def options(self) -> list[str]:
        settings = {
            "Dir::Etc::SourceList": self.apt / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": self.apt / "lists",
            "Dir::Cache": self.apt,
        }
        return [f"-o{name}={value}" for name, value in settings.items()]
