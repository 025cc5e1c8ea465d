"""How a program in Go, Java, Rust, C#, Ruby, PHP or shell is built and started."""

import fcntl
import os
import shutil
import subprocess
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import pytest

# `.ci/run` puts the .NET SDK here, and compilers keep what they have built, so that an SDK is compiled once.
TOOLS = Path(__file__).parent / ".tools"
SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), str(TOOLS / "dotnet/lib/dotnet")])
ARE_REQUIRED = bool(os.environ.get("MODELBUMP_REQUIRE_TOOLCHAINS"))
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_LTTNG": "0",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "GOGC": "400",
    "MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # a short build gains nothing from the second compiler
    "MSBUILDDISABLENODEREUSE": "1",
}
# Read before a test is given an empty home, since compilers keep their settings and their packages in the real one.
BUILD_ENV = os.environ | QUIET | {"PATH": SEARCH_PATH, "GOFLAGS": "-mod=mod", "CARGO_TARGET_DIR": str(TOOLS / "cargo")}


@dataclass(frozen=True)
class Toolchain:
    needs: tuple[str, ...]  # programs on the PATH
    start: tuple[str, ...]
    builds: tuple[tuple[str, ...], ...] = ()
    shares_its_output: bool = False

    @property
    def missing(self):
        return " and ".join(name for name in self.needs if not shutil.which(name, path=SEARCH_PATH))

    @property
    def mark(self):
        return pytest.mark.skipif(bool(self.missing) and not ARE_REQUIRED, reason=f"{self.missing} is not installed")

    def build(self, folder):
        """Only a build may reach a package registry. It fails the test if the program does not compile."""
        assert not self.missing, f"{self.missing} is not installed"
        with _built_alone(folder) if self.shares_its_output else nullcontext():
            for command in self.builds:
                done = subprocess.run(command, cwd=folder, env=BUILD_ENV, capture_output=True, text=True, timeout=1200)
                assert done.returncode == 0, f"{' '.join(command)}\n{done.stdout}{done.stderr}"

    def command(self, main):
        return [word.replace("{main}", main) for word in self.start]


@contextmanager
def _built_alone(folder):
    """Cargo takes every program called `app` for the same one, and builds it again only if its files are newer."""
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / "build.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for source in folder.rglob("*.rs"):
            source.touch()
        yield


MAVEN = Toolchain(
    ("mvn", "java"),
    ("java", "-cp", "target/classes:target/dependency/*", "app.Main"),
    (("mvn", "--batch-mode", "--quiet", "compile", "dependency:copy-dependencies"),),
)
# With `GOGC`, this halves the time that the large SDKs take to compile.
UNOPTIMISED_GO = ("-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w")
BY_SUFFIX = {
    ".go": Toolchain(("go",), ("./app",), (("go", "build", *UNOPTIMISED_GO, "-o", "app", "."),)),
    ".java": MAVEN,
    ".kt": MAVEN,
    ".rs": Toolchain(
        ("cargo",),
        ("./bin/app",),
        (("cargo", "install", "--quiet", "--debug", "--path", ".", "--root", "."),),
        shares_its_output=True,
    ),
    ".cs": Toolchain(
        ("dotnet",),
        ("dotnet", "out/app.dll"),
        (("dotnet", "build", "--source", ".", "--output", "out", "--disable-build-servers", "-p:UseAppHost=false"),),
    ),
    ".rb": Toolchain(("ruby",), ("ruby", "{main}")),
    ".php": Toolchain(("php",), ("php", "{main}")),
    ".sh": Toolchain(("bash", "curl", "jq"), ("bash", "{main}")),
}
