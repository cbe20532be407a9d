"""The remedies that findings offer."""
