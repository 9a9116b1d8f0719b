"""Checks on what the learner says and on what the bot is about to say."""
