"""Read composer.json. The version of PHP itself is one more dependency, called `php`."""

from collections.abc import Iterator

from rewriters.languages import choose
from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, declaration, pairs_under, written
from rewriters.source import Source


def read(source: Source, files: Files) -> Iterator[Dependency]:
    for top in choose.parse(source).root.children:
        for pair in (*pairs_under(top, "require"), *pairs_under(top, "require-dev")):
            if held := written(pair.get("value")):
                name = Written(pair.name.lower().replace("\\/", "/"), source.path, pair.start + 1, pair.end)
                yield declaration("composer", name, source, held)
