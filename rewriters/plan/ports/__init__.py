"""Ports: where the new model needs another call, or the old call's SDK has gone.

The modules here are what all ports share. Each port is in a folder, in the module that is named after its table.
"""
