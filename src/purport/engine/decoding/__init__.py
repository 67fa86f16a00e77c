"""First, the kernel that takes texts to intents and tagged spans, and what a caller may tell it."""
