"""The gRPC protocol between the referee and a bot, and the Python bot's end of it."""
