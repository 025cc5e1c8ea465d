"""The dependencies that a repository declares, and the versions that it allows."""

from rewriters.manifests.dependency import Dependency
from rewriters.manifests.index import Manifests
from rewriters.manifests.versions import version

__all__ = ["Dependency", "Manifests", "version"]
