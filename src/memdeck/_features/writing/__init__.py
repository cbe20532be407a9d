"""What every action shares: it finds copies and places, edits one draft, and is judged by its effect."""
