- id: memdeck
  name: memdeck
  description: Find stale, repeated and unsafe facts in the repository's agent memory.
  entry: memdeck check --tier project --isolated
  language: python
  # A commit that touches only code can make a fact stale.
  always_run: true
  pass_filenames: false
