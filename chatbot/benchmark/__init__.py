"""Times the app as a learner meets it: a real server, reached over its websocket."""
