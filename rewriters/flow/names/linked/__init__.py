"""What a name means in Go, Java, Kotlin, C#, Ruby, PHP and Rust, whose files are linked by name and not by imports."""
