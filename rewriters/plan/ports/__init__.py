"""Ports: where the new model needs another call, or the old call's SDK has gone."""
