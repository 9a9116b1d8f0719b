"""What do we say next, at this level?"""
