"""Help beside the conversation. All of it gives way to replies."""
