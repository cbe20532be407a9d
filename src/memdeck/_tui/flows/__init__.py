"""What the keys do, a module for each job. They are imported on first use, which keeps the launch short."""
