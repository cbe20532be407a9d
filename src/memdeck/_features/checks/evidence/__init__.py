"""What git and the manifests can witness about the project."""
