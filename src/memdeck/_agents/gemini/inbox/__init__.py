"""What Gemini CLI's extractor proposes: patches, in jsdiff's grammar, and skills."""
