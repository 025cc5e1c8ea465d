"""Judge real requests by the rules that `scan` uses: as a program sends them, or from a recording."""
