"""From self-chats and their ratings to the paper's table."""
