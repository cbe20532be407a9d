"""The list of what the user deleted or discarded, so that memdeck notices when it comes back."""
