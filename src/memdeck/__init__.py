"""memdeck. The commands are its interface; every module in here is private."""
