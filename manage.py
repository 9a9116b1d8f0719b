#!/usr/bin/env python
from chatbot.cli import main

if __name__ == "__main__":
    main()
