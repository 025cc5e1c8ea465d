"""The servers on loopback that stand in for the providers, and the environment that leads a program to them."""
