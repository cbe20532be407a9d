"""Which agents are running, and how a change reaches them."""
