"""What strategies are made of: prompts, processors, filters and rankers."""
