"""Write the options in a YAML file, just as those in a properties file."""

from rewriters.languages.writers.properties import WRITER

__all__ = ["WRITER"]
