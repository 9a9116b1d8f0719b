"""How hard is this word or text?"""
