"""A scan in the formats that CI and code scanning read."""
