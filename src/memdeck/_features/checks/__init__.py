"""`check` and `fix`. docs/rules.md says what each rule reports."""
