"""The manifests of Go, Java, Kotlin, C#, Ruby, PHP and Rust. A module is imported when a file needs it.

Each has `read(source, files)`, which gives the dependencies of one manifest.
"""
