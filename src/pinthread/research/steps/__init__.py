"""Q-DREAM: decompose a question, resolve each step from those before it, and retrieve for it."""
