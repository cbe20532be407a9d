"""What memdeck adds to the agents' own folders when asked: the notice, the skill and the bridge."""
