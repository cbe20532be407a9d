"""What the keys do, a module for each job: select, ask, call an action, show."""
