"""How a program in Go, Java, Rust, C#, Ruby, PHP or shell is built and started."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

# `.ci/run` puts the .NET SDK here, and compilers keep what they have built, so that an SDK is compiled once.
TOOLS = Path(__file__).parent / ".tools"
SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), str(TOOLS / "dotnet/bin"), str(TOOLS / "dotnet/lib/dotnet")])
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "MSBUILDDISABLENODEREUSE": "1",
}


@dataclass(frozen=True)
class Toolchain:
    needs: tuple[str, ...]  # programs on the PATH
    start: tuple[str, ...]
    builds: tuple[tuple[str, ...], ...] = ()

    @property
    def mark(self):
        missing = [name for name in self.needs if not shutil.which(name, path=SEARCH_PATH)]
        return pytest.mark.skipif(bool(missing), reason=f"{' and '.join(missing)} is not installed")

    def build(self, folder):
        """Only a build may reach a package registry. It fails the test if the program does not compile."""
        env = (
            os.environ | QUIET | {"PATH": SEARCH_PATH, "GOFLAGS": "-mod=mod", "CARGO_TARGET_DIR": str(TOOLS / "cargo")}
        )
        for command in self.builds:
            done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=1200)
            assert done.returncode == 0, f"{' '.join(command)}\n{done.stdout}{done.stderr}"

    def command(self, main):
        return [word.replace("{main}", main) for word in self.start]


MAVEN = Toolchain(
    ("mvn", "java"),
    ("java", "-cp", "target/classes:target/dependency/*", "app.Main"),
    (("mvn", "--batch-mode", "--quiet", "compile", "dependency:copy-dependencies"),),
)
BY_SUFFIX = {
    ".go": Toolchain(("go",), ("./app",), (("go", "build", "-o", "app", "."),)),
    ".java": MAVEN,
    ".kt": MAVEN,
    ".rs": Toolchain(
        ("cargo",), ("./bin/app",), (("cargo", "install", "--quiet", "--debug", "--path", ".", "--root", "."),)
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
