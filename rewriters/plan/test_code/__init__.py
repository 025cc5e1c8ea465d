"""Keep the tests passing: expected values, mocks and recordings."""
