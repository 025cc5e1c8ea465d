- id: modelbump
  name: modelbump
  description: Refuse a commit whose files use a model that is retired or about to be, or make a request that is rejected.
  language: python
  # Without --force-exclude, every file that pre-commit names would be read: docs, lock files and ignored paths too.
  entry: modelbump scan --force-exclude
  args: [--fail-within=30, --fail-on-rejected]
  require_serial: true
  # pre-commit hides the output of a hook that passes, and with it the warning that the data is old.
  verbose: true
