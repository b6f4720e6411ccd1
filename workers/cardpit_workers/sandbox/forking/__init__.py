"""What runs inside the sandbox to fork Python bots: their parent, and each one's first steps.

Only this folder of the workers' package is mounted there, so it imports no other.
"""
